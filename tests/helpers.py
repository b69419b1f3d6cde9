"""Building warbands for tests through the same functions that the app uses."""

import json
import math
import os
from pathlib import Path

from armoury.catalogue import catalogue_of
from armoury.packs.read import pack_folders, read_pack
from armoury.registry import PackRegistry
from importers.loading import read_warband
from warbands.rules import evaluate

ROOT = Path(__file__).resolve().parents[1]
IN_CI = bool(os.environ.get("CI"))
CURRENT = "trench-crusade-1.0.2"
PACKS = [read_pack(folder) for folder in pack_folders(ROOT / "fixtures")]
REGISTRY = PackRegistry.of(PACKS)
CASES = [
    json.loads(line) | {"file": path.stem}
    for path in sorted((ROOT / "tests" / "cases").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


def examples(in_ci):
    """Hypothesis's `max_examples`: all of them in CI, and a fifth elsewhere."""
    return in_ci if IN_CI else math.ceil(in_ci / 5)


def sample(cases, turn=0):
    """For a sweep that asks the same of many cases: all of them in CI, and a fifth elsewhere.

    Each `turn` takes another fifth.
    """
    return list(cases) if IN_CI else list(cases)[turn % 5 :: 5]


def model(entry, *kit, **fields):
    return {"entry": entry, "kit": list(kit), **fields}


def roster(*models, faction="New Antioch", **fields):
    return {"format": "firestep/1", "ruleset": CURRENT, "faction": faction, "models": list(models), **fields}


def imported(fields, registry=REGISTRY):
    return read_warband(json.dumps(fields).encode(), registry)


def sheet_of(fields, registry=REGISTRY):
    warband = imported(fields, registry)
    return evaluate(warband.catalogue, warband.document)


def messages_of(sheet):
    return [problem.message for problem in sheet.problems]


def case_id(case):
    return f"{case['file']}/{case['id']}"


def every_catalogue(rulesets=None):
    editions = [REGISTRY.edition_at(path) for path, _ in REGISTRY.editions(rulesets)]
    return [catalogue_of(edition, key) for edition in editions for key in edition.lists]


def catalogue_id(catalogue):
    return f"{catalogue.edition.path}/{catalogue.list.key}"
