"""Compare says "Nothing differs" only of warbands that are the same to a player."""

import pytest

from tests.campaigns.table import Table
from tests.helpers import model
from warbands.comparison import compare
from warbands.document import Answer, Choice, Unfinished
from warbands.rules import evaluate


def details(old, new):
    return [detail for found in compare(old, new).all_differences for detail in found.details]


def test_compare_shows_a_split(tab):
    for command in ("grow 3", "grow 3", "split 3"):
        tab.do(command)
    page = tab.client.get(f"{tab.url}/compare?old=3&new=4").text
    assert "3 × Yeoman split into 2 × Yeoman and Yeoman" in page
    assert "Nothing differs" not in page
    assert (
        "2 × Yeoman and Yeoman joined as 3 × Yeoman" in tab.client.get(f"{tab.url}/compare?old=4&new=3").text
    )
    assert "Nothing differs" in tab.client.get(f"{tab.url}/compare?old=4&new=4").text


def test_a_campaigns_models_are_named_as_in_the_steps():
    old = Table(model("Yeoman"), model("Yeoman"), model("Yeoman")).sheet
    first, second, third = old.document.models
    models = (second, third.model_copy(update={"notes": "Limps"}))
    new = evaluate(old.catalogue, old.document.model_copy(update={"models": models}))
    found = {each.subject: each.kind for each in compare(old, new).differences}
    assert (found, first.name) == ({"Yeoman 1": "removed", "Yeoman 3": "changed"}, "")


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ({"state": {"extra_strength": 2}}, "Added to Field Strength: 0 → 2"),
        ({"state": {"failed_promotions": 3}}, "Promotion Dice failed in a row: 0 → 3"),
        ({"state": {"spare_xp": 4}}, "Experience Points to share out: 0 → 4"),
        ({"raised_limits": (Choice(option="any", value="shotgun"),)}, "Raised Limits: none → Shotgun"),
        (
            {"unfinished": Unfinished(errand="advance", answers=(Answer(question="q", values=("1",)),))},
            "Steps under way: none → between games, 1 answer",
        ),
    ],
)
def test_a_campaigns_records_are_compared_but_kept_out_of_a_games_summary(fields, line):
    old = Table(model("Lieutenant")).sheet
    state = old.document.campaign.state | fields.get("state", {})
    campaign = old.document.campaign.model_copy(update=fields | {"state": state})
    new = evaluate(old.catalogue, old.document.model_copy(update={"campaign": campaign}))
    assert (details(old, new), compare(old, new).differences) == ([line], [])


def test_the_progress_of_a_campaign_can_be_left_out():
    old, new = Table(model("Lieutenant")).sheet, Table(model("Lieutenant"), game=4, ducats=5).sheet
    (everything,) = compare(old, new).differences
    (without_progress,) = compare(old, new, with_progress=False).differences
    assert everything.details[0] == "Next game: 3 → 4"
    assert [detail.partition(":")[0] for detail in without_progress.details] == ["Strongbox"]
