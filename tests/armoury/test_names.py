import pytest

from armoury.mentions import mentions
from armoury.names import did_you_mean, fold, joined, slug
from tests.helpers import CURRENT, REGISTRY


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("bolt action rifle", "Bolt-Action Rifle"),
        ("BOLT\u00a0ACTION\u2011RIFLE", "Bolt-Action Rifle"),
        ("Yuzbasi", "Yüzbaşı"),
        ("YÜZBAŞI", "Yüzbaşı"),
        ("Assassin’s Dagger", "Assassin's Dagger"),
        ("Murad bombard", "M.U.R.A.D. Bombard"),
        ("Stoßtruppen", "Stosstruppen"),
        ("Cartography and Geometry", "Cartography & Geometry"),
        ("Sword / Axe", "Sword/Axe"),
    ],
)
def test_a_name_matches_however_it_is_typed(typed, printed):
    assert fold(typed) == fold(printed)


def test_keys_are_plain():
    assert [slug("Fida'i of Alamut"), slug("Takwin Anqā Bird")] == ["fidai-of-alamut", "takwin-anqa-bird"]


def test_only_a_near_name_is_suggested():
    assert did_you_mean("Pistle", ["Pistol", "Polearm"]) == "; did you mean 'Pistol'?"
    assert did_you_mean("Lightsabre", ["Pistol", "Polearm"]) == ""


def test_names_join_into_a_sentence():
    assert [joined([]), joined("a"), joined("abc", "or")] == ["", "a", "a, b or c"]


def test_keywords_are_found_in_a_reminder():
    text = 'INFILTRATORS with NEGATE FIRE have -1 INJURY DICE and BLAST 3", and lose 1 BLOOD MARKER.'
    found = [
        (text[start:end], keyword.name) for start, end, keyword in mentions(REGISTRY.edition(CURRENT), text)
    ]
    assert found == [
        ("INFILTRATORS", "INFILTRATOR"),
        ("NEGATE FIRE", "NEGATE"),
        ("-1 INJURY DICE", "+/- INJURY DICE"),
        ('BLAST 3"', "BLAST"),
        ("BLOOD MARKER", "BLOOD MARKER"),
    ]
