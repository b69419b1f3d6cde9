"""Who may edit what. A browser is known by a keeper's id in its session; no account is needed."""

import time
from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.http import Http404, HttpRequest, HttpResponse

from warbands.models import Access, Keeper, PlayerPack, Revision, Warband, new_token

_DAY = 24 * 60 * 60
# Every tap in the builder asks this, and building it with the ORM takes several times as long as running it.
_EDITABLE_HEAD = """
    SELECT revision.* FROM warbands_warband warband
    JOIN warbands_revision revision ON revision.id = warband.head_id
    JOIN warbands_access access ON access.warband_id = warband.id
    WHERE warband.slug = %s AND warband.deleted_at IS NULL AND access.keeper_id = %s
"""

# Sent when one keeper's rights pass to another, with the `old` one's id and the `new` one.
keeper_recovered = Signal()


class NotYoursError(Http404):
    """Raised alike for a warband that is someone else's and one that does not exist."""


def renew_session(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that moves a keeper's expiry to a year from this visit, once a day."""

    def middleware(request: HttpRequest) -> HttpResponse:
        today = int(time.time() // _DAY)
        if "keeper" in request.session and request.session.get("renewed") != today:
            request.session["renewed"] = today
        return get_response(request)

    return middleware


def keeper_id(request: HttpRequest) -> UUID:
    return UUID(request.session.get("keeper", "0" * 32))


def keeper_of(request: HttpRequest) -> Keeper:
    """This browser's keeper, made when it is first needed."""
    keeper = Keeper.objects.filter(pk=keeper_id(request)).first()
    return keeper or become(request, Keeper.objects.create())


def become(request: HttpRequest, keeper: Keeper) -> Keeper:
    # Left in the cookie, a lapsed sign-in would make Django empty the session later, new keeper and all.
    if is_signed_in(request) and not keeper.is_account:
        request.session.flush()
    request.session.update({"keeper": keeper.pk.hex, "renewed": int(time.time() // _DAY)})
    if keeper.is_account:
        request.session["is_signed_in"] = True
    return keeper


def is_signed_in(request: HttpRequest) -> bool:
    """As the cookie has it, with no query. It decides what a page offers, and grants nothing."""
    return "is_signed_in" in request.session


def account_keeper(request: HttpRequest) -> Keeper | None:
    """If the browser is signed in. A sign-in that was ended from elsewhere is forgotten here."""
    if not is_signed_in(request):
        return None
    keeper = Keeper.objects.filter(pk=keeper_id(request)).first()
    if keeper is None:
        request.session.flush()
        messages.info(request, "This browser was signed out: the account has a new password, or is closed.")
    return keeper


def warbands_of(request: HttpRequest) -> QuerySet[Warband]:
    """Deleted ones included."""
    return Warband.objects.select_related("head").filter(access__keeper=keeper_id(request))


def editable(request: HttpRequest, slug: str) -> Warband:
    """With its latest revision. Its other fields are loaded if they are asked for."""
    head = next(iter(Revision.objects.raw(_EDITABLE_HEAD, [slug, keeper_id(request).hex])), None)
    if head is None:
        raise NotYoursError
    warband = Warband.from_db(DEFAULT_DB_ALIAS, ["id", "slug", "head_id"], [head.warband_id, slug, head.pk])
    warband.head, head.warband = head, warband
    return warband


def admit(request: HttpRequest, warband: Warband) -> None:
    Access.objects.get_or_create(keeper=keeper_of(request), warband=warband)


def may_replace_edit_link(request: HttpRequest, warband: Warband) -> bool:
    """The owner may. A warband made through the API has no owner until an editor replaces its link."""
    owners = set(warband.access.filter(is_owner=True).values_list("keeper", flat=True))
    return not owners or keeper_id(request) in owners


@transaction.atomic
def replace_edit_link(request: HttpRequest, warband: Warband) -> None:
    warband.access.filter(keeper=keeper_id(request)).update(is_owner=True)
    warband.access.filter(is_owner=False).delete()
    warband.edit_token = new_token()
    warband.save(update_fields=["edit_token"])


@transaction.atomic
def recover(request: HttpRequest, keeper: Keeper) -> None:
    """Make this browser the given keeper, bringing along whatever it has made in the meantime."""
    _pass_on(keeper_id(request), keeper)
    become(request, keeper)


@transaction.atomic
def absorb(old: UUID, new: Keeper) -> None:
    """Move all of a keeper's rights. Its cookies and its recovery link then name nobody."""
    if keeper := Keeper.objects.select_for_update().filter(pk=old).first():
        _pass_on(old, new)
        keeper.delete()


def _pass_on(old: UUID, new: Keeper) -> None:
    for held in Access.objects.filter(keeper=old):
        access, _ = Access.objects.get_or_create(keeper=new, warband_id=held.warband_id)
        if held.is_owner:
            Access.objects.filter(pk=access.pk).update(is_owner=True)
    new.packs.add(*PlayerPack.objects.filter(readers=old))
    PlayerPack.objects.filter(owner=old).update(owner=new)
    keeper_recovered.send(Keeper, old=old, new=new)
