"""Just the keywords that a set of models uses, and the keywords and core terms in their definitions."""

import re
from collections.abc import Iterable

from armoury.edition import Edition
from armoury.mentions import keywords_in, mentions
from armoury.schema.ruleset import Keyword
from warbands.stat_blocks import Reminder, StatBlock, reminder_of


def reminders_in(blocks: Iterable[StatBlock]) -> list[Reminder]:
    """Every ability and rule of kit, once. A rule of kit is named after its item."""
    found: list[Reminder] = []
    for block in blocks:
        found += block.abilities
        for line in block.kit:
            for rule in line.reminders:
                name = ": ".join(filter(None, [line.item, rule.name]))
                found.append(Reminder(name, rule.text, rule.source))
    return sorted({(rule.name, rule.text): rule for rule in found}.values(), key=lambda rule: rule.name)


def glossary_of(edition: Edition, blocks: list[StatBlock], rules: list[Reminder]) -> list[Reminder]:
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
    found = with_their_terms(edition, [keyword for keyword in used if not keyword.tag])
    return sorted(found, key=lambda entry: entry.name.upper())


def with_their_terms(edition: Edition, keywords: list[Keyword]) -> set[Reminder]:
    """These, what they grant and what their definitions mention, and so on until nothing is undefined."""
    core = [
        Reminder(term, text, edition.short_source(section))
        for section in edition.reference
        for term, text in section.terms.items()
    ]
    found: set[Reminder] = set()
    waiting: list[Keyword | Reminder] = list(keywords)
    while waiting:
        term = waiting.pop()
        entry, grants = (
            (term, ()) if isinstance(term, Reminder) else (reminder_of(edition, term), term.implies)
        )
        if entry not in found:
            found.add(entry)
            waiting += filter(None, map(edition.keyword, grants))
            waiting += [each for text in (entry.text, *grants) for each in keywords_in(edition, text)]
            waiting += [each for each in core if _uses(entry.text, each.name)]
    return found


def _uses(text: str, term: str) -> bool:
    """A term of one word, such as Down, is an everyday word unless it has its capital."""
    return bool(re.search(rf"\b{re.escape(term)}(?:e?s)?\b", text, re.IGNORECASE if " " in term else 0))
