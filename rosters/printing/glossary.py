"""Just the keywords that a set of models uses, and those that their definitions use."""

from collections.abc import Iterable

from armoury.edition import Edition
from armoury.mentions import keywords_in, mentions
from armoury.schema.ruleset import Keyword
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
    used = list(filter(None, map(edition.keyword, printed)))
    # What a keyword names, as NEGATE FEAR does, is in use as well.
    names = {keyword.name for keyword in used}
    texts = [rule.text for rule in rules]
    texts += [form.partition(" ")[2] for form in printed if form.partition(" ")[0] in names]
    used += [keyword for text in texts for _, _, keyword in mentions(edition, text)]
    found = _with_their_terms(edition, [keyword for keyword in used if not keyword.tag])
    return [reminder_of(edition, keyword) for keyword in sorted(found, key=lambda keyword: keyword.name)]


def _with_their_terms(edition: Edition, keywords: list[Keyword]) -> list[Keyword]:
    """These, what they grant and what their definitions mention, and so on until nothing is undefined."""
    found: dict[str, Keyword] = {}
    waiting = list(keywords)
    while waiting:
        keyword = waiting.pop()
        if keyword.key not in found:
            found[keyword.key] = keyword
            waiting += filter(None, map(edition.keyword, keyword.implies))
            waiting += [
                term for text in (keyword.text, *keyword.implies) for term in keywords_in(edition, text)
            ]
    return list(found.values())
