"""Playing the steps after a game through the same edits that the pages use."""

from datetime import date

from campaigns.sequence import edits
from campaigns.sequence.script import replay
from tests.helpers import roster, sheet_of
from warbands.document import DoneDeed, Events, Opponent, Result
from warbands.quartermaster.settling import settle
from warbands.rules import evaluate

PATRONS = {
    "New Antioch": "Temporal Lord",
    "Trench Pilgrims": "Learned Saint",
    "Iron Sultanate": "Sublime Gate",
    "Heretic Legions": "Mammon",
    "Cult of the Black Grail": "Order of the Fly",
}


def veterans(*models, faction="New Antioch", game=3, ducats=0, glory=0, campaign=None, **fields):
    """The roster file of a warband that is about to play `game`."""
    state = {"game": game, "patron": PATRONS[faction], "strongbox": {"ducats": ducats, "glory": glory}}
    return roster(*models, faction=faction, campaign=state | (campaign or {}), **fields)


class Table:
    def __init__(self, *models, **fields):
        self.sheet = sheet_of(veterans(*models, **fields))

    def do(self, edit, *args, **options):
        change = settle(self.sheet, edit(self.sheet, *args, **options))
        self.sheet = evaluate(self.sheet.catalogue, change.document)
        return change.summary

    def __getitem__(self, name):
        return next(model for model in self.now.models if model.name == name)

    def copy(self, name):
        carried = [(copy, piece.name) for model in self.sheet.models for copy, piece in model.copies]
        stored = [(each.copy, each.offer.item.name) for each in self.sheet.arsenal]
        return next(copy.id for copy, found in carried + stored if found == name)

    def play(
        self, outcome="lost", scenario="Relic Hunt", out=(), deeds=(), used=(), struck=(), enemies=("Foe",)
    ):
        """`out` and `struck` name models, `used` names items, and `deeds` pairs a deed with its doer."""
        ids = {model.name: model.id for model in self.sheet.models}
        events = Events(
            out_of_action=tuple(ids.get(name) or self.copy(name) for name in out),
            deeds=tuple(DoneDeed(name=deed, model=ids.get(doer)) for deed, doer in deeds),
            used_up=tuple(map(self.copy, used)),
            struck_off=tuple(ids[name] for name in struck),
        )
        result = Result(
            opponents=tuple(Opponent(name=name) for name in enemies),
            scenario=scenario,
            outcome=outcome,
            points=self.sheet.catalogue.edition.campaign.figures.points[outcome],
            day=date(1914, 8, 4),
        )
        self.do(edits.report_result, self.campaign.game, result)
        self.do(edits.report_events, self.campaign.game, events)
        return self

    @property
    def progress(self):
        return replay(self.sheet, self.sheet.document.campaign.unfinished)

    @property
    def now(self):
        """The warband as the answers so far leave it."""
        return self.progress.sheet if self.sheet.document.campaign.unfinished else self.sheet

    @property
    def campaign(self):
        return self.sheet.document.campaign

    @property
    def question(self):
        return self.progress.question

    @property
    def options(self):
        return [option.label for option in self.question.options]

    @property
    def journal(self):
        return " ".join(line.text for line in self.progress.journal)

    @property
    def names(self):
        return [model.name for model in self.now.models]

    @property
    def arsenal(self):
        return [stored.offer.item.name for stored in self.now.arsenal]

    def kit(self, name):
        return [piece.name for piece in self[name].bought]

    def answer(self, *values):
        self.do(edits.answer, self.question.key, [str(value) for value in values])
        return self

    def choose(self, label):
        assert label in self.options, (self.question.title, self.options)
        return self.answer(self.question.options[self.options.index(label)].value)

    def skip_to(self, start):
        """Gives the dullest answers, until a question's key starts like this."""
        while (question := self.question) and not (start and question.key.startswith(start)):
            if question.kind == "roll":
                self.answer(*[1] * (question.dice - 1), 1 if question.key.startswith("exploration") else 5)
            elif question.kind == "choose":
                self.answer(question.options[0].value)
            else:
                self.answer(
                    *(option.value for option in question.options) if question.kind == "spread" else "0"
                )
        assert bool(question) == bool(start), f"nothing asked about {start}"
        return self

    def explore(self, *dice, table=None):
        """Rolls these Exploration Dice, and keeps them."""
        self.skip_to("exploration")
        if table:
            self.choose(f"The {table} table")
        return self.answer(*dice).choose("Keep the dice")

    def finish(self):
        self.skip_to("")
        self.do(edits.confirm, edits.seal_of(self.sheet))
        return self
