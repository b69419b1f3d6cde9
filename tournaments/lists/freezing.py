"""Turning a warband into the list that is kept for a one-off game."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from armoury.catalogue import Catalogue
from armoury.edition import Edition
from armoury.installed import current_registry
from armoury.names import joined
from armoury.schema.base import Cost
from rosters.formats.line_import import with_each_copy
from warbands.document import EventRules
from warbands.edits import EditError
from warbands.event_rules import list_at_event
from warbands.moving import move, nearest_list
from warbands.pictures.keys import pictures_in, without_pictures
from warbands.rules import Sheet, evaluate
from warbands.rules.evaluate import without_bench
from warbands.rules.event_checks import own_packs
from warbands.storing import checked_json


@dataclass(frozen=True)
class FrozenList:
    sheet: Sheet
    # How it was read, and what it was stripped of.
    notes: tuple[str, ...] = ()
    stated_cost: Cost | None = None

    @property
    def fields(self) -> dict[str, Any]:
        """As a `HandedInList` stores it."""
        return {
            "document": checked_json(self.sheet.document),
            "pack_versions": list(self.sheet.catalogue.edition.digests),
            "stated_cost": self.stated_cost,
            "notes": list(self.notes),
        }


def freeze(
    sheet: Sheet, edition: Edition, notes: Iterable[str] = (), stated_cost: Cost | None = None
) -> FrozenList:
    """The list stays on its own edition, so that it loses nothing when the event's rules change.

    Only a list on someone's house rules moves to `edition` at once, since those are not the organiser's to
    keep or to download. It keeps the army book or pasted table that it comes from.
    """
    frozen = freeze_as_written(sheet, edition, notes, stated_cost)
    kept = {pack.ref for pack in (*edition.packs, *own_packs(sheet.catalogue))}
    has_house_rules = any(pack.version and pack.ref not in kept for pack in sheet.catalogue.edition.packs)
    return moved_to(edition, frozen) if has_house_rules else frozen


def freeze_as_written(
    sheet: Sheet, edition: Edition, notes: Iterable[str], stated_cost: Cost | None
) -> FrozenList:
    require_same_game(sheet, edition)
    return FrozenList(for_one_game(sheet), (*notes, *_left_out(sheet)), stated_cost)


def require_same_game(sheet: Sheet, edition: Edition) -> None:
    if (game := sheet.catalogue.edition.ruleset.game) != edition.ruleset.game:
        raise EditError(f"It is a list for {game}, which is another game.")


def moved_to(edition: Edition, frozen: FrozenList) -> FrozenList:
    catalogue = frozen.sheet.catalogue
    if own_packs(catalogue):
        rules = EventRules(edition=tuple(pack.ref for pack in edition.packs))
        target: Catalogue | None = list_at_event(catalogue, rules, current_registry())
    else:
        target = nearest_list(catalogue, edition)
    if target is None:
        raise EditError(f"{edition.name} has no list for {catalogue.list.faction}.")
    if target.edition is catalogue.edition:
        return frozen
    sheet = evaluate(target, move(frozen.sheet, target).document)
    return FrozenList(sheet, (*frozen.notes, written_for(catalogue.edition)), frozen.stated_cost)


def written_for(edition: Edition) -> str:
    return f"it was written for {edition.name}"


def _left_out(sheet: Sheet) -> list[str]:
    notes = []
    if sheet.catalogue.in_campaign:
        notes.append(
            "it is a campaign warband; its Force was checked without experience, promotions or finds"
        )
    if benched := [model.name for model in sheet.all_models if model.is_benched]:
        notes.append(f"its benched models take no part: {joined(benched)}")
    return notes


def for_one_game(sheet: Sheet) -> Sheet:
    """Without its own budget, its bench, its pictures, any event's rules, and what a campaign gave it."""
    document = sheet.document.model_copy(update={"event": None, "budget": sheet.catalogue.plain.budget})
    if sheet.catalogue.in_campaign:
        models = tuple(each.model.model_copy(update={"career": None, "paid": None}) for each in sheet.force)
        document = document.model_copy(update={"campaign": None, "arsenal": (), "models": models})
        document = with_each_copy(document, lambda copy: copy.model_copy(update={"receipt": None}))
    # Anyone can write a picture's key into a file, and a picture's owner can delete it at any time.
    document = without_pictures(document, pictures_in(document))
    return without_bench(evaluate(sheet.catalogue, document))
