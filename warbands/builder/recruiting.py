"""The rows of entries that a warband can recruit."""

from dataclasses import dataclass

from armoury.links import compendium_url
from warbands import edits
from warbands.builder.picker import signed_price
from warbands.builder.roster import card_profile
from warbands.builder.trials import reasons, try_out
from warbands.document import MAX_MODELS
from warbands.rules import Sheet


@dataclass(frozen=True)
class RecruitRow:
    url: str
    key: str
    name: str
    price: str
    profile: str
    limit: str
    barred: str
    # What the recruit will still lack, which is no reason not to take it.
    needs: str


def recruit_rows(sheet: Sheet) -> dict[str, list[RecruitRow]]:
    """By heading of the roster, with the entries that this list bans last."""
    edition = sheet.catalogue.edition
    groups: dict[str, list[RecruitRow]] = {group.name: [] for group in edition.ruleset.groups}
    entries = sheet.catalogue.list.entries if len(sheet.all_models) < MAX_MODELS else ()
    for entry in sorted(entries, key=lambda entry: entry.max == 0):
        trial = try_out(sheet, change := edits.recruit(sheet, entry.key))
        recruit = next(model for model in reversed(trial.after.models) if model.id == change.opens)
        most = sheet.maximum(entry)
        row = RecruitRow(
            url=compendium_url("entry", edition, sheet.catalogue.list.key, entry.key),
            key=entry.key,
            name=entry.name,
            price=signed_price(edition, trial.price).lstrip("+"),
            profile=" · ".join(f"{name} {value}" for name, value in card_profile(recruit.loadout)),
            limit=f"{len(sheet.recruits.get(entry.key, ()))} of {most}" if most else "",
            barred=reasons(sheet, [problem for problem in trial.breaks if not problem.unfinished]),
            needs=reasons(sheet, [problem for problem in trial.breaks if problem.unfinished]),
        )
        groups[sheet.group_of(recruit).name].append(row)
    return {name: rows for name, rows in groups.items() if rows}
