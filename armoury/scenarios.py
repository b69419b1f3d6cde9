"""The scenarios open to an edition. A rolled one is known by its dice, so two players can share it."""

from random import Random

from armoury.edition import Edition
from armoury.odds import FACES
from armoury.registry import PackRegistry
from armoury.schema.battle import GeneratorTable, Scenario

_JOINED = ("special", "scoring", "deeds", "aftermath")
_REPLACED = ("summary", "forces", "turns", "length", "zones", "victory", "deed_points")


class RollsError(ValueError):
    """The dice are not a result of the generator."""


def editions_of_game(registry: PackRegistry, edition: Edition) -> list[Edition]:
    """This one, then the game's other rulesets, whose scenarios can be played with it too."""
    rulesets = registry.rulesets_of(edition.ruleset.game)
    return [edition, *(registry.edition(each.key) for each in rulesets if each.key != edition.packs[0].key)]


def generator_of(edition: Edition) -> list[GeneratorTable]:
    """A table for each die."""
    tables = edition.ruleset.battle.generator if edition.ruleset.battle else ()
    return [table for table in tables for _ in range(table.rolls)]


def _open_results(edition: Edition, table: GeneratorTable, earlier: list[Scenario]) -> dict[str, Scenario]:
    names = {part.name for part in earlier}
    return {
        str(part.roll): part
        for part in edition.scenario_parts
        if part.table == table.name and part.roll and names.isdisjoint((part.name, *part.never_with))
    }


def roll_scenario(edition: Edition, random: Random) -> str:
    parts: list[Scenario] = []
    for table in generator_of(edition):
        parts.append(random.choice(list(_open_results(edition, table, parts).values())))
    return "".join(str(part.roll) for part in parts)


def rolled_scenario(edition: Edition, rolls: str) -> Scenario:
    tables, dice = generator_of(edition), [sign for sign in rolls if sign.isalnum()]
    if len(dice) != len(tables) or not tables:
        raise RollsError(f"A rolled scenario has {len(tables)} dice, each from 1 to {FACES}.")
    parts: list[Scenario] = []
    for number, (table, die) in enumerate(zip(tables, dice, strict=True), start=1):
        if (part := _open_results(edition, table, parts).get(die)) is None:
            raise RollsError(f"Die {number} ({table.name}) cannot be {die} here. Roll it again.")
        parts.append(part)
    every = [*(part for part in edition.scenario_parts if part.roll is None), *parts]
    fields = {field: tuple(row for part in every for row in getattr(part, field)) for field in _JOINED}
    stated = {field: value for part in every for field in _REPLACED if (value := getattr(part, field))}
    name = ", ".join(part.name for part in parts if not part.deeds)
    return every[0].model_copy(
        update={**fields, **stated, "name": name, "number": "".join(dice), "table": ""}
    )
