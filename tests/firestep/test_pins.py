import tomllib

from packaging.requirements import Requirement

from tests.helpers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PINS = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()


def test_uv_run_has_the_same_pins_as_pip():
    assert PROJECT["tool"]["uv"]["constraint-dependencies"] == [pin.split(" ;")[0] for pin in PINS]


def test_every_direct_dependency_is_pinned():
    wanted = PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["dev"]
    assert {Requirement(each).name for each in wanted} <= {Requirement(pin).name for pin in PINS}
