"""The player's name, the colour and the story."""

import pytest

from warbands.document import MAX_STORY
from warbands.templatetags.stories import story_html


@pytest.fixture
def phone(tab, tab_of):
    return tab_of(tab.client, tab.url, window="phone")


def look(tab):
    return tab.sheet.document.player_name, tab.sheet.document.colour, tab.sheet.document.story


def test_fields_changed_on_two_devices_merge(tab, phone):
    tab.do("look", colour="teal")
    tab.do("look", story="Mud.")
    assert phone.do("look", player_name="Anna").status_code == 200
    assert look(tab) == ("Anna", "teal", "Mud.")
    phone.do("look", colour="")
    assert look(tab) == ("Anna", None, "Mud.")


def test_of_two_stories_both_can_be_kept(tab, phone):
    tab.do("look", story="Mud." * 600)
    response = phone.do("look", story="Rain.")
    assert (response.status_code, "Keep both" in response.text) == (409, True)
    phone.do(f"held {tab.warband.held_changes.get().pk} both")
    assert tab.sheet.document.story == "Mud." * 600 + "\nRain."


def test_of_two_names_one_is_chosen(tab, phone):
    tab.do("look", player_name="Anna")
    page = phone.do("look", player_name="Ania").text
    assert ("Two devices changed the player’s name" in page, "Keep both" in page) == (True, False)


@pytest.mark.parametrize("fields", [{"colour": "puce"}, {"story": "x" * (MAX_STORY + 1)}])
def test_a_bad_value_is_refused(tab, fields):
    assert (tab.do("look", **fields).status_code, look(tab)) == (422, ("", None, ""))


def test_the_panel_shows_what_is_saved(tab):
    tab.do("look", player_name="Anna", story="**Mud**")
    page = tab.open("view=look").text
    assert ('value="Anna"' in page, "<strong>Mud</strong>" in page) == (True, True)


def test_a_new_warband_takes_the_players_latest_name(tab, tab_of):
    tab.do("look", player_name="Anna")
    assert look(tab_of(tab.client, tab.client.post("/new", {"begin": "empty"}).url))[0] == "Anna"


@pytest.mark.parametrize(
    ("story", "html"),
    [
        ("# Mud", "<h3>Mud</h3>"),
        ("<script>a</script>", "<p>&lt;script&gt;a&lt;/script&gt;</p>"),
        ("[a](javascript:b)", "<p>[a](javascript:b)</p>"),
        ("[a](/account/delete)", "<p>[a](/account/delete)</p>"),
        (
            "![a](https://b.example)",
            '<p>!<a href="https://b.example" rel="nofollow ugc noreferrer">a</a></p>',
        ),
    ],
)
def test_a_story_is_a_safe_part_of_markdown(story, html):
    assert story_html(story).strip() == html
