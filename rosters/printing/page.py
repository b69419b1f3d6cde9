"""A warband laid out for paper, as HTML. WeasyPrint and the browser print the same page."""

import json
from dataclasses import dataclass, replace
from typing import Any, Literal

from django.template.loader import render_to_string

from compendium.reference import reference_of
from rosters.printing.embedded import printed_roster
from rosters.printing.glossary import glossary_of, reminders_in
from rosters.printing.renderer import ROSTER_META, Job
from warbands.careers import standing_of, stored_names
from warbands.comparison import problem_lines
from warbands.links import Link
from warbands.rules import Sheet
from warbands.stat_blocks import (
    StatBlock,
    grouped,
    list_line,
    stat_block_of,
    totals_line,
    verdict,
    warband_rules,
)

# A page for WeasyPrint, a page for the browser to print, or just the sheet, to show inside another page.
Medium = Literal["pdf", "browser", "preview"]

LAYOUTS = {"sheet": "Full sheet", "compact": "Compact sheet", "cards": "Cards"}
PAPERS = {"a4": "A4", "letter": "Letter"}
# A card with more text than this many lines' worth is set in a smaller type, one step for each.
_CARD_STEPS = (25, 31, 38)
_CARD_LINE = 62
# Likewise for the compact sheet, counting its ten longest rows.
_COMPACT_STEPS = (40, 50, 62)
_COMPACT_LINE = 66
# A profile with more characteristics than this is set in narrow columns.
_MOST_WIDE_COLUMNS = 6


@dataclass(frozen=True)
class PrintOptions:
    layout: str = "sheet"
    paper: str = "a4"
    glossary: bool = True
    # None for all of them.
    models: frozenset[int] | None = None
    reference: bool = False


def reading_context(sheet: Sheet, models: frozenset[int] | None = None) -> dict[str, Any]:
    """What every read-only form of a warband shows, on screen or on paper."""
    edition = sheet.catalogue.edition
    groups = {
        heading: [
            stat_block_of(edition, stack) for stack in stacks if models is None or stack[0].id in models
        ]
        for heading, stacks in grouped(sheet).items()
    }
    blocks = [block for found in groups.values() for block in found]
    return {
        "sheet": sheet,
        "words": edition.ruleset.words,
        "list_line": list_line(sheet),
        "totals_line": totals_line(sheet),
        "verdict": verdict(sheet),
        "problems": problem_lines(sheet, sheet.problems),
        "groups": [(heading, found) for heading, found in groups.items() if found],
        "blocks": blocks,
        "rules": warband_rules(sheet),
        "standing": standing_of(sheet),
        "stored": stored_names(sheet),
    }


def without_links(context: dict[str, Any]) -> dict[str, Any]:
    """For a reader who may not see the compendium of a player's pack, and so needs a glossary."""
    blocks = context["blocks"]
    return {
        "edition": None,
        "groups": [
            (name, [replace(block, edition=None) for block in found]) for name, found in context["groups"]
        ],
        "glossary": glossary_of(context["edition"], blocks, context["rules"] + reminders_in(blocks)),
    }


def print_page(sheet: Sheet, options: PrintOptions, link: Link | None = None, medium: Medium = "pdf") -> str:
    context = reading_context(sheet, options.models)
    blocks, edition = context["blocks"], sheet.catalogue.edition
    reminders = reminders_in(blocks)
    cards = [(block, _card_step(block)) for block in blocks]
    shown = {model.id for block in blocks for model in sheet.stack_of(block.id)}
    # The templates and the roster file both go by these, so that the file holds only what is printed.
    has_notes = options.glossary or options.layout != "compact"
    has_remarks = options.glossary or options.layout == "sheet"
    if options.layout == "cards":
        has_remarks = bool(has_remarks or context["standing"] or context["stored"] or not blocks)
    if medium == "pdf":
        roster = printed_roster(sheet, shown, has_notes=has_notes, has_remarks=has_remarks)
        context |= {"roster_meta": ROSTER_META, "roster": json.dumps(roster, ensure_ascii=False)}
    context |= {
        "has_notes": has_notes,
        "has_remarks": has_remarks,
        # Paper has no links, so its reminders get no edition to link to.
        "edition": None,
        "options": options,
        "frame": f"rosters/print/for_{medium}.html",
        "qr_code": link and (link.on_network or link).qr_code,
        "is_selection": len(shown) < len(sheet.models),
        "columns": edition.ruleset.characteristics,
        "has_many_columns": len(edition.ruleset.characteristics) > _MOST_WIDE_COLUMNS,
        "main_book": next(iter(edition.books.values()), ""),
        "game": edition.ruleset.game,
        "glossary": glossary_of(edition, blocks, context["rules"] + reminders),
        "reminders": reminders,
        "reference": reference_of(edition) if options.reference else [],
        "compact_step": _compact_step(blocks),
        "card_rows": [cards[start : start + 2] for start in range(0, len(cards), 2)],
    }
    return render_to_string(f"rosters/print/{options.layout}.html", context)


def print_job(sheet: Sheet, options: PrintOptions, link: Link | None = None) -> Job:
    return Job(print_page(sheet, options, link))


def _card_step(block: StatBlock) -> int:
    rules = [*block.abilities, *(rule for line in block.kit for rule in line.reminders)]
    texts = [block.title * 2, ", ".join(block.keywords) * 2, *block.notes.splitlines()]
    texts += [rule.name + rule.text + rule.source for rule in rules]
    texts += [line.name + ", ".join(line.keywords) * 2 for line in block.kit]
    lines = sum(1 + len(text) // _CARD_LINE for text in texts) + len(block.weapons) + 2 * bool(block.track)
    return sum(lines > step for step in _CARD_STEPS)


def _compact_step(blocks: list[StatBlock]) -> int:
    def lines(block: StatBlock) -> int:
        texts = [
            line.name + line.range + ", ".join(line.keywords) * (1 + len(line.modes))
            for line in block.weapons
        ]
        texts.append(
            ", ".join(named.name for named in block.gear) + ", ".join(rule.name for rule in block.abilities)
        )
        beside = 2 + len(block.title + block.subtitle) // 26 + len(", ".join(block.keywords)) // 26
        return max(beside, sum(1 + len(text) // _COMPACT_LINE for text in texts) + bool(block.track))

    longest = sum(sorted(map(lines, blocks))[-10:])
    return sum(longest > step for step in _COMPACT_STEPS)
