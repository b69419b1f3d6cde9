"""What a share link shows. A pasted link is looked up here, and never fetched."""

import re

from armoury.registry import PackRegistry
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields
from rosters.models import ShareLink
from rosters.packs.carried import Unpacker
from warbands.revisions import sheet_of, sheet_under
from warbands.rules import Sheet, evaluate

SHARE_LINK = re.compile(r"/s/([0-9a-f]{40})\b")


def token_in(text: str) -> str | None:
    """The token, if the text is one share link and nothing else."""
    found = SHARE_LINK.search(text) if len(text.split(maxsplit=1)) == 1 else None
    return found.group(1) if found else None


def link_sheet(link: ShareLink, registry: PackRegistry) -> Sheet:
    if link.revision:
        return sheet_under(link.revision.document, link.pack_versions)
    return sheet_of(link.warband.latest, registry)


def on_own_packs(sheet: Sheet, registry: PackRegistry) -> Sheet:
    """A link never gives its packs away, so its reader must have them, or ones with the same content."""
    if registry.offers(sheet.catalogue.edition):
        return sheet
    imported = Unpacker(registry).read(roster_fields(sheet))
    return evaluate(imported.catalogue, imported.document)


def shared_sheet(token: str, registry: PackRegistry) -> Sheet:
    """Under today's data, even if the link is frozen."""
    links = ShareLink.objects.select_related("warband__head", "revision")
    if link := links.filter(token=token, warband__deleted_at=None).first():
        return sheet_of(link.revision or link.warband.latest, registry)
    raise UnreadableError("that share link is revoked, or belongs to another server; ask for the roster file")
