"""Keeping a site with its secret key. Under any other, every player's browser is a stranger."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.utils.crypto import salted_hmac

from firestep.contents import has_players
from firestep.environment import KEY_FILE, kept_key, named_secret_key
from firestep.private_files import replacing
from upkeep.models import KeyFingerprint


def refuse_another_key(tables: list[str]) -> None:
    if not has_players(tables):
        return
    path = settings.DATA_DIR / KEY_FILE
    if not (key := current_key()):
        cause = f"{path} is {'empty' if path.exists() else 'missing'}"
    elif KeyFingerprint._meta.db_table in tables and KeyFingerprint.objects.exclude(pk=_digest(key)).exists():
        cause = f"{'FIRESTEP_SECRET_KEY' if named_secret_key() else path} is not this site's secret key"
    else:
        return
    raise ImproperlyConfigured(
        f"{cause}, so no player's browser would be recognised. Put the site's key back, in that place or as "
        f"FIRESTEP_SECRET_KEY; `unzip -p BACKUP.zip {KEY_FILE}` prints it. If it is lost, or you mean to "
        "change it, run `firestep accept-key`: players then need their recovery links or passwords"
    )


def current_key() -> str:
    """Empty if there is none yet. Another process may have made one since the settings were read."""
    return named_secret_key() or kept_key(settings.DATA_DIR)


def make_a_key_if_none() -> None:
    if not current_key():
        write_key(settings.SECRET_KEY)
    settings.SECRET_KEY = current_key()


def write_key(key: str) -> None:
    with replacing(settings.DATA_DIR / KEY_FILE) as draft:
        draft.write_text(key)


def record_key(key: str) -> None:
    if [*KeyFingerprint.objects.values_list("pk", flat=True)] != [_digest(key)]:
        with transaction.atomic():
            KeyFingerprint.objects.all().delete()
            KeyFingerprint.objects.create(pk=_digest(key))


def _digest(key: str) -> str:
    return salted_hmac("firestep.keys", "fingerprint", secret=key, algorithm="sha256").hexdigest()
