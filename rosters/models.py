from django.db import models
from django.urls import reverse

from warbands.models import Revision, Warband, new_token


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
