"""A run through the steps, with this system's tables and its way of rolling on them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from armoury.listings import roll_range
from armoury.names import joined
from armoury.schema.campaign import Rolled, row_at
from campaigns.sequence import play
from campaigns.sequence.questions import Option
from campaigns.systems.grimdark_future.schema import Figures, Skill
from campaigns.systems.grimdark_future.tables import Tables
from warbands.document import Mark
from warbands.rules import SheetModel

RowT = TypeVar("RowT", bound=Rolled)
# One model, or the copies of a combined unit.
Unit = Sequence[SheetModel]

# After this many rolls that do not count, the player picks.
MOST_ROLLS = 20


class Play(play.Play):
    rules: Tables
    figures: Figures

    @property
    def purse(self) -> int:
        return self.sheet.purse[self.main.key]

    def title(self, unit: Unit) -> str:
        return joined(self.name(model) for model in unit)

    def roll_on(
        self,
        key: str,
        title: str,
        rows: Sequence[RowT],
        open_rows: Sequence[RowT],
        name: Callable[[RowT], str],
        place: str = "",
    ) -> RowT:
        """Roll until the die gives one of `open_rows`. If there is only one, it needs no roll."""
        table = "; ".join(f"{roll_range(row.rolls)} {name(row)}" for row in open_rows)
        hint = self.explain(f"{table}.{' Any other is rolled again.' * (len(open_rows) < len(rows))}")
        for attempt in range(1, MOST_ROLLS + 1) if len(open_rows) > 1 else ():
            again = f", roll {attempt}" * (attempt > 1)
            (face,) = self.roll(f"{key}{again}", f"{title}{again}", hint, place=f"{place or key}{again}")
            if (row := row_at(rows, face)) in open_rows:
                return row
        options = {name(row): row for row in open_rows}
        hint = "The dice have given nothing new, so pick one."
        return options[self.choose(f"{key}, picked", title, hint, [Option(each, each) for each in options])]

    def learn(self, unit: Unit, skill: Skill, note: str = "") -> None:
        for model in unit:
            skills = self.model(model.id).career.skills
            self.update_career(model.id, skills=(*skills, Mark(key=skill.key, note=note)))
        self.say(f"{self.title(unit)}: {skill.name}{f' ({note})' if note else ''}. {skill.text}")
