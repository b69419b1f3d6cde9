"""The tables that describe a game as a whole."""

from pydantic import Field

from armoury.schema.base import Cited, Count, Named, Names, Price, Selector, Table
from armoury.schema.battle import BattleFigures
from armoury.schema.campaign import CampaignFigures
from armoury.schema.combat import InPlay
from armoury.schema.effects import HandPool


class PackHeader(Table):
    """The `[pack]` table: a ruleset, or a layer that `extends` one."""

    key: str = Field(pattern=r"^[a-z0-9]+([.-][a-z0-9]+)*$", max_length=60)
    name: str = Field(max_length=100)
    summary: str
    label: str = ""
    extends: str = ""
    default: bool = False
    # The game of Army Forge, by its slug, whose army books are layers on this ruleset.
    army_forge: str = ""
    books: dict[str, str] = {}


class Currency(Table):
    key: str
    one: str

    def amount(self, number: int) -> str:
        return f"{number} {self.one if number == 1 else self.key}"


class Characteristic(Table):
    key: str
    name: str
    signed: bool = False
    lowest: int | None = None
    on_card: bool = True


class Category(Table):
    key: str
    name: str
    tab: str
    tags: Names = ()
    # The bearer has the keywords of such kit.
    confers_keywords: bool = False
    is_upgrade: bool = False


class Group(Table):
    """A heading of the roster. A model stands under the first that matches it."""

    name: str
    models: Selector


class FireteamRules(Cited):
    keyword: str
    size: Count


class UnitRules(Cited):
    """Each entry is a unit, which can be combined with its like and joined by a hero."""

    # What the roster calls such a group.
    name: str
    # The characteristic that is the number of models.
    size: str
    most_combined: Count
    heroes: Selector
    hero_keyword: str
    hero_keyword_at_most: Count


class LevelRules(Cited):
    name: str
    earners: Selector
    # The experience at which a model gains one of the matching upgrades.
    steps: tuple[Count, ...]
    gains: Selector


class Words(Table):
    """What the game calls things."""

    warband: str = "warband"
    model: str = "model"
    models: str = "models"
    kit: str = "Battlekit"


class Ruleset(Cited):
    game: str
    currencies: tuple[Currency, ...] = Field(min_length=1)
    budget: Price
    characteristics: tuple[Characteristic, ...]
    categories: tuple[Category, ...]
    groups: tuple[Group, ...] = Field(min_length=1)
    hands: tuple[HandPool, ...] = ()
    words: Words = Words()
    fireteams: FireteamRules | None = None
    units: UnitRules | None = None
    levels: LevelRules | None = None
    # Models that a list's special rules do not change, unless a rule names their entry.
    outside_list_rules: Selector = Selector(any=())
    campaign: CampaignFigures | None = None
    battle: BattleFigures | None = None

    @property
    def team_name(self) -> str:
        return self.units.name if self.units else "Fireteam"


class Keyword(Named, InPlay):
    text: str
    # The printed forms that it explains, with * for a value or # for a number. Without any, just its name.
    matches: Names = ()
    implies: Names = ()
    # Only a label for other rules to refer to, so the printed glossary leaves it out.
    tag: bool = False
    stays_on_kit: bool = False


class Ruling(Named):
    """A place where a book is unclear, and the reading that Firestep takes."""

    reading: str


class Spelling(Cited):
    """A name from another builder's files that is no alias, since it means several things or none."""

    name: str
    file: str = ""
    amended: dict[str, Cited] = {}
    # An entry, items, or an entry and then its items. A placeholder means nothing.
    means: Names = ()
    # It has this meaning only on these entries.
    on: Names = ()
