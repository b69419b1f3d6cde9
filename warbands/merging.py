"""What differs between two documents, and merging two edits of one.

A document is a tree. Models, copies and marks are matched by id or key and never by position, so that
a change to one of them says nothing about its neighbours.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from itertools import count, groupby
from typing import Any

from warbands.document import (
    NO_CAREER,
    Answer,
    BattleReport,
    Choice,
    Discovery,
    Document,
    Fallen,
    LedgerLine,
    Mark,
    Model,
    OwnedItem,
    Part,
    PlayedGame,
)
from warbands.stacks import likeness

# The way to a value, such as ("models", 3, "kit", 7).
Path = tuple[Hashable, ...]
# The value of a model, a copy or a currency that a document does not have.
ABSENT = object()
# Ends the path of a list whose members have changed places.
ORDER = "order"

_IDENTITIES: dict[type, Callable[[Any], Hashable]] = {
    Model: lambda model: model.id,
    OwnedItem: lambda copy: copy.id,
    Choice: lambda choice: choice.option,
    Mark: lambda mark: mark.key,
    PlayedGame: lambda game: game.number,
    BattleReport: lambda report: report.key,
    Discovery: lambda found: found.location,
    Fallen: lambda fallen: fallen.model.id,
    Answer: lambda answer: answer.question,
}
# These say nothing of what a player changed: ids are only ever used up, and the ledger follows other changes.
_BOOKKEEPING = {("next_id",), ("campaign", "ledger")}


def differences(before: Document, after: Document) -> dict[Path, Any]:
    """Each smallest part that has changed, with its new value."""
    return dict(_differences((), before, after))


def _differences(path: Path, before: Any, after: Any) -> Iterator[tuple[Path, Any]]:
    if before == after or path in _BOOKKEEPING:
        return
    old, new = _members(before), _members(after)
    if old is None or new is None:
        yield path, after
        return
    for key in old | new:
        yield from _differences((*path, key), old.get(key, ABSENT), new.get(key, ABSENT))
    if isinstance(after, tuple) and is_reordered(old, new):
        yield (*path, ORDER), tuple(new)


def prefixes(paths: Iterable[Path]) -> set[Path]:
    """The paths themselves, and those of all the parts that contain them."""
    return {path[:length] for path in paths for length in range(1, len(path) + 1)}


def merge(base: Document, current: Document, wanted: Document) -> Document:
    """Make in `current` the changes that lead from `base` to `wanted`. Where both differ, `wanted` wins."""
    merged: Document = _merge((), base, current, wanted)
    merged = merged.model_copy(update={"next_id": max(current.next_id, wanted.next_id)})
    return merged if merged.models in (current.models, wanted.models) else _with_sound_stacks(merged)


def _merge(path: Path, base: Any, current: Any, wanted: Any) -> Any:
    if wanted == base:
        return current
    if current == base:
        return wanted
    if path == ("campaign", "ledger"):
        return _merge_ledgers(base, current, wanted)
    old, ours, theirs = _members(base), _members(current), _members(wanted)
    if old is None or ours is None or theirs is None:
        # A change inside something that has gone since does not bring it back.
        return current if ours is None and old is not None and theirs is not None else wanted
    merged = {
        key: _merge((*path, key), old.get(key, ABSENT), ours.get(key, ABSENT), theirs.get(key, ABSENT))
        for key in (_interleaved(theirs, ours) if is_reordered(old, theirs) else _interleaved(ours, theirs))
    }
    return _rebuilt(current, {key: value for key, value in merged.items() if value is not ABSENT})


def _members(value: Any) -> dict[Any, Any] | None:
    """What a value is made of, by key, or None if it can only be replaced as a whole."""
    if isinstance(value, Model):
        return dict(value) | {"career": value.career or NO_CAREER}
    if isinstance(value, Part | dict) and not isinstance(value, Answer):
        return dict(value)
    if isinstance(value, tuple) and all(type(each) in _IDENTITIES for each in value):
        members: dict[Hashable, Any] = {}
        for each in value:
            key = _IDENTITIES[type(each)](each)
            while key in members:  # a model can have some skills twice
                key = (key, "again")
            members[key] = each
        return members
    return None


def _rebuilt(like: Any, members: dict[Any, Any]) -> Any:
    if isinstance(like, Model) and members["career"] == NO_CAREER:
        members["career"] = None
    if isinstance(like, Part):
        return like.model_copy(update=members)
    return tuple(members.values()) if isinstance(like, tuple) else members


def is_reordered(old: Collection[Any], new: Collection[Any]) -> bool:
    return [key for key in old if key in new] != [key for key in new if key in old]


def _interleaved(leading: Iterable[Hashable], other: Iterable[Hashable]) -> list[Hashable]:
    """The leading keys in their order. Each of the others follows the key that it followed before."""
    keys, place = list(leading), 0
    for key in other:
        if key not in keys:
            keys.insert(place, key)
        place = keys.index(key) + 1
    return keys


def _merge_ledgers(
    base: tuple[LedgerLine, ...], current: tuple[LedgerLine, ...], wanted: tuple[LedgerLine, ...]
) -> tuple[LedgerLine, ...]:
    """Lines have no ids, and two sales can read alike, so lines are counted instead of being matched."""
    text = LedgerLine.model_dump_json
    before, after = Counter(map(text, base)), Counter(map(text, wanted))
    struck_out, added = before - after, after - before
    lines = [line for line in reversed(current) if not _take(struck_out, text(line))][::-1]
    new = [(place, line) for place, line in reversed(list(enumerate(wanted))) if _take(added, text(line))]
    for place, line in reversed(new):
        lines.insert(place, line)
    return tuple(lines)


def _take(counts: Counter[str], key: str) -> bool:
    counts[key] -= 1
    return counts[key] >= 0


def _with_sound_stacks(document: Document) -> Document:
    """A stack is a run of alike neighbours. Those that a merge has parted get a stack of their own."""
    ids, used = count(document.next_id), set()
    models: list[Model] = []
    for (stack, _), run in groupby(document.models, lambda model: (model.stack, likeness(model))):
        update = {"stack": next(ids)} if stack and stack in used else {}
        used.add(stack)
        models += [model.model_copy(update=update) for model in run]
    return document.model_copy(update={"models": tuple(models), "next_id": next(ids)})
