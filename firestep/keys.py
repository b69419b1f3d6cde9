"""Tying a database to its secret key. Under any other key, no player's cookie would be recognised."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.utils.crypto import salted_hmac

from firestep.config import KEY_FILE, read_config, stored_key
from firestep.contents import has_players
from firestep.private_files import write_private
from upkeep.models import KeyFingerprint


def refuse_another_key(tables: list[str]) -> None:
    if not has_players(tables):
        return
    config, path = read_config(), settings.DATA_DIR / KEY_FILE
    if not (key := stored_key(config)):
        cause = f"{path} is {'empty' if path.exists() else 'missing'}"
    elif KeyFingerprint._meta.db_table in tables and KeyFingerprint.objects.exclude(pk=_digest(key)).exists():
        cause = f"{'FIRESTEP_SECRET_KEY' if config.secret_key else path} is not this site's secret key"
    else:
        return
    raise ImproperlyConfigured(
        f"{cause}, so no player's browser would be recognised. Put the site's key back, in that place or as "
        f"FIRESTEP_SECRET_KEY; `unzip -p BACKUP.zip {KEY_FILE}` prints it. If it is lost, or you mean to "
        "change it, run `firestep accept-key`: players then need their recovery links or passwords"
    )


def store_new_key() -> None:
    """Stores the key that the settings made up, if the site has none."""
    if not (key := stored_key(read_config())):
        write_private(settings.DATA_DIR / KEY_FILE, settings.SECRET_KEY)
    elif key != settings.SECRET_KEY:
        raise ImproperlyConfigured(
            "another process changed the secret key as this one started; start it again"
        )


def record_key(key: str) -> None:
    if [*KeyFingerprint.objects.values_list("pk", flat=True)] != [_digest(key)]:
        with transaction.atomic():
            KeyFingerprint.objects.all().delete()
            KeyFingerprint.objects.create(pk=_digest(key))


def _digest(key: str) -> str:
    return salted_hmac("firestep.keys", "fingerprint", secret=key, algorithm="sha256").hexdigest()
