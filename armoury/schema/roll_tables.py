"""The tables that a player rolls on, in any game. See docs/battle-packs.md."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from armoury.schema.base import Cited, Count, Named, Table

# Two dice, read as tens and units.
D66 = "D66"
TRIGGER_FACES = 6


class RollRange(Table):
    lowest: Count
    highest: Count

    @model_validator(mode="before")
    @classmethod
    def _one_roll_needs_no_highest(cls, table: Any) -> Any:
        is_open = isinstance(table, dict) and "lowest" in table
        return {"highest": table["lowest"], **table} if is_open else table

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.highest < self.lowest:
            raise ValueError(f"the highest roll, {self.highest}, is below the lowest, {self.lowest}")
        return self

    def covers(self, roll: int) -> bool:
        return self.lowest <= roll <= self.highest

    @property
    def label(self) -> str:
        return str(self.lowest) if self.lowest == self.highest else f"{self.lowest}–{self.highest}"


class Trigger(RollRange):
    """The results of a first D6 on which the table is rolled at all."""

    lowest: int = Field(ge=1, le=TRIGGER_FACES, strict=True)
    highest: int = Field(ge=1, le=TRIGGER_FACES, strict=True)


class RollRow(RollRange):
    name: str = Field(min_length=1)
    text: str = ""
    # Only where it is not the table's page.
    page: Count | None = None


def faces_of(dice: str) -> tuple[int, ...]:
    """How many faces each die has."""
    count, _, faces = ("2D6" if dice == D66 else dice).partition("D")
    return (int(faces),) * int(count or 1)


def roll_of(dice: str, thrown: Sequence[int]) -> int:
    return 10 * thrown[0] + thrown[1] if dice == D66 else sum(thrown)


def rolls_of(dice: str) -> list[int]:
    """Every roll that the dice can give, lowest first."""
    throws = product(*(range(1, faces + 1) for faces in faces_of(dice)))
    return sorted({roll_of(dice, thrown) for thrown in throws})


class RollTable(Named):
    text: str = ""
    dice: str = Field(pattern=r"^(D66|[1-4]?D[36])$")
    trigger: Trigger | None = None
    # The array in which each row's name is found. The row links there, and needs no text of its own.
    links_to: Literal["items", "scenarios"] | None = None
    rows: tuple[RollRow, ...]

    @field_validator("rows")
    @classmethod
    def _each_roll_has_one_row(cls, rows: tuple[RollRow, ...], info: ValidationInfo) -> tuple[RollRow, ...]:
        if (dice := info.data.get("dice")) is None:
            return rows
        rolls = rolls_of(dice)
        for row in rows:
            if impossible := {row.lowest, row.highest}.difference(rolls):
                raise ValueError(f"'{row.name}' has the roll {min(impossible)}, which {dice} cannot give")
        for roll in rolls:
            names = [row.name for row in rows if row.covers(roll)]
            if not names:
                raise ValueError(f"no row has the roll {roll}")
            if len(names) > 1:
                raise ValueError(f"'{names[0]}' and '{names[1]}' both have the roll {roll}")
        return tuple(sorted(rows, key=lambda row: row.lowest))

    @property
    def faces(self) -> tuple[int, ...]:
        return faces_of(self.dice)

    @cached_property
    def rolls(self) -> list[int]:
        return rolls_of(self.dice)

    def roll_of(self, thrown: Sequence[int]) -> int:
        """What the dice come to: 2 and 4 are 24 on a D66, and 6 on 2D6."""
        return roll_of(self.dice, thrown)

    def row_for(self, roll: int) -> RollRow:
        if roll not in self.rolls:
            raise ValueError(f"{self.dice} cannot give {roll}.")
        return next(row for row in self.rows if row.covers(roll))

    def cite_row(self, row: RollRow) -> Cited:
        cited = self.cite("rows")
        return Cited(book=cited.book, page=cited.page if row.page is None else row.page)
