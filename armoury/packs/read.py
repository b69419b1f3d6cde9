"""Reading a folder of TOML files into a PackSource."""

import hashlib
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from armoury.names import did_you_mean
from armoury.packs.limits import check_sizes
from armoury.packs.source import LIST_ARRAYS, PACK_ARRAYS, PackError, PackSource, RawTable, title_of, validate
from armoury.schema.ruleset import Listing, PackHeader

HEADER_FILE = "pack.toml"
_NAMED_ARRAYS = {*PACK_ARRAYS, *LIST_ARRAYS, "abilities", "finds"}
_CITED_ARRAYS = {*_NAMED_ARRAYS, "effects", "constraints", "hands"}
_RULE_ARRAYS = {"rules", "abilities", "items", "campaign_rules", "skills", "injuries", "finds"}


def pack_folders(root: Path) -> list[Path]:
    return sorted(header.parent for header in root.glob(f"*/{HEADER_FILE}"))


def digest_of(folder: Path) -> str:
    # Git on Windows may check the same pack out with CRLF.
    return _digest({name: path.read_bytes().replace(b"\r\n", b"\n") for name, path in _paths(folder)})


def _digest(contents: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(contents.items()):
        digest.update(name.encode() + b"\0" + content + b"\0")
    return digest.hexdigest()


def _paths(folder: Path) -> list[tuple[str, Path]]:
    return [(path.relative_to(folder.parent).as_posix(), path) for path in folder.rglob("*.toml")]


def read_pack(folder: Path) -> PackSource:
    files = {}
    for name, path in _paths(folder):
        try:
            files[name] = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise PackError(name, "", "not UTF-8 text") from None
    return replace(read_files(files, f"{folder.name}/{HEADER_FILE}"), digest=digest_of(folder))


def read_files(
    files: dict[str, str],
    header_file: str = HEADER_FILE,
    *,
    is_added: bool = False,
    was_accepted: bool = False,
) -> PackSource:
    """`files` is text by path. A pack that `is_added` must keep within the limits of size.

    One that `was_accepted` by some Firestep, such as a stored version or a pack in a backup, must still open.
    It is not refused for a number that is too large, or for a declaration that does nothing.
    """
    documents = {name: _parse(name, text) for name, text in sorted(files.items())}
    if is_added:
        check_sizes(documents)
    header = validate(PackHeader, _table(documents[header_file], "pack", header_file), "pack", header_file)
    pack = PackSource(
        Listing(**header.model_dump()), _digest({name: text.encode() for name, text in files.items()})
    )
    pack.was_accepted = was_accepted
    for name, document in documents.items():
        _add_file(pack, name, document, default_book=next(iter(header.books), ""))
    factions = tuple(
        dict.fromkeys(str(table["name"]) for table in pack.lists if table["name"] == table["faction"])
    )
    pack.header = pack.header.model_copy(
        update={"game": str(pack.ruleset.get("game", "")), "factions": factions}
    )
    return pack


def _parse(name: str, text: str) -> RawTable:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise PackError(name, "", f"not valid TOML: {error}") from None
    except RecursionError:
        raise PackError(name, "", "is nested too deeply") from None


def _table(document: RawTable, key: str, file: str) -> RawTable:
    table = document.pop(key, {})
    if not isinstance(table, dict):
        raise PackError(file, key, "must be a table")
    return table


def _add_file(pack: PackSource, file: str, document: RawTable, default_book: str) -> None:
    document.setdefault("book", default_book)
    if ruleset := _table(document, "ruleset", file):
        for part in ("campaign", "battle"):
            if not isinstance(ruleset.get(part, {}), dict):
                raise PackError(file, f"ruleset.{part}", "must be a table")
        pack.ruleset |= {"book": document["book"], **ruleset}
        pack.ruleset_files |= dict.fromkeys(ruleset, file)
        for rules in map(pack.ruleset.get, ("fireteams", "units", "levels")):
            if isinstance(rules, dict):
                rules.setdefault("book", pack.ruleset["book"])
        _hand_down(pack.ruleset, file)
    for part in ("campaign", "battle"):
        if figures := _table(document, part, file):
            # Its keys may be spread over several files.
            pack.ruleset[part] = {"book": document["book"], **pack.ruleset.get(part, {}), **figures}
            pack.ruleset_files.setdefault(part, file)
    for rules in map(pack.ruleset.get("battle", {}).get, ("initiative", "morale_checks")):
        if isinstance(rules, dict):
            rules.setdefault("book", pack.ruleset["battle"]["book"])
    others = document.pop("lists", [])
    if others != [] and not _holds_tables(others):
        raise PackError(file, "lists", "must be an array of tables")
    for position, other in enumerate(others, start=1):
        if not isinstance(other.get("faction"), str):
            raise PackError(file, f"lists[{position}]", "needs a faction")
        _add_file(pack, file, other, document["book"])
    if document.get("keywords", []) != [] and not _holds_tables(document["keywords"]):
        raise PackError(file, "keywords", "must be an array of tables")
    _hand_down(document, file)
    is_list = "faction" in document
    for array in PACK_ARRAYS if is_list else PACK_ARRAYS + LIST_ARRAYS:
        pack.shared.setdefault(array, []).extend(document.pop(array, []))
    if is_list:
        pack.lists.append({**document, "name": document.get("variant", document["faction"]), "file": file})
        pack.lists[-1].pop("variant", None)
    elif stray := sorted(document.keys() - {"book", "page"}):
        known = ["faction", *PACK_ARRAYS, *LIST_ARRAYS]
        raise PackError(file, stray[0], "unknown key" + did_you_mean(stray[0], known))


def _hand_down(table: RawTable, file: str, rule: str = "") -> None:
    """Give every table inside this one its book and page, unless it states its own."""
    citation = {key: table[key] for key in ("book", "page") if key in table}
    for array, children in table.items():
        # `keywords` and `hands` are also plain values of an item.
        if array not in _CITED_ARRAYS or (array in ("keywords", "hands") and not _holds_tables(children)):
            continue
        if children != [] and not _holds_tables(children):
            raise PackError(file, f"{title_of(table)}.{array}".lstrip("."), "must be an array of tables")
        for position, child in enumerate(children, start=1):
            child.update(citation | child)
            if array in _NAMED_ARRAYS:
                if not title_of(child):
                    raise PackError(file, f"{array}[{position}]", "needs a name, or an item if it is a line")
                child["file"] = file
            elif rule and array != "hands":
                child["rule"] = rule
            _hand_down(child, file, title_of(child) if array in _RULE_ARRAYS else "")


def _holds_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(child, dict) for child in value)
