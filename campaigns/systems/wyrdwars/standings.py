"""How the warband stands against its rivals once this game is scored.

A league knows. Outside one the player is asked, and only when a step needs the answer.
"""

from functools import cached_property

from campaigns.sequence.play import Play
from campaigns.sequence.questions import Option
from warbands.document import Result, Rival, Unfinished
from warbands.rules.tally import tally_of

_LEVEL = Option("0", "They are level")


class Standings:
    def __init__(self, play: Play, result: Result | None) -> None:
        self.play, self.result = play, result
        self._is_known_behind = False

    @cached_property
    def points(self) -> int:
        campaign = self.play.before.document.campaign
        assert campaign
        assert self.result
        # A game whose steps are under way is counted only if it has a reference, as a league's games do.
        result = self.result.model_copy(update={"reference": self.result.reference or "this game"})
        return tally_of(campaign.model_copy(update={"unfinished": Unfinished(result=result)})).points

    def _compared(self, others: list[int]) -> int:
        return 1 if self.points > max(others) else -1 if self.points < min(others) else 0

    def _ask(self, key: str, title: str, *options: Option) -> int:
        hint = f"Count this battle for everyone. Your warband has {self.points}."
        return int(self.play.choose(key, title, hint, options))

    @cached_property
    def against_opponents(self) -> int:
        """1 with the most Victory Points of those that fought, -1 with the fewest, and otherwise 0."""
        assert self.result
        known = [rival.points for rival in self.play.rivals or () if rival.is_opponent]
        if known and len(known) >= len(self.result.opponents):
            return self._compared(known)
        options = Option("1", "Your warband"), _LEVEL, Option("-1", "Your opponent")
        answer = self._ask("standing", "Who has more Victory Points?", *options)
        self._is_known_behind = answer < 0
        return answer

    @cached_property
    def against_leader(self) -> int:
        """1 if it leads the campaign alone, 0 if it shares the lead, and -1 if another has more points."""
        if self.play.rivals is not None:
            return self._compared([max((rival.points for rival in self.play.rivals), default=-1)])
        if self._is_known_behind:
            return -1
        options = Option("1", "Your warband alone"), Option("0", "Your warband and another")
        return self._ask("leader", "Who leads the campaign?", *options, Option("-1", "Another warband"))

    def sole_leader(self) -> Rival | None:
        """The rival that leads the campaign alone, or None if the lead is shared or not known."""
        rivals = self.play.rivals or ()
        most = max([self.points, *(rival.points for rival in rivals)])
        leaders = [rival for rival in rivals if rival.points == most]
        return leaders[0] if len(leaders) == 1 and most > self.points else None

    def rivals_ahead(self, margin: int, most: int) -> int:
        """How many have at least `margin` more points, counting no further than `most`."""
        if self.play.rivals is not None:
            return min(most, sum(rival.points >= self.points + margin for rival in self.play.rivals))
        labels = ["None", *map(str, range(1, most)), f"{most} or more"][: most + 1]
        title = f"How many warbands have {self.points + margin} or more Victory Points?"
        hint = "Count this battle for everyone. The more there are, the more your wyrdstone sells for."
        options = [Option(str(count), label) for count, label in enumerate(labels)]
        return int(self.play.choose("rivals ahead", title, hint, options))
