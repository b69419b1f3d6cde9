"""Adjust, when a change is reversed or made on two devices."""

import html
import re

import pytest

from campaigns.systems.trench_crusade.duties import rolls_due
from tests.campaigns.players import LIEUTENANT, Player, words
from tests.campaigns.table import veterans
from tests.helpers import model

pytestmark = pytest.mark.django_db

RECORD = f"/models/{LIEUTENANT}"


class Form:
    """One form of a page as it was drawn, which sends all of its fields as a browser would."""

    def __init__(self, player, name, page="/adjust", response=None):
        self.player, self.name, self.page = player, name, page
        text = (response or player.open(page)).text
        self.action, self.html = next(
            found
            for found in re.findall(
                r'<form method="post" action="(\?seen=\d+)">(.*?)</form>', text, re.DOTALL
            )
            if f'name="form" value="{name}"' in found[1]
        )
        self.fields = {}
        for tag in re.findall(r"<input [^>]*>", self.html):
            given = {key: html.unescape(value) for key, value in re.findall(r'(\w+)="([^"]*)"', tag)}
            if given["type"] != "checkbox" or " checked" in tag:
                self.fields[given["name"]] = given.get("value", "on" * (given["type"] == "checkbox"))
        for field, options in re.findall(r'<select name="([^"]*)"(.*?)</select>', self.html, re.DOTALL):
            self.fields[field] = "".join(re.findall(r'value="([^"]*)" selected', options))

    def send(self, **changes):
        typed = {f"{self.name}-{key}": value for key, value in ({"reason": "Paper"} | changes).items()}
        return self.player.send(self.page + self.action, **self.fields | typed)


def player_with(*others, campaign=None, **record):
    return Player(**veterans(model("Lieutenant", **record), *others, campaign=campaign))


def record(player, **changes):
    return Form(player, "record", RECORD).send(**changes)


def lieutenant(player):
    return player.sheet.models[0]


def state(player):
    """All but the ledger, which keeps the reasons."""
    return player.sheet.document.model_dump(exclude={"next_id": True, "campaign": {"ledger"}})


@pytest.mark.parametrize("skills", [["Parry"], []])
def test_lowering_and_raising_experience_grants_no_roll(skills):
    player = player_with(xp=2, skills=skills, advancements=1)
    record(player, xp=1)
    record(player, xp=2)
    assert (lieutenant(player).career.xp, rolls_due(lieutenant(player))) == (2, 0)


@pytest.mark.parametrize(("xp", "made"), [(0, 0), (1, 1), (2, 0), (2, 1), (4, 1), (7, 2), (7, 3)])
def test_a_skill_added_and_removed_or_the_reverse_leaves_the_same_record(xp, made):
    player = player_with(xp=xp, skills=["Parry", "Seek"][: 1 + (xp == 7)], advancements=made)
    before = state(player)
    for there, back in (
        ({"skill": "dodge"}, {"dropped": "dodge"}),
        ({"dropped": "parry"}, {"skill": "parry"}),
    ):
        record(player, **there)
        assert state(player) != before
        record(player, **back)
        assert state(player) == before


def test_replacing_a_wrong_skill_frees_no_roll():
    player = player_with(xp=2, skills=["Parry"])
    record(player, skill="dodge")
    record(player, dropped="parry")
    assert rolls_due(lieutenant(player)) == 0


def test_removing_a_minor_wound_puts_the_model_back_in_the_force():
    player = player_with(injuries=["Minor Wound"], scars=1, benched=True)
    assert "back in the Force" in words(record(player, dropped="minor-wound"))
    assert not lieutenant(player).career.benched


@pytest.mark.parametrize("benched", [False, True])
def test_a_minor_wound_benches_a_model_and_removing_it_leaves_the_bench_as_it_was(benched):
    player = player_with(benched=benched)
    before = state(player)
    record(player, injury="minor-wound")
    assert lieutenant(player).career.benched
    record(player, dropped="minor-wound")
    assert state(player) == before


def test_a_model_promoted_by_mistake_goes_back_into_its_stack():
    player = player_with(model("Yeoman", count=3))
    before, page = state(player), f"/models/{player.sheet.models[1].id}"
    Form(player, "record", page).send(promoted="on")
    assert len(player.sheet.stacks) == 3
    Form(player, "record", page).send(promoted="")
    assert state(player) == before


def test_a_discovery_struck_out_and_recorded_again_keeps_its_game_and_place():
    player = player_with(campaign={"discoveries": ["Trench Merchant: Trade", "Black Market"]})
    before = state(player)
    for count in (1, 2):
        Form(player, "discovery").send(discovery="trench-merchant trade")
        assert len(player.campaign.discoveries) == count
    assert state(player) == before


def test_a_free_model_that_is_removed_is_not_among_the_fallen():
    player = player_with()
    before = state(player)
    Form(player, "model").send(entry="yeoman")
    player.edit(f"remove {player.sheet.models[-1].id}")
    assert state(player) == before


def test_the_game_and_the_patron_go_back_to_what_they_were():
    player = player_with()
    before = state(player)
    assert "Set next game to 5 and Patron to none" in words(Form(player, "figures").send(game=5, patron=""))
    Form(player, "figures").send(game=3, patron="temporal-lord")
    assert state(player) == before


def test_two_devices_that_change_different_fields_both_count():
    player = player_with(xp=4, skills=["Parry", "Dodge"])
    first, second = (Form(player, "record", RECORD) for _ in range(2))
    first.send(xp=5, dropped="parry")
    second.send(scars=1, dropped=["parry", "dodge"])
    career = lieutenant(player).career
    assert (career.xp, career.scars, career.skills) == (5, 1, ())


@pytest.mark.parametrize("choice", [3, 5])
def test_a_clash_shows_both_values_and_the_player_chooses(choice):
    player = player_with(xp=1)
    first, second = (Form(player, "record", RECORD) for _ in range(2))
    first.send(xp=5, scars=1)
    response = second.send(xp=3, injury="leg-wound")
    assert "it was changed to “5”. You gave “3”" in words(response)
    assert (lieutenant(player).career.xp, lieutenant(player).career.injuries) == (5, ())
    Form(player, "record", RECORD, response).send(xp=choice)
    career = lieutenant(player).career
    assert (career.xp, career.scars, len(career.injuries)) == (choice, 1, 1)


def test_a_discovery_recorded_on_two_devices_is_not_struck_out():
    player = player_with()
    first, second = (Form(player, "discovery") for _ in range(2))
    first.send(discovery="trench-merchant trade")
    assert "already on record" in words(second.send(discovery="trench-merchant trade", reason="Found"))
    assert len(player.campaign.discoveries) == 1


def test_a_record_of_a_model_that_has_gone_says_so():
    player = player_with()
    form = Form(player, "record", RECORD)
    player.edit(f"remove {LIEUTENANT}")
    assert "no longer in the warband" in words(form.send(xp=1))
