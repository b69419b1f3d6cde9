"""What a share link shows. A pasted link is looked up here, and never fetched."""

import re

from django.db import transaction
from django.db.models import QuerySet

from armoury.registry import PackRegistry
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields
from rosters.models import ShareLink
from rosters.packs.carried import Unpacker
from warbands.event_rules import detached
from warbands.models import Revision, Warband
from warbands.pictures.keys import without_pictures
from warbands.pictures.store import cleared_pictures
from warbands.revisions import lock_warband, sheet_of, sheet_under
from warbands.rules import Sheet, evaluate
from warbands.rules.evaluate import without_bench

SHARE_LINK = re.compile(r"/s/([0-9a-f]{40})\b")


def token_in(text: str) -> str | None:
    """The token, if the text is one share link and nothing else."""
    found = SHARE_LINK.search(text) if len(text.split(maxsplit=1)) == 1 else None
    return found.group(1) if found else None


def open_links() -> QuerySet[ShareLink]:
    return ShareLink.objects.select_related("warband__head", "revision").filter(warband__deleted_at=None)


def current_sheet(link: ShareLink, registry: PackRegistry) -> Sheet:
    """Under today's data, even if the link is frozen."""
    return _for_readers(sheet_of(link.revision or link.warband.latest, registry))


def link_sheet(link: ShareLink, registry: PackRegistry) -> Sheet:
    if link.revision is None:
        return current_sheet(link, registry)
    # A revision can be frozen after its pictures have been cleared out.
    document = link.revision.document
    document = without_pictures(document, cleared_pictures(link.warband, document))
    return _for_readers(sheet_under(document, link.pack_versions))


def _for_readers(sheet: Sheet) -> Sheet:
    """Battle reports are written for a league's members, and every printed sheet carries this link."""
    campaign = sheet.document.campaign
    if campaign and campaign.reports:
        document = sheet.document.model_copy(update={"campaign": campaign.model_copy(update={"reports": ()})})
        sheet = evaluate(sheet.catalogue, document, like=sheet)
    return without_bench(sheet)


def readers_copy(sheet: Sheet, registry: PackRegistry) -> Sheet:
    """A link gives away no place in an event, and no pack: its reader must have one with the same content."""
    if registry.offers(sheet.catalogue.edition):
        return evaluate(sheet.catalogue, detached(sheet), like=sheet)
    return Unpacker(registry).read(roster_fields(sheet)).sheet


def shared_sheet(token: str, registry: PackRegistry) -> Sheet:
    if link := open_links().filter(token=token).first():
        return current_sheet(link, registry)
    raise UnreadableError("that share link is revoked, or belongs to another server; ask for the roster file")


@transaction.atomic
def freeze(warband: Warband, revision: Revision, registry: PackRegistry) -> None:
    """The latest revision is frozen as the builder shows it today; an earlier one, as it was."""
    versions = revision.pack_versions
    # The lock makes a repeated request wait, and then find the link that the first one made.
    if revision.pk == lock_warband(warband):
        versions = list(sheet_of(revision, registry).catalogue.edition.digests)
    if all(link.pack_versions != versions for link in ShareLink.objects.filter(revision=revision)):
        ShareLink.objects.create(warband=warband, revision=revision, pack_versions=versions)
