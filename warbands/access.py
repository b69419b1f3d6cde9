"""Who may edit what. A browser is known by a player's id in its session; no account is needed."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import Http404, HttpRequest

from warbands.models import Access, HeldChange, Player, Warband, new_token
from warbands.players import edit_link_replaced

# A player whose warband has this many models is offered a recovery link.
MODELS_WORTH_RECOVERING = 3
# Building a query takes longer than running it, so the part that every tap shares is built once.
_LIVE_WARBANDS = (
    Warband.objects.select_related("head")  # type: ignore[no-redef]
    .filter(deleted_at=None)
    .alias(editor=F("access__player"))
    .annotate(may_have_held_changes=Exists(HeldChange.objects.filter(warband=OuterRef("pk"))))
)
_SEARCHED_FOR_A_NAME = 10


class NotYoursError(Http404):
    """Raised alike for a warband that is someone else's and one that does not exist."""


def player_id(request: HttpRequest) -> UUID:
    return UUID(request.session.get("player", "0" * 32))


def player_of(request: HttpRequest) -> Player:
    """This browser's player, made when it is first needed."""
    player = Player.objects.filter(pk=player_id(request)).first()
    return player or become(request, Player.objects.create())


def become(request: HttpRequest, player: Player) -> Player:
    """Under a new session key, so that a copy of the old cookie gains nothing."""
    # Left in the session, a lapsed sign-in would make Django empty it later, new player and all.
    if is_signed_in(request) and not player.is_account:
        request.session.flush()
    request.session.cycle_key()
    request.session["player"] = player.pk.hex
    if player.is_account:
        request.session["is_signed_in"] = True
    # Saved while the caller has the player locked, so that shutting browsers out cannot miss this one.
    request.session.save()
    return player


def is_signed_in(request: HttpRequest) -> bool:
    return "is_signed_in" in request.session


def account_player(request: HttpRequest) -> Player | None:
    """If the browser is signed in."""
    return Player.objects.filter(pk=player_id(request)).first() if is_signed_in(request) else None


def warbands_of(request: HttpRequest) -> QuerySet[Warband]:
    """Deleted ones included."""
    return Warband.objects.select_related("head").filter(access__player=player_id(request))


def other_warbands(request: HttpRequest, warband: Warband) -> QuerySet[Warband]:
    """The rest of those that the player can edit."""
    return warbands_of(request).filter(deleted_at=None).exclude(pk=warband.pk)


def editable(request: HttpRequest, slug: str) -> Warband:
    try:
        return _LIVE_WARBANDS.get(slug=slug, editor=player_id(request))
    except Warband.DoesNotExist:
        raise NotYoursError from None


def admit(request: HttpRequest, warband: Warband) -> None:
    Access.objects.get_or_create(player=player_of(request), warband=warband)


def may_replace_edit_link(request: HttpRequest, warband: Warband) -> bool:
    """The owner may. A warband made through the API has no owner until an editor replaces its link."""
    owners = set(warband.access.filter(is_owner=True).values_list("player", flat=True))
    return not owners or player_id(request) in owners


@transaction.atomic
def replace_edit_link(request: HttpRequest, warband: Warband) -> None:
    # Saving the token first locks the warband, so that nobody is admitted by the old one meanwhile.
    warband.edit_token = new_token()
    warband.save(update_fields=["edit_token"])
    warband.access.filter(player=player_id(request)).update(is_owner=True)
    warband.access.filter(is_owner=False).delete()
    edit_link_replaced.send(Warband, warband=warband)


def latest_player_name(player: Player) -> str:
    """The name on the player's own warband that was changed last, of those recent ones that have a name."""
    own = Warband.objects.filter(access__player=player, access__is_owner=True, deleted_at=None)
    recent = own.select_related("head").order_by("-head_id")[:_SEARCHED_FOR_A_NAME]
    return next(filter(None, (each.latest.document.player_name for each in recent)), "")
