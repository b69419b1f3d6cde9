"""The list's special rules as the roster shows them, with the choices that they require."""

from typing import NamedTuple

from armoury.catalogue import Catalogue
from armoury.links import compendium_url
from warbands.document import Choice
from warbands.rules import Sheet
from warbands.rules.options import values_of
from warbands.stat_blocks import Reminder, reminder_of


class RequiredChoice(NamedTuple):
    key: str
    reminder: Reminder
    # Each value's key and name, and whether it is the chosen one.
    values: list[tuple[str, str, bool]]
    is_made: bool


class FactionRules(NamedTuple):
    """It holds only what its lists are made from, so they are worked out only when it is first rendered."""

    catalogue: Catalogue
    choices: tuple[Choice, ...]
    # A required choice is not made yet.
    is_waiting: bool

    @property
    def reminders(self) -> list[Reminder]:
        return [reminder_of(self.catalogue.edition, rule) for rule in self.catalogue.list.rules]

    @property
    def required_choices(self) -> list[RequiredChoice]:
        catalogue, found = self.catalogue, []
        for key, option in catalogue.options.items():
            if option.required:
                chosen = {choice.value for choice in self.choices if choice.option == key}
                values = [
                    (value, name, value in chosen) for value, name in values_of(catalogue, option).items()
                ]
                reminder = Reminder(option.name, option.text, catalogue.edition.short_source(option))
                found.append(RequiredChoice(key, reminder, values, bool(chosen)))
        return found

    @property
    def url(self) -> str:
        return compendium_url("list", self.catalogue.edition, self.catalogue.list.key)


def faction_rules_of(sheet: Sheet) -> FactionRules:
    is_waiting = any(problem.code == "option" and problem.unfinished for problem in sheet.problems)
    return FactionRules(sheet.catalogue, sheet.document.choices, is_waiting)
