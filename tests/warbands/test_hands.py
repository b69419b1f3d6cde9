import pytest

from tests.helpers import model, roster, sheet_of

PLAIN, STRONG = "Yeoman", "Mechanized Heavy Infantry"
SHIELD, HELD = "Trench Shield", "Musical Instrument"


@pytest.mark.parametrize(
    ("kit", "plain", "strong"),
    [
        (["Pistol", "Pistol", "Sword/Axe", "Trench Club"], True, True),
        (["Pistol", "Pistol", "Pistol"], False, False),
        (["Shotgun", "Great Sword/Axe"], True, True),
        (["Shotgun", "Pistol"], False, False),
        (["Great Sword/Axe", "Trench Knife"], False, True),
        (["Great Sword/Axe", "Great Hammer/Maul"], False, False),
        (["Polearm", "Trench Knife"], False, False),
        (["Shotgun", "Bayonet", "Trench Knife"], False, False),
        ([SHIELD, "Pistol", "Sword/Axe"], True, True),
        ([SHIELD, "Pistol", "Pistol"], False, False),
        ([SHIELD, "Shotgun", "Bayonet"], True, True),
        ([SHIELD, "Shotgun", "Sword/Axe"], True, True),
        ([SHIELD, "Bolt-Action Rifle"], False, False),
        ([SHIELD, "Polearm"], True, True),
        ([SHIELD, "Great Sword/Axe"], False, True),
        ([SHIELD, "Great Sword/Axe", "Trench Knife"], False, False),
        ([HELD, "Pistol", "Frag Grenades"], True, True),
        ([HELD, SHIELD], True, True),
        ([HELD, "Pistol", "Sword/Axe"], False, False),
        ([HELD, SHIELD, "Sword/Axe"], False, False),
        ([HELD, "Great Sword/Axe"], False, False),
        (["Machine Gun", "Great Sword/Axe"], False, True),
    ],
    ids=str,
)
def test_pairings(kit, plain, strong):
    verdicts = [sheet_of(roster(model("Lieutenant"), model(entry, *kit))).legal for entry in (PLAIN, STRONG)]
    assert verdicts == [plain, strong]
