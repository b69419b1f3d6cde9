import json
from functools import cached_property

from django.db import models
from django.urls import reverse

from battles.setup import Setup
from warbands.models import Player, Warband, new_slug
from warbands.storing import load_document


class Battle(models.Model):
    """One tracked game. Whoever can edit the warband can open it, and so can its guests."""

    slug = models.CharField(max_length=12, unique=True, default=new_slug)
    warband = models.ForeignKey(Warband, models.CASCADE, related_name="battles")
    content = models.TextField(help_text="The set-up, as JSON. It is never changed.")
    created_at = models.DateTimeField(auto_now_add=True)
    outcome = models.CharField(
        max_length=10, blank=True, help_text="Of a game outside a campaign. A campaign keeps its own results."
    )
    is_unlinked = models.BooleanField(
        default=False, help_text="Ended by version 0.1.0, whose campaigns did not name the tracked game"
    )
    reported_events = models.PositiveIntegerField(
        default=0, help_text="How many of its taps the report to its campaign has taken in"
    )
    is_discarded = models.BooleanField(default=False)
    guest_token = models.CharField(
        max_length=40,
        unique=True,
        null=True,
        blank=True,
        help_text="Of the other player's link, if there is one",
    )

    def __str__(self) -> str:
        return f"{self.warband} against {self.setup.opponent}"

    def get_absolute_url(self) -> str:
        return reverse("tracker", args=[self.slug])

    @cached_property
    def setup(self) -> Setup:
        setup = json.loads(self.content)
        for army in filter(None, [setup["ours"], setup.get("theirs")]):
            army["document"] = load_document(json.dumps(army["document"]), army["pack_versions"])
        return Setup.model_validate(setup)


class Guest(models.Model):
    """A player who has opened a game's link. They can track that game, and have no right to its warband."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="guests")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["battle", "player"], name="one_guest_per_player")]

    def __str__(self) -> str:
        return f"A guest of {self.battle}"


class BattleEvent(models.Model):
    """One press of a tracker's button. The state of a game is its events, replayed in order."""

    battle = models.ForeignKey(Battle, models.CASCADE, related_name="events")
    key = models.CharField(max_length=40, help_text="Made by the browser, so that a resent tap counts once")
    command = models.CharField(max_length=200)
    received_at = models.DateTimeField(null=True, blank=True, help_text="Version 0.1.0 did not record it")
    is_by_guest = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["battle", "key"], name="one_event_per_key")]

    def __str__(self) -> str:
        return self.command
