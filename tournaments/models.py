import hashlib
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import dateformat

from armoury import names
from armoury.fields import OrderedJSONField
from tournaments.standings import Result
from warbands.document import MAX_NAME, Document, Event, EventRules
from warbands.models import Player, Warband, new_slug, new_token
from warbands.storing import load_document


class ListCheck(models.Model):
    """Lists that an organiser has handed in together. They are for that organiser alone."""

    slug = models.CharField(max_length=12, unique=True, default=new_slug)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    terms = models.TextField(help_text="The rules and budget that the lists were checked against, in words")
    stated_rules = OrderedJSONField(null=True, help_text="A check from 0.1.0 has only its terms")
    # What it became, once its organiser made an event of it.
    tournament = models.OneToOneField("Tournament", models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("list-check-table", args=[self.slug])

    @property
    def event(self) -> Event | None:
        if self.stated_rules is None:
            return None
        return Event(name="the tournament", rules=EventRules.model_validate(self.stated_rules))


class HandedInList(models.Model):
    """A list as it was handed in. One that could not be read has an error and no document."""

    source = models.TextField(help_text="The file's name, or the link")
    error = models.TextField(blank=True)
    document = models.TextField(blank=True)
    pack_versions = models.JSONField(default=list)
    stated_cost = OrderedJSONField(null=True)
    notes = OrderedJSONField(default=list)
    # Its sheet once that is printed, and a hash of everything that the sheet shows.
    pdf = models.BinaryField(null=True)
    printed_from = models.CharField(max_length=64, blank=True)

    class Meta:
        abstract = True

    def frozen_document(self) -> Document | None:
        return load_document(self.document, self.pack_versions) if self.document else None


class Entrant(HandedInList):
    """One list of a check."""

    list_check = models.ForeignKey(ListCheck, models.CASCADE, related_name="entrants")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.source


class Tournament(models.Model):
    # The public page's URL. It grants nothing.
    slug = models.CharField(max_length=12, unique=True, default=new_slug)
    name = models.CharField(max_length=MAX_NAME)
    stated_rules = OrderedJSONField()
    deadline = models.DateTimeField(null=True, blank=True, help_text="When players can no longer hand in")
    time_zone = models.CharField(max_length=64, default="UTC", help_text="In which the deadline is shown")
    planned_rounds = models.PositiveSmallIntegerField(null=True, blank=True, help_text="More can be paired")
    lists_are_revealed = models.BooleanField(default=False)
    join_token = models.CharField(max_length=40, unique=True, default=new_token)
    organiser_token = models.CharField(max_length=40, unique=True, default=new_token)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.slug])

    @property
    def rules(self) -> EventRules:
        return EventRules.model_validate(self.stated_rules)

    @property
    def event(self) -> Event:
        """What a warband that is for this tournament carries."""
        return Event(name=self.name, rules=self.rules, kind="tournament", slug=self.slug)

    @property
    def local_deadline(self) -> datetime | None:
        return self.deadline and self.deadline.astimezone(ZoneInfo(self.time_zone))

    @property
    def deadline_text(self) -> str:
        if not (local := self.local_deadline):
            return "none"
        return f"{dateformat.format(local, 'l j F Y, H:i')} ({self.time_zone.replace('_', ' ')})"

    @property
    def terms(self) -> tuple[object, ...]:
        """All that an organiser states about it, for telling whether any of that has changed."""
        return self.name, self.stated_rules, self.deadline_text, self.time_zone, self.planned_rounds

    def round_title(self, number: int) -> str:
        is_planned = self.planned_rounds and number <= self.planned_rounds
        return f"Round {number} of {self.planned_rounds}" if is_planned else f"Round {number}"


class Organiser(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="organisers")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_organiser_row")]

    def __str__(self) -> str:
        return f"{self.player} of {self.tournament}"


