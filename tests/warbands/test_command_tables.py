import pytest
from django import forms
from django.http import QueryDict

from warbands.commands import Command, CommandForm, NotUnderstoodError, parse_command


class PaintForm(CommandForm):
    words = ("model", "colours")
    model = forms.IntegerField()
    colours = forms.MultipleChoiceField(choices=[("red", ""), ("blue", "")], required=False)


TABLE = {
    "paint": Command(PaintForm, lambda subject, model, colours: (subject, model, colours)),
    "rest": Command(CommandForm, lambda subject: subject),
}


@pytest.mark.parametrize(
    ("posted", "result"),
    [
        ("do=paint 3 red blue", ("warband", 3, ["red", "blue"])),
        ("do=paint&model=3&colours=red", ("warband", 3, ["red"])),
        ("do=paint 3&model=4", ("warband", 3, [])),
        ("", "warband"),
    ],
)
def test_words_and_posted_fields_fill_the_form(posted, result):
    assert parse_command(TABLE, QueryDict(posted), default="rest").run("warband") == result


@pytest.mark.parametrize("posted", ["", "do=sing", "do=rest 1", "do=paint", "do=paint x", "do=paint 3 green"])
def test_what_no_button_sends_is_not_understood(posted):
    with pytest.raises(NotUnderstoodError):
        parse_command(TABLE, QueryDict(posted)).run("warband")
