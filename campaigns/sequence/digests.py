"""Telling the summary that a player has read from any other."""

import hashlib

from campaigns.sequence.replaying import Progress
from warbands.document import Document
from warbands.rules import Sheet


def digest_of_effects(sheet: Sheet, progress: Progress) -> str:
    """A digest of what the steps do. Names, notes and whatever the steps leave alone are no part of it."""
    before, after = sheet.document, progress.sheet.document
    old, new = before.campaign, after.campaign
    assert old
    assert new
    assert old.unfinished
    effects = (
        old.game,
        old.unfinished.model_dump_json(exclude={"answers"}),
        sorted((each.question.key, each.answer.values) for each in progress.used),
        sorted(repr((line.amounts, line.points)) for line in new.ledger[len(old.ledger) :]),
        # A ransom that has come in is news to the player, who might now choose otherwise.
        [line.reference for line in old.ledger if line.kind == "ransom"],
        new.discoveries[len(old.discoveries) :],
        sorted(_parts(before, before.next_id) ^ _parts(after, before.next_id)),
    )
    return hashlib.sha256(repr(effects).encode()).hexdigest()[:20]


def _parts(document: Document, next_id: int) -> set[str]:
    """Each model's career, and where each copy is. Finds are counted from `next_id`, which purchases move."""

    def known(part_id: int) -> int:
        return part_id if part_id < next_id else next_id - part_id

    parts = {f"Arsenal {known(copy.id)} {copy.offer}" for copy in document.arsenal}
    for model in document.models:
        parts.add(f"{known(model.id)} {model.entry} {model.career!r}")
        parts |= {f"{known(model.id)} {known(copy.id)} {copy.offer}" for copy in model.kit}
    return parts
