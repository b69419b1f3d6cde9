"""Playing the steps after a game through the same edits that the pages use."""

from datetime import date

from campaigns.sequence import edits
from campaigns.sequence.replaying import replay
from campaigns.sequence.review import lapsed_lines
from tests.helpers import messages_of, roster, sheet_of
from warbands import edits as builder
from warbands.careers import duties_of, mark_name
from warbands.document import DoneDeed, Events, Opponent, Result
from warbands.offers import storage_offer
from warbands.quartermaster import edits as quartermaster
from warbands.quartermaster.settling import settle
from warbands.rules import evaluate

PATRONS = {
    "New Antioch": "Temporal Lord",
    "Trench Pilgrims": "Learned Saint",
    "Iron Sultanate": "Sublime Gate",
    "Heretic Legions": "Mammon",
    "Cult of the Black Grail": "Order of the Fly",
    "The Court": "Infernal Noble",
}
ANTIOCH, PILGRIMS, SULTANATE, HERETICS, GRAIL, COURT = PATRONS


def veterans(*models, faction="New Antioch", game=3, ducats=0, glory=0, campaign=None, **fields):
    """The roster file of a warband that is about to play `game`."""
    state = {"game": game, "patron": PATRONS[faction], "strongbox": {"ducats": ducats, "glory": glory}}
    return roster(*models, faction=faction, campaign=state | (campaign or {}), **fields)


class Table:
    def __init__(self, *models, **fields):
        self.sheet = sheet_of(veterans(*models, **fields))

    @classmethod
    def of(cls, fields):
        """From any roster file, in a campaign or not."""
        table = cls.__new__(cls)
        table.sheet = sheet_of(fields)
        return table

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

    def skills(self, name):
        return [mark_name(self.rules, mark) for mark in self[name].career.skills]

    def injuries(self, name):
        return [mark_name(self.rules, mark) for mark in self[name].career.injuries]

    @property
    def rules(self):
        return self.sheet.catalogue.edition.campaign

    @property
    def ducats(self):
        return self.now.purse["ducats"]

    @property
    def glory(self):
        return self.now.purse["glory"]

    @property
    def problems(self):
        return messages_of(self.now)

    @property
    def codes(self):
        return [problem.code for problem in self.now.problems]

    @property
    def duties(self):
        return [duty.label for duty in duties_of(self.sheet)]

    def answer(self, *values):
        self.do(edits.answer, self.question.key, [str(value) for value in values])
        return self

    def choose(self, label):
        assert label in self.options, (self.question.title, self.options)
        return self.answer(self.question.options[self.options.index(label)].value)

    def answered(self, title):
        return next(each for each in self.progress.used if each.question.title == title)

    def change(self, title, *values):
        """A choice is given by its label."""
        question = self.answered(title).question
        labels = (
            {option.label: option.value for option in question.options} if question.kind == "choose" else {}
        )
        self.do(edits.answer, question.key, [labels.get(value, str(value)) for value in values], self.sheet)
        return self

    def roll(self, dice):
        self.do(edits.roll, self.question.key, dice, keep_going=False)
        return self

    def correct(self, **fields):
        """Changes the result, or else the casualties and deeds."""
        unfinished, game = self.campaign.unfinished, self.campaign.game
        if fields.keys() <= Result.model_fields.keys():
            self.do(edits.report_result, game, unfinished.result.model_copy(update=fields))
        else:
            self.do(edits.report_events, game, unfinished.events.model_copy(update=fields))
        return self

    @property
    def lapsed(self):
        lines = lapsed_lines(self.campaign.unfinished, self.progress)
        return [f"{line.title}: {line.wording}" for line in lines]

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

    def find(self, total, table):
        """Explores with dice that add up to `total`."""
        if self.skip_to("exploration").question.kind == "choose":
            self.choose(f"The {table} table")
        count = self.question.dice
        return self.explore(*((total + index) // count for index in range(count)))

    def trauma(self, roll):
        return self.skip_to("trauma").answer(*divmod(roll, 10))

    def advance(self, tables, first, second):
        """Makes an Advancement Roll with these two totals of 2D6."""
        self.skip_to("advancement").choose(tables)
        for total in (first, second):
            self.answer(total // 2, total - total // 2)
        return self

    def reinforce(self):
        return self.skip_to("reinforcements").choose("Call for Reinforcements").finish()

    def begin(self, duty):
        self.do(edits.begin_duty, next(each.errand for each in duties_of(self.sheet) if each.label == duty))
        return self

    def finish(self):
        self.skip_to("")
        self.do(edits.confirm, edits.summary_digest(self.sheet))
        return self

    def offer(self, item):
        catalogue = self.sheet.catalogue
        return storage_offer(catalogue, catalogue.edition.items[item].key)

    def entry(self, name):
        return next(key for key, entry in self.sheet.catalogue.entries.items() if entry.name == name)

    def hire(self, entry):
        self.do(builder.recruit, self.entry(entry))
        return self

    def remove(self, name):
        self.do(builder.remove, self[name].id)
        return self

    def buy(self, name, item):
        self.do(builder.buy, self[name].id, self.offer(item))
        return self

    def stock(self, item):
        self.do(quartermaster.stock, self.offer(item))
        return self

    def carried(self, name, item):
        return next(copy.id for copy, piece in self[name].copies if piece.name == item)

    def stored(self, item):
        return next(each.copy.id for each in self.sheet.arsenal if each.offer.item.name == item)

    def drop(self, name, item):
        self.do(builder.drop, self[name].id, self.carried(name, item))
        return self

    def move(self, name, taker, *items):
        copies = [self.carried(name, item) for item in items]
        quartermaster.refuse_bound_kit(self.sheet, self[name].id, copies)
        self.do(builder.hand_over, self[name].id, copies, self[taker].id, keep=False)
        return self

    def issue(self, name, item):
        self.do(quartermaster.issue, self[name].id, self.stored(item))
        return self

    def sell(self, item, bearer=None):
        if bearer:
            self.do(quartermaster.sell_carried, self[bearer].id, self.carried(bearer, item))
        else:
            self.do(quartermaster.sell_stored, self.stored(item))
        return self
