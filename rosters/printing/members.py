"""The members of a stack on paper: their names, their photos and the boxes for their markers."""

from collections.abc import Callable
from dataclasses import dataclass

from armoury.edition import Edition
from warbands.edits.titles import member_names
from warbands.rules import SheetModel

# From a picture's key and size to its URL, which is empty if the picture cannot be shown.
PictureUrl = Callable[[str, str], str]

# Some markers have no real limit. More boxes than this would not fit across a card.
_MOST_BOXES = 6


@dataclass(frozen=True)
class Member:
    # Its own name, or else its number in the stack. A lone model needs neither.
    label: str
    photo: str


@dataclass(frozen=True)
class Members:
    all: tuple[Member, ...]

    @property
    def photo(self) -> str:
        """The photo of a lone model, or the only one of a stack."""
        return "" if self.gallery else next((member.photo for member in self.all if member.photo), "")

    @property
    def gallery(self) -> list[Member]:
        """Those with a photo, if the stack has more than one."""
        pictured = [member for member in self.all if member.photo]
        return pictured if len({member.photo for member in pictured}) > 1 else []


def members_of(stack: list[SheetModel], picture_url: PictureUrl | None, size: str) -> Members:
    own_names = member_names(stack)

    def member(number: int, model: SheetModel) -> Member:
        name, key = model.model.name, model.model.photo
        label = name if name in own_names else str(number)
        return Member(label if len(stack) > 1 else "", picture_url(key, size) if key and picture_url else "")

    return Members(tuple(member(number, model) for number, model in enumerate(stack, 1)))


def marker_boxes(edition: Edition) -> list[tuple[str, range]]:
    """The name of each of the ruleset's markers, and its boxes."""
    battle = edition.ruleset.battle
    return [(each.name, range(min(each.most, _MOST_BOXES))) for each in (battle.markers if battle else ())]
