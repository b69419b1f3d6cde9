"""Leagues. A warband's own campaign is in its document; these rows hold what several players share."""

import hashlib
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import cast, get_args
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import timezone

from armoury.fields import OrderedJSONField
from armoury.schema.campaign import EndingKind
from warbands.document import MAX_NAME, Ending, Event, EventRules, Opponent
from warbands.models import Player, Revision, Warband, new_slug, new_token
from warbands.rules.tally import score_text

OUTCOMES = {"won": "Won", "drawn": "Drew", "lost": "Lost"}
# Long enough for a club's day in any time zone, and over before the next day's begins.
EVENING_LENGTH = timedelta(hours=18)


class League(models.Model):
    # The board's URL. It grants nothing.
    slug = models.CharField(max_length=12, unique=True, default=new_slug)
    name = models.CharField(max_length=MAX_NAME)
    edition = models.CharField(
        max_length=1000, help_text="The keys of the ruleset and its layers, joined by +"
    )
    stated_rules = OrderedJSONField(default=dict, help_text="Its `rules`, apart from the edition")
    # These four are the parts of its `ending`.
    ends = models.CharField(
        max_length=12,
        choices={kind: kind for kind in get_args(EndingKind)},
        default="games",
        db_default="games",
    )
    length = models.PositiveSmallIntegerField(help_text="The number of games, points or weeks")
    began = models.DateField(null=True, blank=True)
    is_averaged = models.BooleanField(default=False, db_default=False)
    time_zone = models.CharField(
        max_length=64, default="UTC", db_default="UTC", help_text="In which its dates are shown"
    )
    invite_token = models.CharField(max_length=40, unique=True, default=new_token)
    organiser_token = models.CharField(max_length=40, unique=True, default=new_token)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league", args=[self.slug])

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.time_zone)).date()

    @property
    def rules(self) -> EventRules:
        return EventRules.model_validate(self.stated_rules | {"edition": self.edition.split("+")})

    @rules.setter
    def rules(self, rules: EventRules) -> None:
        self.edition = "+".join(rules.edition)
        self.stated_rules = rules.model_dump(mode="json", exclude={"edition"}, exclude_defaults=True)

    @property
    def event(self) -> Event:
        """What each of its warbands carries a copy of."""
        return Event(name=self.name, rules=self.rules, kind="league", slug=self.slug)

    @property
    def ending(self) -> Ending:
        kind = cast(EndingKind, self.ends)
        return Ending(kind=kind, target=self.length, began=self.began, is_averaged=self.is_averaged)

    @ending.setter
    def ending(self, ending: Ending) -> None:
        self.ends, self.length = ending.kind, ending.target
        self.began, self.is_averaged = ending.began, ending.is_averaged


class Member(models.Model):
    """A player who has been invited. Whoever can edit a seated warband is a member without such a row."""

    league = models.ForeignKey(League, models.CASCADE, related_name="members")
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    is_organiser = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.player} in {self.league}"


class Seat(models.Model):
    class Status(models.TextChoices):
        PLAYING = "playing"
        DISBANDED = "disbanded"
        REMOVED = "removed"

    league = models.ForeignKey(League, models.CASCADE, related_name="seats")
    # What documents and forms know the seat by. It grants nothing.
    key = models.CharField(max_length=12, unique=True, default=new_slug)
    warband = models.ForeignKey(Warband, models.PROTECT, related_name="seats")
    player_name = models.CharField(max_length=MAX_NAME)
    status = models.CharField(max_length=10, choices=Status, default=Status.PLAYING)
    # Earlier games keep the warband's own dice, so that joining redraws no roll.
    dice_from_game = models.PositiveSmallIntegerField(default=1)
    # In parallel play, a latecomer counts its games from 1. These are the league's that it was not there for.
    missed_games = models.PositiveSmallIntegerField(default=0, db_default=0)
    # The warband as it left the league. What it does afterwards is its own business.
    left_as = models.ForeignKey(Revision, models.PROTECT, null=True, blank=True, related_name="+")
    # Set from when the organiser reissues the seat until someone takes it.
    claim_token = models.CharField(max_length=40, blank=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["warband"], condition=models.Q(status="playing"), name="one_seat_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.player_name

    def get_absolute_url(self) -> str:
        return reverse("seat", args=[self.league.slug, self.key])


class Game(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="games")
    key = models.CharField(max_length=12, unique=True, default=new_slug)
    scenario = models.CharField(max_length=MAX_NAME, blank=True)
    score = models.JSONField(null=True, blank=True, help_text="A number for each side, in their order")
    reported_at = models.DateTimeField(auto_now_add=True)
    # A void game scores nothing. What it did to the warbands stays, their game numbers included.
    is_void = models.BooleanField(default=False)

    def __str__(self) -> str:
        parts = [*map(str, self.sides.all()), self.score_text]
        return ", ".join(filter(None, parts)) + (f" ({self.scenario})" if self.scenario else "")

    @property
    def score_text(self) -> str:
        return score_text(self.score)

    @property
    def fingerprint(self) -> str:
        """Tells the result that a page showed from any other."""
        sides = [(side.seat_id, side.outcome) for side in self.sides.all()]
        shown = (self.scenario, sides, self.score) if self.score else (self.scenario, sides)
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]

    @property
    def disputes(self) -> list["Side"]:
        return [side for side in self.sides.all() if side.confirmation == Side.Confirmation.DISPUTED]


