"""Checking a pack whole, and storing it as a new version."""

import hashlib
import secrets
from dataclasses import replace

from django.db import transaction

from armoury.catalogue import catalogue_of
from armoury.edition import Edition
from armoury.library import make_current
from armoury.models import Pack
from armoury.packs.assemble import assemble
from armoury.packs.limits import MOST_BYTES, MOST_ENTRIES, MOST_LISTS
from armoury.packs.read import HEADER_FILE, read_files
from armoury.packs.references import check_references
from armoury.packs.source import PackError, PackSource
from armoury.packs.store import load_pack
from armoury.shelf import NotInstalledError, Shelf
from rosters.packs.files import Files
from warbands.document import MAX_MODELS
from warbands.edits import EditError
from warbands.models import Keeper, PlayerPack
from warbands.starting import starter_warband

MOST_PACKS = 50
MOST_VERSIONS = 500


def add_for_everyone(files: Files, shelf: Shelf) -> Pack:
    source = _checked(files, shelf)
    if Pack.objects.filter(key=source.header.key).exclude(version__gt=0, is_private=False).exists():
        raise PackError(HEADER_FILE, "pack.key", f"'{source.header.key}' is taken; give the pack another key")
    return _store(source, files, source.header.key, "Added", is_private=False)


def add_for(owner: Keeper, files: Files, shelf: Shelf, summary: str) -> PlayerPack:
    """An army that the player has added before becomes the next version of its pack."""
    source, own = _checked(files, shelf), owner.own_packs.filter(readers=owner)
    stem = source.header.key[:48].rstrip(".-")
    if source.header.is_army:
        armies = [
            each.key
            for each in shelf.layers_of(source.header.extends)
            if each.key.rpartition(".")[0] == stem and each.factions == source.header.factions
        ]
        if earlier := own.filter(key__in=armies).order_by("key").last():
            _store(source, files, earlier.key, summary, is_private=True)
            return earlier
    if own.count() >= MOST_PACKS:
        raise PackError("", "", f"one player has {MOST_PACKS} packs at most; remove one first")
    key = f"{stem}.{secrets.token_hex(5)}"
    with transaction.atomic():
        _store(source, files, key, summary, is_private=True)
        pack = PlayerPack.objects.create(key=key, owner=owner)
        pack.readers.add(owner)
    return pack


def revise(pack: PlayerPack, files: Files, shelf: Shelf, summary: str) -> Pack:
    return _store(_checked(files, shelf), files, pack.key, summary, is_private=True)


@transaction.atomic
def _store(source: PackSource, files: Files, key: str, summary: str, *, is_private: bool) -> Pack:
    last = Pack.objects.select_for_update().filter(key=key).order_by("version").last()
    if last and last.files == files:
        return last
    if last and last.header["extends"] != source.header.extends:
        raise PackError(HEADER_FILE, "pack.extends", "cannot change between versions; add it as a new pack")
    if (version := last.version + 1 if last else 1) > MOST_VERSIONS:
        raise PackError("", "", f"a pack has {MOST_VERSIONS} versions at most; download it and add it anew")
    facts = {"key": key, "version": version, "is_private": is_private, "default": False}
    digest = hashlib.sha256(f"{key}@{version} {source.digest}".encode()).hexdigest()
    pack = make_current(replace(source, header=source.header.model_copy(update=facts), digest=digest))
    pack.files, pack.summary = files, summary
    pack.save(update_fields=["files", "summary"])
    return pack


def _checked(files: Files, shelf: Shelf) -> PackSource:
    if sum(len(text.encode()) for text in files.values()) > MOST_BYTES:
        raise PackError("", "", f"a pack has {MOST_BYTES // 1024 // 1024} MB at most")
    try:
        source, beneath = read_files(files, is_added=True), []
        if len(source.lists) > MOST_LISTS:
            raise PackError("", "lists", f"a pack has {MOST_LISTS} lists at most")
        if source.header.extends:
            base = shelf.edition(source.header.extends)
            source.header = source.header.model_copy(
                update={"extends": base.packs[0].key, "game": base.ruleset.game}
            )
            beneath = [load_pack(base.digests[0])]
        edition = assemble([*beneath, source])
        check_references(edition)
        _check_lists(edition, {str(table["name"]) for table in source.lists})
    except NotInstalledError as error:
        raise PackError(HEADER_FILE, "pack.extends", f"there is {error}") from None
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
