"""A pack that would stop the steps halfway is refused."""

import tomllib
from dataclasses import replace

import pytest

from armoury.packs.assemble import assemble
from armoury.packs.read import read_files
from armoury.packs.references import check_references
from armoury.packs.source import PackError
from armoury.registry import PackRegistry
from tests.campaigns.wyrdwars.table import RULESET
from tests.helpers import PACKS

LOCATION = 'locations = [{ name = "L", page = 1, text = "", dice = 2, face = 1, %s }]'


@pytest.mark.parametrize(
    ("figure", "cause"),
    [
        (LOCATION % "finds = { Swrd = 1 }", "no item 'Swrd'"),
        (LOCATION % "xp = 1", "needs 'hero'"),
        (LOCATION % 'hero = {}, suffers = "Gout"', "no injury 'Gout'"),
        (LOCATION % "table = [{ rolls = [1, 5] }]", "none has the roll 6"),
        ("level_ups = [{ rolls = [2, 11] }]", "none has the roll 12"),
        ("level_ups = [{ rolls = [2] }]", r"level_ups\[1\].rolls\[2\]: Field required"),
        ('magic_table = "Scenarios"', "no roll table of items 'Scenarios'"),
        ("shard_prices = [[1, 2], [3]]", "same number of prices"),
    ],
)
def test_tables_that_do_not_fit_are_refused(figure, cause):
    pack = next(pack for pack in PACKS if pack.header.key == RULESET)
    ruleset = pack.ruleset | {"campaign": pack.ruleset["campaign"] | tomllib.loads(figure)}
    with pytest.raises(PackError, match=cause):
        check_references(assemble([replace(pack, ruleset=ruleset)]))


def test_a_layer_changes_one_figure_and_keeps_the_rest():
    layer = f"""
        [pack]
        key = "rich"
        name = "Rich"
        summary = ""
        extends = "{RULESET}"
        [campaign]
        magic_price = 25
    """
    pack = next(pack for pack in PACKS if pack.header.key == RULESET)
    edition = PackRegistry.of([pack, read_files({"pack.toml": layer})]).edition(RULESET, ["rich"])
    figures = edition.campaign.figures
    assert (figures.system, figures.magic_price, figures.dice_kept) == ("wyrdwars", 25, 6)
    assert edition.campaign.cite("injuries").book == "WyrdWars"
