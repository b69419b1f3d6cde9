"""Who may open and change what, at every address of the campaigns."""

import pytest
from django.db import transaction
from django.urls import reverse

from campaigns.models import Game, League, LogLine, Member, Seat, Side
from campaigns.urls import urlpatterns
from tests.campaigns.players import LIEUTENANT, YEOMAN, Organiser, Player, words
from tests.helpers import CURRENT
from warbands.models import Revision

pytestmark = pytest.mark.django_db

ROLES = ["owner", "mate", "organiser", "stranger"]
# The status for each role, in that order.
OWNER = (200, 404, 404, 404)
OWNER_IS_SENT_ON = (302, 404, 404, 404)
MEMBERS = (200, 200, 200, 404)
ORGANISER = (403, 403, 200, 404)
ORGANISER_IS_SENT_ON = (403, 403, 302, 404)
ANYONE = (200,) * 4
ANYONE_IS_SENT_ON = (302,) * 4
NOBODY = (405,) * 4

# For each address: what fills it in, GET and POST.
TABLE = {
    "campaign": ("warband", OWNER, OWNER_IS_SENT_ON),
    "chronicle": ("warband", OWNER, NOBODY),
    "ledger": ("warband", OWNER, NOBODY),
    "undo-game": ("warband", NOBODY, OWNER_IS_SENT_ON),
    "result": ("warband", OWNER, OWNER_IS_SENT_ON),
    "events": ("warband", OWNER, OWNER_IS_SENT_ON),
    "steps": ("warband", OWNER, OWNER_IS_SENT_ON),
    "adjust": ("warband", OWNER, OWNER_IS_SENT_ON),
    "adjust-model": ("warband model", OWNER, OWNER_IS_SENT_ON),
    "leagues": ("", ANYONE, ANYONE_IS_SENT_ON),
    "league": ("league", MEMBERS, NOBODY),
    "league-act": ("league", NOBODY, OWNER_IS_SENT_ON),
    "league-log": ("league", MEMBERS, NOBODY),
    "seat": ("league seat", MEMBERS, NOBODY),
    "choose-warband": ("league", MEMBERS, NOBODY),
    "join": ("league spare", OWNER, OWNER_IS_SENT_ON),
    "organise": ("league", ORGANISER, ORGANISER_IS_SENT_ON),
    "report-game": ("league", ORGANISER, ORGANISER_IS_SENT_ON),
    "correct-game": ("league game", ORGANISER, ORGANISER_IS_SENT_ON),
    # Whoever has one of these links is meant to get in.
    "invitation": ("invitation", ANYONE_IS_SENT_ON, NOBODY),
    "organiser-link": ("organiser", ANYONE_IS_SENT_ON, NOBODY),
    "claim-seat": ("claim", ANYONE, ANYONE_IS_SENT_ON),
}


class Scene:
    """The owner has played the mate, is in the steps after a second game, and has a spare warband."""

    def __init__(self):
        self.organiser, self.owner, self.stranger = Organiser(), Player("Anna"), Player("Zed")
        spare = self.owner.warband.slug
        self.owner.build().join(self.organiser)
        self.mate = self.organiser.seat("Ben")
        self.stranger.join(Organiser(name="The Other"))
        self.owner.play("won", self.mate)
        self.owner.report("lost", self.mate)
        self.owner.tell(YEOMAN)
        league, self.game = self.organiser.league, self.organiser.games[0]
        self.parts = {
            "warband": self.owner.warband.slug,
            "spare": spare,
            "model": LIEUTENANT,
            "league": league.slug,
            "seat": self.owner.key,
            "game": self.game.key,
            "invitation": league.invite_token,
            "organiser": league.organiser_token,
            "claim": self.organiser.reissue(self.owner).rpartition("/")[2],
        }

    def address(self, name):
        return reverse(name, args=[self.parts[part] for part in TABLE[name][0].split()])

    def form(self, name):
        """What someone who is allowed to would send."""
        owner, mate = self.owner.key, self.mate.key
        return {
            "undo-game": {"game": 1},
            "result": {"game": 2, "outcome": "won", "name0": "Foe"},
            "events": {"game": 2},
            "steps": {"game": 2, "do": "cancel"},
            "adjust": {"form": "money", "money-sign": 1, "money-ducats": 5, "money-reason": "Found"},
            "adjust-model": {"form": "strike", "strike-reason": "Lost"},
            "leagues": {"name": "Another", "edition": CURRENT, "length": 3},
            "league-act": {"do": f"disband {owner}"},
            "join": {"player": "Anna", "patron": "temporal-lord", "way": "new"},
            "organise": {"do": f"remove {owner}"},
            "report-game": {"key": "0" * 12, "own": owner, "seat0": mate, "outcome": "won"},
            "correct-game": {f"outcome{side.pk}": "drawn" for side in self.game.sides.all()},
        }.get(name, {})


@pytest.fixture
def scene():
    return Scene()


def everything():
    return [list(table.objects.values()) for table in (League, Member, Seat, Game, Side, LogLine, Revision)]


def test_every_address_admits_only_those_it_should(scene):
    assert TABLE.keys() == {pattern.name for pattern in urlpatterns}
    before, found = everything(), {}
    for name, (parts, *_) in TABLE.items():
        url, statuses = f"{scene.address(name)}?seen={scene.owner.revision}", {"get": [], "post": []}
        for method, seen in statuses.items():
            for role in ROLES:
                with transaction.atomic():
                    send = getattr(getattr(scene, role).client, method)
                    seen.append((send(url, scene.form(name)) if method == "post" else send(url)).status_code)
                    if seen[-1] != 302:
                        assert everything() == before, (name, method, role)
                    transaction.set_rollback(True)
        found[name] = (parts, *map(tuple, statuses.values()))
    assert found == TABLE


@pytest.mark.parametrize("role", ["mate", "organiser"])
def test_members_read_each_others_lists_and_cannot_change_them(scene, role):
    member, before = getattr(scene, role), everything()
    page = member.get(scene.address("seat"))
    assert all(text in words(page) for text in ("Anna’s band", "Lieutenant", "Pistol", "Game 1: won"))
    for tail in (f"?seen={scene.owner.revision}", "/copy", "/delete", "/move", "/links"):
        assert member.post(scene.owner.url + tail, do=f"remove {YEOMAN}").status_code == 404
    assert everything() == before


def test_another_leagues_organiser_reaches_no_seat_or_game_of_this_one(scene):
    other, before = Organiser(name="A Third"), everything()
    responses = [
        other.get(f"{other.url}/seats/{scene.owner.key}"),
        other.correct(scene.game, "lost", "won"),
        *(other.do(f"{verb} {scene.owner.key}") for verb in ("remove", "reissue")),
    ]
    assert ({response.status_code for response in responses}, everything()) == ({404}, before)


@pytest.mark.parametrize("role", ["mate", "organiser"])
def test_no_page_holds_a_link_that_is_not_the_readers(scene, role):
    member, warband = getattr(scene, role), scene.owner.warband
    secrets = [warband.edit_token, warband.access.get().keeper.recovery_token]
    urls = ["/", *(scene.address(name) for name in TABLE if TABLE[name][0] not in ("organiser", "claim"))]
    urls.remove(scene.address("invitation"))
    if role == "mate":
        secrets += [scene.parts[part] for part in ("organiser", "claim", "invitation")]
        urls += [member.url + tail for tail in ("", ".json", "/share", "/campaign", "/campaign/result")]
    for url in urls:
        text = member.get(url).text
        assert not [secret for secret in secrets if secret in text], url
