"""A roll table as the compendium shows it, and rolling on it. A throw is known by its dice, in the URL."""

from dataclasses import dataclass
from random import Random

from django import forms
from django.http import QueryDict

from armoury.edition import Edition
from armoury.links import compendium_url
from armoury.names import slug
from armoury.schema.roll_tables import D66, TRIGGER_FACES, RollRow, RollTable

TRIGGER = "trigger"


@dataclass(frozen=True)
class ShownRow:
    rolls: str
    name: str
    text: str
    source: str
    anchor: str
    # The page of the item or scenario that it names, if any.
    url: str


@dataclass(frozen=True)
class Throw:
    trigger: int | None
    dice: tuple[int, ...] = ()
    roll: int | None = None
    # There is no row if the trigger die says that nothing happens.
    row: ShownRow | None = None


def shown_row(edition: Edition, table: RollTable, row: RollRow) -> ShownRow:
    text, url = "", ""
    if table.links_to == "items":
        item = edition.items[row.name]
        text, url = item.text, compendium_url("item", edition, item.key)
    elif table.links_to == "scenarios":
        scenario = next(each for each in edition.scenarios.values() if each.name == row.name)
        text, url = scenario.summary, compendium_url("scenario", edition, scenario.key)
    source = edition.short_source(table.cite_row(row))
    return ShownRow(row.label, row.name, row.text or text, source, f"{slug(row.name)}-{row.lowest}", url)


def shown_rows(edition: Edition, table: RollTable) -> list[ShownRow]:
    return [shown_row(edition, table, row) for row in table.rows]


def rows_naming(edition: Edition, array: str, name: str) -> list[tuple[RollTable, RollRow]]:
    """Where an item or a scenario can be rolled."""
    tables = [table for table in edition.roll_tables.values() if table.links_to == array]
    return [(table, row) for table in tables for row in table.rows if row.name == name]


def _faces_by_field(table: RollTable) -> dict[str, int]:
    return {f"die{number}": faces for number, faces in enumerate(table.faces, start=1)}


def random_dice(table: RollTable, random: Random, *, with_trigger: bool) -> dict[str, int]:
    """The data of a `DiceForm`."""
    dice = {}
    if table.trigger and with_trigger:
        dice[TRIGGER] = random.randint(1, TRIGGER_FACES)
        if not table.trigger.covers(dice[TRIGGER]):
            return dice
    return dice | {name: random.randint(1, faces) for name, faces in _faces_by_field(table).items()}


def _die_field(label: str, faces: int) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label,
        choices=[(face, face) for face in range(1, faces + 1)],
        coerce=int,
        empty_value=None,
        required=False,
        error_messages={"invalid_choice": f"{label} must be a number from 1 to {faces}."},
    )


class DiceForm(forms.Form):
    """A field for each die. Without the trigger die, the table is rolled on regardless."""

    def __init__(self, table: RollTable, query: QueryDict) -> None:
        fields = {TRIGGER: _die_field("The first die", TRIGGER_FACES)} if table.trigger else {}
        self.table, self.dice_names = table, list(_faces_by_field(table))
        for name, label, faces in zip(self.dice_names, self._labels(), table.faces, strict=True):
            fields[name] = _die_field(label, faces)
        super().__init__(query if any(name in query for name in fields) else None)
        self.fields.update(fields)

    def _labels(self) -> list[str]:
        if self.table.dice == D66:
            return ["The tens die", "The units die"]
        count = len(self.dice_names)
        return [f"Die {number}" for number in range(1, count + 1)] if count > 1 else ["The die"]

    @property
    def dice(self) -> list[forms.BoundField]:
        return [self[name] for name in self.dice_names]

    def _is_triggered(self) -> bool:
        die, trigger = self.cleaned_data.get(TRIGGER), self.table.trigger
        return die is None or trigger is None or trigger.covers(die)

    def clean(self) -> None:
        if self.errors or not self._is_triggered():
            return
        for name in self.dice_names:
            if self.cleaned_data[name] is None:
                self.add_error(name, f"{self.fields[name].label} is missing.")

    def throw(self, edition: Edition) -> Throw:
        trigger = self.cleaned_data.get(TRIGGER)
        if not self._is_triggered():
            return Throw(trigger)
        dice = tuple(self.cleaned_data[name] for name in self.dice_names)
        roll = self.table.roll_of(dice)
        return Throw(trigger, dice, roll, shown_row(edition, self.table, self.table.row_for(roll)))
