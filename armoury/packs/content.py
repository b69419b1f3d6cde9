"""What one version of an added pack is on every server. Its key and its number hold on only one."""

import hashlib
import json
from functools import cached_property

from pydantic import Field

from armoury.schema.ruleset import Listing

# Uploading a file replaces or drops these characters, so they must not change its hash.
_AS_UPLOADED = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": "", "\r": ""})


def content_hash(files: dict[str, str]) -> str:
    """Roster files state this hash, so the way in which it is worked out must never change."""
    plain = {path: text.translate(_AS_UPLOADED).strip() for path, text in files.items()}
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


class AddedPack(Listing):
    """The header of a pack that a player or the operator has added, as an edition holds it."""

    files: dict[str, str] = Field(exclude=True, repr=False)

    @cached_property
    def content_hash(self) -> str:
        return content_hash(self.files)
