"""What the environment tells the settings. A malformed value stops start-up with its name."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def data_dir() -> Path:
    named = os.environ.get("FIRESTEP_DATA_DIR")
    folder = Path(named).expanduser().absolute() if named else user_data_path("firestep", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    try:
        if not path.exists():
            # Linking a finished file means that processes which start together all end up with one key.
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                try:
                    os.link(draft.name, path)
                except OSError:  # another process was first, or the file system has no links
                    with suppress(FileExistsError), path.open("x") as file:
                        file.write(secrets.token_urlsafe(50))
        return path.read_text().strip()
    except OSError as error:
        raise _unusable(folder, error) from None


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"cannot keep data in {folder} ({error.strerror}); set FIRESTEP_DATA_DIR")


def base_url() -> str:
    url = os.environ.get("FIRESTEP_BASE_URL", "").strip().rstrip("/")
    if url and not _is_origin(url):
        raise ImproperlyConfigured(f"FIRESTEP_BASE_URL should look like https://example.org, not '{url}'")
    return url


def _is_origin(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0 and " " not in url
    except ValueError:
        return False
    return (
        parts.scheme in ("http", "https") and has_host and not (parts.path or parts.query or parts.fragment)
    )
