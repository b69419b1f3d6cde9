import secrets
import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse

from warbands.document import Document

_UNUSABLE = "!"


def new_token() -> str:
    """160 bits, in letters and digits that survive any chat app's link detection."""
    return secrets.token_hex(20)


def unusable_token() -> str:
    """No link can carry it, since no address matches its first character."""
    return _UNUSABLE + new_token()[1:]


def new_slug() -> str:
    return secrets.token_hex(6)


class Keeper(models.Model):
    """Whoever keeps some warbands: a browser and any that have opened its recovery link, or an account."""

    # Never reused, so a cookie that outlives its database cannot name someone else.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    recovery_token = models.CharField(max_length=40, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Keeper {self.pk}"

    @property
    def is_account(self) -> bool:
        """An account's keeper opens by password alone, so it is made with an unusable token."""
        return self.recovery_token.startswith(_UNUSABLE)


class Warband(models.Model):
    # The builder's address. It grants nothing.
    slug = models.CharField(max_length=12, unique=True, default=new_slug)
    edit_token = models.CharField(max_length=40, unique=True, default=new_token)
    # Empty only inside the transaction that creates the warband.
    head = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")
    deleted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("builder", args=[self.slug])

    @property
    def latest(self) -> "Revision":
        assert self.head
        return self.head


class Access(models.Model):
    """A keeper's right to edit a warband. Replacing the edit link ends it, unless it is the owner's."""

    keeper = models.ForeignKey(Keeper, models.CASCADE, related_name="access")
    warband = models.ForeignKey(Warband, models.CASCADE, related_name="access")
    is_owner = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["keeper", "warband"], name="one_access_per_keeper")]

    def __str__(self) -> str:
        return f"{self.keeper} on {self.warband}"


class Revision(models.Model):
    """One saved state of a warband. It is never changed."""

    warband = models.ForeignKey(Warband, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    content = models.TextField(help_text="The document, as JSON")
    summary = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    # The packs that it was made under, and what they said of it, so that a later correction can be announced.
    pack_versions = models.JSONField()
    cost = models.JSONField()
    is_legal = models.BooleanField()

    # The revisions that Undo and Redo would bring back.
    undo_to = models.PositiveIntegerField(null=True)
    redo_to = models.PositiveIntegerField(null=True)

    # The browser tab and the request that made it, to tell a stale tab and a repeated tap from a new edit.
    window = models.CharField(max_length=40, blank=True)
    fingerprint = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["warband", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return f"{self.warband_id} #{self.number}: {self.summary}"

    @cached_property
    def document(self) -> Document:
        return Document.model_validate_json(self.content)


class Notification(models.Model):
    """What someone else has done to a warband. Its pages show this until an editor dismisses it."""

    warband = models.ForeignKey(Warband, models.CASCADE, related_name="notifications")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class PlayerPack(models.Model):
    """Who may see and change a pack that a player has added. Its versions are armoury packs with its key."""

    key = models.CharField(max_length=60, unique=True)
    owner = models.ForeignKey(Keeper, models.SET_NULL, null=True, related_name="own_packs")
    readers = models.ManyToManyField(Keeper, related_name="packs")
    token = models.CharField(max_length=40, unique=True, default=new_token)

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("pack", args=[self.key])
