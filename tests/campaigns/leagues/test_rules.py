"""A league's own rules, and changing them."""

import re

import pytest

from campaigns.forms.league_settings import LeagueForm
from rosters.formats.roster_export import roster_fields
from tests.campaigns.leagues.other_games import GRIMDARK, WYRDWARS, Club, list_of
from tests.campaigns.players import Organiser, Player, words
from tests.events.helpers import as_shown, copy_of
from tests.helpers import CURRENT, REGISTRY, messages_of, model, roster, sheet_of
from warbands.document import Event, EventRules
from warbands.event_rules import outside_league, under_rules, with_event
from warbands.rules import evaluate
from warbands.starting import starter_warband

pytestmark = pytest.mark.django_db


def figures(game="trench-crusade", **fields):
    return {f"{game}-{name.replace('_', '-')}": value for name, value in fields.items()}


def shown(organiser):
    return as_shown(organiser.get(f"{organiser.url}/organise").text.partition('id="rules"')[2])


def change(organiser, fields):
    page = organiser.publish(**shown(organiser) | fields)
    assert "Saved." in words(page)


def told(player):
    return " ".join(player.warband.notifications.values_list("text", flat=True))


def test_a_league_by_the_book_leaves_no_mark_on_its_warbands(organiser, anna):
    before = anna.revision
    change(organiser, {"name": "The Bulge"})
    assert (anna.revision, anna.sheet.document.event, told(anna)) == (before, None, "")


def test_saving_the_form_untouched_changes_nothing():
    organiser = Organiser(**figures(steps="750 900", loot=150, won=20, budget_ducats=750), most_models=12)
    anna = organiser.seat("Anna")
    before = organiser.league.rules, anna.revision, organiser.log()
    assert "Saved." in words(organiser.do("save", **shown(organiser)))
    assert (organiser.league.rules, anna.revision, organiser.log()) == before
    assert anna.sheet.document.event == organiser.league.event
    assert "750, 900" in words(organiser.board)


@pytest.mark.parametrize("steps", ["700, lots", "700, 1,200", "0", "1 " * 100])
def test_bad_steps_are_refused(steps):
    form = LeagueForm(REGISTRY, {"name": "A", "ruleset": CURRENT, "length": 3} | figures(steps=steps))
    assert list(form.errors) == ["trench-crusade-steps"]


@pytest.mark.parametrize(("game", "threshold"), [(1, 750), (2, 900), (9, 900)])
def test_the_steps_replace_the_threshold_value(game, threshold):
    fields = roster(
        model("Lieutenant"), campaign={"game": game}, event={"name": "A", "budget_steps": [750, 900]}
    )
    assert sheet_of(fields).budget == {"ducats": threshold}


@pytest.mark.parametrize(("game", "threshold"), [(1, 850), (2, 850), (3, 900)])
def test_without_steps_the_threshold_value_is_never_under_the_starting_size(game, threshold):
    event = {"name": "A", "budget": {"ducats": 850}}
    assert (
        sheet_of(roster(model("Lieutenant"), campaign={"game": game}, event=event)).budget["ducats"]
        == threshold
    )


@pytest.mark.parametrize(("ruleset", "game"), [(WYRDWARS, "wyrdwars"), (GRIMDARK, "grimdark-future")])
@pytest.mark.ci_only
def test_the_other_games_have_steps_and_multipliers_too(ruleset, game):
    club = Club(ruleset, ends="games", target=5)
    anna = club.seat("Anna", campaign={"extra_dice": 3} if ruleset == WYRDWARS else None)
    change(club, figures(game, steps="10", loot=200, experience=300))
    assert any("the league allows 10" in each for each in messages_of(anna.sheet))
    anna.play("won")
    journal = str(anna.campaign.games[0].journal)
    assert "at the league’s 200% of" in journal
    assert "at the league’s 300% of" in journal


