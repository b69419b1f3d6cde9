"""The tables that describe a game as a whole."""

from typing import Any, get_args

from pydantic import Field, field_validator

from armoury.names import joined
from armoury.schema.base import NOTHING, Cited, Count, Named, Names, Price, Selector, Table
from armoury.schema.battle import BattleFigures
from armoury.schema.campaign import CampaignFigures
from armoury.schema.combat import InPlay
from armoury.schema.effects import HandPool
from armoury.systems import DEFAULT_SYSTEM, LEVELS_SYSTEM, SystemName, system_part

# A budget stands in forms beside these.
_FORM_FIELDS = ("name", "notes", "list", "faction", "ruleset", "layer", "begin", "do", "edition", "seen")


class PackHeader(Table):
    """The `[pack]` table: a ruleset, or a layer that `extends` one."""

    key: str = Field(pattern=r"^[a-z0-9]+([.-][a-z0-9]+)*$", max_length=60)
    name: str = Field(min_length=1, max_length=100)
    summary: str
    label: str = ""
    extends: str = ""
    default: bool = False
    # The game of Army Forge, by its slug, whose army books are layers on this ruleset.
    army_forge: str = ""
    # A layer that only adds a faction, and so is chosen as one.
    is_army: bool = False
    # The revision of the converter that made it from an army book.
    conversion: Count = 0
    # What whoever adds or opens it should know, such as what its source lacks.
    warnings: Names = ()
    books: dict[str, str] = {}


class Listing(PackHeader):
    """A pack's header, with what is known of it once it is read."""

    game: str = ""
    factions: Names = ()
    # An added pack counts its versions. One that Firestep ships has 0, and its warbands follow corrections.
    version: int = 0
    is_private: bool = False

    @property
    def ref(self) -> str:
        return f"{self.key}@{self.version}" if self.version else self.key

    @property
    def title(self) -> str:
        if self.is_private:
            return f"{self.name} (a player’s pack, v{self.version})"
        return f"{self.name} (v{self.version})" if self.version > 1 else self.name

    @property
    def rank(self) -> tuple[bool, bool, str]:
        """Those that Firestep ships, then the operator's, then the players'."""
        return self.is_private, self.version > 0, self.key


class Currency(Table):
    key: str = Field(pattern=r"^[a-z]{1,20}$")
    one: str

    @field_validator("key")
    @classmethod
    def _is_no_other_field(cls, key: str) -> str:
        if key in _FORM_FIELDS:
            raise ValueError(f"'{key}' cannot name a currency")
        return key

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
    warbands: str = "warbands"
    model: str = "model"
    models: str = "models"
    kit: str = "Battlekit"
    game: str = "game"
    # In a campaign: those who take the field, where spare kit is kept, and what a game scores.
    force: str = "Force"
    arsenal: str = "Arsenal"
    victory_points: str = "Campaign Victory Points"


class EntryTable(Table):
    """How to read a table of entries that a player pastes. A ruleset without this takes none."""

    # Every entry has exactly one of these keywords.
    kinds: Names = ()
    # What else people write for a characteristic or a currency, by its key, or for a keyword or kit, by name.
    spellings: dict[str, Names] = {}
    example: str = ""


class Ruleset(Cited):
    game: str
    currencies: tuple[Currency, ...] = Field(min_length=1)
    budget: Price
    characteristics: tuple[Characteristic, ...]
    categories: tuple[Category, ...]
    groups: tuple[Group, ...] = Field(min_length=1)
    hands: tuple[HandPool, ...] = ()
    words: Words = Words()
    # The keyword that marks a leader on the roster. A ruleset with a campaign need not repeat it.
    leader: str = ""
    # Kit with one of these traits needs no place on an equipment list that the pack forms make.
    open_to_all: Names = ()
    # Traits that events often ban, each with its plural. An organiser gets a tick for each.
    often_banned: dict[str, str] = {}
    entry_table: EntryTable | None = None
    fireteams: FireteamRules | None = None
    units: UnitRules | None = None
    levels: LevelRules | None = None
    # Models that a list's special rules do not change, unless a rule names their entry.
    outside_list_rules: Selector = NOTHING
    campaign: CampaignFigures | None = None
    battle: BattleFigures | None = None

    @field_validator("campaign", mode="before")
    @classmethod
    def _in_its_systems_schema(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        if (system := table.get("system", DEFAULT_SYSTEM)) not in get_args(SystemName):
            raise ValueError(f"'system' should be {joined(get_args(SystemName), 'or')}")
        return system_part(system, "tables").Figures.model_validate(table)

    @property
    def system(self) -> SystemName | None:
        if self.campaign:
            return self.campaign.system
        return LEVELS_SYSTEM if self.levels else None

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
    # In a game of units: a model's values of it are shown as their sum.
    adds_up: bool = False
    # In a game of units: the characteristic whose number becomes its value, the lowest of several.
    sets: str = ""

    @field_validator("matches")
    @classmethod
    def _has_one_value(cls, forms: tuple[str, ...]) -> tuple[str, ...]:
        if any(form.count("*") + form.count("#") > 1 for form in forms):
            raise ValueError("a form can have one * or #")
        return forms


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
