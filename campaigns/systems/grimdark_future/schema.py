"""The tables of this system's packs. docs/campaigns-grimdark-future.md describes them for authors."""

from typing import Annotated, Literal

from pydantic import Field, StrictInt

from armoury.schema import campaign
from armoury.schema.base import Cited, Count, Names, Selector, Table
from armoury.schema.campaign import CampaignFigures
from armoury.schema.rewards import Amount

Positive = Annotated[StrictInt, Field(ge=1)]
# The lowest and the highest face of one die.
Faces = tuple[Count, Count]


class Pages(campaign.Pages):
    preparation: Count
    rewards: Count
    injuries: Count
    recruiting: Count
    events: Count


class Skill(campaign.Skill):
    """A trait of any unit, a hero's talent, or a skill from the set that `table` names."""

    kind: Literal["trait", "talent", "skill"] = "skill"
    rolls: Faces
    repeats: bool = False
    # One of these is chosen, and written down, each time that it is gained.
    choices: Names = ()
    # It brings another trait of the player's choice, and the two count as one.
    picks_another: bool = False
    # Earned with a talent.
    xp: Count = 0


class Casualty(Table):
    name: str
    text: str
    rolls: Faces
    # A hero rolls for an injury in place of dying, and for a talent in place of the `xp`.
    outcome: Literal["dead", "recovered", "talent"]
    xp: Count = 0


class SkillSets(Table):
    rolls: Faces
    either: Names


class KillXp(Table):
    unit: Count
    hero: Count
    both: Count


class Aftermath(Cited):
    """What a random event gives or takes after the mission."""

    name: str
    text: str
    # Money, for each of `per` if that is given. It completes the question "How many ...?".
    pays: Amount | None = None
    per: str = ""
    victory: Count = 0
    xp: Amount | None = None
    xp_for: Literal["one", "all", "shared"] = "one"
    # What it costs to keep a unit.
    ransom: Amount | None = None
    # What it costs to roll each unit's death again, once.
    second_chance: Count | None = None
    # It takes the place of one casualty's roll.
    fate: Literal["returns", "dies"] | None = None


class Figures(CampaignFigures):
    pages: Pages
    # Those that are rolled on before and during a mission.
    roll_tables: Names = ()
    heroes: Selector

    funds: Count
    most_saved: Count
    first_heroes: Count
    gap: Count
    underdog_step: Positive
    rewards: dict[Literal["won", "lost"], Count] = Field(min_length=2)
    objective_reward: Count
    aftermaths: tuple[Aftermath, ...] = ()

    casualties: tuple[Casualty, ...]
    injury_premium: StrictInt
    talent_premium: StrictInt
    # The faces of the die for the missions that a unit misses in place of dying.
    rest_die: Annotated[StrictInt, Field(ge=2, le=6)]

    survivor_xp: Count
    kill_xp: KillXp
    level_xp: Positive
    most_xp: Annotated[StrictInt, Field(ge=1, le=99)]
    level_premium: Count
    hero_level_premium: Count
    skill_sets: tuple[SkillSets, ...]
    most_skill_sets: Count

    # A sale's price is rounded down to a multiple of this. An upgrade of just this price needs a roll.
    sale_step: Positive
    sells_on: Count
    most_heroes: Count
    new_heroes: Count
    veteran_xp: Count
    veteran_fee: Count
