"""What the environment tells the settings. A malformed value stops start-up with its name."""

import os
import re
import secrets
from datetime import timedelta
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from firestep.databases import database_url

KEY_FILE = "secret-key"
_MAKE_A_KEY = 'make one with: python3 -c "import secrets; print(secrets.token_urlsafe(50))"'
_SWITCH = {"on": True, "1": True, "true": True, "off": False, "0": False, "false": False}


def switch(name: str, *, default: bool) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value and value not in _SWITCH:
        raise ImproperlyConfigured(f"{name} should be on or off, not '{value}'")
    return _SWITCH.get(value, default)


def days(name: str) -> timedelta | None:
    """None if it is not set."""
    if not (value := os.environ.get(name, "").strip()):
        return None
    if not (re.fullmatch(r"[0-9]{1,5}", value) and int(value)):
        raise ImproperlyConfigured(f"{name} should be a number of days from 1 to 99999, not '{value}'")
    return timedelta(days=int(value))


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    value = os.environ.get("FIRESTEP_TRUSTED_PROXY", "").strip()
    listed = {"": "127.0.0.0/8 ::1", "*": "0.0.0.0/0 ::/0", "none": ""}.get(value, value)
    try:
        return [ip_network(each, strict=False) for each in listed.replace(",", " ").split()]
    except ValueError:
        raise ImproperlyConfigured(
            "FIRESTEP_TRUSTED_PROXY should list addresses or networks, such as 10.0.0.0/8, or be * or none"
        ) from None


def data_dir() -> Path:
    named = os.environ.get("FIRESTEP_DATA_DIR")
    folder = Path(named).expanduser().absolute() if named else user_data_path("firestep", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder


def secret_key(folder: Path) -> str:
    if key := named_secret_key():
        # The least that Django's deployment check accepts.
        if len(key) < 50 or len(set(key)) < 5:
            raise ImproperlyConfigured(f"FIRESTEP_SECRET_KEY needs 50 random characters; {_MAKE_A_KEY}")
        return key
    if database_url():
        raise ImproperlyConfigured(
            "DATABASE_URL needs FIRESTEP_SECRET_KEY, the same in every process. A site that is moving keeps "
            f"its key, the file {KEY_FILE} in its backup; for a new site, {_MAKE_A_KEY}"
        )
    # Start-up keeps a new key only once it has seen that the database has no players; see keys.py.
    return kept_key(folder) or secrets.token_urlsafe(50)


def named_secret_key() -> str:
    return os.environ.get("FIRESTEP_SECRET_KEY", "").strip()


def kept_key(folder: Path) -> str:
    """Empty if the file is missing or blank. A power cut can leave one full of zeros."""
    try:
        return (folder / KEY_FILE).read_text(encoding="utf-8-sig", errors="replace").strip("\0").strip()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise _unusable(folder, error) from None


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"cannot keep data in {folder} ({error.strerror}); set FIRESTEP_DATA_DIR")


def base_url() -> str:
    url = os.environ.get("FIRESTEP_BASE_URL", "").strip().rstrip("/")
    if url and not _is_origin(url):
        shown = "one with a user or password" if "@" in url else f"'{url}'"
        raise ImproperlyConfigured(f"FIRESTEP_BASE_URL should look like https://example.org, not {shown}")
    return url


def _is_origin(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0 and " " not in url and "@" not in url
    except ValueError:
        return False
    return (
        parts.scheme in ("http", "https") and has_host and not (parts.path or parts.query or parts.fragment)
    )
