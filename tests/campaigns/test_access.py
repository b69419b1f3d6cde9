"""What a league opens to its members. Each address's own rights are in tests/test_every_url.py."""

import pytest

from campaigns.models import Game, League, LogLine, Member, Seat, Side
from tests.campaigns.players import Organiser, words
from warbands.models import Revision


@pytest.fixture
def league(db):
    organiser = Organiser()
    anna, ben = organiser.seat("Anna"), organiser.seat("Ben")
    anna.play("won", ben)
    return organiser, anna, ben


def everything():
    return [list(table.objects.values()) for table in (League, Member, Seat, Game, Side, LogLine, Revision)]


def test_members_read_each_others_lists(league):
    organiser, anna, ben = league
    for member in (organiser, ben):
        page = words(member.get(f"{organiser.url}/seats/{anna.key}"))
        assert all(text in page for text in ("Anna’s band", "Lieutenant", "Pistol", "Game 1: won"))


def test_another_leagues_organiser_reaches_no_seat_or_game_of_this_one(league):
    organiser, anna, _ = league
    other, before = Organiser(name="The Other"), everything()
    responses = [
        other.get(f"{other.url}/seats/{anna.key}"),
        other.correct(organiser.games[0], "lost", "won"),
        *(other.do(f"{verb} {anna.key}") for verb in ("remove", "reissue")),
    ]
    assert ({response.status_code for response in responses}, everything()) == ({404}, before)
