from django.db import models
from django.urls import reverse

from armoury.fields import OrderedJSONField
from warbands.models import Player, new_slug


class ListCheck(models.Model):
    """Lists that an organiser has handed in together. They are for that organiser alone."""

    slug = models.CharField(max_length=12, unique=True, default=new_slug)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    terms = models.TextField(help_text="The rules and budget that the lists were checked against, in words")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("list-check-table", args=[self.slug])


class Entrant(models.Model):
    """One list of a check. One that could not be read has an error and no document."""

    list_check = models.ForeignKey(ListCheck, models.CASCADE, related_name="entrants")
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
