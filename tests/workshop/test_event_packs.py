"""A league that plays with its organiser's pack."""

import pytest
from django.contrib.auth.models import User

from accounts.erasing import delete_account
from accounts.models import Account
from armoury.models import Pack
from tests.campaigns.players import Organiser, words
from tests.events.helpers import as_shown
from tests.helpers import CURRENT
from tournaments.models import Organiser as TournamentOrganiser
from tournaments.models import Tournament
from warbands.models import Player as PlayerRow
from warbands.models import PlayerPack


def organiser_with(maker):
    organiser = Organiser()
    organiser.get(maker.link)
    return organiser


def shown(organiser):
    return as_shown(organiser.get(f"{organiser.url}/organise").text.partition('id="rules"')[2])


@pytest.mark.ci_only
def test_a_league_adopts_a_pack_beside_a_layer_and_moves_to_its_next_version(maker):
    organiser, field = organiser_with(maker), f"layer-{maker.key}"
    anna = organiser.seat("Anna")
    before = anna.state
    organiser.publish(**shown(organiser) | {field: f"{maker.key}@2", "layer-carcass-front": "on"})
    assert organiser.league.edition == f"{CURRENT}+carcass-front+{maker.key}@2"
    assert "Its cost goes from 106 ducats to 135 ducats" in words(anna.get(anna.url))
    assert anna.get(maker.url).status_code == 200

    maker.change("terms", thing="entry:Lieutenant", **{"cost-ducats": 5})
    assert "It has a version 3" in words(organiser.get(f"{organiser.url}/organise"))
    assert "Saved." in words(organiser.do("save", **shown(organiser)))
    assert anna.sheet.cost["ducats"] == 135
    organiser.publish(**shown(organiser) | {field: f"{maker.key}@3"})
    assert anna.sheet.cost["ducats"] == 41
    organiser.publish(**shown(organiser) | {field: f"{maker.key}@2"})
    assert anna.sheet.cost["ducats"] == 135

    organiser.publish(name="The Salient", length=12, ruleset=CURRENT)
    assert anna.state | {"event": None} == before


def test_a_page_from_before_a_pack_was_adopted_does_not_drop_it(maker):
    organiser = Organiser()
    stale = shown(organiser)
    organiser.get(maker.link)
    organiser.publish(**shown(organiser) | {f"layer-{maker.key}": f"{maker.key}@2"})
    organiser.publish(**stale | {"most_models": 9})
    assert (organiser.league.edition, organiser.league.rules.most_models) == (f"{CURRENT}+{maker.key}@2", 9)


@pytest.mark.ci_only
def test_warbands_move_to_another_pack_of_the_same_name(maker, maker_of):
    organiser, other = organiser_with(maker), maker_of()
    other.change("terms", thing="entry:Lieutenant", **{"cost-ducats": 5})
    organiser.get(other.link)
    anna, first = organiser.seat("Anna"), f"layer-{maker.key}"
    organiser.publish(**shown(organiser) | {first: f"{maker.key}@2"})
    organiser.publish(**shown(organiser) | {first: "", f"layer-{other.key}": f"{other.key}@2"})
    assert anna.sheet.cost["ducats"] == 41


def test_nobody_adopts_a_pack_that_they_cannot_read(maker):
    organiser = Organiser()
    organiser.publish(**shown(organiser) | {f"layer-{maker.key}": f"{maker.key}@2"})
    assert organiser.league.edition == CURRENT


def test_a_tournaments_pack_outlives_its_makers_account(maker):
    owner = PlayerPack.objects.get().owner
    account = Account.objects.create(user=User.objects.create(username="ada"), player=owner)
    event = Tournament.objects.create(name="Cup", stated_rules={"edition": [CURRENT, f"{maker.key}@2"]})
    TournamentOrganiser.objects.create(tournament=event, player=PlayerRow.objects.create())
    delete_account(account)
    assert Pack.objects.filter(key=maker.key).count() == 2
