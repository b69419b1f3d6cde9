"""A player who fights, rolls and shops at random, and checks the books after every step."""

import json
import random
import re
from collections import Counter
from contextlib import suppress
from itertools import zip_longest
from urllib.parse import urlencode

from django.http import QueryDict

from armoury.installed import current_registry
from campaigns.chronicle import ledger_of
from campaigns.forms.reporting import EventsForm
from campaigns.forms.result import ResultForm
from campaigns.sequence import edits
from campaigns.sequence.replaying import replay
from rosters.formats.roster_export import roster_fields
from tests.campaigns.any_system import any_answer
from tests.helpers import sheet_of
from warbands.builder import picker
from warbands.builder.campaign_panels import issue_rows
from warbands.builder.commands import BuilderCommand
from warbands.builder.recruiting import recruit_rows
from warbands.careers import duties_of, purse_text
from warbands.document import Document
from warbands.edits import Change, EditError
from warbands.quartermaster.edits import revivable
from warbands.revisions import save_edit
from warbands.rules import evaluate
from warbands.rules.campaign_checks import is_found
from warbands.rules.perks import force_size

# The problems that call a past impossible. The steps may leave others to mend, such as kit for a lost arm.
IMPOSSIBLE = {
    *("patron", "discovery", "promotion", "experience", "skill", "injury", "unfit"),
    *("skills", "injuries", "heroes-only", "twice", "record", "skill-sets", "too-early", "veteran"),
}


def copies_of(sheet):
    """The name of every copy on the roster or in the Arsenal, by id."""
    pairs = [(copy.id, piece.name) for model in sheet.models for copy, piece in model.copies]
    pairs += [(stored.copy.id, stored.offer.item.name) for stored in sheet.arsenal]
    buried = [copy.id for fallen in sheet.document.campaign.fallen for copy in fallen.model.kit]
    ids = [copy_id for copy_id, _ in pairs] + buried + [model.id for model in sheet.models]
    assert len(ids) == len(set(ids)), "something is in two places"
    return dict(pairs)


def audit(before, after, told=""):
    """Money moves only by the ledger, and kit comes and goes only where something says why."""
    old, new, campaign = copies_of(before), copies_of(after), after.document.campaign
    texts = [Counter(line.text for line in each.document.campaign.ledger) for each in (before, after)]
    told += " ".join(texts[1] - texts[0])
    buried = {copy.id for fallen in campaign.fallen for copy in fallen.model.kit}
    raised = {copy.id for fallen in before.document.campaign.fallen for copy in fallen.model.kit}
    bought = {line.subject: line for line in campaign.ledger if line.subject}
    refunded = {line.subject for line in before.document.campaign.ledger} - bought.keys()
    for copy_id in old.keys() - new.keys():
        assert copy_id in buried or old[copy_id] in told or copy_id in refunded, f"{old[copy_id]} vanished"
    copies = [*after.document.arsenal, *(copy for model in after.document.models for copy in model.kit)]
    for copy in copies:
        is_learned = after.catalogue.offer(copy.offer).category.is_upgrade and not any(
            copy.receipt.cost.values()
        )
        if copy.id not in old and copy.id not in raised and not is_found(copy) and not is_learned:
            paid = {currency: -amount for currency, amount in copy.receipt.paid.items() if amount}
            assert bought[copy.id].amounts == paid, f"{new[copy.id]} was not paid for"
    for currency, amount in after.purse.items():
        assert amount == sum(line.amounts.get(currency, 0) for line in campaign.ledger)
    assert ledger_of(after)[-1].balance == purse_text(after.catalogue.edition, after.purse)


def is_too_large(sheet):
    main = sheet.catalogue.edition.ruleset.currencies[0].key
    most = sheet.system.force_limit(sheet)
    is_costly = main in sheet.budget and sheet.cost[main] > sheet.budget[main]
    return is_costly or (most is not None and force_size(sheet) > most)


def check_possible(before, after):
    """The steps give no impossible past, except to what the player had already made illegal."""
    old, blamed = before.excesses, {culprit for each in before.problems for culprit in each.culprits}
    new = [each for each in after.problems if each.identity not in old and not blamed & {*each.culprits}]
    assert [each.message for each in new if each.code in IMPOSSIBLE and not each.advice] == []


def check_round_trip(sheet):
    """Its roster file gives the same warband and verdict, and any steps carry on from the same place."""
    exported = json.loads(json.dumps(roster_fields(sheet)))
    again = sheet_of(exported)
    assert roster_fields(again) == exported
    assert (again.cost, again.purse, again.legal) == (sheet.cost, sheet.purse, sheet.legal)
    assert sorted(each.code for each in again.problems) == sorted(each.code for each in sheet.problems)
    if sheet.document.campaign.unfinished:
        assert list(map(len, again.stacks)) == list(map(len, sheet.stacks))
        ours, theirs = (replay(each, each.document.campaign.unfinished) for each in (sheet, again))
        for line, same in zip_longest(ours.journal, theirs.journal):
            assert line == same, (line, same)
        assert bool(ours.question) == bool(theirs.question)


