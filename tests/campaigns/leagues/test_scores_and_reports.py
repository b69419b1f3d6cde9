"""A game's score, its battle reports, and the news of them."""

import io
import json

import pytest
from PIL import Image

from armoury.installed import current_registry
from campaigns.leagues.news import discord_messages, news_of, news_text
from campaigns.leagues.news_picture import picture_job
from rosters.links import freeze
from rosters.models import ShareLink
from tests.campaigns.leagues.games import do_steps, form_with, said
from tests.campaigns.players import MARKUP, YEOMAN, Player, complains, words
from warbands.document import MAX_REPORT
from warbands.rules.tally import tally_of

pytestmark = pytest.mark.django_db


def scores(*players):
    return [tally_of(player.campaign).scores[-1].final_score for player in players]


def restored(player):
    copy = Player("Copy")
    copy.url = copy.client.post("/import", {"text": player.get(f"{player.url}.json").text}).url
    return copy


def write(player, key, text, form=None):
    form = form or form_with("seen", player.open(f"/reports/{key}"))
    return player.send(f"/reports/{key}", **form, text=text)


def test_each_side_sees_the_score_its_own_way_round(organiser, anna, ben):
    anna.report("won", ben, score=12, score0=7, follow=False)
    assert scores(anna, ben) == ["12–7", "7–12"]
    assert "12–7" in words(organiser.board)
    assert "Game 1: lost 7–12" in words(ben.open("/chronicle"))
    do_steps(anna)
    game = organiser.games[0]
    organiser.correct(
        game, "won", "lost", **{f"score{side.pk}": 9 - i for i, side in enumerate(game.sides.all())}
    )
    assert scores(anna, ben, restored(anna)) == ["9–8", "8–9", "9–8"]


def test_another_score_is_a_dispute_until_one_side_gives_way(organiser, anna, ben):
    anna.report("won", ben, score=12, score0=7, follow=False)
    assert "That disputes a game" in words(ben.report("lost", anna, score=8, score0=12))
    assert "disputes it: says lost 8–12" in words(organiser.board)
    assert scores(anna, ben) == ["12–7", "7–12"]
    anna.report("won", ben, score=12, score0=8, follow=False)
    assert (said(organiser.games[0]), scores(ben)) == (["reported", "confirmed"], ["8–12"])


def test_giving_way_keeps_the_score_that_only_the_opponent_gave(organiser, anna, ben):
    anna.report("won", ben, follow=False)
    ben.report("won", anna, score=9, score0=4, follow=False)
    anna.report("lost", ben, follow=False)
    assert (said(organiser.games[0]), scores(anna, ben)) == (["reported", "confirmed"], ["4–9", "9–4"])


def test_a_second_report_fills_in_the_score_in_its_own_order(organiser, anna, ben, cleo):
    anna.report("won", ben, cleo, follow=False)
    cleo.report("lost", ben, anna, score=1, score0=2, score1=3, follow=False)
    ben.report("lost", anna, cleo, follow=False)
    assert said(organiser.games[0]) == ["reported", "confirmed", "confirmed"]
    assert scores(anna, ben, cleo) == ["3–2–1", "2–3–1", "1–3–2"]


def test_a_score_outside_a_league_is_whole_or_absent():
    anna = Player()
    anna.start()
    assert "every side’s score" in words(anna.report(score=3))
    assert complains(anna.report(score=-1, score0=2))
    anna.play(score=0, score0=2)
    assert scores(anna, restored(anna)) == ["0–2", "0–2"]


def test_a_battle_report_outlasts_undo_and_stays_with_its_game(organiser, anna, ben, cleo, game):
    do_steps(anna)
    write(anna, game.key, f"We **held**.\r\n\r\n{MARKUP}")
    page = ben.get(f"{organiser.url}/seats/{anna.key}").text
    assert ("<strong>held</strong>" in page, MARKUP in page, "/reports/" in page) == (True, False, False)
    assert "Anna’s report" in words(organiser.board)
    anna.undo_game()
    anna.report("lost", cleo, follow=False)
    do_steps(anna)

    def texts(player):
        records = player.open("/chronicle").context["game_records"]
        return {(each.game and each.game.outcome): each.report.text[:2] for each in records if each.report}

    assert texts(anna) == {"lost": "", "won": "We"}
    assert texts(restored(anna)) == {"lost": "", None: "We"}
    anna.take(game)
    do_steps(anna)
    assert texts(restored(anna)) == {"lost": "", "won": "We"}
    assert restored(anna).campaign.reports[0].text == f"We **held**.\n\n{MARKUP}"


