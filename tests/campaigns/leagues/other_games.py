"""Leagues of WyrdWars and Grimdark Future, with the example lists."""

import json

from armoury.installed import current_registry
from campaigns.sequence import edits
from campaigns.sequence.replaying import replay
from tests.campaigns.any_system import GRIMDARK, WYRDWARS
from tests.campaigns.players import Organiser, Player
from tests.helpers import roster
from warbands.document import Events
from warbands.revisions import save_edit
from warbands.rules import evaluate
from warbands.rules.tally import tally_of

_LISTS = {WYRDWARS: ("Canal Dredgers", "Lockmaster"), GRIMDARK: ("Hulkbreakers", "Riveter Gang")}


def list_of(ruleset, **fields):
    faction, entry = _LISTS[ruleset]
    return roster({"entry": entry}, ruleset=ruleset, faction=faction, **fields)


def ending_fields(ruleset, **fields):
    """By the names that the league's form gives them."""
    return {f"{ruleset.replace('.', '')}-{name}": value for name, value in fields.items()}


class Entrant(Player):
    def __init__(self, name, ruleset, **fields):
        self.ruleset = ruleset
        super().__init__(name, **fields)

    def build(self, **fields):
        text = json.dumps(list_of(self.ruleset, name=f"{self.name}’s band", **fields))
        self.url = self.client.post("/import", {"text": text}).url
        return self

    @property
    def tally(self):
        return tally_of(self.campaign)

    @property
    def rivals(self):
        return {each.name[0]: (each.points, each.is_opponent) for each in self.campaign.unfinished.rivals}

    def report(self, *arguments, **fields):
        return super().report(*arguments, **{"follow": False} | fields)

    def finish(self, answer=None):
        """Gives these answers, or the dullest, without rendering their pages, and confirms them."""

        def answer_all(sheet):
            change = edits.report_events(sheet, sheet.document.campaign.game, Events())
            while True:
                sheet = evaluate(sheet.catalogue, change.document, like=sheet)
                if (question := replay(sheet, change.document.campaign.unfinished).question) is None:
                    return change
                change = edits.answer(sheet, question.key, (answer or _dullest)(question))

        sheet, _ = save_edit(self.warband, current_registry(), answer_all, None)
        seal = edits.summary_digest(sheet)
        self.send("/steps", follow=False, game=sheet.document.campaign.game, do="confirm", seal=seal)
        assert self.campaign.unfinished is None


def _dullest(question):
    if question.kind == "roll":
        return [str(die % question.faces + 1) for die in range(question.dice)]
    if question.kind == "number":
        return ["0"]
    return [each.value for each in question.options[: 1 if question.kind == "choose" else None]]


class Club(Organiser):
    def __init__(self, ruleset, **ending):
        self.ruleset = ruleset
        super().__init__(edition=ruleset, **ending_fields(ruleset, **ending))

    def seat(self, name, **fields):
        player = Entrant(name, self.ruleset, **fields)
        player.join(self, follow=False)
        return player

    def save(self, **ending):
        return self.do(
            "save", name="The Salient", ruleset=self.ruleset, **ending_fields(self.ruleset, **ending)
        )

    def enter(self, winner, *losers):
        """Reports a game for its players, so that it counts at once."""
        fields = {f"seat{number}": loser.key for number, loser in enumerate(losers)}
        key = f"{self.league.pk:06}{len(self.games):06}"
        self.post(f"{self.url}/report", follow=False, key=key, own=winner.key, outcome="won", **fields)
        return self.league.games.get(key=key)

    @property
    def winners(self):
        return [row.seat.player_name for row in self.board.context["winners"]]
