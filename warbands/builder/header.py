"""What the builder shows of the warband as a whole: its header and its story."""

from typing import NamedTuple

from warbands.heraldry import heraldry_for
from warbands.rules import Sheet
from warbands.stat_blocks import list_line


class Header(NamedTuple):
    slug: str
    name: str
    list_line: str
    player_name: str
    emblem: str
    banner: str | None
    has_battles: bool
    has_campaigns: bool
    in_campaign: bool


class Story(NamedTuple):
    markdown: str


def header_of(slug: str, sheet: Sheet) -> Header:
    document, edition = sheet.document, sheet.catalogue.edition
    return Header(
        slug=slug,
        name=sheet.name,
        list_line=list_line(sheet),
        player_name=document.player_name,
        emblem=heraldry_for(sheet).emblem,
        banner=document.banner,
        has_battles=edition.ruleset.battle is not None,
        has_campaigns=edition.campaign is not None,
        in_campaign=document.campaign is not None,
    )
