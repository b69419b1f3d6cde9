"""Two devices edit one warband, each from whatever it last saw, in and out of a campaign."""

import random
from collections import Counter

import pytest
from django.http import QueryDict

from armoury.installed import current_registry
from tests.campaigns.any_system import GRIMDARK, WYRDWARS, start
from tests.helpers import CURRENT, examples, model, roster, sheet_of
from warbands.builder.picker import all_offers
from warbands.builder.submitting import submit
from warbands.edits import EditError
from warbands.origins import Origin
from warbands.revisions import create_warband, save_edit
from warbands.rules import evaluate
from warbands.undoing import DependentStepsError, next_redo, next_undo

pytestmark = pytest.mark.django_db
ROSTERS = {
    CURRENT: roster(
        model("Lieutenant", "Pistol"), model("Yeoman", "Shovel", count=2), model("Sniper Priest")
    ),
    WYRDWARS: roster(
        model("Lockmaster", "Sword"),
        model("Dredger", "Halberd", count=2),
        model("Culvert Diver"),
        ruleset=WYRDWARS,
        faction="Canal Dredgers",
    ),
    GRIMDARK: roster(
        model("Wreck Boss", "Tow Sled Fitting"),
        model("Riveter Gang", "Mag Boots Fitting", count=2),
        model("Plate Strippers"),
        ruleset=GRIMDARK,
        faction="Hulkbreakers",
    ),
}
# The other systems share the code for a warband that is in no campaign, and need fewer seeds in one.
CASES = [(CURRENT, in_campaign, seed) for in_campaign in (False, True) for seed in range(examples(15))]
CASES += [(ruleset, True, seed) for ruleset in (WYRDWARS, GRIMDARK) for seed in range(examples(3))]


class Device:
    def __init__(self, warband, name):
        self.warband, self.name, self.taps = warband, name, 0
        self.look()

    def look(self):
        self.seen, self.document = self.warband.latest.number, self.warband.latest.document
        self.undo, self.redo = next_undo(self.warband), next_redo(self.warband)

    def send(self, command, **fields):
        self.taps += 1
        posted = QueryDict(mutable=True)
        for name, value in ({"do": command} | fields).items():
            posted.setlist(name, value if isinstance(value, list) else [value])
        self.again = lambda origin=Origin(self.seen, self.name, str(self.taps)): submit(  # noqa: B008
            self.warband, current_registry(), posted, origin
        )
        return self.again()


def begin(ruleset, in_campaign):
    sheet = sheet_of(ROSTERS[ruleset])
    warband = create_warband(sheet, "Began", None)
    if in_campaign:  # its models are veterans, so kit goes to the Arsenal and is sold at a loss
        fields = {"way": "under way", "played": 2, sheet.catalogue.edition.ruleset.currencies[0].key: 200}
        save_edit(warband, current_registry(), lambda sheet: start(sheet, **fields), None)
    return warband


def facts(document):
    """What a player would miss: each model, copy and text. A copy is not lost by moving to the Arsenal."""
    found = {("name",): document.name, ("notes",): document.notes}
    found |= {("copy", copy.id): copy.offer for copy in document.arsenal}
    for each in document.models:
        found |= {
            ("model", each.id): each.entry,
            ("name", each.id): each.name,
            ("notes", each.id): each.notes,
        }
        found |= {("copy", copy.id): copy.offer for copy in each.kit}
    return {key: value for key, value in found.items() if value}


def changed(before, after):
    old, new = facts(before), facts(after)
    return {key for key in old | new if old.get(key) != new.get(key)}


def inherited(seen, latest):
    """The name, notes and kit of models that have joined a stack since. A stack is edited as one."""
    known = {each.id for each in seen.models}
    stacks = {each.stack for each in latest.models if each.id in known} - {None}
    joined = [each for each in latest.models if each.id not in known and each.stack in stacks]
    texts = {(field, each.id) for each in joined for field in ("name", "notes")}
    return texts | {("copy", copy.id) for each in joined for copy in each.kit}


def state(warband):
    return warband.latest.document.model_dump(exclude={"next_id"})


def evaluated(document):
    return evaluate(current_registry().catalogue(document.ruleset, (), document.list), document)


