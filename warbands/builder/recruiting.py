"""The rows of entries that a warband can recruit."""

from dataclasses import dataclass
from typing import Any

from armoury.links import compendium_url
from warbands import edits
from warbands.builder import headcount
from warbands.builder.picker import first_useful_tab, signed_price
from warbands.builder.roster import abilities_of, card_profile
from warbands.builder.trials import reasons, try_out
from warbands.document import MAX_MODELS
from warbands.edits.titles import title_of
from warbands.rules import Sheet


@dataclass(frozen=True)
class RecruitRow:
    url: str
    key: str
    name: str
    price: str
    profile: tuple[tuple[str, str], ...]
    abilities: str
    count: int
    limit: str
    can_remove: bool
    # The id and the size of the stack that + adds to, if it has several models.
    stack: tuple[int, int] | None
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
        count, most = len(sheet.recruits.get(entry.key, ())), sheet.maximum(entry)
        stack = headcount.bare_stack(sheet, entry.key)
        row = RecruitRow(
            url=compendium_url("entry", edition, sheet.catalogue.list.key, entry.key),
            key=entry.key,
            name=entry.name,
            price=signed_price(edition, trial.price).lstrip("+"),
            profile=card_profile(recruit.loadout),
            abilities=" · ".join(ability.name for ability in abilities_of(recruit.loadout).reminders),
            count=count,
            limit=f"{count} of {most}" if most else "",
            can_remove=headcount.next_to_leave(sheet, entry.key) is not None,
            stack=(stack[0].id, len(stack)) if len(stack) > 1 else None,
            barred=reasons(sheet, [problem for problem in trial.breaks if not problem.unfinished]),
            needs=reasons(sheet, [problem for problem in trial.breaks if problem.unfinished]),
        )
        groups[sheet.group_of(recruit).name].append(row)
    return {name: rows for name, rows in groups.items() if rows}


def recruit_panel(sheet: Sheet) -> dict[str, Any]:
    """It leads on to the first model that has bought nothing, and could buy something."""
    waiting = (
        stack for stack in sheet.stacks if not stack[0].model.kit and first_useful_tab(stack[0].loadout)
    )
    stack = next(waiting, None)
    return {"recruits": recruit_rows(sheet), "to_equip": stack and (stack[0].id, title_of(stack))}
