"""Writing a warband as a roster file."""

import json
from itertools import groupby
from typing import Any

from armoury.catalogue import item_key_of
from armoury.packs.content import AddedPack
from rosters.formats.campaign_export import campaign_fields
from rosters.formats.event_fields import event_fields
from rosters.formats.line_export import LineWriter, given
from rosters.formats.roster_schema import FORMAT
from warbands.document import Choice, Model
from warbands.rules import Sheet, SheetModel
from warbands.rules.options import choice_text


def roster_file(sheet: Sheet, *, carries_packs: bool = False) -> str:
    fields = roster_fields(sheet)
    if carries_packs:
        fields |= given({"added_packs": [carried_line(pack) for pack in added_packs(sheet)]})
    return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"


def added_packs(sheet: Sheet) -> list[AddedPack]:
    return [pack for pack in sheet.catalogue.edition.packs if isinstance(pack, AddedPack)]


def carried_line(pack: AddedPack) -> dict[str, Any]:
    return _pack_line(pack) | given({"extends": pack.extends, "files": pack.files})


def _pack_line(pack: AddedPack) -> dict[str, Any]:
    return {"ref": pack.ref, "name": pack.name, "hash": pack.content_hash}


def roster_fields(sheet: Sheet) -> dict[str, Any]:
    catalogue, document = sheet.catalogue, sheet.document
    writer, items = LineWriter(sheet), catalogue.edition.items_by_key
    listed = [
        model for model in sheet.all_models if model.model.benched or model.loadout.standing != "retired"
    ]
    # Identical models on either side of a benched one are not neighbours, so they share no line.
    runs = [list(run) for benched, run in groupby(listed, lambda model: model.model.benched) if not benched]
    retired = [model for model in sheet.models if model.loadout.standing == "retired"]
    lost_choices = [choice for choice in document.choices if not _is_known(sheet, choice)]
    unresolved = {
        "models": _lines(writer, retired),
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
        "player_name": document.player_name,
        "colour": document.colour,
        "banner": document.banner,
        "story": document.story,
        "budget": document.budget,
        "event": event_fields(sheet),
        "options": [
            choice_text(catalogue, choice) for choice in document.choices if choice not in lost_choices
        ],
        "earlier_options": {
            choice_text(catalogue, choice): earlier.name
            for choice in document.choices
            if choice not in lost_choices and (earlier := items.get(choice.earlier or ""))
        },
    }
    stores = {
        "bench": _bench_lines(writer, sheet),
        "arsenal": [writer.stored(stored.copy) for stored in sheet.arsenal],
        "campaign": campaign_fields(sheet, writer),
        "unresolved": given(unresolved),
        "unread": list(document.unread),
        "added_packs": [_pack_line(pack) for pack in added_packs(sheet)],
    }
    return given(fields) | {"models": [line for run in runs for line in _lines(writer, run)]} | given(stores)


def _is_known(sheet: Sheet, choice: Choice) -> bool:
    edition = sheet.catalogue.edition
    options = [option for found in edition.lists.values() for option in found.options]
    own = [option for option in options if option.key == item_key_of(choice.option)]
    return any(choice.value in (edition.items_by_key if each.borrows else each.choice_names) for each in own)


def _lines(writer: LineWriter, models: list[SheetModel]) -> list[dict[str, Any]]:
    """A member with its own name or photo has its own line, so a reader that ignores stacks keeps both."""
    lines, previous = [], None
    for line, run in groupby((model.model for model in models), writer.model):
        members = list(run)
        is_fellow = _is_fellow(members[0], previous, has_id="id" in line)
        size = {"count": len(members) > 1 and len(members), "stacked": is_fellow}
        lines.append({"entry": line["entry"]} | given(size) | line)
        previous = members[-1]
    return lines


def _is_fellow(model: Model, previous: Model | None, *, has_id: bool) -> bool:
    """While steps are under way, ids give each member of a stack its own line too."""
    if previous is None or model.stack is None or model.stack != previous.stack:
        return False
    return has_id or (model.name, model.photo) != (previous.name, previous.photo)


def _bench_lines(writer: LineWriter, sheet: Sheet) -> list[dict[str, Any]]:
    lines: list[dict[str, Any]] = []
    listed = 0
    for (is_benched, is_retired), run in groupby(
        sheet.all_models, lambda model: (model.model.benched, model.loadout.standing == "retired")
    ):
        models = list(run)
        if is_benched:
            lines += [
                line | {"after": listed} | given({"retired": is_retired}) for line in _lines(writer, models)
            ]
        elif not is_retired:
            listed += len(models)
    return lines
