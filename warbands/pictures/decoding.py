"""Reading players' pictures. A small file can take any time and memory, so a short-lived process does it."""

import hashlib
import json
import pickle
import subprocess
from base64 import b64decode

from warbands.edits import EditError
from warbands.encoding import limits
from warbands.models import Picture
from warbands.subprocesses import BoundedLock, run_module

# Named and not imported, so that the web process never loads the decoders.
_ENCODER = "warbands.encoding.encoder"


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
    return _pictures({"That file": data}, is_from_backup=False)[0]


def pictures_from_backup(files: dict[str, bytes]) -> list[Picture]:
    """Checked, unchanged, and not yet saved. The files are given by name."""
    return _pictures({f"The picture {name}": data for name, data in files.items()}, is_from_backup=True)


def _pictures(files: dict[str, bytes], *, is_from_backup: bool) -> list[Picture]:
    request = pickle.dumps((list(files.values()), is_from_backup))
    try:
        with _lock():
            results = json.loads(run_module(_ENCODER, request, limits.TIME_LIMIT_SECONDS))
    except subprocess.TimeoutExpired:
        limit = f"the limit of {limits.TIME_LIMIT_SECONDS} seconds"
        raise PictureError(f"A picture took longer than {limit} to read.") from None
    except subprocess.CalledProcessError:
        raise PictureError("A picture is damaged, or needs too much memory to read.") from None
    pictures = []
    for subject, result in zip(files, results, strict=True):
        if "refusal" in result:
            raise PictureError(f"{subject} {result['refusal']}.")
        large, small = b64decode(result["large"]), b64decode(result["small"])
        pictures.append(Picture(key=hashlib.sha256(large).hexdigest(), large=large, small=small))
    return pictures
