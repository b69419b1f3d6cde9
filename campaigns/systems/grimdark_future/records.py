"""A unit's record, read by this game's rules: its levels, what they have brought, and what it all costs."""

from collections import Counter
from collections.abc import Iterator

from campaigns.systems.grimdark_future.schema import Skill
from campaigns.systems.grimdark_future.tables import tables_of
from warbands.campaign_system import Premium
from warbands.document import Career
from warbands.rules import SheetModel
from warbands.rules.loadout import Loadout


def is_hero(loadout: Loadout) -> bool:
    return tables_of(loadout.catalogue.edition).figures.heroes.matches(loadout.traits)


class Record:
    def __init__(self, loadout: Loadout, career: Career) -> None:
        self.edition, self.tables = loadout.catalogue.edition, tables_of(loadout.catalogue.edition)
        self.is_hero = is_hero(loadout)
        self.levels = self.tables.levels_at(career.xp)
        self.has_fought = bool(career.xp or career.misses)
        known = [skill for mark in career.skills if (skill := self.tables.skills.get(mark.key))]
        self.traits, self.talents, self.skills = (
            [skill for skill in known if skill.kind == kind] for kind in ("trait", "talent", "skill")
        )
        self.injuries = [injury for mark in career.injuries if (injury := self.tables.injuries.get(mark.key))]

    @classmethod
    def of(cls, model: SheetModel) -> "Record":
        return cls(model.loadout, model.career)

    @property
    def counted_traits(self) -> list[Skill]:
        """Those that each take a level."""
        return [trait for trait in self.traits if not trait.picks_another]

    @property
    def traits_due(self) -> int:
        return max(0, self.levels - len(self.counted_traits))

    @property
    def skills_due(self) -> int:
        return max(0, self.levels - len(self.skills)) if self.is_hero else 0

    @property
    def sets(self) -> Counter[str]:
        """How many different skills it has of each set."""
        return Counter(skill.table for skill in {skill.key: skill for skill in self.skills}.values())

    @property
    def open_sets(self) -> list[str]:
        """Those that it has begun and not completed, with the nearest to complete first."""
        return [name for name, count in self.sets.most_common() if count < len(self.tables.skill_set(name))]

    @property
    def fewest_missions(self) -> int:
        """For a hero, who is recruited with no record and gains one injury or talent a mission at most."""
        return max(len(self.injuries) + len(self.talents), int(self.has_fought))

    def premiums(self) -> Iterator[Premium]:
        figures, main = self.tables.figures, self.edition.ruleset.currencies[0].key
        if self.levels:
            each = figures.hero_level_premium if self.is_hero else figures.level_premium
            label = f"{self.levels} levels at {each}" if self.levels > 1 else "1 level"
            yield Premium(label, {main: self.levels * each})
        for talent in self.talents:
            yield Premium(f"Talent: {talent.name}", {main: figures.talent_premium})
        for injury in self.injuries:
            if injury.is_recorded:
                yield Premium(f"Injury: {injury.name}", {main: figures.injury_premium})
