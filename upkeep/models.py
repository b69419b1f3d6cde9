from django.db import models


class Tally(models.Model):
    """How often one IP address has done one limited thing in one window."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of all three")
    hits = models.PositiveIntegerField()
    ends_at = models.BigIntegerField(help_text="The end of the window, in seconds since 1970")

    def __str__(self) -> str:
        return self.key


class KeyFingerprint(models.Model):
    """One row, which tells the secret key that this database is used with from any other."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.digest


class Probe(models.Model):
    """A row that the health check saves and then deletes."""

    filler = models.BinaryField()

    def __str__(self) -> str:
        return f"Probe {self.pk}"
