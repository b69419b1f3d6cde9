import re
from typing import get_args

from armoury.heraldry import heraldry_of
from armoury.schema.base import Colour
from tests.helpers import ROOT


def test_every_built_in_faction_has_an_emblem_and_a_colour_of_its_own():
    files = [*ROOT.glob("fixtures/*/factions/*.toml"), *ROOT.glob("fixtures/*/armies/*.toml")]
    names = [re.search(r'(?m)^faction = "(.*)"', file.read_text("utf-8"))[1] for file in files]
    found = {heraldry_of(name) for name in names}
    assert heraldry_of("The Tuesday Club") not in found
    assert len({each.colour for each in found}) == len({each.emblem for each in found}) == len(found)
    assert all((ROOT / f"static/img/emblems/{each.emblem}.svg").exists() for each in found)


def test_every_colour_has_its_shades():
    css = (ROOT / "static/css/heraldry.css").read_text("utf-8")
    assert re.findall(r'"(\w+)"\] {\n  --livery: ', css) == list(get_args(Colour))
