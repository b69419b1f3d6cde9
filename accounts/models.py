import hashlib
import unicodedata

from django.contrib.auth.models import User
from django.db import models

from warbands.models import Player


def folded(username: str) -> str:
    """Usernames are stored like this, since SQLite ignores case only in ASCII."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())


def stamp_of(user: User) -> str:
    return hashlib.sha256(f"{user.is_active} {user.password}".encode()).hexdigest()


class Account(models.Model):
    """A player's sign-in. A user without one, such as the operator's superuser, is not a player."""

    user = models.OneToOneField(User, models.CASCADE, related_name="account")
    player = models.OneToOneField(Player, models.PROTECT, related_name="account")
    stamp = models.CharField(max_length=64, help_text="Of the password that the player was made under")

    def __str__(self) -> str:
        return self.user.username
