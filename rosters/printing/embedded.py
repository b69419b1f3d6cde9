"""The roster file inside a PDF. Whoever is handed the sheet gets it too, so it holds only what is printed."""

from collections.abc import Collection
from itertools import groupby
from typing import Any

from rosters.formats.line_export import given, named
from rosters.formats.line_import import with_each_copy
from rosters.formats.roster_export import roster_fields
from warbands.careers import standing_of
from warbands.document import MAX_UNREAD, OwnedItem
from warbands.rules import Sheet, evaluate

Fields = dict[str, Any]

_HEADING = (
    "format",
    "ruleset",
    "layers",
    "faction",
    "variant",
    "name",
    "player_name",
    "colour",
    "budget",
    "options",
)
# With the system's state, these are behind the limits and the verdict that the heading shows.
_STANDING = ("game", "discoveries", "strongbox", "raised_limits", "ending")
_FALLEN = ("entry", "name", "game", "cause", "retired")
_GAME = {"number", "opponents", "scenario", "outcome", "status", "deeds"}
_BOOKKEEPING = ("id", "paid", "from_arsenal", "unsold")

SOME_MODELS = "The part of the warband that was not printed"
UNPRINTED_PURCHASES = "The sheet has a problem with its latest purchases, whose record was not printed"


def printed_roster(sheet: Sheet, models: Collection[int], *, has_story: bool = False) -> Fields:
    whole = roster_fields(sheet)
    unresolved = whole.get("unresolved", {})
    # A photo's key is not printed, and is of no use without its picture.
    left_out = (*_BOOKKEEPING, "photo")

    def printed(lines: list[Fields], *, are_retired: bool) -> list[Fields]:
        ids = [model.id for model in sheet.models if (model.loadout.standing == "retired") == are_retired]
        singles = (_model(line, left_out) for line in lines for _ in range(line.get("count", 1)))
        return _counted([line for key, line in zip(ids, singles, strict=True) if key in models])

    unread = [SOME_MODELS] if len(models) < len(sheet.models) else []
    unread += sheet.document.unread
    if not sheet.legal and _is_legal_without_bookkeeping(sheet):
        unread.append(UNPRINTED_PURCHASES)
    rest = {
        "notes": whole.get("notes"),
        "story": has_story and whole.get("story"),
        "arsenal": [_without(line, (*_BOOKKEEPING, "cost")) for line in whole.get("arsenal", ())],
        "campaign": _campaign(sheet, whole.get("campaign", {})),
        "unresolved": given(unresolved | {"models": printed(unresolved.get("models", []), are_retired=True)}),
        "unread": unread[:MAX_UNREAD],
        "added_packs": whole.get("added_packs"),
    }
    return _only(whole, _HEADING) | {"models": printed(whole["models"], are_retired=False)} | given(rest)


def _is_legal_without_bookkeeping(sheet: Sheet) -> bool:
    """Some rules turn on when a thing was bought, which the file leaves out."""
    document = sheet.document
    if document.campaign is None:
        return False

    def settled(copy: OwnedItem) -> OwnedItem:
        return copy.model_copy(update={"receipt": copy.receipt and copy.receipt.model_copy(update=unpaid)})

    unpaid = {"paid": None}
    campaign = document.campaign.model_copy(update={"games": (), "open_step": None})
    models = tuple(model.model_copy(update=unpaid) for model in document.models)
    document = with_each_copy(document.model_copy(update={"models": models, "campaign": campaign}), settled)
    return evaluate(sheet.catalogue, document).legal


def _only(fields: Fields, keys: Collection[str]) -> Fields:
    return {key: value for key, value in fields.items() if key in keys}


def _without(line: str | Fields, keys: Collection[str]) -> str | Fields:
    return line if isinstance(line, str) else named(_only(line, line.keys() - keys))


def _model(line: Fields, left_out: Collection[str]) -> Fields:
    kit = [_without(each, _BOOKKEEPING) for each in line.get("kit", ())]
    return _only(line, line.keys() - {"count", *left_out}) | given({"kit": kit})


def _counted(lines: list[Fields]) -> list[Fields]:
    runs = ((line, len(list(run))) for line, run in groupby(lines))
    return [line | {"count": count} if count > 1 else line for line, count in runs]


def _campaign(sheet: Sheet, whole: Fields) -> Fields:
    if (standing := standing_of(sheet)) is None:
        return {}
    # The sheet does not show how a void game ended, and a game whose steps are owed is not yet played.
    scores = [score for score in standing.tally.scores if not score.is_owed and score.outcome != "void"]
    games = [
        score.game.model_dump(mode="json", include=_GAME, exclude_defaults=True) | {"points": score.points}
        for score in scores
    ]
    fallen = [_only(line, _FALLEN) for line in whole.get("fallen", ())]
    # With no ledger at all, importing would guess at what was found, which the kit's lines already say.
    record = {"points": standing.points, "ledger": []}
    return (
        _only(whole, {*_STANDING, *sheet.system.state.model_fields})
        | given({"games": games, "fallen": fallen})
        | record
    )
