"""A campaign's tables, in the form in which the compendium shows and searches them."""

from dataclasses import dataclass

from armoury.edition import Edition
from armoury.names import slug
from armoury.schema.lists import Rule


@dataclass(frozen=True)
class Row:
    roll: str
    name: str
    aliases: tuple[str, ...]
    text: str
    source: str


@dataclass(frozen=True)
class CampaignTable:
    name: str
    remark: str
    rows: list[Row]

    @property
    def anchor(self) -> str:
        return slug(self.name)


def row_of(edition: Edition, rule: Rule, roll: object = "") -> Row:
    return Row(str(roll or ""), rule.name, rule.aliases, rule.text, edition.short_source(rule.cite("text")))


def roll_range(rolls: tuple[int, int]) -> str:
    return "–".join(map(str, dict.fromkeys(rolls)))
