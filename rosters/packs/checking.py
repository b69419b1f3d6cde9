"""Checking an added pack whole, before anything is stored."""

from dataclasses import replace

from armoury.catalogue import catalogue_of
from armoury.edition import Edition
from armoury.packs.assemble import assemble
from armoury.packs.limits import MOST_BYTES, MOST_ENTRIES, MOST_LISTS
from armoury.packs.read import HEADER_FILE, read_files
from armoury.packs.references import check_references
from armoury.packs.source import PackError, PackSource
from rosters.packs.files import Files
from warbands.document import MAX_MODELS
from warbands.edits import EditError
from warbands.starting import starter_warband


def read_added(files: Files, *, was_accepted: bool = False) -> PackSource:
    if sum(len(text.encode()) for text in files.values()) > MOST_BYTES:
        raise PackError("", "", f"a pack has {MOST_BYTES // 1024 // 1024} MB at most")
    source = read_files(files, is_added=True, was_accepted=was_accepted)
    if len(source.lists) > MOST_LISTS:
        raise PackError("", "lists", f"a pack has {MOST_LISTS} lists at most")
    return source


def checked_on(source: PackSource, ruleset: PackSource | None) -> PackSource:
    """A layer is checked on its ruleset, and a ruleset alone."""
    if ruleset:
        facts = {"extends": ruleset.header.key, "game": ruleset.header.game}
        source = replace(source, header=source.header.model_copy(update=facts))
    edition = assemble([ruleset, source] if ruleset else [source])
    check_references(edition)
    # The check of references passes over empty values.
    if item := next((each for each in edition.items.values() if not each.category), None):
        raise PackError(item.file, f"items[{item.name}].category", "must not be empty")
    _check_lists(edition, {str(table["name"]) for table in source.lists})
    return source


def _check_lists(edition: Edition, own: set[str]) -> None:
    """That a warband can be begun from each."""
    if not edition.lists:
        raise PackError(HEADER_FILE, "", "a ruleset needs at least one list")
    for each in edition.lists.values():
        if len(each.entries) > MOST_ENTRIES:
            raise PackError(each.file, "entries", f"{each.name} has over {MOST_ENTRIES}")
        if sum(max(entry.min, entry.name in each.starts_with) for entry in each.entries) > MAX_MODELS:
            raise PackError(each.file, "entries", f"{each.name} requires over {MAX_MODELS} models")
        if each.name in own and (starter := edition.starters.get(each.name)):
            try:
                starter_warband(catalogue_of(edition, each.key), {})
            except EditError as error:
                raise PackError(starter.file, f"starters[{starter.name}]", str(error)) from None
