"""What the sequence can ask. Each question judges its own answers, which are lists of text."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from typing import ClassVar

from warbands.document import MAX_NAME, Opponent
from warbands.text import whole_number

# In one roll or pool, however many rules add to it.
MOST_DICE = 99

Values = Sequence[str]


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    detail: str = ""


@dataclass(frozen=True)
class Question:
    kind: ClassVar[str]

    # The same whenever the same thing is asked, and never the same for two things.
    key: str
    title: str
    hint: str
    _: KW_ONLY
    # Where it comes in the steps, whatever it is about. It names the app's dice, and was the key in 0.1.0.
    place: str = ""
    step: str = ""
    # The id of the model that it concerns, if there is one.
    model: str = ""
    # What its rows stand for, where an answer names them by position.
    subjects: tuple[str, ...] = ()

    def objection(self, values: Values) -> str:
        """Why these values are no answer, or nothing if they are one."""
        raise NotImplementedError

    def tidy(self, values: Values) -> tuple[str, ...]:
        """One spelling for each answer."""
        return tuple(values)

    def wording(self, values: Values) -> str:
        return ", ".join(self.tidy(values))

    def recall(self, values: Values, subjects: Sequence[str]) -> tuple[str, ...]:
        """Values that were given when the rows stood for `subjects`, for the rows as they are now."""
        return tuple(values)


def _numbers(values: Values) -> tuple[str, ...]:
    return tuple(str(whole_number(value or "0")) for value in values)


@dataclass(frozen=True)
class Roll(Question):
    kind = "roll"

    dice: int = 1
    faces: int = 6
    # A name for each die, where their order matters.
    labels: tuple[str, ...] = ()
    # Names the app's dice for it.
    draw: str = ""

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        labels = self.labels or [f"Die {number}" for number in range(1, self.dice + 1)]
        return [(label, [str(face + 1) for face in range(self.faces)]) for label in labels]

    def objection(self, values: Values) -> str:
        if len(values) == self.dice and all(0 < (whole_number(value) or 0) <= self.faces for value in values):
            return ""
        return (
            f"Give {'the die' if self.dice == 1 else f'all {self.dice} dice'} a face from 1 to {self.faces}."
        )

    def tidy(self, values: Values) -> tuple[str, ...]:
        return _numbers(values)


@dataclass(frozen=True)
class Choose(Question):
    """With `subjects`, an option whose value is a number stands for the subject at that position."""

    kind = "choose"

    options: tuple[Option, ...] = ()

    def objection(self, values: Values) -> str:
        is_listed = len(values) == 1 and any(option.value == values[0] for option in self.options)
        return "" if is_listed else "Choose one of the options."

    def wording(self, values: Values) -> str:
        return next(option.label for option in self.options if option.value == values[0])

    def recall(self, values: Values, subjects: Sequence[str]) -> tuple[str, ...]:
        position = whole_number(values[0]) if self.subjects and len(values) == 1 else None
        if position is None or tuple(subjects) == self.subjects:
            return tuple(values)
        now = self.successor(subjects[position], subjects) if position < len(subjects) else None
        return (str(self.subjects.index(now)),) if now else ()

    def successor(self, subject: str, earlier: Sequence[str]) -> str | None:
        """Which of today's subjects is this one of the `earlier` ones."""
        return subject if subject in self.subjects else None


def opponent_subject(opponent: Opponent) -> str:
    """A roster file carries this, and so it has only a digest of the seat."""
    seat = hashlib.sha256(opponent.seat.encode()).hexdigest()[:8] if opponent.seat else ""
    return f"{seat}:{opponent.name}"


@dataclass(frozen=True)
class ChooseOpponent(Choose):
    def successor(self, subject: str, earlier: Sequence[str]) -> str | None:
        """An opponent is known by its seat, or else by its name, which may have been corrected since."""
        if subject in self.subjects:
            return subject
        seat, _, name = subject.partition(":")
        names = {}
        for each in (each for each in self.subjects if each not in earlier):
            its_seat, _, its_name = each.partition(":")
            if seat and its_seat == seat:
                return each
            if not (seat and its_seat):
                names[its_name.casefold()] = each
        is_only_one = len(earlier) == len(self.subjects) == 1
        alike = get_close_matches(name.casefold(), names, 1, cutoff=0 if is_only_one else 0.6)
        return names[alike[0]] if alike else None


@dataclass(frozen=True)
class Number(Question):
    kind = "number"

    most: int = 0
    unit: str = ""

    def objection(self, values: Values) -> str:
        number = whole_number(values[0]) if len(values) == 1 else None
        is_in_range = number is not None and number <= self.most
        return "" if is_in_range else f"Give a whole number from 0 to {self.most}."

    def tidy(self, values: Values) -> tuple[str, ...]:
        return _numbers(values)

    def wording(self, values: Values) -> str:
        return f"{self.tidy(values)[0]} {self.unit}".strip()


@dataclass(frozen=True)
class Text(Question):
    kind = "text"

    def objection(self, values: Values) -> str:
        fits = len(values) == 1 and 0 < len(values[0]) <= MAX_NAME
        return "" if fits else f"Write 1 to {MAX_NAME} characters."


@dataclass(frozen=True)
class Spread(Question):
    """A number for each subject, which is a model. The options' values are the numbers to start from."""

    kind = "spread"
    unreadable: ClassVar[str] = "Give each model a whole number."

    options: tuple[Option, ...] = ()
    most: int = 0
    rule: Callable[[list[int]], str] = field(default=lambda numbers: "", compare=False)

    def objection(self, values: Values) -> str:
        numbers = [number for value in values if (number := whole_number(value or "0")) is not None]
        if len(values) != len(self.options) or len(numbers) != len(values):
            return self.unreadable
        return self.rule(numbers)

    def tidy(self, values: Values) -> tuple[str, ...]:
        return _numbers(values)

    def wording(self, values: Values) -> str:
        shares = zip(self.options, self.tidy(values), strict=True)
        return ", ".join(f"{number} to {each.label}" for each, number in shares if number != "0") or "None"

    def recall(self, values: Values, subjects: Sequence[str]) -> tuple[str, ...]:
        if len(values) != len(subjects):
            return ()
        shares = dict(zip(subjects, values, strict=True))
        return tuple(shares.get(subject, "0") for subject in self.subjects)
