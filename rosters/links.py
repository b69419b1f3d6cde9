"""What a share link shows. A pasted link is looked up here, and never fetched."""

import re

from armoury.shelf import Shelf
from rosters.formats.decode import UnreadableError
from rosters.models import ShareLink
from warbands.revisions import sheet_of, sheet_under
from warbands.rules import Sheet

SHARE_LINK = re.compile(r"/s/([0-9a-f]{40})\b")
NEEDS_PACK = "that warband uses a player’s pack; ask for the pack’s link first"


def token_in(text: str) -> str | None:
    """The token, if the text is one share link and nothing else."""
    found = SHARE_LINK.search(text) if len(text.split(maxsplit=1)) == 1 else None
    return found.group(1) if found else None


def link_sheet(link: ShareLink, shelf: Shelf) -> Sheet:
    if link.revision:
        return sheet_under(link.revision.document, link.pack_versions)
    return sheet_of(link.warband.latest, shelf)


def shared_sheet(token: str, shelf: Shelf) -> Sheet:
    """Under today's data, even if the link is frozen."""
    links = ShareLink.objects.select_related("warband__head", "revision")
    if link := links.filter(token=token, warband__deleted_at=None).first():
        return sheet_of(link.revision or link.warband.latest, shelf)
    raise UnreadableError("that share link is revoked, or belongs to another server; ask for the roster file")
