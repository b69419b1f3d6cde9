"""Entering a tournament, and handing in a list. A refusal is an EditError."""

from collections.abc import Iterable
from itertools import chain, count

from django.utils import timezone

from armoury.edition import Edition
from armoury.installed import current_registry
from tournaments.access import locked
from tournaments.lists.freezing import FrozenList, for_one_game, freeze
from tournaments.lists.reading import ReadList, without_token
from tournaments.lists.rows import Row
from tournaments.models import Participant, Tournament
from tournaments.standings import MAX_PARTICIPANTS
from warbands.comparison import Difference, compare
from warbands.document import MAX_NAME
from warbands.edits import EditError
from warbands.models import Player, Warband, new_token
from warbands.rules import Sheet

_CHANGED = "Another list was handed in while this page was open. Look at it, and try again."


def edition_of(tournament: Tournament) -> Edition:
    return current_registry().settled_edition(tournament.rules.edition)


def register(tournament: Tournament, name: str, player: Player | None) -> Participant:
    """A player who has entered already keeps their place. Without a player, the place can be claimed."""
    with locked(tournament.slug):
        entered = tournament.participants
        if player and (own := entered.filter(player=player).first()):
            return own
        names = {each.casefold(): owner for each, owner in entered.values_list("name", "player")}
        if player and name.casefold() in names and names[name.casefold()] is None:
            raise EditError(
                f"The organiser has already added “{name}”. If that is you, ask them for the link to your "
                "place. Otherwise add an initial or a surname."
            )
        if name.casefold() in names:
            raise EditError(f"There is already a player named “{name}”. Add an initial or a surname.")
        if len(names) >= MAX_PARTICIPANTS:
            raise EditError(f"A tournament has {MAX_PARTICIPANTS} players at most.")
        return entered.create(name=name, player=player, claim_token="" if player else new_token())


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """A second "Anna" becomes "Anna 2"."""
    wanted, names = wanted or "Player", {name.casefold() for name in taken}
    numbered = (f"{wanted[: MAX_NAME - 4].rstrip()} {number}" for number in count(2))
    return next(name for name in chain([wanted], numbered) if name.casefold() not in names)


def why_closed(tournament: Tournament, participant: Participant | None = None) -> str:
    """Why this player, or a newcomer, can no longer hand in. It is empty while they can."""
    if tournament.deadline and timezone.now() >= tournament.deadline:
        return "The deadline has passed, so only the organiser can add or replace a list."
    if participant and participant.document:
        if tournament.lists_are_revealed:
            return "The lists have been revealed, so only the organiser can replace one."
        if tournament.deadline is None and tournament.rounds.exists():
            return "The first round is paired, so only the organiser can replace a list."
    return ""


def hand_in(
    tournament: Tournament,
    participant: Participant,
    sheet: Sheet,
    source: str,
    warband: Warband | None = None,
) -> None:
    """A player's own hand-in, which replaces their earlier list. `source` says where it came from."""
    with locked(tournament.slug) as present:
        _reload(participant)
        frozen = freeze(sheet, edition_of(present))
        if _holds(participant, frozen) and warband in (None, participant.warband):
            return
        if cause := why_closed(present, participant):
            raise EditError(cause)
        _save(participant, frozen, source, warband)


def changes_since(row: Row, warband: Sheet) -> list[Difference]:
    """How a warband differs from a handed-in list, with both under the event's present rules."""
    return compare(row.sheet, row.judge(for_one_game(warband))).all_differences if row.sheet else []


def replace_list(participant: Participant, read: ReadList, seen: str) -> None:
    """The organiser's, at any time. A list that could not be read leaves the earlier one as it is."""
    if read.frozen is None:
        raise EditError(_not_read(read))
    with locked(participant.tournament.slug):
        _reload(participant)
        if not _holds(participant, read.frozen):
            if seen != participant.list_version:
                raise EditError(_CHANGED)
            _save_for_player(participant, read.frozen, read.source)


def add_lists(
    tournament: Tournament, lists: Iterable[ReadList], name: str = "", *, may_replace: bool = False
) -> tuple[list[str], list[str]]:
    """The organiser's, at any time. Returns the players who now have these lists, and each refusal."""
    added, refusals = list[str](), list[str]()
    with locked(tournament.slug):
        by_name = {each.name.casefold(): each for each in tournament.participants.defer("pdf")}
        # Two lists of one batch never go to one player.
        named: list[str] = []
        for read in lists:
            if read.frozen is None:
                refusals.append(_not_read(read))
                continue
            named.append(wanted := unused_name(name or read.player_name, named))
            try:
                participant = by_name.get(wanted.casefold()) or register(tournament, wanted, None)
                if not _holds(participant, read.frozen):
                    if participant.document and not may_replace:
                        raise EditError(f"“{participant}” has a list already. Tick Replace to use this one.")
                    _save_for_player(participant, read.frozen, read.source)
            except EditError as error:
                refusals.append(f"{without_token(read.source)}: {error}")
            else:
                added.append(participant.name)
    return added, refusals


def reveal_lists(tournament: Tournament, *, are_revealed: bool) -> None:
    """The caller holds the tournament's lock."""
    if tournament.lists_are_revealed != are_revealed:
        tournament.lists_are_revealed = are_revealed
        tournament.save(update_fields=["lists_are_revealed"])
        tournament.log.create(text="Revealed the lists" if are_revealed else "Hid the lists")


def _not_read(read: ReadList) -> str:
    return f"{without_token(read.source)} could not be read, so it changed nothing: {read.error.rstrip('.')}."


def _reload(participant: Participant) -> None:
    try:
        participant.refresh_from_db(fields=["document", "pack_versions", "warband"])
    except Participant.DoesNotExist:
        raise EditError(f"“{participant}” is no longer in this tournament.") from None


def _holds(participant: Participant, frozen: FrozenList) -> bool:
    fields = frozen.fields
    return (participant.document, participant.pack_versions) == (fields["document"], fields["pack_versions"])


def _save_for_player(participant: Participant, frozen: FrozenList, source: str) -> None:
    verb = "Replaced" if participant.document else "Added"
    participant.tournament.log.create(text=f"{verb} the list of “{participant}”")
    _save(participant, frozen, source)


def _save(participant: Participant, frozen: FrozenList, source: str, warband: Warband | None = None) -> None:
    """A player stays linked to their warband when the organiser gives them a list from a file."""
    warband = warband or participant.warband
    origin = {"source": without_token(source), "warband": warband, "handed_in_at": timezone.now()}
    fields = frozen.fields | origin | {"error": "", "pdf": None, "printed_from": ""}
    for name, value in fields.items():
        setattr(participant, name, value)
    participant.save(update_fields=list(fields))