def check_sound(warband):
    document = warband.latest.document
    copies = [*document.arsenal, *(copy for each in document.models for copy in each.kit)]
    ids = [each.id for each in (*document.models, *copies)]
    assert len(set(ids)) == len(ids)
    for stack in evaluated(document).stacks:
        assert (
            len({(each.entry.key, each.model.notes, *(c.offer for c in each.model.kit)) for each in stack})
            == 1
        )
    if document.campaign:  # whatever can be refunded has been paid for, once
        unplayed = [m.id for m in document.models if m.paid] + [c.id for c in copies if c.receipt.paid]
        assert Counter(line.subject for line in document.campaign.ledger if line.subject) == Counter(unplayed)


def any_edit(device, dice, text):
    sheet = evaluated(device.document)
    target = (chosen := dice.choice(sheet.models)).model
    offers = [offer.key for offer in all_offers(chosen) if not offer.line.replaces]
    edits = [
        ("describe", {"name": text}),
        ("describe", {"notes": text}),
        (f"rename {target.id}", {"name": text}),
        (f"annotate {target.id}", {"notes": text}),
        (f"recruit {dice.choice(sheet.models).entry.key}", {}),
        *((f"buy {target.id} {offer}", {}) for offer in dice.choices(offers[:4], k=2)),
        *((f"{verb} {target.id}", {}) for verb in ("grow", "shrink", "split", "duplicate", "up")),
        *((f"drop {target.id} {copy.offer}", {}) for copy in target.kit),
        *((f"sell {target.id} {copy.id}", {}) for copy in target.kit[:1]),
    ]
    return dice.choice(edits + [(f"remove {target.id}", {})] * (target.id != 1))


def try_edit(device, dice, text):
    warband = device.warband
    before, (command, fields) = warband.latest.document, any_edit(device, dice, text)
    unseen = {
        key
        for revision in warband.revisions.filter(number__gt=device.seen).exclude(window=device.name)
        for key in changed(warband.revisions.get(number=revision.number - 1).document, revision.document)
    }
    outcome = device.send(command, **fields)
    after = warband.latest.document
    # Nothing that the other device made, and that this one had not been shown, is overwritten.
    theirs = {key for key in unseen & changed(device.document, before) if key in facts(before)}
    assert not (theirs - inherited(device.document, before)) & changed(before, after), command
    if fields:
        assert (
            (text in warband.held_changes.last().command)
            if outcome.is_held
            else text in facts(after).values()
        )
    if outcome.is_held:
        assert (
            after,
            bool(warband.revisions.filter(number__gt=device.seen).exclude(window=device.name)),
        ) == (before, True)
    elif outcome.change:
        device.again()
        assert warband.latest.document == after


def try_undo(device):
    """The step that the page names goes, with no more than the player agrees to, and Redo brings all back."""
    warband, step = device.warband, device.undo
    before, earlier, steps = state(warband), warband.latest.document, [step.number]
    try:
        device.send(f"undo-step {step.number}")
    except DependentStepsError as question:
        steps += [each.number for each in question.dependents]
        device.send(f"undo-step {step.number}", **{"with": [str(number) for number in steps]})
    named = {
        key
        for revision in warband.revisions.filter(number__in=steps)
        for key in changed(warband.revisions.get(number=revision.base).document, revision.document)
    }
    assert changed(earlier, warband.latest.document) <= named
    check_sound(warband)
    device.look()
    device.send(f"redo {device.redo.number}")
    assert facts(warband.latest.document) == facts(earlier)
    if not warband.revisions.steps().filter(number__gt=step.number):
        assert state(warband) == before


@pytest.mark.sqlite_only
@pytest.mark.parametrize(("ruleset", "in_campaign", "seed"), CASES)
def test_no_acknowledged_edit_is_lost_and_every_step_can_be_reversed(ruleset, in_campaign, seed):
    dice, warband = random.Random(seed), begin(ruleset, in_campaign)
    first, original = warband.latest.number, facts(warband.latest.document)
    devices = [Device(warband, "desk"), Device(warband, "phone")]
    for turn in range(40):
        device, roll = dice.choice(devices), dice.random()
        try:
            if roll < 0.7 or not device.undo or device.undo.number <= first:
                try_edit(device, dice, f"text{turn}x")
            elif roll < 0.85:
                try_undo(device)
            elif device.redo:
                device.send(f"redo {device.redo.number}")
            else:
                device.send(f"undo-step {device.undo.number}")
        except EditError:
            pass
        check_sound(warband)
        device.look()
    while (step := next_undo(warband)) and step.number > first:
        devices[0].look()
        devices[0].send("undo")
        check_sound(warband)
    assert facts(warband.latest.document) == original
    campaign = warband.latest.document.campaign
    assert not campaign or len(campaign.ledger) == 1
