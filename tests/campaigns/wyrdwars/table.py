"""Playing WyrdWars' steps with the example list."""

from functools import cache

from armoury.packs.read import read_files
from armoury.registry import PackRegistry
from tests.campaigns import table
from tests.helpers import PACKS, roster, sheet_of
from warbands.document import Rival
from warbands.rules import evaluate

RULESET = "wyrdwars-2.2.1"
CLUB, TALENT = "Club / Hammer / Mace", "The Lad’s Got Talent!"


def warrior(entry, name="", *kit, **fields):
    return {"entry": entry, "name": name, "kit": list(kit), **fields}


def boss(*kit, **fields):
    """A Human Hero with 17 XP, T 4, Ld 8 and every skill list but Speed. Its next Level Up is at 20."""
    return warrior("Lockmaster", "Boss", *kit, **fields)


def diver(*kit, **fields):
    """A Human Hero with no XP, T 3, Ld 6, and Combat and Speed skills."""
    return warrior("Culvert Diver", "Diver", *kit, **fields)


def lad(*kit, **fields):
    return warrior("Dredger", "Lad", *kit, **fields)


def dredgers(*models, game=3, gold=0, campaign=None, **fields):
    state = {"game": game, "strongbox": {"gold": gold}} | (campaign or {})
    return roster(*models or [boss()], faction="Canal Dredgers", ruleset=RULESET, campaign=state, **fields)


class Table(table.Table):
    def __init__(self, *models, **fields):
        self.sheet = self.of(dredgers(*models, **fields)).sheet

    @property
    def gold(self):
        return self.now.purse["gold"]

    def fight(self, outcome="lost", scenario="", kills=None, rivals=None, **events):
        """Reports a game and its kills. `rivals` are a league's other warbands, the opponent first."""
        self.play(outcome, scenario, **events)
        if rivals is not None:
            others = tuple(
                Rival(name=f"Rival {index}", is_opponent=index == 0, **fields)
                for index, fields in enumerate(rivals)
            )
            unfinished = self.campaign.unfinished.model_copy(update={"rivals": others})
            self.replace_campaign(unfinished=unfinished)
        return self.count(kills or {}) if self.question.key == "kills" else self

    def replace_campaign(self, **fields):
        document = self.sheet.document.model_copy(
            update={"campaign": self.campaign.model_copy(update=fields)}
        )
        self.sheet = evaluate(self.sheet.catalogue, document)

    def count(self, counts):
        """Answers a list of numbers, by each row's label or key."""
        rows = list(zip(self.options, self.question.subjects, strict=True))
        assert all(any(name in row for row in rows) for name in counts), rows
        return self.answer(*(counts.get(label, counts.get(key, 0)) for label, key in rows))

    def battle(self, **fields):
        """A game with no Exploration Dice."""
        return self.fight(**fields).count({})

    def dig(self, *dice, **fields):
        return self.fight(**fields).count({"dice": len(dice)}).answer(*dice)

    def reply(self, *replies):
        """Text picks an option, and a number or a tuple gives dice."""
        for each in replies:
            if isinstance(each, str):
                self.choose(each)
            else:
                self.answer(*each if isinstance(each, tuple) else (each,))
        return self

    def stat(self, name, key):
        return int(self[name].loadout.profile[key])

    @property
    def done(self):
        assert self.question is None, self.question.title
        return self

    @classmethod
    def with_caster(cls, keyword):
        """Boss also has this keyword."""
        made = cls.__new__(cls)
        made.sheet = sheet_of(dredgers(layers=["casters"]), _registry_with(keyword))
        return made


@cache
def _registry_with(keyword):
    layer = f"""
        rules = [{{ name = "C", text = "", effects = [{{ models = "Lockmaster", gain = "{keyword}" }}] }}]
        [pack]
        key = "casters"
        name = "Casters"
        summary = ""
        extends = "{RULESET}"
    """
    own = [pack for pack in PACKS if pack.header.key == RULESET]
    return PackRegistry.of([*own, read_files({"pack.toml": layer})])
