"""Opening a stored version of a pack as a draft, and saving a form's change as the next version."""

from armoury.edition import Edition
from armoury.installed import stored_ruleset
from armoury.models import Pack
from armoury.registry import PackRegistry
from armoury.schema.ruleset import Listing
from rosters.packs.adding import OutdatedError, revise
from warbands.models import PlayerPack
from workshop.draft import Draft
from workshop.forms.base import ChangeForm


def edition_of(registry: PackRegistry, header: Listing) -> Edition:
    return registry.edition(header.extends, [header.ref]) if header.extends else registry.edition(header.ref)


def draft_of(registry: PackRegistry, version: Pack) -> Draft:
    edition = edition_of(registry, version.listing)
    base = stored_ruleset(edition.digests[0]) if version.listing.extends else None
    return Draft(version.files, edition, base)


def save_change(pack: PlayerPack, form: ChangeForm, registry: PackRegistry) -> str:
    """Apply the form to the newest version, which another tab may have saved, and say what happened.

    The change is made and checked before the pack is locked, because on SQLite that lock holds up every
    other writer. It is made again if another version has been saved meanwhile.
    """
    while True:
        latest = Pack.objects.get(key=pack.key, is_current=True)
        draft = draft_of(registry, latest)
        summary = form.change(draft)
        if (files := draft.files) == latest.files:
            return f"Nothing was changed, so this is still version {latest.version}."
        try:
            revise(pack, files, registry, summary, made_from=latest)
        except OutdatedError:
            continue
        return f"{summary}."
