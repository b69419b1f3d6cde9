"""Just the keywords that a set of models uses."""

from collections.abc import Iterable

from armoury.edition import Edition
from armoury.mentions import mentions
from warbands.blocks import Block, Reminder, reminder_of


def reminders_in(blocks: Iterable[Block]) -> list[Reminder]:
    """Every ability and rule of kit, once. A rule of kit is named after its item."""
    found: list[Reminder] = []
    for block in blocks:
        found += block.abilities
        for line in block.kit:
            for rule in line.reminders:
                found.append(
                    Reminder(": ".join(filter(None, [line.item, rule.name])), rule.text, rule.source)
                )
    return sorted({(rule.name, rule.text): rule for rule in found}.values(), key=lambda rule: rule.name)


def glossary_of(edition: Edition, blocks: list[Block], rules: list[Reminder]) -> list[Reminder]:
    """`rules` are all the reminders that are printed with these blocks."""
    printed = {keyword for block in blocks for keyword in block.keywords}
    for line in (line for block in blocks for line in block.kit):
        printed.update(line.keywords, *(mode.keywords for mode in line.modes))
    found = {keyword.key: keyword for keyword in filter(None, map(edition.keyword, printed))}
    # What a keyword grants, or names as NEGATE FEAR does, is in use as well.
    names = {keyword.name for keyword in found.values()}
    texts = [rule.text for rule in rules]
    texts += [implied for keyword in found.values() for implied in keyword.implies]
    texts += [form.partition(" ")[2] for form in printed if form.partition(" ")[0] in names]
    found |= {keyword.key: keyword for text in texts for _, _, keyword in mentions(edition, text)}
    return [
        reminder_of(edition, keyword)
        for keyword in sorted(found.values(), key=lambda keyword: keyword.name)
        if not keyword.tag
    ]
