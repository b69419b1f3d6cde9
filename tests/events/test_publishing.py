"""A change of rules is worked out before the event is locked, and is saved whole or not at all."""

import pytest
from django.db import connection

from events import changes
from events.rewriting import Rewriting
from tests.campaigns.players import Organiser, Player, words
from tests.events.helpers import as_shown
from tests.tournaments.running import Host
from warbands.models import Warband

pytestmark = pytest.mark.django_db


class Cup:
    def __init__(self):
        self.host = Host("Anna", "Ben")
        self.enter = self.host.enter
        self.url = f"{self.host.url}/rules"

    def previewed(self, **fields):
        """The fields that the Publish button sends."""
        fields = as_shown(self.host.get(self.url).text) | {"do": "save"} | fields
        page = self.host.post(self.url, **fields)
        return as_shown(page.text) | {"do": "save", "previewed": page.context["change"].fingerprint}

    def publish(self, fields):
        return self.host.post(self.url, **fields)

    @property
    def rules(self):
        return self.host.tournament.rules


class Crusade(Cup):
    def __init__(self):
        self.host = Organiser()
        self.url = f"{self.host.url}/organise"

    def enter(self, name):
        (player := Player(name)).join(self.host)
        return player

    @property
    def rules(self):
        return self.host.league.rules


@pytest.fixture(params=[Cup, Crusade])
def event(request):
    return request.param()


@pytest.fixture
def meanwhile(monkeypatch):
    """Runs a function once, after a change has been worked out and before the lock is taken."""

    def arrange(interruption):
        prepare = Rewriting.__init__

        def interrupted(*args):
            prepare(*args)
            monkeypatch.setattr(Rewriting, "__init__", prepare)
            interruption()

        monkeypatch.setattr(Rewriting, "__init__", interrupted)

    return arrange


def told(player):
    return " ".join(player.warband.notifications.values_list("text", flat=True))


def test_no_warband_is_judged_under_the_lock(event, monkeypatch):
    anna, compare, depths = event.enter("Anna"), changes.compare, set()
    monkeypatch.setattr(
        changes, "compare", lambda *both: depths.add(len(connection.atomic_blocks)) or compare(*both)
    )
    event.publish(event.previewed(most_models=1))
    assert depths == {len(connection.atomic_blocks)}
    assert anna.sheet.document.event.rules.most_models == 1


def test_an_edit_just_before_the_lock_is_kept(event, meanwhile):
    anna = event.enter("Anna")
    fields = event.previewed(most_models=1)
    meanwhile(lambda: anna.edit("recruit yeoman"))
    event.publish(fields)
    assert (anna.sheet.model_count, anna.sheet.document.event.rules.most_models) == (3, 1)
    assert told(anna).count("It fields 3 models") == 1


def test_a_warband_that_enters_just_before_the_lock_gets_the_new_rules(event, meanwhile):
    event.enter("Anna")
    fields, late = event.previewed(most_models=9), []
    meanwhile(lambda: late.append(event.enter("Ben")))
    event.publish(fields)
    assert late[0].sheet.document.event.rules.most_models == event.rules.most_models == 9


def test_another_change_just_before_the_lock_is_not_overwritten(event, meanwhile):
    anna = event.enter("Anna")
    fields, other = event.previewed(most_models=9), event.previewed(text="Bring dice")
    meanwhile(lambda: event.publish(other))
    assert "nothing was published" in words(event.publish(fields))
    assert (event.rules.text, event.rules.most_models) == ("Bring dice", None)
    assert anna.sheet.document.event.rules == event.rules


def test_a_change_that_is_cut_off_changes_no_warband(event, monkeypatch):
    anna, save = event.enter("Anna"), Rewriting.save
    before = anna.revision

    def cut_off(rewriting):
        save(rewriting)
        raise ConnectionError

    monkeypatch.setattr(Rewriting, "save", cut_off)
    with pytest.raises(ConnectionError):
        event.publish(event.previewed(most_models=1))
    assert (event.rules.most_models, anna.revision, told(anna)) == (None, before, "")


def test_an_events_warbands_are_found_by_an_index_that_follows_their_edits():
    anna = (cup := Cup()).enter("Anna")
    carriers = Warband.objects.filter(event_slug=cup.host.tournament.slug)
    assert list(carriers) == [anna.warband]
    if connection.vendor == "sqlite":
        assert "USING INDEX" in carriers.explain()
    anna.edit("leave-event")
    assert not carriers.all()
