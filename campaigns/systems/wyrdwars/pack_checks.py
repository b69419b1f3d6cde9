"""Refusing a pack whose campaign tables would stop the steps halfway."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from armoury.edition import Edition
from armoury.names import did_you_mean
from armoury.packs.source import PackError
from armoury.schema.roll_tables import D66, rolls_of
from campaigns.systems.wyrdwars.schema import Outcome

if TYPE_CHECKING:
    from campaigns.systems.wyrdwars.tables import Tables


def check_tables(tables: "Tables", file: str) -> None:
    figures = tables.figures

    def check_covers(key: str, dice: str, ranges: Iterable[tuple[int, int]]) -> None:
        covered = {roll for lowest, highest in ranges for roll in range(lowest, min(highest, 66) + 1)}
        if missing := set(rolls_of(dice)) - covered:
            raise PackError(file, key, f"none has the roll {min(missing)}")

    check_covers("injuries", D66, (injury.rolls for injury in tables.injuries.values()))
    for roll in rolls_of(D66):
        check_covers(f"injuries[{roll}].second_roll", "D6", (i.second_roll for i in tables.injuries_at(roll)))
    check_covers("campaign.henchman_injuries", "D6", (row.rolls for row in figures.henchman_injuries))
    check_covers("campaign.level_ups", "2D6", (row.rolls for row in figures.level_ups))
    for outcome in (each for root in tables.outcomes() for each in root.walk() if each.table):
        check_covers("campaign.locations.table", "D6", (row.rolls for row in outcome.table))
    if any(map(_lacks_hero, tables.outcomes())):
        raise PackError(file, "campaign.locations", "an outcome that acts on a Hero needs 'hero'")
    if len({len(row) for row in figures.shard_prices}) > 1 or not figures.shard_prices[0]:
        raise PackError(file, "campaign.shard_prices", "every row needs the same number of prices")


def _lacks_hero(outcome: Outcome, *, has_hero: bool = False) -> bool:
    has_hero = has_hero or outcome.hero is not None
    acts = (outcome.xp, outcome.learns, outcome.misses, outcome.suffers, outcome.dies, outcome.test)
    return (
        (any(acts) and not has_hero)
        or any(_lacks_hero(branch, has_hero=has_hero) for branch in outcome.branches)
        or (outcome.then is not None and _lacks_hero(outcome.then))
    )


def check_links(edition: Edition, tables: "Tables", file: str) -> None:
    figures = tables.figures

    def check_named(kind: str, known: Collection[str], names: Iterable[str]) -> None:
        for name in names:
            if name and name not in known:
                raise PackError(file, "campaign", f"there is no {kind} '{name}'{did_you_mean(name, known)}")

    if edition.ruleset.levels is None:
        raise PackError(file, "campaign", "needs [ruleset.levels]")
    outcomes = [each for root in tables.outcomes() for each in root.walk()]
    items = [name for each in outcomes for name in (*each.finds, each.learns)]
    items += [figures.promotion.upgrade, *(name for row in figures.level_ups for name in row.advances)]
    check_named("item", edition.items, items)
    check_named("scenario", tables.scenarios_by_name, (each.scenario for each in figures.spoils))
    columns = [column.key for column in edition.ruleset.characteristics]
    check_named("characteristic", columns, (*figures.knacks.except_tests, *(each.test for each in outcomes)))
    for array, name in (("items", figures.magic_table), ("scenarios", figures.scenario_table)):
        linked = [table.name for table in edition.roll_tables.values() if table.links_to == array]
        check_named(f"roll table of {array}", linked, [name])
