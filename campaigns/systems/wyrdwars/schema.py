"""What a pack declares for this system. docs/campaigns-wyrdwars.md describes it for authors."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from armoury.schema import campaign
from armoury.schema.base import EVERYTHING, NOTHING, Count, Names, Selector, Table
from armoury.schema.rewards import Amount


class Ranged(Table):
    """A row of a table that is rolled on."""

    # The lowest and the highest roll.
    rolls: tuple[Count, Count]


class HeroPick(Table):
    models: Selector = EVERYTHING
    # It must have fought, and not have been taken out of action.
    standing: bool = False
    optional: bool = False


class HireDiscount(Table):
    off: Count
    models: Selector


class Outcome(Table):
    """What a location gives or does. If it picks a Hero and none goes, only `then` is left of it."""

    hero: HeroPick | None = None

    # For the warband. `purse` is in the first currency, and `finds` are items by name.
    purse: Amount | None = None
    finds: dict[str, Amount] = {}
    shards: Amount | None = None
    magic_items: Amount | None = None
    # It takes the place of `magic_items` when another warband has more Victory Points.
    magic_items_if_behind: Amount | None = None
    extra_dice: Count = 0
    hire_discount: HireDiscount | None = None
    leader_loses: Count = 0

    # For the Hero. It `learns` an upgrade and `suffers` an injury, both by name.
    xp: Amount | None = None
    learns: str = ""
    misses: Count = 0
    suffers: str = ""
    dies: bool = False
    # The key of a characteristic. `passed` also follows a fight that the Hero wins.
    test: str = ""
    passed: Outcome | None = None
    failed: Outcome | None = None

    # One D6 picks a row of the `table`, and each of the `chances` has a D6 of its own.
    table: tuple[OutcomeRow, ...] = ()
    chances: tuple[Chance, ...] = ()
    then: Outcome | None = None

    @property
    def branches(self) -> list[Outcome]:
        """Those that share its Hero."""
        return [*filter(None, (self.passed, self.failed)), *self.table, *self.chances]

    def walk(self) -> Iterator[Outcome]:
        yield self
        for branch in filter(None, (*self.branches, self.then)):
            yield from branch.walk()


class OutcomeRow(Outcome, Ranged):
    pass


class Chance(Outcome):
    name: str
    needs: Count


class Location(Outcome):
    name: str
    page: Count
    text: str
    # It is found by this many dice that show this face.
    dice: int = Field(ge=2)
    face: int = Field(ge=1, le=6)


class Feat(Table):
    """Something that the player counts after a battle. Its rewards are for each time."""

    key: str
    name: str
    most: Count
    # Only this side can count it, and only if the feat with the key `excludes` is not counted.
    side: str = ""
    excludes: str = ""
    needs_win: bool = False
    dice: Count = 0
    purse: Count = 0
    each: Outcome | None = None
    # A winner that counts this many finds a magic item.
    winner_finds_at: Count | None = None
    # A magic item that was rolled for during the battle.
    keeps_artefact: bool = False


class Spoils(Table):
    """What one scenario gives."""

    scenario: str
    page: Count
    # It is played only by warbands that are this many Victory Points apart.
    needs_gap: Count = 0
    dice_for_winning: Count
    feats: tuple[Feat, ...] = ()
    bonus_xp: str = ""


class UnderdogBonus(Table):
    behind: Count
    text: str


class Fight(Table):
    """What the Hero gains by winning. By losing, it loses its kit and rolls again."""

    purse: Amount
    xp: Count


class Injury(campaign.Injury):
    twice: Literal["stacks"] = "stacks"
    # Where several results share their `rolls`, the part of a further D6 that gives this one.
    second_roll: tuple[Count, Count] = (1, 6)
    # The player may have the Hero miss this many games instead.
    or_misses: Count = 0
    robbed_by: Literal["enemy", "others"] | None = None
    fight: Fight | None = None
    more_rolls: Amount | None = None
    # The results that are rolled again, in the further rolls that this one causes.
    rerolls: Names = ()


class HenchmanInjury(Ranged):
    name: str
    text: str
    dies: bool = False
    keeps_kit: bool = False


class LevelUp(Ranged):
    # The upgrades to choose from. Without any, it is a choice of skills.
    advances: Names = ()


class Promotion(Table):
    upgrade: str
    needs: Count
    skill_lists: Selector
    picks: Count


class CharacteristicTest(Table):
    dice: int = Field(ge=1, le=4)
    highest_pass: Count


class Knacks(Table):
    """The skills and kit that act after a game."""

    shifts_exploration: Selector = NOTHING
    saves_item: Selector = NOTHING
    # It may take a skill without rolling, and with each skill a D6 of `study_needs` gives `study_xp`.
    picks_skills: Selector = NOTHING
    study_needs: Count = 0
    study_xp: Count = 0
    shifts_injury: Selector = NOTHING
    lost_when_out: Selector = NOTHING
    passes_tests: Selector = NOTHING
    except_tests: Names = ()


class Pages(campaign.Pages):
    exploration: Count
    magic_items: Count
    injuries: Count


class Figures(campaign.CampaignFigures):
    pages: Pages
    heroes: Selector
    max_heroes: Count
    starting_funds: Count

    scenario_table: str
    underdog_bonuses: tuple[UnderdogBonus, ...] = ()
    spoils: tuple[Spoils, ...]
    happenings: tuple[Feat, ...] = ()
    # For having fewer or more Victory Points than the opponent.
    dice_if_behind: int
    dice_if_ahead: int

    dice_kept: int = Field(ge=1, le=8)
    # The lowest sum that finds 1 shard, 2 shards, and so on.
    shards_from: tuple[Count, ...] = Field(min_length=1)
    # A row for each number of shards, and a column for each number of rivals that are `well_ahead`, from 0.
    shard_prices: tuple[tuple[Count, ...], ...] = Field(min_length=1)
    well_ahead: Count
    locations: tuple[Location, ...]
    # How a location tests a characteristic, and the exceptions by its key.
    usual_test: CharacteristicTest
    special_tests: dict[str, CharacteristicTest] = {}
    magic_table: str
    magic_price: Count

    heirlooms: Selector = NOTHING
    henchman_injuries: tuple[HenchmanInjury, ...]
    most_injuries_per_game: int = Field(ge=1)

    survival_xp: Count
    skills: Selector
    level_ups: tuple[LevelUp, ...]
    promotion: Promotion
    knacks: Knacks = Knacks()
