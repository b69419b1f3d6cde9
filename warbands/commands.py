"""How a button reaches its function, on every page that has several.

A button posts `do=NAME WORD WORD…`. The page has one table, which gives the form and the function of each
name. The words and any other posted fields fill the form, and its cleaned data go to the function.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django import forms
from django.http import QueryDict

from warbands.errors import NotFoundError

Result = TypeVar("Result")


class NotUnderstoodError(NotFoundError):
    """No page of ours sends this request, so there is no field beside which to explain it."""

    def __init__(self) -> None:
        super().__init__("That request was not understood, so nothing was changed.")


class CommandForm(forms.Form):
    # The fields that the words after the command's name fill, in order. A last one that takes several
    # values gets all the remaining words.
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Command(Generic[Result]):
    form: type[CommandForm]
    function: Callable[..., Result]


@dataclass(frozen=True)
class ParsedCommand(Generic[Result]):
    name: str
    form: CommandForm
    function: Callable[..., Result]

    def run(self, *subjects: Any) -> Result:
        """A page that can show the form's errors checks the form before it calls this."""
        if not self.form.is_valid():
            raise NotUnderstoodError
        return self.function(*subjects, **self.form.cleaned_data)


def parse_command(
    table: Mapping[str, Command[Result]], posted: QueryDict, default: str = ""
) -> ParsedCommand[Result]:
    name, *words = posted.get("do", "").split() or [default]
    if name not in table:
        raise NotUnderstoodError
    command, data = table[name], posted.copy()
    for field in command.form.words:
        takes_several = isinstance(command.form.base_fields[field], forms.MultipleChoiceField)
        if words:
            data.setlist(field, words if takes_several else words[:1])
            words = [] if takes_several else words[1:]
    if words:
        raise NotUnderstoodError
    return ParsedCommand(name, command.form(data), command.function)