def test_two_devices_never_overwrite_a_report_unawares(anna, game):
    stale = form_with("seen", anna.open(f"/reports/{game.key}"))
    write(anna, game.key, "From the phone", stale)
    assert write(anna, game.key, "From the phone", stale).status_code == 200
    clash = write(anna, game.key, "From the laptop", stale)
    assert (clash.status_code, anna.campaign.reports[0].text) == (409, "From the phone")
    assert "From the phone" in clash.text
    assert "From the laptop" in clash.text
    write(anna, game.key, "From the laptop", form_with("seen", clash))
    assert anna.campaign.reports[0].text == "From the laptop"
    assert complains(write(anna, game.key, "x" * (MAX_REPORT + 1)))
    write(anna, game.key, "")
    assert anna.campaign.reports == ()


def test_undo_and_restore_bring_back_a_battle_report(anna, game):
    write(anna, game.key, "First")
    first = anna.revision
    write(anna, game.key, "Second")
    for command, text in (("undo", "First"), ("redo", "Second"), (f"restore {first}", "First")):
        anna.edit(command)
        assert [report.text for report in anna.campaign.reports] == [text]


def test_no_read_only_link_gives_away_a_battle_report(anna, ben, game):
    write(anna, game.key, "Ben cheats")
    anna.get(f"{anna.url}/share")
    freeze(anna.warband, anna.warband.latest, current_registry())
    live, frozen = ShareLink.objects.filter(warband=anna.warband)
    for url in (live.get_absolute_url(), frozen.get_absolute_url()):
        file = ben.get(f"{url}.json").text
        assert ("ledger" in file, "Ben cheats" in file) == (True, False)
        ben.url = ben.post(f"{url}/copy", False).url
        assert ben.campaign.reports == ()
    assert "Ben cheats" in anna.get(f"{anna.url}.json").text


def test_a_file_with_two_reports_on_one_game_is_refused(anna):
    fields = json.loads(anna.get(f"{anna.url}.json").text)
    fields["campaign"]["reports"] = [{"game": 1, "text": "One"}, {"game": 1, "text": "Two"}]
    assert "two battle reports" in words(anna.post("/import", text=json.dumps(fields)))


def test_the_news_has_standings_scores_and_the_fallen(organiser, anna, ben):
    anna.report("lost", ben, scenario="Relic Hunt", score=7, score0=12, follow=False)
    anna.tell(YEOMAN, follow=False)
    anna.answer(1)
    anna.finish()
    lines = ben.get(f"{organiser.url}/board.txt").text.splitlines()
    assert lines[2:5] == ["Standings", "1. Ben, Ben’s band: 15 (1–0–0)", "2. Anna, Anna’s band: 7 (0–0–1)"]
    assert lines[7:] == [
        "Ben beat Anna 12–7 (Relic Hunt)",
        "",
        "The fallen",
        "Yeoman (Anna): Dead",
        "",
        "Post-game steps still to come: Ben.",
    ]
    anna.undo_game()
    assert news_of(organiser.league).losses == []


def test_no_name_pings_the_chat_or_is_taken_for_markdown(organiser, anna):
    organiser.seat("Ben", player="@everyone ||[a](b) <@1> :skull:")
    news = news_of(organiser.league)
    assert "1. @\u200beveryone ||[a](b) <@\u200b1> :skull:, Ben’s band" in news_text(news)
    (message,) = discord_messages(news)
    assert message.splitlines()[3:] == [
        r"1\. Anna, Anna’s band: 0 (0–0–0)",
        "1\\. @\u200beveryone \\|\\|\\[a\\](b) \\<@\u200b1\\> \\:skull:, Ben’s band: 0 (0–0–0)",
    ]
    assert r"1\. Anna" in organiser.get(f"{organiser.url}/share").text


def test_the_picture_keeps_names_as_text(organiser):
    organiser.seat(MARKUP)
    html = picture_job(news_of(organiser.league), "")[0].html
    assert ("&lt;script&gt;" in html, MARKUP in html) == (True, False)


@pytest.mark.ci_only
def test_the_picture_is_a_jpeg_of_the_planned_size(organiser, game, pango):
    picture = Image.open(io.BytesIO(organiser.get(f"{organiser.url}/board.jpg").content))
    assert (picture.format, picture.size) == ("JPEG", picture_job(news_of(organiser.league), "")[1])
