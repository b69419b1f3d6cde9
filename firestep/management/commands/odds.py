import json
import re
from argparse import ArgumentTypeError
from typing import Any

from django.core.management import CommandParser

from armoury.installed import current_registry
from armoury.odds import OUTCOMES, Attack, InjuryRoll, Volley, odds_of
from firestep.management.base import SiteCommand
from warbands.combat.fighters import figures_of

_MOST_DICE = 100


class Command(SiteCommand):
    help = "Prints the exact odds of one attack."

    def add_arguments(self, parser: CommandParser) -> None:
        number: dict[str, Any] = {"type": _signed, "default": 0, "metavar": "N"}
        parser.add_argument("--dice", **number, help="+ or - DICE on the Success Roll")
        parser.add_argument("--injury-dice", **number, help="+ or - INJURY DICE")
        parser.add_argument("--modifier", **number, help="the INJURY MODIFIER")
        parser.add_argument("--critical", action="store_true", help="the weapon has CRITICAL")
        parser.add_argument("--bloodbath", action="store_true", help="make it a Bloodbath Roll")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, **options: Any) -> None:
        registry = current_registry()
        tables = figures_of(registry.edition(registry.rulesets[0].key)).tables
        injury = InjuryRoll(options["injury_dice"], options["modifier"])
        critical = injury._replace(dice=injury.dice + tables.critical_dice + options["critical"])
        attack = Attack(options["dice"], injury, critical)
        chances = odds_of(Volley(attack, attack, is_bloodbath=options["bloodbath"]), tables)
        if options["json"]:
            self.stdout.write(json.dumps(dict(zip(OUTCOMES, map(float, chances), strict=True))))
        else:
            for name, chance in zip(OUTCOMES.values(), chances, strict=True):
                self.stdout.write(f"{name:<14}{float(chance):>8.2%}")


def _signed(text: str) -> int:
    plain = text.strip().replace("−", "-")
    if not (re.fullmatch(r"[+-]?[0-9]{1,3}", plain) and abs(int(plain)) <= _MOST_DICE):
        raise ArgumentTypeError(f"'{text}' is not a whole number from -{_MOST_DICE} to {_MOST_DICE}")
    return int(plain)
