"""The app's dice. A roll depends only on who makes it and what it is for, so going back never redraws it."""

from django.utils.crypto import salted_hmac


def roll_dice(owner: str, purpose: str, dice: int = 1, faces: int = 6) -> list[int]:
    """Keyed with the site's secret, so that nobody can work a roll out beforehand."""
    digests = (
        salted_hmac("firestep.dice", f"{owner}/{purpose}/{die}", algorithm="sha256") for die in range(dice)
    )
    return [int.from_bytes(digest.digest()) % faces + 1 for digest in digests]
