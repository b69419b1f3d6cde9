"""A warband laid out for paper, as HTML. WeasyPrint and the browser print the same page."""

import json
from dataclasses import dataclass, replace
from typing import Any, Literal

from django.template.loader import render_to_string

from compendium.reference import reference_of
from rosters.printing.card_sizes import CARD_SIZES
from rosters.printing.cards import Deck
from rosters.printing.embedded import printed_roster
from rosters.printing.glossary import glossary_of, reminders_in
from rosters.printing.members import Members, PictureUrl, marker_boxes, members_of
from rosters.printing.renderer import ROSTER_META, Job
from warbands.careers import standing_of, stored_names
from warbands.comparison import problem_lines
from warbands.event_facts import event_line
from warbands.heraldry import heraldry_for
from warbands.links import Link
from warbands.pictures import picture_bytes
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

LAYOUTS = {"sheet": "Full sheet", "compact": "Compact sheet", "cards": "Large cards", "poker": "Poker cards"}
PAPERS = {"a4": "A4", "letter": "Letter"}
MAX_BLANKS = 18
# The sides of a photo in a PDF, in pixels. The larger is 300 dots an inch on the largest portrait.
_PHOTO_PIXELS = {"small": 160, "large": 450}
# A compact sheet whose ten longest rows have more lines than this is set in smaller type, a step for each.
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
    story: bool = False
    # Blank cards for recruits, in the layouts that have cards.
    blanks: int = 0
    # Only for a saved warband. A file can name the key of anyone's picture.
    photos: bool = False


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
        "list_line": " · ".join(filter(None, [list_line(sheet), event_line(sheet)])),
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


def print_page(
    sheet: Sheet,
    options: PrintOptions,
    link: Link | None = None,
    medium: Medium = "pdf",
    picture_url: PictureUrl | None = None,
) -> str:
    context = reading_context(sheet, options.models)
    blocks, edition = context["blocks"], sheet.catalogue.edition
    reminders = reminders_in(blocks)
    shown = {model.id for block in blocks for model in sheet.stack_of(block.id)}
    if medium == "pdf":
        roster = printed_roster(sheet, shown, has_story=options.story)
        context |= {"roster_meta": ROSTER_META, "roster": json.dumps(roster, ensure_ascii=False)}
    context |= _models_context(sheet, context["groups"], options, picture_url if options.photos else None)
    context |= {
        # Paper has no links, so its reminders get no edition to link to.
        "edition": None,
        "options": options,
        "frame": f"rosters/print/for_{medium}.html",
        "heraldry": heraldry_for(sheet),
        "qr_code": link and (link.on_network or link).qr_code,
        "is_selection": len(shown) < len(sheet.models),
        "columns": edition.ruleset.characteristics,
        "has_many_columns": len(edition.ruleset.characteristics) > _MOST_WIDE_COLUMNS,
        "markers": marker_boxes(edition),
        "main_book": next(iter(edition.books.values()), ""),
        "game": edition.ruleset.game,
        "glossary": glossary_of(edition, blocks, context["rules"] + reminders),
        "reminders": reminders,
        "reference": reference_of(edition) if options.reference else [],
        "compact_step": _compact_step(blocks),
    }
    template = "cards" if options.layout in CARD_SIZES else options.layout
    return render_to_string(f"rosters/print/{template}.html", context)


def print_job(sheet: Sheet, options: PrintOptions, link: Link | None = None) -> Job:
    """The page for the PDF worker, with the photos that it shows."""
    pictures: dict[str, bytes] = {}
    crops: dict[str, tuple[int, int]] = {}

    def picture_url(key: str, size: str) -> str:
        url = f"pictures/{key}-{size}.jpg"
        if url not in pictures and (picture := picture_bytes(key, size)):
            pictures[url], crops[url] = picture, (_PHOTO_PIXELS[size], _PHOTO_PIXELS[size])
        return url if url in pictures else ""

    html = print_page(sheet, options, link, "pdf", picture_url)
    return Job(html, pictures, crops=crops)


def _models_context(
    sheet: Sheet,
    groups: list[tuple[str, list[StatBlock]]],
    options: PrintOptions,
    picture_url: PictureUrl | None,
) -> dict[str, Any]:
    """Each stat block with its members: under headings and in one list for sheets, or else on cards."""
    size = CARD_SIZES.get(options.layout)

    def with_members(block: StatBlock) -> tuple[StatBlock, Members]:
        return block, members_of(sheet.stack_of(block.id), picture_url, "large" if size else "small")

    sections = [(heading, [with_members(block) for block in blocks]) for heading, blocks in groups]
    models = [model for _, found in sections for model in found]
    if size is None:
        has_photos = any(members.photo or members.gallery for _, members in models)
        return {"sections": sections, "models": models, "has_photos": has_photos}
    owner = " · ".join(filter(None, [sheet.name, sheet.document.player_name]))
    deck = Deck(sheet.catalogue.edition, size, owner)
    cards = [card for block, members in models for card in deck.cards_of(block, members)]
    cards += [deck.blank_card() for _ in range(options.blanks)]
    return {"card_pages": deck.pages(cards), "owner": owner}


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
