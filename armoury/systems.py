"""Finding a campaign system: the code for one game's campaign, which a ruleset names.

Each is a package in `campaigns/systems/`. It is loaded by name, as Django loads a database backend, so
that no shared code imports one. `campaigns/systems/__init__.py` lists the parts.
"""

from importlib import import_module
from types import ModuleType
from typing import Literal

SystemName = Literal["trench-crusade", "wyrdwars", "grimdark-future"]

# For a `[campaign]` table that names none.
DEFAULT_SYSTEM: SystemName = "trench-crusade"
# It reads `[ruleset.levels]`, which a ruleset may have without a campaign.
LEVELS_SYSTEM: SystemName = "wyrdwars"


def system_part(system: SystemName, part: Literal["tables", "rules", "steps", "pages"]) -> ModuleType:
    return import_module(f"campaigns.systems.{system.replace('-', '_')}.{part}")
