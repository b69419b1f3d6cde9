"""What the sequence can ask. Each question judges its own answers, which are lists of text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from warbands.document import MAX_NAME
from warbands.text import whole_number

Values = Sequence[str]


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    detail: str = ""


@dataclass(frozen=True)
class Question:
    kind: ClassVar[str]

    # The same whenever the same thing is asked. The app's dice depend on it.
    key: str
    title: str
    hint: str

    def objection(self, values: Values) -> str:
        """Why these values are no answer, or nothing if they are one."""
        raise NotImplementedError


@dataclass(frozen=True)
class Roll(Question):
    kind = "roll"

    dice: int = 1
    faces: int = 6
    # A name for each die, where their order matters.
    labels: tuple[str, ...] = ()

    @property
    def rows(self) -> list[tuple[str, range]]:
        labels = self.labels or [f"Die {number}" for number in range(1, self.dice + 1)]
        return [(label, range(1, self.faces + 1)) for label in labels]

    def objection(self, values: Values) -> str:
        if len(values) == self.dice and all(0 < (whole_number(value) or 0) <= self.faces for value in values):
            return ""
        return (
            f"Give {'the die' if self.dice == 1 else f'all {self.dice} dice'} a face from 1 to {self.faces}."
        )


@dataclass(frozen=True)
class Choose(Question):
    kind = "choose"

    options: tuple[Option, ...] = ()

    def objection(self, values: Values) -> str:
        is_listed = len(values) == 1 and any(option.value == values[0] for option in self.options)
        return "" if is_listed else "Choose one of the options."


@dataclass(frozen=True)
class Number(Question):
    kind = "number"

    most: int = 0
    unit: str = ""

    def objection(self, values: Values) -> str:
        number = whole_number(values[0]) if len(values) == 1 else None
        return (
            ""
            if number is not None and number <= self.most
            else f"Give a whole number from 0 to {self.most}."
        )


@dataclass(frozen=True)
class Text(Question):
    kind = "text"

    def objection(self, values: Values) -> str:
        return (
            ""
            if len(values) == 1 and 0 < len(values[0]) <= MAX_NAME
            else f"Write 1 to {MAX_NAME} characters."
        )


@dataclass(frozen=True)
class Spread(Question):
    """A number for each option, in their order. The options' values are the numbers to start from."""

    kind = "spread"

    options: tuple[Option, ...] = ()
    most: int = 0
    rule: Callable[[list[int]], str] = field(default=lambda numbers: "", compare=False)

    def objection(self, values: Values) -> str:
        numbers = [number for value in values if (number := whole_number(value or "0")) is not None]
        if len(values) != len(self.options) or len(numbers) != len(values):
            return "Give each model a whole number."
        return self.rule(numbers)
