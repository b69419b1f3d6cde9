"""In 0.1.0, each revision pointed at the whole states that Undo and Redo would bring back.

This reads those pointers, and records what each revision is and which steps have been undone.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from django.db import migrations

STEPS = ("edit", "answer", "confirmation")
FIELDS = ["kind", "undone_by", "part_of"]


def split(revision: Any) -> tuple[Any, Any]:
    """The document without its unfinished steps, and those steps."""
    document = json.loads(revision.content)
    return document, document.get("campaign", {}).pop("unfinished", None)


def kind_of(revision: Any, previous: Any) -> str:
    for prefix, kind in (("Undid", "undo"), ("Redid: ", "redo"), ("From the league: ", "league")):
        if revision.summary.startswith(prefix) and (kind != "undo" or revision.redo_to):
            return kind
    if revision.number == 1:
        return "start"
    if previous is None or '"unfinished":' not in previous.content + revision.content:
        return "edit"
    (before, was_under_way), (after, is_under_way) = split(previous), split(revision)
    if before == after:
        return "answer"
    is_restore = revision.summary.startswith("Restored revision ")
    return "confirmation" if was_under_way and not is_under_way and not is_restore else "edit"


def state_brought_back(revision: Any, by_number: dict[int, Any]) -> Any:
    """The number of the revision whose state an Undo or a Redo brought back."""
    previous = by_number.get(revision.number - 1)
    if previous is None:
        return None
    if revision.kind == "redo":
        return previous.redo_to
    number = previous.undo_to
    # "Undo game" went back several states at once, and took over the pointer of the last.
    while number in by_number and by_number[number].undo_to != revision.undo_to:
        number = by_number[number].undo_to
    return number


def convert(revisions: Iterable[Any]) -> list[Any]:
    """`revisions` are those of one warband, in order. Pruning may have left gaps. Returns those changed."""
    by_number: dict[int, Any] = {}
    open_undos: list[Any] = []
    # For each revision, the latest step that stood once it was saved. For each step, the one beneath it.
    top: dict[int, int | None] = {}
    beneath: dict[int, int | None] = {}

    def standing(number: int, above: int = 0) -> Iterator[Any]:
        step = top.get(number)
        while step and step > above:
            yield by_number[step]
            step = beneath[step]

    last = 0
    for revision in revisions:
        number = revision.number
        revision.kind = kind_of(revision, by_number.get(number - 1))
        if last:
            by_number[last].content = ""  # a long history must not be held in memory
        by_number[number], top[number] = revision, top.get(last)
        if revision.kind in STEPS:
            beneath[number], top[number], open_undos = top[number], number, []
        if revision.kind == "confirmation":
            for step in standing(last):
                if step.kind == "answer" and not step.part_of:
                    step.part_of = number
        elif revision.kind == "undo":
            top[number] = top.get(state_brought_back(revision, by_number))
            for step in standing(last, above=top[number] or 0):
                step.undone_by = number
            open_undos.append(revision)
        elif revision.kind == "redo":
            top[number] = top.get(state_brought_back(revision, by_number), top[number])
            for step in standing(number, above=top.get(last) or 0):
                step.undone_by = None
            if open_undos:
                open_undos.pop().undone_by = number
        last = number
    return [each for each in by_number.values() if each.kind != "edit" or each.undone_by]


def forwards(apps: Any, schema_editor: Any) -> None:
    revisions = apps.get_model("warbands", "Revision").objects
    revisions.filter(number=1).update(kind="start")
    warbands = list(revisions.filter(number__gt=1).values_list("warband", flat=True).distinct())
    for start in range(0, len(warbands), 200):
        batch = revisions.filter(warband__in=warbands[start : start + 200]).order_by("warband", "number")
        histories = groupby(batch.iterator(chunk_size=200), lambda revision: revision.warband_id)
        changed = [each for _, history in histories for each in convert(history) if each.number > 1]
        revisions.bulk_update(changed, FIELDS, batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("warbands", "0003_steps_and_held_changes")]
    operations = [migrations.RunPython(forwards)]
