"""Nonsense and markup in a league's forms."""

from contextlib import contextmanager

import pytest
from django.db import transaction

from campaigns.models import Game, League, LogLine, Side
from tests.campaigns.leagues.games import pay_ransom
from tests.campaigns.players import (
    MARKUP,
    NONSENSE,
    Organiser,
    Player,
    complains,
    words,
)
from tests.helpers import CURRENT
from warbands.models import Revision

pytestmark = pytest.mark.django_db

LEFT_OUT = None
BLANK = [LEFT_OUT, ""]
# The nonsense that is a sound answer to some field, and what that field should make of it.
NAMES = {text: text for text in ("-1", "9" * 30, "²", "٣", "1e9", "nan", "1.5", "no such")} | {"a\x00b": "ab"}
SETTINGS = {"name": "The Bulge", "ruleset": CURRENT, "length": 10}


def stored():
    return [list(table.objects.order_by("pk").values()) for table in (League, Game, Side, LogLine, Revision)]


def taken(browser, address, fields):
    """Spoils each field in turn, and yields those that the page takes, with what it saved still in place.

    Whatever the page does not take, it must complain of, and save nothing.
    """
    before = stored()
    with undone():
        assert not complains(browser.post(address, **fields))
        assert stored() != before
    for name in fields:
        others = {key: value for key, value in fields.items() if key != name}
        for value in [LEFT_OUT, *NONSENSE]:
            with undone():
                response = browser.post(address, **others, **({} if value is LEFT_OUT else {name: value}))
                if complains(response):
                    assert stored() == before, (name, value)
                else:
                    assert response.status_code == 200, (name, value)
                    yield name, value


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.mark.parametrize("is_new", [True, False], ids=["founding", "changing"])
def test_nonsense_in_a_leagues_settings_is_refused_in_words(organiser, is_new):
    address, more = ("/leagues", {}) if is_new else (f"{organiser.url}/organise", {"do": "save"})
    assert {
        (name, value): getattr(League.objects.latest("pk"), name, None)
        for name, value in taken(organiser, address, SETTINGS | more)
    } == {("name", typed): kept for typed, kept in NAMES.items()} | {("length", "٣"): 3}


def test_nonsense_in_the_organisers_report_is_refused_in_words(organiser, anna, ben):
    fields = {"key": "0" * 12, "own": anna.key, "seat0": ben.key, "outcome": "won"}
    assert list(taken(organiser, f"{organiser.url}/report", fields)) == []


def test_nonsense_in_a_correction_is_refused_in_words(organiser, game):
    side, other = game.sides.all()
    points = f"points{side.pk}"
    fields = {f"outcome{side.pk}": "won", f"outcome{other.pk}": "lost", points: 4, "scenario": "Relic Hunt"}
    assert {
        spoiled: Side.objects.values_list("points", "game__scenario").get(pk=side.pk)
        for spoiled in taken(organiser, f"{organiser.url}/games/{game.key}", fields)
    } == {
        **{(points, blank): (side.points, "Relic Hunt") for blank in BLANK},
        (points, "-1"): (-1, "Relic Hunt"),
        (points, "٣"): (3, "Relic Hunt"),
        **{("scenario", blank): (4, "") for blank in BLANK},
    }


def test_nonsense_in_a_roll_for_the_scenario_is_refused_in_words(organiser, anna, ben):
    fields = {"do": "scenario", "first": anna.key, "second": ben.key}
    assert list(taken(anna, f"{organiser.url}/act", fields)) == []


def test_nonsense_in_a_players_report_is_refused_in_words(anna, ben, game):
    fields = {"game": 1, "seat0": anna.key, "outcome": "lost", "take": ""}
    assert {
        spoiled: bool(ben.campaign.unfinished) for spoiled in taken(ben, f"{ben.url}/campaign/result", fields)
    } == {
        **{("take", blank): True for blank in BLANK},
        # No player types the game's number. The wrong one means a form sent twice, which does nothing.
        **{("game", value): False for value in [LEFT_OUT, *NONSENSE]},
    }


def test_commands_that_name_nothing_change_nothing(organiser, anna, game):
    log = organiser.log()
    for value in NONSENSE:
        responses = [organiser.do(f"{verb} {value}") for verb in ("remove", "reissue", "save")]
        responses += [anna.act(f"confirm {value} {anna.key}"), anna.act(f"disband {value}")]
        assert all(map(complains, responses)), value
        assert anna.client.get(f"{organiser.url}/log", {"page": value, "kind": value}).status_code == 200
    assert organiser.log() == log


@pytest.mark.parametrize("fields", [{"player": "\x00"}, {"player": "A" * 81}, {"way": "²"}, {"patron": ""}])
def test_a_refused_seat_starts_no_campaign(organiser, fields):
    anna = Player()
    assert complains(anna.join(organiser, **fields))
    assert (anna.campaign, organiser.league.seats.count()) == (None, 0)


def test_players_text_stays_text_in_a_league():
    organiser = Organiser(name=MARKUP)
    anna, ben = organiser.seat(MARKUP), organiser.seat("Ben")
    anna.report("won", ben, MARKUP)
    pay_ransom(anna, 5)
    anna.adjust("money", sign=1, ducats=1, reason=MARKUP)
    tails = [
        "",
        "/log",
        "/organise",
        "/report",
        "/join",
        f"/seats/{anna.key}",
        f"/games/{organiser.games[0].key}",
    ]
    pages = [organiser.get(url) for url in ("/", "/leagues", organiser.reissue(anna))]
    pages += [organiser.get(organiser.url + tail) for tail in tails]
    pages += [ben.open("/result"), ben.open("/ledger"), ben.act("scenario", first=anna.key, second=ben.key)]
    for page in [*pages, organiser.do(f"remove {anna.key}")]:
        assert MARKUP not in page.text
        assert MARKUP in words(page)
