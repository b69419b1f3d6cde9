"""Writing a warband as a roster file."""

import json
from itertools import groupby
from typing import Any

from armoury.catalogue import item_key_of
from rosters.formats.roster_schema import FORMAT
from warbands.document import Choice
from warbands.rules import Sheet, SheetModel
from warbands.rules.loadout import Piece
from warbands.rules.options import choice_text
from warbands.terms import settle_terms


def roster_file(sheet: Sheet) -> str:
    return json.dumps(roster_fields(sheet), ensure_ascii=False, indent=2) + "\n"


def roster_fields(sheet: Sheet) -> dict[str, Any]:
    catalogue, document = sheet.catalogue, sheet.document
    # Name the armoury only where a bare name would be read as another offer.
    settled = settle_terms(catalogue, document)
    is_plain = [model.kit for model in settled.models] == [model.kit for model in document.models]
    listed = [model for model in sheet.models if model.loadout.standing != "retired"]
    retired = [model for model in sheet.models if model.loadout.standing == "retired"]
    lost_choices = [choice for choice in document.choices if not _is_known(sheet, choice)]
    unresolved = {
        "models": _lines(sheet, retired, is_plain),
        "options": [[choice.option, choice.value] for choice in lost_choices],
    }
    fields = {
        "format": FORMAT,
        "ruleset": document.ruleset,
        "layers": list(document.layers),
        "faction": catalogue.list.faction,
        "variant": catalogue.list.name if catalogue.list.is_variant else "",
        "name": document.name,
        "notes": document.notes,
        "budget": document.budget,
        "options": [
            choice_text(catalogue, choice) for choice in document.choices if choice not in lost_choices
        ],
    }
    return (
        _given(fields)
        | {"models": _lines(sheet, listed, is_plain)}
        | _given({"unresolved": _given(unresolved)})
    )


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _is_known(sheet: Sheet, choice: Choice) -> bool:
    edition = sheet.catalogue.edition
    options = [option for found in edition.lists.values() for option in found.options]
    return any(
        choice.value in (edition.items_by_key if option.borrows else option.choice_names)
        for option in options
        if option.key == item_key_of(choice.option)
    )


def _lines(sheet: Sheet, models: list[SheetModel], is_plain: bool) -> list[dict[str, Any]]:
    lines = []
    for line, run in groupby(_line(sheet, model, is_plain) for model in models):
        count = len(list(run))
        lines.append({"entry": line["entry"]} | ({"count": count} if count > 1 else {}) | line)
    return lines


def _line(sheet: Sheet, model: SheetModel, is_plain: bool) -> dict[str, Any]:
    pieces = model.loadout.bought
    return _given(
        {
            "entry": model.entry.key if model.loadout.standing == "retired" else model.entry.name,
            "name": model.model.name,
            "kit": [_kit(sheet, piece, is_plain) for piece in pieces if piece.offer.standing != "retired"],
            "notes": model.model.notes,
            "fireteam": model.model.fireteam,
            "unresolved": [piece.offer.item.key for piece in pieces if piece.offer.standing == "retired"],
        }
    )


def _kit(sheet: Sheet, piece: Piece, is_plain: bool) -> str | dict[str, str]:
    offers = sheet.catalogue.offers_by_item.get(piece.offer.item.key, ())
    if is_plain or (len(offers) < 2 and not piece.offer.lender):
        return piece.name
    return {"name": piece.name, "from": piece.offer.origin or sheet.catalogue.list.faction}