class Participant(HandedInList):
    """A player of a tournament. Until they hand in a list, its source is empty."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="participants")
    # What forms and URLs know them by. It grants nothing.
    key = models.CharField(max_length=12, unique=True, default=new_slug)
    name = models.CharField(max_length=MAX_NAME)
    # Whose browser may hand in and enter scores. Someone whom the organiser added has none until they
    # open the link that holds `claim_token`.
    player = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    claim_token = models.CharField(max_length=40, blank=True, db_index=True)
    # The warband that the list is a frozen copy of.
    warband = models.ForeignKey(Warband, models.SET_NULL, null=True, blank=True, related_name="+")
    handed_in_at = models.DateTimeField(null=True, blank=True)
    is_dropped = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["tournament", "name"], name="one_player_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def sort_key(self) -> tuple[str, str]:
        """For lists by name, in which Élodie looks for herself under E."""
        return names.slug(self.name), self.name

    @property
    def list_version(self) -> str:
        """A page sends this back, so that it cannot replace a list that it did not show."""
        return hashlib.sha256(self.document.encode()).hexdigest()[:12]


class Round(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="rounds")
    # Forms name a round by this, since its number is used again once it is taken back.
    key = models.CharField(max_length=12, unique=True, default=new_slug)
    number = models.PositiveSmallIntegerField()
    scenario = models.CharField(max_length=MAX_NAME, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_round_per_number")]

    def __str__(self) -> str:
        return f"Round {self.number}"

    @property
    def title(self) -> str:
        return self.tournament.round_title(self.number)


class Match(models.Model):
    """A game of a round, or a bye, which has no second player and no table."""

    class Status(models.TextChoices):
        UNSCORED = "unscored", "No score"
        REPORTED = "reported", "Unconfirmed"
        DISPUTED = "disputed", "Disputed"
        CONFIRMED = "confirmed", "Confirmed"

    round = models.ForeignKey(Round, models.CASCADE, related_name="matches")
    key = models.CharField(max_length=12, unique=True, default=new_slug)
    table = models.PositiveSmallIntegerField(null=True, blank=True)
    first = models.ForeignKey(Participant, models.RESTRICT, related_name="+")
    second = models.ForeignKey(Participant, models.RESTRICT, null=True, blank=True, related_name="+")
    # A game has both scores or neither, and they count once they are confirmed.
    first_score = models.PositiveSmallIntegerField(null=True, blank=True)
    second_score = models.PositiveSmallIntegerField(null=True, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.UNSCORED)
    reported_by = models.ForeignKey(Participant, models.SET_NULL, null=True, blank=True, related_name="+")
    # A player who leaves or does not turn up forfeits. The game then has no scores.
    first_forfeits = models.BooleanField(default=False)
    second_forfeits = models.BooleanField(default=False)
    # Whether it is a rematch or a second bye that the pairing had to make.
    is_unavoidable = models.BooleanField(default=False)

    class Meta:
        ordering = [models.F("table").asc(nulls_last=True), "pk"]
        verbose_name_plural = "matches"

    def __str__(self) -> str:
        if self.second is None:
            return f"“{self.first}” {'forfeits' if self.first_forfeits else 'has'} the bye"
        forfeits = "".join(f", forfeited by “{each}”" for each in self.forfeiters)
        return f"“{self.first}” {self.score_text or 'v'} “{self.second}”{forfeits}"

    @property
    def players(self) -> list[Participant]:
        return [self.first, self.second] if self.second else [self.first]

    @property
    def scores(self) -> tuple[int, int] | None:
        if self.first_score is None or self.second_score is None:
            return None
        return self.first_score, self.second_score

    @property
    def score_text(self) -> str:
        return f"{self.first_score}–{self.second_score}" if self.scores else ""

    @property
    def forfeiters(self) -> list[Participant]:
        flags = (self.first_forfeits, self.second_forfeits)
        return [player for player, forfeits in zip(self.players, flags, strict=False) if forfeits]

    @property
    def result(self) -> Result:
        return Result(
            players=tuple(each.key for each in self.players),
            scores=self.scores if self.status == self.Status.CONFIRMED else None,
            forfeiters=tuple(each.key for each in self.forfeiters),
        )

    @property
    def is_settled(self) -> bool:
        return self.result.is_settled

    @property
    def fingerprint(self) -> str:
        """A page sends this back, so that it cannot overwrite a result that it did not show."""
        forfeits = f"{self.first_forfeits:d}{self.second_forfeits:d}"
        return f"{self.first_id}.{self.second_id}.{self.first_score}.{self.second_score}.{forfeits}"

    def has_players_of(self, fingerprint: str) -> bool:
        return fingerprint.startswith(f"{self.first_id}.{self.second_id}.")


class LogLine(models.Model):
    """Something that an organiser changed. Players' names stand in curly quotes."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text
