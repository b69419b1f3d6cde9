"""An army of the example faction, played through the same edits that the pages use."""

from tests.campaigns.table import Table
from tests.helpers import roster
from warbands import edits

RULESET = "grimdark-future-3.5.0"
BOSS, DOWSER, GANG, RIGS = "Wreck Boss", "Static Dowser", "Riveter Gang", "Stevedore Rigs"


def army_file(*models, game=9, points=0, campaign=None, **fields):
    """Without a game, it has no `campaign`."""
    state = {"campaign": {"game": game, "strongbox": {"points": points}, **(campaign or {})}} if game else {}
    return roster(*models, **{"ruleset": RULESET, "faction": "Hulkbreakers"} | state | fields)


class Army(Table):
    def __init__(self, *models, **fields):
        self.sheet = Table.of(army_file(*models, **fields)).sheet

    @property
    def points(self):
        return self.now.purse["points"]

    def cost(self, name):
        return self[name].cost["points"]

    def xp(self, name):
        return self[name].career.xp

    def mission(self, outcome="won", out=()):
        """Up to the question about random events."""
        return self.play(outcome, "", out).choose("No")

    def fight(self, outcome="won", out=()):
        """Up to the first casualty roll, or else the kills."""
        return self.mission(outcome, out).choose("No")

    def rolls(self, *faces):
        for face in faces:
            assert self.question.kind == "roll", self.question.title
            self.answer(face)
        return self

    def buy(self, name, item, instead_of=None):
        model = self[name]
        offers = self.sheet.catalogue.offers.values()
        offer = next(each for each in offers if (each.item.name, each.line.entry) == (item, model.entry.name))
        self.do(edits.buy, model.id, offer.key, *([self.carried(name, instead_of)] if instead_of else []))
        return self
