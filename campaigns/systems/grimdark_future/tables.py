"""The campaign's tables, indexed."""

from collections.abc import Collection, Mapping, Sequence

from armoury.campaign_rules import CampaignRules, RollDice
from armoury.edition import Edition
from armoury.listings import CampaignTable
from armoury.packs.source import PackError
from armoury.schema.campaign import Injury, Rolled
from armoury.schema.perks import Binds
from campaigns.systems.grimdark_future.listings import listings_of
from campaigns.systems.grimdark_future.schema import Figures, Skill

__all__ = ["Figures", "Tables", "tables_of"]

FACES = range(1, 7)


class Tables(CampaignRules):
    schemas = {"skills": Skill, "injuries": Injury}
    unread_keys = {
        "campaign": ("for_recruits",),
        "skills": ("roll", "one_per_warband", "asks", "rewards"),
        "injuries": ("spares", "loses_kit", "xp", "names_enemy", "random"),
    }
    effects = (Binds,)
    has_negative_prices = True

    figures: Figures

    @property
    def skills(self) -> Mapping[str, Skill]:
        return self.arrays["skills"]

    def of_kind(self, kind: str) -> list[Skill]:
        return [skill for skill in self.skills.values() if skill.kind == kind]

    def skill_set(self, name: str) -> list[Skill]:
        return [skill for skill in self.of_kind("skill") if skill.table == name]

    @property
    def set_names(self) -> Sequence[str]:
        return [name for row in self.figures.skill_sets for name in row.either]

    def levels_at(self, xp: int) -> int:
        return min(xp, self.figures.most_xp) // self.figures.level_xp

    def starting_funds(self, played: int) -> int:
        return self.figures.funds

    def roll_scenario(self, game: int, length: int, roll: RollDice, chooser: str) -> str:
        return f"Mission {game}: the players agree on what to play"

    def listings(self, edition: Edition) -> list[CampaignTable]:
        return listings_of(edition, self)

    def names(self) -> dict[str, tuple[str, Collection[str]]]:
        return {
            "either": ("skill set", {skill.table for skill in self.of_kind("skill")}),
            "roll_tables": ("roll table", self.roll_tables.keys()),
        }

    def check(self, file: str) -> None:
        tables: dict[str, Sequence[Rolled]] = {
            "casualties": self.figures.casualties,
            "injuries": list(self.injuries.values()),
            "traits": self.of_kind("trait"),
            "talents": self.of_kind("talent"),
            "skill sets": self.figures.skill_sets,
            **{f"{name} skills": self.skill_set(name) for name in self.set_names},
        }
        for name, rows in tables.items():
            for face in FACES:
                if (count := sum(row.rolls[0] <= face <= row.rolls[1] for row in rows)) != 1:
                    raise PackError(file, "campaign", f"the {name} have {count} results for a roll of {face}")


def tables_of(edition: Edition) -> Tables:
    assert isinstance(edition.campaign, Tables)
    return edition.campaign
