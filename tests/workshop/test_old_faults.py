"""A stored pack that today's check would refuse."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from armoury.installed import current_registry
from armoury.models import Pack
from rosters.packs.adding import revise
from warbands.models import PlayerPack

RULESET = "wyrdwars-2.2.1"
SOUND = f'[pack]\nkey = "club"\nname = "Club"\nsummary = ""\nextends = "{RULESET}"\n'
FAULTY = SOUND + '[[rules]]\nname = "Storm"\ntext = ""\ncombat = [{ dice = 1000000 }]\n'


@pytest.fixture
def owner(maker_of, monkeypatch):
    with monkeypatch.context() as earlier_check:
        earlier_check.setattr("armoury.packs.assemble.check_declarations", lambda pack, edition: None)
        return maker_of(RULESET, FAULTY.encode())


def upload(owner, text):
    return owner.client.post(owner.url, {"do": "upload", "file": SimpleUploadedFile("pack", text.encode())})


def test_the_owner_is_told_what_does_not_work(owner):
    assert b"rules[Storm].combat[1].dice: is over the limit of 20" in owner.client.get(owner.url).content


def test_an_old_fault_blocks_neither_another_change_nor_going_back(owner):
    changed = {"pack.toml": FAULTY.replace('text = ""', 'text = "Wind"')}
    revise(PlayerPack.objects.get(key=owner.key), changed, current_registry([owner.key]), "Changed")
    upload(owner, SOUND)
    upload(owner, FAULTY.replace("1000000", "21"))
    owner.client.post(owner.url, {"do": "restore 1"})
    versions = Pack.objects.filter(key=owner.key).order_by("version")
    assert [each.files["pack.toml"] for each in versions] == [FAULTY, changed["pack.toml"], SOUND, FAULTY]