def test_multipliers_apply_to_the_steps_that_begin_after_a_change(organiser, anna):
    anna.report("won", follow=False)
    change(organiser, figures(loot=150, experience=200))
    assert "Its steps under way keep the loot and experience" in told(anna)
    anna.finish()
    assert anna.sheet.models[0].career.xp == 1
    anna.edit("close-step")
    anna.play("won")
    first, second = (line for line in anna.campaign.ledger if line.text.startswith("Loot"))
    assert "league" not in first.text
    book = int(re.search(r"at the league’s 150% of (\d+)", second.text)[1])
    assert (second.amounts["ducats"], anna.sheet.models[0].career.xp) == (book * 3 // 2, 3)


@pytest.mark.ci_only
def test_new_points_count_from_the_next_report(organiser, anna):
    anna.play("won")
    anna.edit("close-step")
    change(organiser, figures(won=3))
    assert "already reported keeps the points" in told(anna)
    assert "A win scores 3 " in words(anna.open("/result"))
    anna.report("won", follow=False)
    assert [game.sides.first().points for game in organiser.games] == [15, 3]


def test_a_change_is_published_only_as_it_was_previewed(organiser, anna):
    fields = shown(organiser) | {"most_models": 1}
    page = organiser.do("save", **fields)
    assert "New problem: It fields 2 models, and the event allows 1" in words(page)
    previewed = page.context["change"].fingerprint
    anna.edit("recruit yeoman")
    page = organiser.do("save", **fields, previewed=previewed)
    assert "nothing was published" in words(page)
    assert (organiser.league.rules.most_models, told(anna)) == (None, "")
    for _ in range(2):
        organiser.do("save", **fields, previewed=page.context["change"].fingerprint)
    assert told(anna).count("It fields 3 models") == 1
    assert len(organiser.log("adjustment")) == 1


def test_a_warband_can_leave_the_rules_only_once_it_has_no_seat(organiser, anna):
    change(organiser, {"most_models": 5})
    assert "leave-event" not in anna.get(f"{anna.url}?view=settings").text
    assert "so it stays under the league’s rules" in words(
        anna.post(f"{anna.url}?seen={anna.revision}", do="leave-event")
    )
    anna.edit(f"restore {anna.revision - 1}")
    assert anna.sheet.document.event == organiser.league.event
    organiser.do(f"remove {anna.key}")
    assert anna.sheet.document.event == copy_of(organiser.league.event)
    anna.edit("leave-event")
    assert anna.sheet.document.event is None


def test_a_banned_item_cannot_be_stocked(organiser, anna):
    change(organiser, {"banned": "Shotgun"})
    anna.edit("stock shotgun")
    assert "The event bans Shotgun" in messages_of(anna.sheet)


@pytest.mark.parametrize(
    "faction",
    sorted(
        REGISTRY.edition(CURRENT, ["carcass-front"]).factions.keys()
        - REGISTRY.edition(CURRENT).factions.keys()
    ),
)
@pytest.mark.ci_only
def test_dropping_a_layer_and_taking_it_again_loses_nothing(faction):
    organiser = Organiser(edition=f"{CURRENT}+carcass-front")
    catalogue = sheet_of(roster(faction=faction, layers=["carcass-front"])).catalogue
    models = roster_fields(evaluate(catalogue, starter_warband(catalogue, catalogue.budget)))["models"]
    anna = Player(faction=faction, layers=["carcass-front"], models=models, campaign={})
    anna.join(organiser)
    before = anna.state | {"event": None}
    organiser.publish(name="The Salient", length=12, ruleset=CURRENT)
    assert "The organiser changed the rules" in told(anna)
    change(organiser, {"layer-carcass-front": "on"})
    assert anna.state | {"event": None} == before


@pytest.mark.parametrize(
    ("ruleset", "field"),
    [
        (CURRENT, "trench-crusade-budget-ducats"),
        (WYRDWARS, "wyrdwars-budget-gold"),
        (GRIMDARK, "grimdark-future-budget-points"),
    ],
)
@pytest.mark.ci_only
def test_a_warband_begins_with_the_leagues_starting_size(ruleset, field):
    organiser = Organiser() if ruleset == CURRENT else Club(ruleset, ends="games", target=5)
    change(organiser, {field: 640})
    funds = organiser.seat("Anna").campaign.ledger[0].amounts
    assert funds[field.rpartition("-")[2]] == 640


def test_a_copy_and_a_file_keep_a_starting_size_that_is_not_a_games_usual_one():
    league = Event(name="A", rules=EventRules(edition=(GRIMDARK,), most_models=9), kind="league", slug="a")
    sheet = under_rules(sheet_of(list_of(GRIMDARK)), league, REGISTRY)
    copy = outside_league(sheet)
    assert with_event(sheet.catalogue, copy, copy.event).budget == {"points": 1000}
    assert sheet_of(roster_fields(sheet)).budget == {"points": 1000}


def test_the_preview_lists_all_that_publishing_saves(organiser, anna):
    page = organiser.do("save", **shown(organiser) | {"most_models": 9, "name": "The Bulge", "length": 6})
    assert "Name: The Salient → The Bulge" in words(page)
    assert "Length: 12 games → 6 games" in words(page)
