"""Changes by hand, for house rules and campaigns begun on paper. Each leaves its reason in the ledger."""

from collections.abc import Sequence
from typing import Any

from armoury.names import joined, with_article
from armoury.schema.base import Cost
from warbands.careers import discovery_name, mark_name
from warbands.document import MAX_GAMES, MAX_MARKS, Discovery, Mark, Model
from warbands.edits import Change, EditError
from warbands.quartermaster.books import Books
from warbands.quartermaster.duties import rolls_due
from warbands.rules import Sheet
from warbands.rules.companions import with_training

_FIGURES = {
    "game": "next game",
    "patron": "Patron",
    "extra_threshold": "extra Threshold Value",
    "extra_strength": "extra Field Strength",
    "failed_promotions": "failed Promotion Dice",
}


def _adjusted(books: Books, what: str, reason: str, amounts: Cost | None = None, points: int = 0) -> Change:
    text = f"{what}: {reason}" if what else reason
    books.post(text, amounts or {}, points=points, kind="adjustment")
    return Change(books.document, f"Adjusted by hand: {text}", is_settled=True)


def post_amounts(sheet: Sheet, amounts: Cost, points: int, reason: str) -> Change:
    if not (any(amounts.values()) or points):
        raise EditError("Give an amount to add, or a negative one to take away.")
    return _adjusted(Books(sheet), "", reason, amounts, points)


def set_figures(sheet: Sheet, figures: dict[str, Any], reason: str) -> Change:
    books = Books(sheet)
    patrons = {key: patron.name for key, patron in books.rules.patrons.items()}
    changes = [
        f"{label} to {patrons.get(figures[field], figures[field])}"
        for field, label in _FIGURES.items()
        if figures[field] != getattr(books.campaign, field)
    ]
    if not changes:
        raise EditError("Nothing was changed.")
    books.update_campaign(**{field: figures[field] for field in _FIGURES})
    return _adjusted(books, f"Set {joined(changes)}", reason)


def add_item(sheet: Sheet, offer_key: str, reason: str) -> Change:
    books = Books(sheet)
    books.store([books.found_copy(offer_key)])
    return _adjusted(books, f"Added {sheet.catalogue.offer(offer_key).item.name} to the Arsenal", reason)


def lose_item(sheet: Sheet, copy_id: int, reason: str) -> Change:
    books = Books(sheet)
    names = {stored.copy.id: stored.offer.item.name for stored in sheet.arsenal}
    names |= {
        copy.id: f"{piece.name} of {model.name}" for model in sheet.models for copy, piece in model.copies
    }
    if copy_id not in names:
        raise EditError("The warband no longer has that item.")
    books.discard(copy.id for copy in with_training(sheet.catalogue, sheet.document, copy_id))
    return _adjusted(books, f"Lost {names[copy_id]}", reason)


def add_model(sheet: Sheet, entry_key: str, reason: str) -> Change:
    books = Books(sheet)
    model = Model(id=books.new_id(), entry=entry_key)
    books.update(models=(*sheet.document.models, model))
    return _adjusted(
        books, f"Added {with_article(sheet.catalogue.entry(entry_key)[0].name)} for free", reason
    )


def set_discovery(sheet: Sheet, location: str, find: str, reason: str) -> Change:
    """Record a discovery, with none of what it gives at once. If it is on record, strike it out."""
    books = Books(sheet)
    found, known = (
        Discovery(location=location, find=find, game=books.campaign.game - 1),
        books.campaign.discoveries,
    )
    others = tuple(each for each in known if (each.location, each.find) != (location, find))
    if len(known) >= 2 * MAX_GAMES and others == known:
        raise EditError(f"A warband can have {2 * MAX_GAMES} discoveries at most.")
    books.update_campaign(discoveries=others if others != known else (*known, found))
    verb = "Struck out" if others != known else "Recorded"
    return _adjusted(books, f"{verb} {discovery_name(books.rules, found)}", reason)


def set_record(
    sheet: Sheet,
    model_id: int,
    figures: dict[str, Any],
    dropped: Sequence[str],
    added: Sequence[Mark],
    reason: str,
) -> Change:
    """`figures` are promoted, xp and scars. `dropped` are "skills 0", "injuries 2" and so on."""
    books = Books(sheet)
    model, rules = books.model(model_id), books.rules
    career, changes, marks = model.career, [], {}
    if figures["promoted"] != career.promoted:
        changes.append("promoted" if figures["promoted"] else "no longer promoted")
    changes += [f"{figures['xp']} XP"] * (figures["xp"] != career.xp)
    changes += [f"{figures['scars']} Battle Scars"] * (figures["scars"] != career.scars)
    for field, table in (("skills", rules.skills), ("injuries", rules.injuries)):
        held = {f"{field} {index}": mark for index, mark in enumerate(getattr(career, field))}
        new = [mark for mark in added if mark.key in table]
        changes += [f"loses {mark_name(rules, mark)}" for key, mark in held.items() if key in dropped]
        changes += [f"gains {mark_name(rules, mark)}" for mark in new]
        marks[field] = (*(mark for key, mark in held.items() if key not in dropped), *new)
        if len(marks[field]) > MAX_MARKS:
            raise EditError(f"A model can have {MAX_MARKS} {field} at most.")
    if not changes:
        raise EditError("Nothing was changed.")
    books.update_career(model_id, **figures, **marks)
    # A skill that is entered by hand stands for a roll that is due, and one that is removed frees its roll.
    gained = len(marks["skills"]) - len(career.skills)
    made = career.advancements + min(gained, rolls_due(books.model(model_id)))
    books.update_career(model_id, advancements=max(0, min(made, rules.advancements_at(figures["xp"]))))
    return _adjusted(books, f"{model.name} ({', '.join(changes)})", reason)


def strike_off(sheet: Sheet, model_id: int, reason: str) -> Change:
    """The model dies, and its kit is lost."""
    books = Books(sheet)
    model = books.model(model_id)
    books.bury(model.model, reason, may_return=True)
    books.keep_on(sheet)
    return _adjusted(books, f"Struck off {model.name}", reason)
