import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from campaigns.models import Seat
from tests.campaigns.players import Organiser, Player, words
from tournaments.models import ListCheck
from upkeep import pruning
from upkeep.models import Tally
from upkeep.pruning import prune
from warbands.models import Player as PlayerRow
from warbands.models import Revision, Warband


def in_days(days):
    return timezone.now() + timedelta(days=days)


def numbers(player):
    return list(player.warband.revisions.order_by("number").values_list("number", flat=True))


def lengthen(player, to):
    """Adds revisions like the latest, far quicker than by editing."""
    warband = player.warband
    fields = warband.revisions.values().get(number=warband.latest.number)
    Revision.objects.bulk_create(
        Revision(**fields | {"id": None, "number": number, "kind": "edit", "summary": "Edited"})
        for number in range(warband.latest.number + 1, to + 1)
    )
    Warband.objects.filter(pk=warband.pk).update(head=warband.revisions.get(number=to))


def refusal(player, command):
    response = player.client.post(f"{player.url}?seen={player.revision}", {"do": command})
    assert response.status_code == 422
    return words(response)


@pytest.fixture
def anna(db, settings):
    settings.PRUNE_HISTORY_DAYS = 180
    return Player()


def test_a_revision_goes_only_if_it_is_both_old_and_not_among_the_newest(anna, monkeypatch):
    monkeypatch.setattr(pruning, "_BATCH", 7)
    idle = Player("Ben")
    lengthen(anna, 130)
    assert prune(in_days(179)) == 0
    anna.warband.revisions.filter(number__gt=20).update(created_at=in_days(2))
    assert prune(in_days(181)) == 20
    assert (prune(in_days(999)), prune(in_days(999))) == (10, 0)
    assert (numbers(anna), numbers(idle), anna.revision) == (list(range(31, 131)), [1], 130)


def test_what_a_frozen_link_shows_is_kept(anna):
    lengthen(anna, 110)
    anna.post(f"{anna.url}/links", do="freeze 4")
    assert prune(in_days(181)) == 9
    assert numbers(anna)[:2] == [4, 11]
    assert anna.get(anna.warband.share_links.get(revision__number=4).get_absolute_url()).status_code == 200


@pytest.mark.parametrize("is_undone", [False, True])
def test_a_warband_that_was_ever_in_a_campaign_keeps_everything(anna, is_undone):
    anna.start()
    if is_undone:
        anna.edit("undo")
    assert (anna.campaign is None) == is_undone
    lengthen(anna, 120)
    assert prune(in_days(181)) == 0


def test_so_does_one_that_ever_had_a_seat(anna):
    Seat.objects.create(league=Organiser().league, warband=anna.warband, status=Seat.Status.REMOVED)
    lengthen(anna, 120)
    assert prune(in_days(181)) == 0


def test_a_name_cannot_pass_for_a_campaign(anna):
    anna.edit("rename 3", name='"campaign":{')
    lengthen(anna, 101)
    assert prune(in_days(181)) == 1


def test_undo_and_redo_work_up_to_a_gap_and_explain_it(anna, monkeypatch):
    monkeypatch.setattr(pruning, "KEPT_NEWEST", 3)
    for name in "ABCD":
        anna.edit("rename 3", name=name)
    assert prune(in_days(181)) == 2
    anna.edit("undo")
    anna.edit("undo")
    assert "Revision 2 was old" in refusal(anna, "undo")
    assert "Revision 1 was old" in refusal(anna, "restore 1")
    assert "no such revision" in refusal(anna, "restore 99")
    assert prune(in_days(181)) == 2
    # The edit that this Redo would name is gone, but the state that it brings back is not.
    anna.edit("redo")
    assert anna.warband.latest.summary == "Redid: an earlier change"
    assert anna.sheet.models[1].name == "C"
    assert prune(in_days(181)) == 1
    assert "Revision 5 was old" in refusal(anna, "redo")


def test_history_and_compare_cope_with_gaps(anna):
    lengthen(anna, 110)
    prune(in_days(181))
    history = anna.get(f"{anna.url}/history?page=3")
    assert 'name="old" value="11"' in history.text
    assert "no longer kept" in history.text
    assert anna.get(f"{anna.url}/compare?old=11").status_code == 200
    gone = anna.get(f"{anna.url}/compare?old=10")
    assert (gone.status_code, "Revision 10 was old" in gone.text) == (404, True)


def test_a_tracked_game_outlasts_the_revision_that_it_began_from(anna):
    tracker = anna.post(f"{anna.url}/play", opponent="Foe").request["PATH_INFO"]
    anna.edit("remove 3")
    lengthen(anna, 110)
    assert prune(in_days(181)) == 10
    assert "Yeoman" in words(anna.get(tracker))
    assert "Won against Foe" in words(anna.post(f"{tracker}/end", outcome="won"))


def test_a_pruned_revision_cannot_be_frozen_and_a_tab_left_on_it_is_stale(anna):
    lengthen(anna, 110)
    prune(in_days(181))
    assert anna.post(f"{anna.url}/links", do="freeze 4").status_code == 404
    assert anna.client.post(f"{anna.url}?seen=4", {"do": "remove 3"}).status_code == 409


def test_a_pruned_warband_can_still_go_on_campaign(anna):
    lengthen(anna, 110)
    prune(in_days(181))
    anna.start()
    anna.play()
    anna.undo_game()
    assert anna.results == []


def test_nobodys_work_is_pruned_unless_the_operator_asks(db):
    lengthen(player := Player(), 130)
    ListCheck.objects.create(player=PlayerRow.objects.create())
    assert (prune(in_days(9999)), len(numbers(player)), ListCheck.objects.count()) == (0, 130, 1)


def test_expired_tournaments_and_tallies_are_cleared(db, settings):
    settings.PRUNE_TOURNAMENTS_DAYS = 7
    ListCheck.objects.create(player=PlayerRow.objects.create()).entrants.create(source="list.json")
    Tally.objects.create(key="a", hits=1, ends_at=int(in_days(7).timestamp()))
    for days, left in ((6, 1), (8, 0)):
        prune(in_days(days))
        assert (ListCheck.objects.count(), Tally.objects.count()) == (left, left)


def test_the_thread_closes_its_connection_and_outlives_an_error(monkeypatch, caplog):
    calls, twice = [], threading.Event()

    def failing(now):
        calls.append("prune")
        if len(calls) > 1:
            twice.set()
        raise RuntimeError("disk full")

    monkeypatch.setattr(pruning, "prune", failing)
    monkeypatch.setattr(pruning, "connection", SimpleNamespace(close=lambda: calls.append("close")))
    monkeypatch.setattr(pruning, "_FIRST_AFTER", timedelta())
    monkeypatch.setattr(pruning, "_THEN_EVERY", timedelta(milliseconds=20))
    stop = pruning.start_pruning()
    thread = next(each for each in threading.enumerate() if each.name == "pruning")
    twice.wait(10)
    stop.set()
    thread.join(10)
    assert (calls[:4], thread.daemon) == (["prune", "close"] * 2, True)
    assert "disk full" in caplog.text
