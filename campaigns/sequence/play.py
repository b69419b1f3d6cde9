"""One run through a sequence: the warband so far, the stored answers, and the journal."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from typing import ClassVar, Literal

from armoury.names import joined
from armoury.schema.base import Cited, Cost
from armoury.schema.perks import Perk, Revival
from campaigns.sequence.answers import Answers, asked_of, values_for
from campaigns.sequence.questions import Choose, Number, Option, Question, Roll
from warbands.careers import call_names, signed_amounts
from warbands.document import Answer, Events, Fate, Mark, Notice, Result, Unfinished
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet, SheetModel
from warbands.rules.perks import binding

_DICE = re.compile(r"(?:(\d+)\+)?(\d?)D(\d)(?:x(\d+))?")
# Comes before each cause in a question's key.
_AFTER = ": "


class UnansweredError(Exception):
    """The run has reached a question that the player has yet to answer."""

    def __init__(self, question: Question) -> None:
        self.question = question


@dataclass(frozen=True)
class JournalLine:
    step: str
    text: str
    # How many answers had been given when it was written.
    answers: int


@dataclass(frozen=True)
class Answered:
    question: Question
    answer: Answer
    # The answer's values, for the rows as they are now.
    values: tuple[str, ...]
    # Where the answer is among those stored.
    position: int

    @property
    def wording(self) -> str:
        return self.question.wording(self.values)


class Play(LedgerEditor):
    """Each campaign system's `Steps` is a subclass, which says what is asked and in what order."""

    # The headings of the progress bar, and the steps that each covers. "Summary" follows them.
    headings: ClassVar[Mapping[str, tuple[str, ...]]]
    # Whether the steps read `rivals`. A league records them only if so.
    uses_rivals: ClassVar[bool] = False

    def __init__(self, sheet: Sheet, unfinished: Unfinished, day: date | None) -> None:
        super().__init__(sheet, day=day)
        self.figures, self.edition = self.rules.figures, sheet.catalogue.edition
        self.main = self.edition.ruleset.currencies[0]
        self.fielded = {model.id for model in fielded(sheet, unfinished.events)}
        # The warband before the steps, and the league's other warbands if it is in one.
        self.before, self.rivals = sheet, unfinished.rivals
        self.multipliers = unfinished.multipliers
        self.step, self.cited = "", self.rules.cite("experience")
        self.journal: list[JournalLine] = []
        self.notices: list[Notice] = []
        self.used: list[Answered] = []
        self.answers = Answers(sheet, unfinished.answers)
        self._model = ""
        self._causes: tuple[str, ...] = ()
        # The steps that the run has left behind, whole ("") or for one model.
        self._passed: set[tuple[str, str]] = set()
        # The keys asked so far, without their causes. None is asked twice.
        self._asked: set[str] = set()
        # Fixed at the start, so that nobody is renumbered by a death.
        self._names = call_names(sheet)

    def after_game(self, result: Result, events: Events) -> None:
        """The system's steps. The game's number has moved on, and the step for buying is open."""
        raise NotImplementedError

    def between_games(self, errand: str) -> None:
        """Carry out one of the system's duties."""
        raise NotImplementedError

    def new_rank(self, before: SheetModel | None, after: SheetModel) -> str:
        """How the steps have promoted a model, or nothing. `before` is None for one that they have added."""
        return "Promoted" if after.career.promoted and not (before and before.career.promoted) else ""

    def promotions(self) -> Iterator[Fate]:
        earlier = {model.id: model for model in self.before.models}
        for model in self.sheet.models:
            if rank := self.new_rank(earlier.get(model.id), model):
                yield Fate(name=self.name(model), what=rank)

    def losses(self) -> Iterator[Fate]:
        for fallen in self.campaign.fallen:
            if name := self._names.get(fallen.model.id):
                yield Fate(name=name, what=fallen.cause)

    def begin(self, step: str, part: str) -> None:
        self._passed.add((self.step, ""))
        self.step, self.cited = step, self.rules.cite(part)

    @contextmanager
    def concerning(self, model_id: int) -> Iterator[None]:
        """The questions within are this step's last for a model, and their keys must name it."""
        outer = self._model, self._causes
        self._model, self._causes = str(model_id), ()
        yield
        self._model, self._causes = outer
        self.pass_over(model_id)

    def pass_over(self, model_id: int) -> None:
        self._passed.add((self.step, str(model_id)))

    @contextmanager
    def following(self, *causes: object) -> Iterator[None]:
        """The questions within follow from these. After any other cause, they are other questions."""
        outer = self._causes
        # Forms and roster files strip their text, so a key must not end in the space before an empty cause.
        self._causes = (*outer, *(str(cause).strip() or "none" for cause in causes))
        yield
        self._causes = outer

    def has_passed(self, answer: Answer) -> bool:
        """Whether it is too late for this run to come to an answer's question."""
        asked = asked_of(answer)
        if answer.question.partition(_AFTER)[0] in self._asked:
            return True
        if asked.model and all(model.id != asked.model for model in self.document.models):
            return True
        return bool(asked.step and {(asked.step, ""), (asked.step, str(asked.model or ""))} & self._passed)

    def name(self, model: SheetModel) -> str:
        return self._names.get(model.id, model.name)

    def say(self, text: str) -> None:
        self.journal.append(JournalLine(self.step, text, len(self.used)))

    def tell_rival(self, seat: str | None, text: str) -> None:
        """Say what another player must enter. A league passes it on once the steps are confirmed."""
        if seat:
            self.notices.append(Notice(seat=seat, text=text))
            self.say(f"{text} Its player is told when you confirm.")
        else:
            self.say(f"{text} Tell its player to enter that under Adjust.")

    def gain(self, text: str, amounts: Cost, points: int = 0) -> None:
        self.post(text, amounts, points=points)
        self.say(gain_sentence(text, signed_amounts(self.edition, amounts, points)))

    def multiplied(self, kind: Literal["loot", "experience"], amount: int) -> tuple[int, str]:
        """What the league makes of the book's amount, and words for the journal."""
        percent: int = getattr(self.multipliers, kind)
        if percent == 100 or amount <= 0:
            return amount, ""
        return self.multipliers.applied(kind, amount), f", at the league’s {percent}% of {amount}"

    def gain_loot(self, text: str, amount: int) -> None:
        """The regular income of a game, in the main currency."""
        amount, remark = self.multiplied("loot", amount)
        self.gain(text + remark, {self.main.key: amount})

    def explain(self, text: str, cited: Cited | None = None) -> str:
        return f"{text} ({self.edition.short_source(cited or self.cited)})"

    def _placed(self, question: Question) -> Question:
        key, place = _AFTER.join([question.key, *self._causes]), question.place or question.key
        question = replace(question, key=key, place=place, step=self.step, model=self._model)
        return self.answers.with_draw(question) if isinstance(question, Roll) else question

    def ask(self, question: Question) -> tuple[str, ...]:
        self._asked.add(question.key)
        question = self._placed(question)
        if (position := self.answers.find(question)) is None:
            raise UnansweredError(question)
        answer = self.answers.stored[position]
        self.answers.used.add(position)
        self.used.append(Answered(question, answer, values_for(question, answer), position))
        return self.used[-1].values

    def roll(
        self,
        key: str,
        title: str,
        hint: str,
        dice: int = 1,
        faces: int = 6,
        labels: tuple[str, ...] = (),
        place: str = "",
    ) -> list[int]:
        return [int(value) for value in self.ask(Roll(key, title, hint, dice, faces, labels, place=place))]

    def amount(self, key: str, title: str, amount: str) -> int:
        """A number, or dice such as 3+D3 or 6D6x10."""
        if (match := _DICE.fullmatch(amount)) is None:
            return int(amount)
        plus, dice, faces, times = (int(part or 0) for part in match.groups())
        rolled = self.roll(key, title, f"Roll {amount.replace('x', ' × ')}.", dice or 1, faces)
        return plus + sum(rolled) * (times or 1)

    def choose(self, key: str, title: str, hint: str, options: Sequence[Option]) -> str:
        return self.decide(Choose(key, title, hint, tuple(options)))

    def decide(self, question: Choose) -> str:
        """With only one option, there is nothing to ask, and an earlier answer that chose it still holds."""
        if len(question.options) > 1:
            return self.ask(question)[0]
        if self.answers.stored and (position := self.answers.find(self._placed(question))) is not None:
            self.answers.used.add(position)
        return question.options[0].value

    def choose_model(
        self,
        key: str,
        title: str,
        hint: str,
        models: Sequence[SheetModel],
        decline: str = "",
        place: str = "",
    ) -> SheetModel | None:
        options = [Option(str(model.id), self.name(model), about(model)) for model in models]
        if not options:
            return None
        options += [Option("0", decline)] if decline else []
        chosen = self.decide(Choose(key, title, hint, tuple(options), place=place))
        return next((model for model in models if str(model.id) == chosen), None)

    def number(self, key: str, title: str, hint: str, most: int, unit: str) -> int:
        return int(self.ask(Number(key, title, hint, most, unit))[0]) if most > 0 else 0

    def heal(self, model: SheetModel, is_over: Callable[[Perk], bool]) -> bool:
        """End the effect of each injury that has such a perk, and say whether there was one."""

        def ends(mark: Mark) -> bool:
            injury = self.rules.injuries.get(mark.key)
            effects = injury.effects if injury and not mark.healed else ()
            return any(type(effect) is Perk and is_over(effect) for effect in effects)

        before = model.career.injuries
        after = tuple(mark.model_copy(update={"healed": True}) if ends(mark) else mark for mark in before)
        self.update_career(model.id, injuries=after)
        return after != before

    def remove(
        self, model: SheetModel, cause: str, words: str, *, keeps_kit: bool = False, is_killed: bool = False
    ) -> None:
        """Take a model off the roster. With `keeps_kit`, what can be taken from it goes to the Arsenal."""
        model = self.model(model.id)
        ties = [binding(model.loadout, piece) for _, piece in model.copies]
        is_loose = [tie is None or tie.outlasts_bearer for tie in ties]
        kept = [pair for pair, loose in zip(model.copies, is_loose, strict=True) if loose and keeps_kit]
        lost = [pair for pair in model.copies if pair not in kept]
        revivals = model.loadout.effects_of(Revival)[:1] if is_killed else []
        self.store(copy for copy, _ in kept)
        self.bury(
            model.model.model_copy(update={"kit": tuple(c for c, _ in lost)}),
            cause,
            may_return=bool(revivals),
        )
        lost_names = joined(piece.name for _, piece in lost if not piece.offer.category.is_upgrade)
        sentences = [
            f"{self.name(model)} {words}.",
            f"To the {self.edition.ruleset.words.arsenal}: {joined(piece.name for _, piece in kept)}."
            if kept
            else "",
            f"Lost: {lost_names}." if lost_names else "",
        ]
        for effect in revivals:
            price = self.edition.price_text(effect.revival)
            step = self.sheet.system.open_steps["quartermaster"].name
            sentences.append(f"{effect.rule} can undo that in the {step}, for {price}.")
        self.say(" ".join(filter(None, sentences)))


def gain_sentence(text: str, amounts: str) -> str:
    """How the journal tells of a ledger line."""
    return f"{text}: {amounts or 'nothing'}."


def fielded(sheet: Sheet, events: Events | None) -> list[SheetModel]:
    """Those on the roster that took part, whoever has been benched or recruited since."""
    if events and events.force:
        return [model for model in sheet.models if model.id in events.force]
    return list(sheet.force)


def about(model: SheetModel) -> str:
    """Enough to tell a model from its fellows."""
    career = model.career
    parts = [
        model.entry.name if model.model.name else "",
        f"{career.xp} XP" if career.xp else "",
        f"{career.scars} scar{'s' * (career.scars > 1)}" if career.scars else "",
        ", ".join(piece.offer.item.title for piece in model.bought),
    ]
    return " · ".join(filter(None, parts))
