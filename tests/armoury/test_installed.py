import pytest
from django.apps import apps
from django.conf import settings
from django.urls import reverse

from armoury.installed import current_registry, install_packs, stored_edition
from armoury.models import Offer, Pack
from armoury.packs.source import PackError
from tests.helpers import CURRENT, REGISTRY

pytestmark = pytest.mark.django_db


def pistol_price(edition):
    return next(line.cost for line in edition.lists["new-antioch"].armoury if line.item == "Pistol")


@pytest.mark.parametrize("path", [path for path, _ in REGISTRY.editions()])
def test_the_database_gives_back_what_the_files_say(path):
    stored, read = current_registry().edition_at(path), REGISTRY.edition_at(path)
    for part in ("packs", "ruleset", "keywords", "items", "rules", "rulings", "starters", "lists"):
        assert getattr(stored, part) == getattr(read, part), part


def test_prices_limits_and_elite_only_are_columns():
    offer = Offer.objects.get(pack__key=CURRENT, faction__name="New Antioch", item="Automatic Pistol")
    assert (offer.cost, offer.limit, offer.only, offer.page) == ({"ducats": 20}, 3, "ELITE", 24)


def test_unchanged_files_add_no_version():
    before = Pack.objects.count()
    install_packs(settings.PACKS_DIR)
    assert Pack.objects.count() == before


def test_changed_files_add_a_version_and_keep_the_old_one(packs):
    old = current_registry().edition(CURRENT).digests
    packs.replace(
        "factions/new-antioch.toml", '"Pistol", cost = { ducats = 6 }', '"Pistol", cost = { ducats = 9 }'
    )
    install_packs(packs.root)
    assert pistol_price(current_registry().edition(CURRENT)) == {"ducats": 9}
    assert pistol_price(stored_edition(old)) == {"ducats": 6}
    install_packs(settings.PACKS_DIR)
    assert current_registry().edition(CURRENT).digests == old
    assert Pack.objects.filter(key=CURRENT).count() == 2


def test_a_bad_pack_changes_nothing(packs):
    before = list(Pack.objects.values_list("digest", "is_current"))
    packs.replace("variants/alba.toml", "Lochaber Axe", "Lochaber Ax")
    with pytest.raises(PackError):
        install_packs(packs.root)
    assert list(Pack.objects.values_list("digest", "is_current")) == before


@pytest.mark.parametrize(
    "table", list(apps.get_app_config("armoury").get_models()), ids=lambda table: table.__name__
)
def test_the_admin_is_read_only(admin_client, table):
    name, row = f"admin:armoury_{table._meta.model_name}", table.objects.first()
    assert admin_client.get(reverse(f"{name}_changelist")).status_code == 200
    assert admin_client.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200
    assert admin_client.post(reverse(f"{name}_change", args=[row.pk])).status_code == 403
    assert admin_client.post(reverse(f"{name}_delete", args=[row.pk])).status_code == 403
