"""Changes by hand, for house rules and campaigns begun on paper. Each leaves its reason in the ledger."""

from collections.abc import Iterable, Mapping
from typing import Any

from armoury.names import joined, with_article
from armoury.schema.base import Cost
from warbands.careers import call_names, discovery_name
from warbands.document import MAX_GAMES, Discovery, Document, Model
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet
from warbands.rules.companions import with_training


def adjusted(
    editor: LedgerEditor, what: str, reason: str, amounts: Cost | None = None, points: int = 0
) -> Change:
    text = f"{what}: {reason}" if what else reason
    editor.post(text, amounts or {}, points=points, kind="adjustment")
    return Change(editor.document, f"Adjusted by hand: {text}", is_settled=True)


def post_amounts(sheet: Sheet, amounts: Cost, points: int, reason: str) -> Change:
    if not (any(amounts.values()) or points):
        raise EditError("Give an amount to add, or a negative one to take away.")
    return adjusted(LedgerEditor(sheet), "", reason, amounts, points)


def set_figures(
    sheet: Sheet, figures: Mapping[str, Any], reason: str, told: Mapping[str, str] | None = None
) -> Change:
    """`figures` are any of `game` and the fields of the system's state. `told` words their changes."""
    editor = LedgerEditor(sheet)
    stored = {"game": editor.campaign.game, **dict(sheet.system.state.of(sheet.document))}
    changes = [
        (told or {}).get(field, f"{field} to {value}")
        for field, value in figures.items()
        if value != stored[field]
    ]
    if not changes:
        raise EditError("Nothing was changed.")
    editor.update_campaign(game=figures.get("game", editor.campaign.game))
    editor.update_state(**{field: value for field, value in figures.items() if field != "game"})
    return adjusted(editor, f"Set {joined(changes)}", reason)


def add_item(sheet: Sheet, offer_key: str, reason: str) -> Change:
    editor = LedgerEditor(sheet)
    editor.store([editor.found_copy(offer_key)])
    name, words = sheet.catalogue.offer(offer_key).item.name, sheet.catalogue.edition.ruleset.words
    return adjusted(editor, f"Added {name} to the {words.arsenal}", reason)


def lose_item(sheet: Sheet, copy_id: int, reason: str) -> Change:
    editor, bearers = LedgerEditor(sheet), call_names(sheet)
    names = {stored.copy.id: stored.offer.item.name for stored in sheet.arsenal}
    names |= {
        copy.id: f"{piece.name} of {bearers[model.id]}"
        for model in sheet.models
        for copy, piece in model.copies
    }
    if copy_id not in names:
        raise EditError("The warband no longer has that item.")
    editor.discard(copy.id for copy in with_training(sheet.catalogue, sheet.document, copy_id))
    return adjusted(editor, f"Lost {names[copy_id]}", reason)


def add_model(sheet: Sheet, entry_key: str, reason: str) -> Change:
    editor = LedgerEditor(sheet)
    # As a recruit for which nothing was paid, it can be taken back without a trace until the next game.
    model = Model(id=editor.new_id(), entry=entry_key, paid={})
    editor.update(models=(*sheet.document.models, model))
    return adjusted(
        editor, f"Added {with_article(sheet.catalogue.entry(entry_key)[0].name)} for free", reason
    )


def record_discovery(
    sheet: Sheet, location: str, find: str, reason: str, earlier: Iterable[Document] = ()
) -> Change:
    """With none of what it gives at once. One that `earlier` documents have gets its game and place back."""
    editor = LedgerEditor(sheet)
    known = editor.campaign.discoveries
    found = Discovery(location=location, find=find, game=editor.campaign.game - 1)
    if _place_of(known, location, find) is not None:
        raise EditError(f"{discovery_name(editor.rules, found)} is already on record.")
    if len(known) >= 2 * MAX_GAMES:
        raise EditError(f"A warband can have {2 * MAX_GAMES} discoveries at most.")
    place = len(known)
    for then in (document.campaign.discoveries for document in earlier if document.campaign):
        if (old_place := _place_of(then, location, find)) is not None:
            found, place = then[old_place], sum(each in known for each in then[:old_place])
            break
    editor.update_campaign(discoveries=(*known[:place], found, *known[place:]))
    return adjusted(editor, f"Recorded {discovery_name(editor.rules, found)}", reason)


def strike_discovery(sheet: Sheet, location: str, find: str, reason: str) -> Change:
    editor = LedgerEditor(sheet)
    known = editor.campaign.discoveries
    name = discovery_name(editor.rules, Discovery(location=location, find=find))
    if (place := _place_of(known, location, find)) is None:
        raise EditError(f"{name} is no longer on record.")
    editor.update_campaign(discoveries=(*known[:place], *known[place + 1 :]))
    return adjusted(editor, f"Struck out {name}", reason)


def _place_of(discoveries: tuple[Discovery, ...], location: str, find: str) -> int | None:
    places = (i for i, each in enumerate(discoveries) if (each.location, each.find) == (location, find))
    return max(places, default=None)


def strike_off(sheet: Sheet, model_id: int, reason: str) -> Change:
    """The model dies, and its kit is lost."""
    editor = LedgerEditor(sheet)
    model = editor.model(model_id)
    editor.bury(model.model, reason, may_return=True)
    editor.keep_on(sheet)
    return adjusted(editor, f"Struck off {call_names(sheet)[model_id]}", reason)
