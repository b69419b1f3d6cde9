"""Trench Companion's two JSON forms: the export for Tabletop Simulator, read here, and the full record."""

from importers.draft import Draft, Fields, make_draft
from importers.formats.companion.fields import (
    CURRENCIES,
    amounts,
    models_of,
    part,
    rows,
    spellings,
    text,
    without_repeats,
)
from importers.formats.companion.record import Record, is_record
from rosters.formats.decode import UnreadableError, parse_json


def read_json(fields: Fields) -> Draft | None:
    for wrapper in ("exportJson", "warband_data"):
        if wrapper in fields:
            inner = parse_json(fields[wrapper]) if isinstance(fields[wrapper], str) else fields[wrapper]
            if not isinstance(inner, dict):
                raise UnreadableError(f"in this Trench Companion file, '{wrapper}' holds no warband")
            fields = inner
    if "warband-name" in fields:
        return _read_export(fields)
    return Record(fields).draft() if is_record(fields) else None


def _read_export(fields: Fields) -> Draft:
    models = [_model(row) for row in models_of(fields)]
    total, main = amounts(fields, "ducat-rating", "glory-rating"), CURRENCIES[0]
    remarks = []
    # The export lists models in reserve like any other, and leaves them out of its rating.
    if total and main in total and sum((model["cost"] or {}).get(main, 0) for model in models) > total[main]:
        remarks.append("its models cost more than its rating; the export does not say which are in reserve")
    return make_draft(
        source="Trench Companion export",
        name=text(fields, "warband-name"),
        total=total,
        unspent=amounts(fields, "ducat-bank", "glory-bank"),
        models=models,
        stacks_neighbours=True,
        remarks=remarks,
    )


def _model(fields: Fields) -> Fields:
    def listed(key: str, row: str) -> list[Fields]:
        return [
            {"names": spellings(text(each, f"{row}-id"), text(each, f"{row}-name"))}
            for each in rows(fields, key)
        ]

    upgrades = listed("upgrades", "upgrade")
    kit = without_repeats(listed("equipment", "equipment"), upgrades)
    # An upgrade may raise either characteristic, and only the model's profile shows which it did.
    for upgrade in upgrades:
        upgrade["names"].append(f"{upgrade['names'][0]} with Ranged {text(fields, 'stat-ranged')}")
    return {
        "entry": spellings(text(fields, "model-id"), text(fields, "model-name")),
        "name": text(fields, "name"),
        "cost": amounts(part(fields, "cost"), "ducats", "glory"),
        "kit": kit + upgrades,
        "skills": listed("advancements", "advancement"),
        "injuries": listed("injuries", "injury"),
        "is_elite": any(text(each, "keyword-id") == "kw_elite" for each in rows(fields, "keywords")),
    }