class Campaigner:
    """Plays through the pages, in a tab."""

    def __init__(self, tab, seed):
        self.tab, self.random = tab, random.Random(seed)

    @property
    def sheet(self):
        return self.tab.sheet

    def post(self, page, **fields):
        game = self.tab.warband.latest.document.campaign.game
        response = self.tab.client.post(f"{self.tab.url}/campaign/{page}", {"game": game, **fields})
        assert response.status_code == 302, re.findall(r'class="(?:error|banner error)".*', response.text)

    def look(self, page):
        response = self.tab.client.get(f"{self.tab.url}{page}")
        assert response.status_code == 200, page
        return response

    def press(self, command):
        self.tab.open()
        assert self.tab.do(command).status_code in (200, 422)

    def fight(self):
        sheet, pick = self.sheet, self.random
        rules = sheet.catalogue.edition.campaign
        scenario = pick.choice([*rules.scenarios_by_name, ""])
        self.post("result", name0="Foe", scenario=scenario, outcome=pick.choice(list(rules.figures.points)))
        form = self.look("/campaign/events").context["form"]
        ticks = {
            name: [row[0] for row in rows if pick.random() < (0.05 if name == "struck_off" else 0.45)]
            for name, rows in form.ticks.items()
        }
        deeds = [name for name in form.fields if name.startswith("deed") and pick.random() < 0.3]
        self.post("events", **ticks, **{name: pick.choice(form.fields[name].choices)[0] for name in deeds})
        return self.answer_everything()

    def answer_everything(self):
        while True:
            sheet = self.sheet
            progress = replay(sheet, sheet.document.campaign.unfinished)
            if (question := progress.question) is None:
                break
            # The dice are typed, since the app's own differ from one test database to the next.
            given = any_answer(question, self.random)
            values = {f"value{index}": value for index, value in enumerate(given)}
            self.post("steps", question=question.key, **values, do="answer")
            if self.random.random() < 0.03:
                check_round_trip(self.sheet)
        self.look("/campaign/steps")
        for _ in range(2):
            self.post("steps", do="confirm", seal=edits.summary_digest(sheet))
        assert self.sheet.document == progress.sheet.document
        check_possible(sheet, self.sheet)
        return " ".join(line.text for line in progress.journal)

    def shop(self):
        for _ in range(8):
            sheet = self.sheet
            if command := self.random.choice(self.commands(sheet) or [""]):
                self.press(command)
                audit(sheet, self.sheet)
        duties = duties_of(self.sheet)
        for duty in self.random.sample(duties, min(len(duties), 1)):
            sheet = self.sheet
            self.post("steps", do="errand", errand=duty.errand)
            used = [stored.offer.item.name for stored in sheet.arsenal]
            told = self.answer_everything() + " ".join(
                name for name in used if name.split()[-1] in duty.label
            )
            audit(sheet, self.sheet, told)

    def commands(self, sheet):
        pick, model = self.random, self.random.choice(sheet.models or [None])
        match (
            pick.choice(["hire", "hire", "buy", "buy", "buy", "store", "issue", "sell", "other"])
            if model
            else "hire"
        ):
            case "hire":
                rows = [row for rows in recruit_rows(sheet).values() for row in rows if not row.barred]
                return [f"recruit {row.key}" for row in rows]
            case "buy":
                offers = pick.choice(list(picker.tabs_of(model.loadout).values()) or [[]])
                rows = [row for row in picker.rows_for(sheet, model, offers) if row.buy and not row.barred]
                return [f"buy {model.id} {row.buy}" for row in rows]
            case "store":
                return [f"drop {model.id} {copy.offer}" for copy in model.model.kit]
            case "issue":
                return [row.command for row in issue_rows(sheet, model) if not row.barred]
            case "sell":
                carried = [f"sell {model.id} {copy.id}" for copy in model.model.kit]
                return carried + [f"sell {stored.copy.id}" for stored in sheet.arsenal]
        revivals = [f"revive {fallen.model.id}" for fallen, _ in revivable(sheet)]
        return revivals or [f"{verb} {model.id}" for verb in ("shrink", "grow", "duplicate")]

    def pick_the_force(self):
        for model in self.sheet.models:
            if model.career.benched:
                self.press(f"field {model.id}")
        for problem in self.sheet.problems:
            if problem.code == "must-rest":
                self.press(f"bench {problem.model}")
        while is_too_large(sheet := self.sheet):
            self.press(f"bench {sheet.force[-1].id}")


class QuickCampaigner(Campaigner):
    """Makes the edits that the pages would make, and stores the warband only to look at a page."""

    sheet = None

    def __init__(self, tab, seed):
        super().__init__(tab, seed)
        self.sheet = tab.sheet

    def keep(self, change):
        """By way of JSON, as a revision is kept."""
        document = Document.model_validate_json(change.document.model_dump_json(exclude_none=True))
        self.sheet = evaluate(self.sheet.catalogue, document, like=self.sheet)

    def post(self, page, **fields):
        sheet, campaign = self.sheet, self.sheet.document.campaign
        match page, fields.get("do"):
            case "result", _:
                form = ResultForm(sheet.catalogue.edition.campaign, {}, fields, game=campaign.game)
                assert form.is_valid(), form.errors
                self.keep(edits.report_result(sheet, campaign.game, form.result))
            case "events", _:
                form = EventsForm(sheet, campaign.unfinished.result, None, fields)
                assert form.is_valid(), form.errors
                self.keep(edits.report_events(sheet, campaign.game, form.events))
            case "steps", "errand":
                self.keep(edits.begin_duty(sheet, fields["errand"]))
            case "steps", "answer":
                values = [str(value) for name, value in fields.items() if name.startswith("value")]
                self.keep(edits.answer(sheet, fields["question"], values))
            case "steps", "confirm":
                self.keep(edits.confirm(sheet, fields["seal"]))
            case _:
                raise NotImplementedError((page, fields))

    def look(self, page):
        save_edit(
            self.tab.warband, current_registry(), lambda _: Change(self.sheet.document, "Played on"), None
        )
        return super().look(page)

    def press(self, command):
        with suppress(EditError):
            self.keep(BuilderCommand(QueryDict(urlencode({"do": command}))).apply(self.sheet))
