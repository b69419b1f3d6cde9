"""One of everything that has an address, and the people who might come asking for it."""

from datetime import UTC, datetime

from django.contrib.auth.models import User

from accounts.mail import reset_path
from battles.guests import make_link
from battles.models import Battle
from battles.recording import game_of
from campaigns.battle_reports import digest_of
from campaigns.leagues.fixture_list import fixture_list
from tests.accounts.people import sign_up
from tests.campaigns.players import LIEUTENANT, YEOMAN, Browser, Organiser, Player
from tests.helpers import CURRENT
from tests.pictures import jpeg
from tournaments.board import Board
from tournaments.handing_in import hand_in
from tournaments.models import Entrant, Tournament
from tournaments.running.terms import preview_of
from warbands.models import PlayerPack, new_token
from warbands.pictures import store_picture

ROLES = ["owner", "mate", "organiser", "reader", "stranger"]


class Scene:
    """The owner has played the mate in the organiser's league, and is in the steps after a second game.

    The reader has opened the owner's share link and keeps nothing. The stranger plays in another league.
    The mate alone has an account.
    """

    def __init__(self):
        self.organiser, self.reader = Organiser(), Browser()
        self.owner, self.stranger = Player("Anna"), Player("Zed")
        self.stranger.join(Organiser(name="The Other"))
        # What fills the braces in the table's paths and forms.
        self.parts = self._outside_the_league() | self._league() | self._pack() | self._tournament()
        warband, league = self.owner.warband, self.organiser.league
        self.owner.post(f"{self.owner.url}/links", do="freeze 1")
        warband.notifications.create(text="Something has changed.")
        sign_up(self.mate.client, "ben")
        *_, self.parts["user"], reset_token = reset_path(User.objects.get()).split("/")
        self.tokens = {
            "reset_token": reset_token,
            "guest_token": Battle.objects.get(slug=self.parts["battle"]).guest_token,
            "edit_token": warband.edit_token,
            "recovery_token": warband.access.get().player.recovery_token,
            "share_token": warband.share_links.get(revision=None).token,
            "frozen_token": warband.share_links.get(revision__number=1).token,
            "pack_token": PlayerPack.objects.get(key=self.parts["pack"]).token,
            "invite_token": league.invite_token,
            "organiser_token": league.organiser_token,
            "claim_token": self.organiser.reissue(self.owner).rpartition("/")[2],
        }
        self.tokens |= {
            "join_token": self.event.join_token,
            "event_organiser_token": self.event.organiser_token,
            "place_token": self.event.participants.get(name="Unclaimed").claim_token,
        }
        self.parts |= self.tokens | {"seen": self.owner.revision}
        self.reader.get(f"/s/{self.tokens['share_token']}")

    def secrets_from(self, role):
        """The tokens that no page may show to this role."""
        organisers = {"invite_token", "organiser_token", "claim_token"}
        organisers |= {"join_token", "event_organiser_token", "place_token"}
        owners = self.tokens.keys() - organisers - {"reset_token"}
        known = {"owner": owners, "organiser": organisers}.get(role, ())
        return {name: token for name, token in self.tokens.items() if name not in known}

    def _outside_the_league(self):
        owner = self.owner
        deleted = owner.warband.slug
        owner.post(f"{owner.url}/delete")
        veteran = owner.build().warband.slug
        owner.start()
        owner.play()
        spare = owner.build().warband
        owner.post(f"{owner.url}/play", opponent="Foe")
        battle = Battle.objects.get(warband=spare)
        make_link(battle)
        link = f"http://testserver{spare.share_links.get().get_absolute_url()}"
        tournament = owner.post("/tournament", edition=CURRENT, ducats=700, links=link).context["list_check"]
        return {
            "deleted": deleted,
            "veteran": veteran,
            "spare": spare.slug,
            "battle": battle.slug,
            "unit": game_of(battle)[0].units[0].key,
            "tournament": tournament.slug,
        }

    def _league(self):
        picture = store_picture(self.owner.build().warband, jpeg())
        self.owner.post(f"{self.owner.url}?seen={self.owner.revision}", do=f"banner {picture}")
        self.owner.join(self.organiser)
        self.mate = self.organiser.seat("Ben")
        self.owner.play("won", self.mate)
        self.owner.report("lost", self.mate)
        self.owner.tell(YEOMAN)
        game = self.organiser.games[0]
        league, seats = self.organiser.league, list(self.organiser.league.seats.order_by("pk"))
        fixture = league.fixtures.create(
            evening=league.evenings.create(), table=1, first=seats[0], second=seats[1]
        )
        return {
            "warband": self.owner.warband.slug,
            "picture": picture,
            "model": LIEUTENANT,
            "league": self.organiser.league.slug,
            "seat": self.owner.key,
            "mates_seat": self.mate.key,
            "game": game.key,
            "fixture": fixture.key,
            "fixtures_seen": fixture_list(league).fingerprint,
            "no_report": digest_of(""),
            **{f"side{number}": side.pk for number, side in enumerate(game.sides.all())},
        }

    def _pack(self):
        """The mate has been given it to read."""
        pack = self.owner.post("/packs", do="make", name="Anna’s rules", ruleset=CURRENT).context["pack"]
        self.mate.get(f"/pack/{pack.token}")
        return {"pack": pack.key}

    def _tournament(self):
        """The organiser runs it, and the owner is to play the mate. Its players' names are public."""
        self.event = event = Tournament.objects.create(
            name="The Open", stated_rules={"edition": [CURRENT]}, deadline=datetime(2099, 1, 1, tzinfo=UTC)
        )
        event.organisers.create(player=self.organiser.league.members.get(is_organiser=True).player)
        own, mates = (
            event.participants.create(name=name, player=browser.warband.access.get().player)
            for name, browser in (("First", self.owner), ("Second", self.mate))
        )
        hand_in(event, own, self.owner.sheet, "Her warband", self.owner.warband)
        unclaimed = event.participants.create(name="Unclaimed", claim_token=new_token())
        first_round = event.rounds.create(number=1)
        match = first_round.matches.create(table=1, first=own, second=mates)
        first_round.matches.create(first=unclaimed)
        return {
            "event": event.slug,
            "participant": own.key,
            "previewed": preview_of(event, event.rules.model_copy(update={"most_models": 14})).fingerprint,
            "list_seen": own.list_version,
            "entrant": Entrant.objects.get().pk,
            "mates_participant": mates.key,
            "round": first_round.key,
            "round_version": Board(event).latest.version,
            "match": match.key,
            "match_seen": match.fingerprint,
        }
