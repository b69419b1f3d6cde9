"""The review of a pasted table: what was read, what is still unclear, and saving it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django import forms

from armoury.names import joined
from armoury.packs.source import RawTable
from armoury.registry import PackRegistry
from rosters.packs.adding import add_for, revise
from warbands.models import Player, PlayerPack
from workshop.errors import ChangeError
from workshop.pasting.forms import EntryForm, EntryFormSet, QuestionsForm
from workshop.pasting.reader import read_table
from workshop.pasting.target import Target
from workshop.pasting.vocabulary import Vocabulary
from workshop.pasting.writing import losses, write_entries

_SUMMARY = "Pasted a table"


class DecisionsForm(forms.Form):
    """What the player decides about the table as a whole."""

    unread = forms.CharField(required=False, widget=forms.HiddenInput)
    skips_unread = forms.BooleanField(label="Leave these lines out", required=False)
    deletes_absent = forms.BooleanField(required=False)


class Review:
    def __init__(self, target: Target, data: Mapping[str, Any]) -> None:
        """`data` is the review's form, as it was sent or as a table fills it in."""
        self.target, self.edition = target, target.draft.edition
        self.decisions = DecisionsForm(data)
        options = {"vocabulary": Vocabulary(self.edition), "questions": QuestionsForm(data, prefix="answer")}
        self.entries: Any = EntryFormSet(data, form_kwargs=options)
        self._are_entries_valid = self.entries.is_valid()
        self._refuse_aliases()
        self.decisions.fields["deletes_absent"].label = f"Delete {joined(self.absent)} from the list"

    def _refuse_aliases(self) -> None:
        """An entry that was renamed goes by both its names, and one row would overwrite the other."""
        taken = set()
        for form in self.entries.kept:
            if (name := self._present(form).get("name")) and name in taken and "name" not in form.errors:
                form.add_error("name", f"This and an earlier row both name your list’s {name}.")
            taken.add(name)

    @classmethod
    def of_text(cls, target: Target, text: str) -> "Review":
        reading = read_table(text, Vocabulary(target.draft.edition))
        count = str(len(reading.entries))
        data = {"form-TOTAL_FORMS": count, "form-INITIAL_FORMS": count, "unread": "\n".join(reading.unread)}
        for number, fields in enumerate(reading.entries):
            filled = target.present_fields(fields.get("name", "")) | fields
            data |= {f"form-{number}-{name}": value for name, value in filled.items()}
        return cls(target, data)

    @property
    def unread(self) -> list[str]:
        return str(self.decisions["unread"].value() or "").splitlines()

    @property
    def rows(self) -> list[tuple[EntryForm, list[str]]]:
        """Each entry's form, and what saving it would take away from the entry of that name."""
        open_to_all = self.edition.ruleset.open_to_all
        return [(form, losses(self._present(form), form.meaning, open_to_all)) for form in self.entries]

    def _present(self, form: EntryForm) -> RawTable:
        return self.target.entry_named(form["name"].value() or "")

    @cached_property
    def absent(self) -> list[str]:
        """The entries that the list has, and the table has not."""
        pasted = {self._present(form).get("name") for form in self.entries}
        return [entry["name"] for entry in self.target.entries if entry["name"] not in pasted]

    @property
    def unclear_rows(self) -> int:
        return sum(form.needs_attention for form in self.entries)

    @property
    def has_unread_lines(self) -> bool:
        return bool(self.unread) and not self.decisions["skips_unread"].value()

    @property
    def is_ready(self) -> bool:
        return self._are_entries_valid and not self.unclear_rows and not self.has_unread_lines

    def save(self, player: Player, registry: PackRegistry, seen: str) -> PlayerPack:
        """`seen` is the version of the pack that the player reviewed the table against.

        Raises OutdatedError if another request has saved a pack since the target was found.
        """
        target = self.target
        to_delete = self.absent if self.decisions["deletes_absent"].value() else []
        write_entries(target, self.entries.kept, to_delete)
        files = target.draft.files
        if not (target.pack and target.version):
            return add_for(
                player, files, registry, _SUMMARY, known={each.key for each in registry.headers.values()}
            )
        # A repeated request finds its work done.
        if files != target.version.files:
            if seen != target.ref:
                raise ChangeError(
                    "your pack of this name has changed since this page was shown; look it over again"
                )
            revise(target.pack, files, registry, _SUMMARY, made_from=target.version)
        return target.pack
