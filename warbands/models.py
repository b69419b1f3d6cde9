import secrets
import uuid
from functools import cached_property

from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models
from django.urls import reverse

from warbands.document import Document
from warbands.storing import load_document

_UNUSABLE = "!"


def new_token() -> str:
    """160 bits, in letters and digits that survive any chat app's link detection."""
    return secrets.token_hex(20)


def unusable_token() -> str:
    """No link can carry it, since no URL pattern matches its first character."""
    return _UNUSABLE + new_token()[1:]


def new_slug() -> str:
    return secrets.token_hex(6)


class Player(models.Model):
    """Whoever keeps some warbands: a browser and any that have opened its recovery link, or an account."""

    # Never reused, so a cookie that outlives its database cannot name someone else.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    recovery_token = models.CharField(max_length=40, unique=True, default=new_token)
    # No session is rebuilt from a cookie that was issued before this.
    shut_out_at = models.DateTimeField(null=True, blank=True)
    # Once this is set, no cookie from release 0.1.0 is exchanged for a session.
    has_signed_out = models.BooleanField(default=False)
    # The keys, by model, of what was moved to another recovery link. Replacing this link takes them back.
    moved_away = models.JSONField(default=dict, blank=True)

    def __str__(self) -> str:
        return f"Player {self.pk}"

    @property
    def is_account(self) -> bool:
        """An account's player opens by password alone, so it is made with an unusable token."""
        return self.recovery_token.startswith(_UNUSABLE)


class SessionQuerySet(models.QuerySet["Session"]):
    def end(self, notice: str = "") -> None:
        self.update(is_ended=True, session_data="", notice=notice)


class Session(AbstractBaseSession):
    """One that has ended keeps its row until it expires, so that its cookie cannot rebuild it."""

    # Not a foreign key, since the row outlives its player.
    player = models.UUIDField(null=True, db_index=True)
    is_ended = models.BooleanField(default=False)
    notice = models.TextField(blank=True, help_text="What to tell a browser that was shut out from elsewhere")

    objects = SessionQuerySet.as_manager()  # type: ignore[misc]


class Warband(models.Model):
    # Part of the builder's URL. It grants nothing.
    slug = models.CharField(max_length=12, unique=True, default=new_slug)
    edit_token = models.CharField(max_length=40, unique=True, default=new_token)
    # Empty only inside the transaction that creates the warband.
    head = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")
    # The event that the head's document names, so that an event can find its warbands by an index.
    event_slug = models.CharField(max_length=12, blank=True, db_index=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    # There is hardly ever one. `editable` finds that out as it loads the warband, which saves a query.
    may_have_held_changes = True

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("builder", args=[self.slug])

    @property
    def latest(self) -> "Revision":
        assert self.head
        return self.head


class Access(models.Model):
    """A player's right to edit a warband. Replacing the edit link ends it, unless it is the owner's."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="access")
    warband = models.ForeignKey(Warband, models.CASCADE, related_name="access")
    is_owner = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "warband"], name="one_access_per_player")]

    def __str__(self) -> str:
        return f"{self.player} on {self.warband}"


class RevisionQuerySet(models.QuerySet["Revision"]):
    def steps(self) -> "RevisionQuerySet":
        """The player's edits that still stand, and that Undo can take back."""
        return self.filter(kind__in=Revision.STEP_KINDS, undone_by=None, part_of=None)

    def listed(self) -> "RevisionQuerySet":
        """Without the saves that were made along the way while something was being typed."""
        return self.filter(models.Q(typing="") | models.Q(part_of=None))


class Revision(models.Model):
    """One saved state of a warband. Only its `undone_by` and `part_of` ever change."""

    class Kind(models.TextChoices):
        START = "start"
        EDIT = "edit"
        # It changes nothing but the unfinished steps after a game.
        ANSWER = "answer"
        # It applies those steps, and takes in their answers, so that Undo takes them all back as one.
        CONFIRMATION = "confirmation"
        UNDO = "undo"
        REDO = "redo"
        # It is a league's or a tournament's doing, or it enters or leaves one, so Undo passes over it.
        LEAGUE = "league"

    STEP_KINDS = (Kind.EDIT, Kind.ANSWER, Kind.CONFIRMATION)

    warband = models.ForeignKey(Warband, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.EDIT)
    content = models.TextField(help_text="The document, as JSON")
    summary = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    # The packs that it was made under, and what they said of it, so that a later correction can be announced.
    pack_versions = models.JSONField()
    cost = models.JSONField()
    is_legal = models.BooleanField()

    # These three are numbers of other revisions.
    began_from = models.PositiveIntegerField(null=True, help_text="If that is not the revision before it")
    undone_by = models.PositiveIntegerField(null=True, help_text="The Undo or Redo that has reversed it")
    part_of = models.PositiveIntegerField(null=True, help_text="The later step that has taken it in")

    # The request that made it, as in an Origin.
    window = models.CharField(max_length=40, blank=True)
    fingerprint = models.CharField(max_length=40, blank=True)
    typing = models.CharField(max_length=40, blank=True)
    tap = models.PositiveIntegerField(default=0)

    objects = RevisionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["warband", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return f"{self.warband_id} #{self.number}: {self.summary}"

    @cached_property
    def document(self) -> Document:
        return load_document(self.content, self.pack_versions)

    @property
    def base(self) -> int:
        """The number of the revision to which it made its change."""
        return self.began_from or self.number - 1

    @property
    def is_step(self) -> bool:
        return self.kind in self.STEP_KINDS and not (self.undone_by or self.part_of)


class HeldChange(models.Model):
    """A builder's command that clashed with a change made elsewhere. It is kept until an editor answers."""

    warband = models.ForeignKey(Warband, models.CASCADE, related_name="held_changes")
    command = models.TextField(help_text="The fields of its form, as a query string")
    summary = models.TextField(help_text="What it would have done to the warband that its sender saw")
    rivals = models.JSONField(help_text="The numbers of the revisions that it clashes with")
    # A repeated request, or a later save of the same typing, takes the place of the earlier one.
    window = models.CharField(max_length=40, blank=True)
    key = models.CharField(max_length=40)
    tap = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["warband", "window", "key"], name="one_hold_per_request")
        ]

    def __str__(self) -> str:
        return self.summary


class Notification(models.Model):
    """What someone else has done to a warband. Its pages show this until an editor dismisses it."""

    warband = models.ForeignKey(Warband, models.CASCADE, related_name="notifications")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Picture(models.Model):
    """A banner or a photo, as two JPEGs. It is stored once, however many warbands use it."""

    key = models.CharField(max_length=64, primary_key=True, help_text="The SHA-256 of the large JPEG")
    # The thumbnail comes first, so that SQLite can read it without passing over the large one.
    small = models.BinaryField()
    large = models.BinaryField()

    def __str__(self) -> str:
        return self.key


class PictureUse(models.Model):
    """A warband's right to a picture. It outlasts the picture's place in the document, for Undo."""

    warband = models.ForeignKey(Warband, models.CASCADE, related_name="picture_uses")
    picture = models.ForeignKey(Picture, models.PROTECT, related_name="uses")
    added_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["warband", "picture"], name="one_use_per_picture")]

    def __str__(self) -> str:
        return f"{self.picture_id} in {self.warband}"


class PlayerPack(models.Model):
    """Who may see and change a pack that a player has added. Its versions are armoury packs with its key."""

    key = models.CharField(max_length=60, unique=True)
    owner = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="own_packs")
    readers = models.ManyToManyField(Player, related_name="packs")
    token = models.CharField(max_length=40, unique=True, default=new_token)

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("pack", args=[self.key])
