"""What follows from a new password."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import Account, folded, stamp_of
from accounts.sessions import lock_player
from warbands.players import shut_out


@transaction.atomic
def user_saved(instance: User, raw: bool, **_: Any) -> None:
    """A new password, or being deactivated, signs out every browser."""
    lock_player(instance)
    account = None if raw else Account.objects.filter(user=instance).first()
    # The user is read afresh, since a save of some fields may come from a stale copy.
    if account and account.stamp != (stamp := stamp_of(account.user)):
        account.stamp = stamp
        account.save()
        shut_out(
            account.player_id, "This browser was signed out: the account has a new password, or is closed."
        )


@transaction.atomic
def set_password(username: str, password: str) -> None:
    """For the operator. It signs out every browser. A refusal is a ValidationError with `messages`."""
    user = User.objects.filter(username=folded(username), account__isnull=False).first()
    if user is None:
        raise ValidationError(f"No account is named '{username}'.")
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
