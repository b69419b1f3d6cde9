"""The stored answers: what each remembers of its question, and which of them stands for a question now."""

from collections.abc import Sequence
from dataclasses import replace

from campaigns.sequence.questions import Question, Roll, Values
from warbands.document import Answer, Asked
from warbands.rules import Sheet

# Added to the name of one of the app's dice, it names the die that takes its place.
_ANEW = "+"


def asked_of(answer: Answer) -> Asked:
    return answer.asked or Asked()


def record(question: Question, values: Values, *, by_app: bool = False) -> Answer:
    asked = Asked(
        title=question.title,
        wording=question.wording(values),
        step=question.step,
        model=int(question.model) if question.model else None,
        draw=question.draw if isinstance(question, Roll) else "",
        subjects=question.subjects,
    )
    return Answer(question=question.key, values=question.tidy(values), by_app=by_app, asked=asked)


def values_for(question: Question, answer: Answer) -> tuple[str, ...]:
    """An answer in terms of the question as it is asked now, whose rows may have moved."""
    if answer.asked is None:
        return answer.values
    return question.recall(answer.values, asked_of(answer).subjects)


def needs_upgrade(answers: Sequence[Answer]) -> bool:
    """Whether any was stored by 0.1.0, which knew an answer only by its place in the steps."""
    return any(answer.asked is None for answer in answers)


class Answers:
    """The answers that one run can use. They are known by their positions, since two can be equal."""

    def __init__(self, sheet: Sheet, stored: Sequence[Answer]) -> None:
        self.stored, roster = stored, {model.id for model in sheet.models}
        self.used: set[int] = set()
        self._positions: dict[str, list[int]] = {}
        for position, answer in enumerate(stored):
            self._positions.setdefault(answer.question, []).append(position)
        rolled = (asked_of(answer) for answer in stored if answer.by_app)
        # A model that is dismissed takes along the dice that the app rolled for it.
        self._spent = {asked.draw for asked in rolled if asked.model and asked.model not in roster}

    def positions(self, key: str) -> list[int]:
        return self._positions.get(key, [])

    def find(self, question: Question) -> int | None:
        """The earliest answer that fits, so that one given since cannot outlast the change that led to it."""
        for position in sorted({*self.positions(question.key), *self.positions(question.place)}):
            answer = self.stored[position]
            if self._is_for(question, position) and not question.objection(values_for(question, answer)):
                return position
        return None

    def _is_for(self, question: Question, position: int) -> bool:
        answer = self.stored[position]
        if answer.asked is None:
            # A place means what it did only while the answer before it is still in use.
            follows = position == 0 or position - 1 in self.used
            return answer.question == question.place and (question.key == question.place or follows)
        if answer.question != question.key:
            return False
        if answer.by_app and isinstance(question, Roll):
            draw = asked_of(answer).draw
            return not draw or (_place_of(draw) == question.place and self._may_be_drawn(draw))
        return True

    def _may_be_drawn(self, draw: str) -> bool:
        return not draw.endswith(_ANEW) or draw.removesuffix(_ANEW) in self._spent

    def with_draw(self, roll: Roll) -> Roll:
        draw = roll.place
        while draw in self._spent:
            draw += _ANEW
        return replace(roll, draw=draw)

    def places_held(self, keys: Sequence[str]) -> dict[str, str]:
        """Which die of a pool each of these rolls was made with. No die counts for two of them."""
        held: dict[str, str] = {}
        made = [answer for answer in self.stored if answer.question in keys]
        for answer in sorted(made, key=lambda answer: not answer.by_app):
            draw = asked_of(answer).draw
            if draw and self._may_be_drawn(draw) and _place_of(draw) not in held.values():
                held.setdefault(answer.question, _place_of(draw))
        return held


def _place_of(draw: str) -> str:
    return draw.rstrip(_ANEW)


class Pool:
    """The app's dice for rolls that the player shares out, among models or tables.

    The dice are dealt in turn, so sharing them out differently draws no new ones. A roll that has been made
    keeps its die.
    """

    def __init__(self, answers: Answers, places: Sequence[str], keys: Sequence[str]) -> None:
        self._held = answers.places_held(keys)
        self._free = [place for place in places if place not in self._held.values()]

    def deal(self, key: str) -> str:
        return self._held.get(key) or self._free.pop(0)
