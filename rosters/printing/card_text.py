"""What a model's card says, as paragraphs that can be dealt out over several cards."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from armoury.edition import Edition
from warbands.stat_blocks import KitLine, Reminder, StatBlock, reminder_of

# In characters. A longer text becomes several paragraphs, so that none is taller than a card.
_LONGEST_TEXT = 450


@dataclass(frozen=True)
class Paragraph:
    kind: Literal["weapon", "rule", "note", "keyword"]
    # In bold, before the text. A weapon has it on a line of its own, with `aside` at the right.
    lead: str
    text: str
    source: str = ""
    aside: str = ""


def paragraphs_of(block: StatBlock, *, has_names: bool) -> list[Paragraph]:
    """Everything that must be printed, however many cards it takes."""
    whole = [
        *(paragraph for line in block.weapons for paragraph in _weapon(line)),
        *(paragraph for line in block.kit for paragraph in _rules_of_kit(line)),
        *(Paragraph("rule", rule.name, rule.text, rule.source) for rule in block.abilities),
        *([Paragraph("rule", "Names", ", ".join(block.members))] if has_names and block.members else []),
        *(Paragraph("note", "", line) for line in block.notes.splitlines() if line.strip()),
    ]
    return [part for paragraph in whole for part in _parts(paragraph)]


def keyword_paragraphs(edition: Edition, block: StatBlock) -> list[Paragraph]:
    """Reminders of the model's own keywords, and then of its kit's. They are printed as far as they fit."""
    printed = [*block.keywords]
    for line in block.kit:
        printed += [*line.keywords, *(keyword for mode in line.modes for keyword in mode.keywords)]
    keywords = [keyword for keyword in map(edition.keyword, printed) if keyword and not keyword.tag]
    reminders: Iterable[Reminder] = dict.fromkeys(reminder_of(edition, keyword) for keyword in keywords)
    return [Paragraph("keyword", rule.name, rule.text) for rule in reminders]


def _weapon(line: KitLine) -> Iterator[Paragraph]:
    aside = " · ".join(filter(None, [line.kind, line.range]))
    yield Paragraph("weapon", line.name, ", ".join(line.keywords), aside=aside)
    for mode in line.modes:
        yield Paragraph("weapon", f"– {mode.name}", ", ".join(mode.keywords), aside=mode.range)


def _rules_of_kit(line: KitLine) -> Iterator[Paragraph]:
    rules = list(line.reminders)
    if not line.range:
        # Gear has no line among the weapons, so its first paragraph names it and gives its keywords.
        first = rules.pop(0) if rules else Reminder("", "", "")
        keywords = ", ".join(line.keywords) + ("." if line.keywords and first.text else "")
        text = " ".join(filter(None, [keywords, first.name and f"{first.name}:", first.text]))
        yield Paragraph("rule", line.name, text, first.source)
    for rule in rules:
        lead = f"{rule.name} ({line.item})" if rule.name else line.item
        yield Paragraph("rule", lead, rule.text, rule.source)


def _parts(paragraph: Paragraph) -> list[Paragraph]:
    texts = textwrap.wrap(paragraph.text, _LONGEST_TEXT, break_on_hyphens=False)
    if len(texts) <= 1:
        return [paragraph]
    parts = [Paragraph(paragraph.kind, "", text) for text in texts]
    parts[0] = replace(parts[0], lead=paragraph.lead, aside=paragraph.aside)
    parts[-1] = replace(parts[-1], source=paragraph.source)
    return parts
