"""Changes that reach a real server together are each saved, one version after another."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.firestep.visitor import Visitor
from tests.helpers import CURRENT
from tests.running import new_site, serving

pytestmark = [pytest.mark.database, pytest.mark.ci_only]

PRICES = {"Lieutenant": 711, "Yeoman": 722, "Shock Trooper": 733}


def test_changes_that_are_saved_at_once_all_land(tmp_path):
    maker = Visitor()
    with serving(new_site(tmp_path)) as site, ThreadPoolExecutor() as pool:
        maker.get(f"{site}/packs")
        pack = maker.post(f"{site}/packs", do="make", name="Club rules", ruleset=CURRENT).url

        def reprice(entry):
            fields = {"thing": f"entry:{entry}", "list": "new-antioch", "cost-ducats": PRICES[entry]}
            return maker.post(f"{pack}/change/terms", **fields).status

        assert list(pool.map(reprice, PRICES)) == [200] * len(PRICES)
        saved = maker.get(f"{pack}/download").text
    assert [entry for entry, price in PRICES.items() if f"ducats = {price}" not in saved] == []
