"""Browsers send a host's cookies to every port."""

import pytest

from tests.accounts.people import PASSWORD
from tests.firestep.visitor import Visitor
from tests.postgresql import variables_for
from tests.running import new_site, run, serving

pytestmark = [pytest.mark.ci_only, pytest.mark.database]


def test_a_second_site_on_the_host_leaves_the_first_ones_warbands(tmp_path_factory):
    one, two, visitor = new_site(tmp_path_factory.mktemp("one")), tmp_path_factory.mktemp("two"), Visitor()
    with serving(one) as first, serving(new_site(two)) as second:
        pages = [site + visitor.keep(site, "Lantern") for site in (first, second)]
        assert [visitor.get(page).status for page in pages] == [200, 200]


def test_a_restored_copy_knows_the_browser_and_leaves_the_original_alone(tmp_path_factory):
    one, two = new_site(tmp_path_factory.mktemp("one")), tmp_path_factory.mktemp("two")
    laptop, phone, account = Visitor(), Visitor(), {"username": "anna", "password": PASSWORD}
    with serving(one) as original:
        builder = laptop.keep(original, "Lantern")
        laptop.post(f"{original}/account/sign-up", **account, password1=PASSWORD, password2=PASSWORD)
        assert run(one, "backup", one / "site.zip").returncode == 0
        phone.get(f"{original}/account/sign-in")
        phone.post(f"{original}/account/sign-in", **account)
        assert run(two, "restore", one / "site.zip").returncode == 0
        # On PostgreSQL the tests give the key as a variable, which a restore cannot change.
        key = {name: value for name, value in variables_for(one).items() if name == "FIRESTEP_SECRET_KEY"}
        with serving(two, **key) as copy:
            for visitor in (laptop, phone):
                assert visitor.get(copy + builder).status == 200
                visitor.post(f"{copy}/account/sign-out")
                visitor.keep(copy, "Trial")
                assert [visitor.get(site + builder).status for site in (original, copy)] == [200, 404]
