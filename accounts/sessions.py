"""Signing a browser in, and knowing whose it is."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth import login, logout
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.cache import never_cache

from accounts.models import Account, stamp_of
from campaigns.leagues.locks import lock_rows
from warbands.access import account_player, become, player_id
from warbands.models import Player, unusable_token
from warbands.players import absorb


@transaction.atomic
def lock_player(instance: User, **_: Any) -> None:
    """Runs before a user is saved or deleted, since a player must be locked before any other row."""
    lock_rows(Player.objects.filter(account__user=instance.pk or 0))


def open_account(user: User) -> Account:
    """With a player of its own, which no earlier cookie or recovery link names."""
    player = Player.objects.create(recovery_token=unusable_token())
    return Account.objects.create(user=user, player=player, stamp=stamp_of(user))


@transaction.atomic
def sign_in(request: HttpRequest, user: User) -> None:
    """Whatever the browser kept without an account moves into this one."""
    own = Account.objects.filter(user=user).values_list("player", flat=True)
    lock_rows(Player.objects.filter(pk__in=[player_id(request), *own]))
    # Checking a password is slow enough for it to be changed meanwhile.
    account = Account.objects.filter(user=user, stamp=stamp_of(user)).first()
    if account is None:
        raise PermissionDenied("The account’s password has just changed. Sign in again.")
    if Player.objects.filter(pk=player_id(request), account=None).exists():
        absorb(player_id(request), account.player)
    # Django would change the CSRF secret, and so spoil unsent taps in other tabs, and on a copy of the site.
    csrf = {name: value for name, value in request.META.items() if name == "CSRF_COOKIE"}
    login(request, user)
    request.META.update(csrf)
    become(request, account.player)


@transaction.atomic
def sign_out(request: HttpRequest) -> None:
    # Release 0.1.0 signed its cookie afresh each day, so an older copy of this browser's cannot be told from
    # another device's. Every one that has not been exchanged for a session is therefore refused from now on.
    Player.objects.filter(pk=player_id(request)).update(has_signed_out=True)
    logout(request)


def clear_browser_cache(response: HttpResponse) -> HttpResponse:
    """Otherwise the Back button would show the next person at this browser the pages of the last."""
    response["Clear-Site-Data"] = '"cache"'
    return response


def account_of(request: HttpRequest) -> Account | None:
    player = account_player(request)
    return Account.objects.select_related("user", "player").filter(player=player).first() if player else None


def with_account(
    view: Callable[[HttpRequest, Account], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Unlike `login_required`, it does not take the admin's sign-in for a player's."""

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        account = account_of(request)
        return view(request, account) if account else redirect_to_login(request.path)

    return never_cache(guarded)
