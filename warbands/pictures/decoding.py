"""Reading players' pictures. A small file can take any time and memory, so a short-lived process does it."""

import hashlib
import json
import pickle
import subprocess
from base64 import b64decode
from collections.abc import Mapping

from warbands.edits import EditError
from warbands.encoding import limits
from warbands.models import Picture
from warbands.subprocesses import BoundedLock, run_module

# Named and not imported, so that the web process never loads the decoders.
_ENCODER = "warbands.encoding.encoder"
# So many of a backup's pictures share one process, and so one time limit.
_BATCH = 50


class PictureError(EditError):
    status = 422


class TooLargeError(PictureError):
    status = 413


class BusyError(PictureError):
    status = 503

    def __init__(self) -> None:
        super().__init__("Many pictures are being read just now. Try again in a moment.")


_lock = BoundedLock(limits.MAX_WAITING, limits.TIME_LIMIT_SECONDS, BusyError)


def check_size(size: int) -> None:
    if size > limits.MAX_UPLOAD_MB * 1024 * 1024:
        raise TooLargeError(f"That picture is larger than the limit of {limits.MAX_UPLOAD_MB} MB.")


def picture_from_upload(data: bytes) -> Picture:
    """Encoded afresh, and not yet saved."""
    check_size(len(data))
    (result,) = _decode([data], is_from_backup=False)
    if isinstance(result, str):
        raise PictureError(f"That file {result}.")
    return result


def pictures_from_backup(files: Mapping[str, bytes]) -> list[Picture]:
    """Of these files by key, those that are just as Firestep stored them. They are not yet saved."""
    whole = [data for key, data in files.items() if _key_of(data) == key]
    batches = (whole[start : start + _BATCH] for start in range(0, len(whole), _BATCH))
    results = (result for batch in batches for result in _decode(batch, is_from_backup=True))
    return [result for result in results if isinstance(result, Picture)]


def _decode(files: list[bytes], *, is_from_backup: bool) -> list[Picture | str]:
    """For each file, its picture or the cause of its refusal."""
    request = pickle.dumps((files, is_from_backup))
    try:
        with _lock():
            results = json.loads(run_module(_ENCODER, request, limits.TIME_LIMIT_SECONDS))
    except subprocess.TimeoutExpired:
        limit = f"the limit of {limits.TIME_LIMIT_SECONDS} seconds"
        raise PictureError(f"A picture took longer than {limit} to read.") from None
    except subprocess.CalledProcessError:
        raise PictureError("A picture is damaged, or needs too much memory to read.") from None
    return [result.get("refusal") or _picture(result) for result in results]


def _picture(result: dict[str, str]) -> Picture:
    large = b64decode(result["large"])
    return Picture(key=_key_of(large), large=large, small=b64decode(result["small"]))


def _key_of(large: bytes) -> str:
    return hashlib.sha256(large).hexdigest()
