"""What the books say, as rows. Each version of a pack is stored once and never changed.

A variant's or a layer's row states only what it changes, so an empty column means "as the parent has it".
Whatever has no column of its own is in `details`.
"""

from typing import ClassVar

from django.db import models

from armoury.fields import OrderedJSONField
from armoury.schema.ruleset import Listing


class Pack(models.Model):
    """One version of a ruleset, or of a layer on one."""

    key = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True, help_text="SHA-256 of the pack's files")
    is_current = models.BooleanField(default=False)
    header = OrderedJSONField()
    ruleset = OrderedJSONField(blank=True)
    details = OrderedJSONField(
        default=dict, blank=True, help_text="What has no model of its own, such as keywords and scenarios"
    )
    installed_at = models.DateTimeField(auto_now_add=True)

    # Only a pack that the operator or a player has added sets these.
    version = models.PositiveIntegerField(default=0)
    is_private = models.BooleanField(default=False)
    files = OrderedJSONField(default=dict, blank=True, help_text="Its text, by path")
    summary = models.TextField(blank=True, help_text="What this version changed")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(is_current=True), name="one_current_version"
            ),
            models.UniqueConstraint(
                fields=["key", "version"], condition=models.Q(version__gt=0), name="one_pack_per_version"
            ),
        ]
        indexes = [models.Index(fields=["is_private", "is_current"])]

    def __str__(self) -> str:
        return f"{self.key} ({self.digest[:8]})"

    @property
    def listing(self) -> Listing:
        return Listing.model_validate(self.header)


class PackRow(models.Model):
    # The fields of a pack's table that have a column of the same name.
    columns: ClassVar[tuple[str, ...]]

    pack = models.ForeignKey(Pack, models.CASCADE, related_name="+")
    page = models.PositiveIntegerField(null=True, blank=True)
    details = OrderedJSONField(blank=True)

    class Meta:
        abstract = True


class NamedRow(PackRow):
    columns: ClassVar[tuple[str, ...]] = ("name", "page")

    name = models.CharField(max_length=200)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Faction(NamedRow):
    """The list of a faction, or of one of its variants. Its special rules and options are in `details`."""

    columns = (*NamedRow.columns, "faction", "budget")

    faction = models.CharField(max_length=200, help_text="For a variant, the faction that it changes")
    budget = OrderedJSONField(null=True, blank=True)


class InList(models.Model):
    faction = models.ForeignKey(
        Faction,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="Empty if all lists share it",
    )

    class Meta:
        abstract = True


class Entry(NamedRow, InList):
    columns = (*NamedRow.columns, "cost", "min", "max", "profile", "keywords")

    cost = OrderedJSONField(null=True, blank=True)
    min = models.PositiveIntegerField(null=True, blank=True)
    max = models.PositiveIntegerField(null=True, blank=True)
    profile = OrderedJSONField(null=True, blank=True)
    keywords = OrderedJSONField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "entries"


class Offer(PackRow, InList):
    """A line of an armoury, or an upgrade or Glory Item on sale."""

    columns = ("item", "page", "cost", "limit", "only", "stipulations")

    item = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, help_text="armoury, upgrades or glory_items")
    cost = OrderedJSONField(null=True, blank=True, help_text="An amount per currency: ducats, glory")
    limit = models.PositiveIntegerField(null=True, blank=True, help_text="Per warband; 0 bans the item")
    only = OrderedJSONField(null=True, blank=True, help_text="Who may buy it, such as ELITE")
    stipulations = OrderedJSONField(null=True, blank=True)

    def __str__(self) -> str:
        return self.item


class Item(NamedRow):
    """A piece of battlekit or an upgrade, apart from the offers that sell it."""

    columns = (*NamedRow.columns, "hands", "keywords")

    hands = models.PositiveIntegerField(null=True, blank=True)
    keywords = OrderedJSONField(null=True, blank=True)


class Constraint(PackRow):
    """Something that a legal list must respect, beyond prices, Limits, maxima and who may buy what."""

    columns = ("page",)

    kind = models.CharField(max_length=20)
    owner = models.CharField(max_length=200, help_text="The entry, item or rule that has it")
    path = OrderedJSONField(help_text="Where in the pack its owner stands")

    def __str__(self) -> str:
        return f"{self.owner}: {self.kind}"
