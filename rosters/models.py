from django.db import models
from django.urls import reverse

from armoury.fields import OrderedJSONField
from warbands.models import Keeper, Revision, Warband, new_slug, new_token


class ShareLink(models.Model):
    """A read-only link. Revoking it deletes it."""

    token = models.CharField(max_length=40, unique=True, default=new_token)
    warband = models.ForeignKey(Warband, models.CASCADE, related_name="share_links")
    # A frozen link shows one revision under the packs of that day. Any other link follows the warband.
    revision = models.ForeignKey(Revision, models.RESTRICT, null=True, blank=True, related_name="+")
    pack_versions = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["warband"], condition=models.Q(revision=None), name="one_live_link"
            )
        ]

    def __str__(self) -> str:
        return f"Link to {self.warband}"

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.token])


class Tournament(models.Model):
    """Lists that an organiser has handed in together. They are for that organiser alone."""

    slug = models.CharField(max_length=12, unique=True, default=new_slug)
    keeper = models.ForeignKey(Keeper, models.CASCADE, related_name="+")
    terms = models.TextField(help_text="The rules and budget that the lists were checked against, in words")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("tournament-table", args=[self.slug])


class Entrant(models.Model):
    """One list of a tournament. One that could not be read has an error and no document."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    source = models.TextField(help_text="The file's name, or the link")
    error = models.TextField(blank=True)
    document = models.TextField(blank=True)
    pack_versions = models.JSONField(default=list)
    stated_cost = OrderedJSONField(null=True)
    notes = OrderedJSONField(default=list)
    # Its sheet once that is printed, and the paper that it is for.
    pdf = models.BinaryField(null=True)
    paper = models.CharField(max_length=10, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.source
