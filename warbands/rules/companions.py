"""A companion's training is bought as kit of its owner, and goes wherever the companion goes."""

from collections.abc import Sequence

from armoury.catalogue import Catalogue
from armoury.schema.perks import Perk
from warbands.document import Document, OwnedItem
from warbands.rules.loadout import plain_piece


def trainings(catalogue: Catalogue, copies: Sequence[OwnedItem]) -> list[tuple[OwnedItem, OwnedItem]]:
    """Each training among a model's or the Arsenal's copies, after the companion that has it."""
    pairs: dict[int, tuple[OwnedItem, OwnedItem]] = {}
    for companion in copies:
        for effect in catalogue.offer(companion.offer).item.every_effect:
            if type(effect) is Perk and effect.companion:
                for copy in copies:
                    if effect.companion.matches(plain_piece(catalogue.offer(copy.offer), 0).traits):
                        pairs.setdefault(copy.id, (companion, copy))
    return list(pairs.values())


def with_training(catalogue: Catalogue, document: Document, copy_id: int) -> list[OwnedItem]:
    """A copy and, if it is a companion, its training."""
    return [
        found
        for copies in (document.arsenal, *(model.kit for model in document.models))
        for copy in copies
        if copy.id == copy_id
        for found in (copy, *(each for owner, each in trainings(catalogue, copies) if owner is copy))
    ]


def companion_of(catalogue: Catalogue, copies: Sequence[OwnedItem], copy: OwnedItem) -> OwnedItem | None:
    """The companion that has this copy as its training."""
    return next((owner for owner, training in trainings(catalogue, copies) if training.id == copy.id), None)