class Side(models.Model):
    class Confirmation(models.TextChoices):
        REPORTED = "reported"
        AWAITED = "awaited"
        CONFIRMED = "confirmed"
        DISPUTED = "disputed"

    game = models.ForeignKey(Game, models.CASCADE, related_name="sides")
    # Empty for an outsider.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, blank=True, related_name="sides")
    name = models.CharField(max_length=MAX_NAME)
    outcome = models.CharField(max_length=5, choices=OUTCOMES)
    points = models.IntegerField()
    confirmation = models.CharField(
        max_length=10, choices=Confirmation, help_text="What this side says of the result"
    )
    claim = models.CharField(
        max_length=5, choices=OUTCOMES, blank=True, help_text="In a dispute, the outcome that this side gave"
    )
    claimed_score = models.JSONField(
        null=True, blank=True, help_text="In a dispute, the score that this side gave, in the game's order"
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["game", "seat"], name="one_side_per_seat")]

    def __str__(self) -> str:
        return f"{self.label} {OUTCOMES[self.outcome].lower()}"

    @property
    def label(self) -> str:
        """Two players of one faction often keep the same default name for their warbands."""
        is_shared = any(other.name == self.name and other.pk != self.pk for other in self.game.sides.all())
        return f"{self.name} ({self.seat})" if is_shared and self.seat else self.name

    @property
    def own_score(self) -> tuple[int, ...] | None:
        return self.own_way_round(self.game.score)

    @property
    def claim_text(self) -> str:
        """Such as "won 12–7"."""
        score = score_text(self.own_way_round(self.claimed_score))
        return f"{OUTCOMES.get(self.claim, '').lower()} {score}".strip()

    def own_way_round(self, score: Sequence[int] | None) -> tuple[int, ...] | None:
        """A score that is in the game's order, with this side's number first."""
        if not score:
            return None
        place = [side.pk for side in self.game.sides.all()].index(self.pk)
        return score[place], *score[:place], *score[place + 1 :]

    @property
    def opponents(self) -> tuple[Opponent, ...]:
        others = [other for other in self.game.sides.all() if other.pk != self.pk]
        return tuple(Opponent(name=each.name, seat=each.seat.key if each.seat else None) for each in others)


class Evening(models.Model):
    """One meeting of the club. Those who came are the players of its fixtures, and whoever has the bye."""

    league = models.ForeignKey(League, models.CASCADE, related_name="evenings")
    began_at = models.DateTimeField(default=timezone.now)
    bye = models.ForeignKey(Seat, models.SET_NULL, null=True, blank=True, related_name="byes")
    played_before_bye = models.PositiveSmallIntegerField(
        default=0, help_text="How many of its fixtures had been played when the bye was given"
    )
    earlier_byes = models.JSONField(
        default=list, blank=True, help_text="The keys of the seats that sat out its earlier games"
    )

    def __str__(self) -> str:
        return f"{self.league}, {self.began_at:%Y-%m-%d}"

    @property
    def is_over(self) -> bool:
        return timezone.now() > self.began_at + EVENING_LENGTH


class Fixture(models.Model):
    """A game that two seats are to play. It is open for as long as it has no game that counts."""

    league = models.ForeignKey(League, models.CASCADE, related_name="fixtures")
    key = models.CharField(max_length=12, unique=True, default=new_slug)
    # Where it is, or last was, to be played. A fixture that is waiting for its players may have neither.
    evening = models.ForeignKey(Evening, models.CASCADE, null=True, blank=True, related_name="fixtures")
    table = models.PositiveSmallIntegerField(null=True, blank=True)
    first = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    second = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    # Its players arranged it, or it was carried over. Pairing never cancels such a fixture.
    is_arranged = models.BooleanField(default=False)
    scenario = models.CharField(max_length=MAX_NAME, blank=True)
    options = models.JSONField(default=list, blank=True, help_text="The scenarios, if the dice left a choice")
    # Who makes that choice. Without one, it is the winner of a roll-off.
    chooser = models.ForeignKey(Seat, models.SET_NULL, null=True, blank=True, related_name="+")
    game = models.ForeignKey(Game, models.SET_NULL, null=True, blank=True, related_name="fixtures")

    def __str__(self) -> str:
        return f"{self.first} v {self.second}"

    def get_absolute_url(self) -> str:
        return reverse("fixture", args=[self.league.slug, self.key])

    @property
    def seat_ids(self) -> frozenset[int]:
        return frozenset((self.first_id, self.second_id))

    @property
    def is_open(self) -> bool:
        return self.game is None or self.game.is_void

    def opponent_of(self, seat: Seat) -> Seat:
        return self.second if seat.pk == self.first_id else self.first


class Ransom(models.Model):
    """A line of the payer's ledger, copied here so that the captor's ledger can follow it."""

    payer = models.ForeignKey(Seat, models.CASCADE, related_name="ransoms_paid")
    captor = models.ForeignKey(Seat, models.CASCADE, related_name="ransoms_taken")
    game = models.ForeignKey(Game, models.CASCADE, related_name="ransoms")
    model = models.PositiveIntegerField(help_text="The captive's id in its own warband")
    text = models.TextField()
    amounts = models.JSONField()

    def __str__(self) -> str:
        return self.text


class LogLine(models.Model):
    """Never changed or deleted."""

    class Kind(models.TextChoices):
        ROLL = "roll"
        UNDO = "undo"
        ADJUSTMENT = "adjustment"
        GAME = "game"
        SEAT = "seat"

    league = models.ForeignKey(League, models.CASCADE, related_name="log")
    who = models.CharField(max_length=MAX_NAME)
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.who}: {self.text}"
