"""A warband as it is shown off: on its shared page, to its league, and as a picture."""

from dataclasses import dataclass
from typing import Any

from rosters.printing.members import PictureUrl
from rosters.printing.page import reading_context, without_links
from warbands.edits.titles import shared_name
from warbands.heraldry import heraldry_for
from warbands.rules import Sheet, SheetModel
from warbands.stat_blocks import StatBlock


@dataclass(frozen=True)
class Photo:
    small_url: str
    large_url: str
    caption: str


@dataclass(frozen=True)
class RosterLine:
    """A model or a stack."""

    block: StatBlock
    # What stands beside its title: the members' names or a named model's entry, and whether it is benched.
    aside: str
    photos: tuple[Photo, ...]

    @property
    def kit(self) -> str:
        return ", ".join(line.name for line in self.block.kit)


def showcase_context(sheet: Sheet, picture_url: PictureUrl, *, has_links: bool = True) -> dict[str, Any]:
    """Without links, a glossary takes the compendium's place."""
    context: dict[str, Any] = reading_context(sheet) | {"edition": sheet.catalogue.edition}
    if not has_links:
        context |= without_links(context)
    sections = [
        (heading, [_roster_line(block, sheet.stack_of(block.id), picture_url) for block in blocks])
        for heading, blocks in context["groups"]
    ]
    banner = sheet.document.banner
    return context | {
        "heraldry": heraldry_for(sheet),
        "banner_url": banner and picture_url(banner, "large"),
        "player_name": sheet.document.player_name,
        "list_name": sheet.catalogue.list.name,
        "sections": sections,
        "lines": [line for _, lines in sections for line in lines],
    }


def _roster_line(block: StatBlock, stack: list[SheetModel], picture_url: PictureUrl) -> RosterLine:
    names_by_photo: dict[str, list[str]] = {}
    for member in stack:
        if member.model.photo:
            names_by_photo.setdefault(member.model.photo, []).append(member.name)
    photos = tuple(
        Photo(picture_url(key, "small"), picture_url(key, "large"), ", ".join(dict.fromkeys(names)))
        for key, names in names_by_photo.items()
    )
    remarks = [
        "Benched" if stack[0].is_benched else "",
        stack[0].entry.name if shared_name(stack) else ", ".join(block.members),
    ]
    return RosterLine(block, " · ".join(filter(None, remarks)), photos)
