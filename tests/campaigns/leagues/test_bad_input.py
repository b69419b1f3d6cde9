"""Nonsense and markup in a league's forms."""

import pytest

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

pytestmark = pytest.mark.django_db


def test_nonsense_in_a_leagues_forms_is_refused_in_words(organiser, anna, ben, game):
    side, other = (each.pk for each in game.sides.all())
    url, settings = organiser.url, {"name": "The Salient", "edition": CURRENT, "length": 12}
    correction = {f"outcome{side}": "won", f"outcome{other}": "lost", f"points{side}": 3, "scenario": ""}
    forms = [
        (organiser, "/leagues", settings),
        (organiser, f"{url}/organise", settings | {"do": "save"}),
        (organiser, f"{url}/report", {"key": "0" * 12, "own": anna.key, "seat0": ben.key, "outcome": "won"}),
        (organiser, f"{url}/games/{game.key}", correction),
        (anna, f"{url}/act", {"do": "scenario", "first": anna.key, "second": ben.key}),
        (ben, f"{ben.url}/campaign/result", {"game": 1, "seat0": anna.key, "outcome": "lost", "take": ""}),
    ]
    for browser, address, fields in forms:
        for name in fields:
            others = {key: value for key, value in fields.items() if key != name}
            for spoiled in [others, *(others | {name: value} for value in NONSENSE)]:
                response = browser.post(address, **spoiled)
                assert response.status_code == 200 or complains(response), (address, spoiled)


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
