"""What follows from a new password."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import Account, folded, new_keeper, stamp_of
from warbands.access import absorb


@transaction.atomic
def user_saved(instance: User, raw: bool, **_: Any) -> None:
    """A signed cookie cannot be recalled, so the account moves to a keeper that no cookie names."""
    account = None if raw else Account.objects.select_for_update().filter(user=instance).first()
    # The user is read afresh, since a save of some fields may come from a stale copy.
    if account and account.stamp != (stamp := stamp_of(account.user)):
        old, account.keeper, account.stamp = account.keeper_id, new_keeper(), stamp
        account.save()
        absorb(old, account.keeper)


@transaction.atomic
def set_password(username: str, password: str) -> None:
    """For the operator. It signs out every browser. A refusal is a ValidationError with `messages`."""
    user = User.objects.filter(username=folded(username), account__isnull=False).first()
    if user is None:
        raise ValidationError(f"No account is named '{username}'.")
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
