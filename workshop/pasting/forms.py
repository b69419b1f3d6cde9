"""The forms for pasting a table, and for correcting what was read from it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django import forms
from django.forms.utils import ErrorDict

from armoury.names import did_you_mean, fold, joined, slug
from importers.formats.tables.cells import whole_number
from warbands.document import MAX_BUDGET, MAX_MODELS, MAX_XP
from warbands.text import clean_line
from workshop.forms.fields import text_field, title_field
from workshop.pasting.reader import MOST_ENTRIES
from workshop.pasting.records import MISSING
from workshop.pasting.values import DASHES, bounds, is_blank, is_figure, is_name, names_in, rules_in
from workshop.pasting.vocabulary import Vocabulary

MOST_CHARACTERS = 30_000
# Django takes 1,000 fields in a request, and the entries need half of them.
MOST_QUESTIONS = 200

_KEEP, _LEAVE_OUT = "keep", "leave-out"
_UNNAMED_RULE = "Special rule"
_UNKNOWN_KIT_RULE = "Also on its equipment list"


class PasteForm(forms.Form):
    name = title_field("Name of the warband")
    # A leading tab is an empty cell, so the text is not stripped.
    text = forms.CharField(
        label="The table",
        strip=False,
        widget=forms.Textarea({"rows": 10, "wrap": "off", "spellcheck": "false", "class": "pasted"}),
    )
    # The version of the player's pack that the review was made against.
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_text(self) -> str:
        """A `max_length` would have the browser cut the text short without a word."""
        text: str = self.cleaned_data["text"]
        if len(text) > MOST_CHARACTERS:
            raise forms.ValidationError(
                f"It has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}."
            )
        return text


class QuestionsForm(forms.Form):
    """One question for each unknown word, however many entries have it. The entries' forms add them."""

    def full_clean(self) -> None:
        """An open question is reported beside each entry that it concerns, and not as an error here."""
        self._errors = ErrorDict()

    def ask(self, topic: str, label: str, choices: list[tuple[str, str]]) -> tuple[forms.BoundField, bool]:
        """The question's field, and whether this is the first time that it is asked."""
        is_new = topic not in self.fields
        if is_new:
            self.fields[topic] = forms.ChoiceField(label=label, choices=[("", "Choose…"), *choices])
        return self[topic], is_new

    def answer(self, topic: str) -> str:
        question, value = self.fields[topic], self[topic].value()
        return str(value) if isinstance(question, forms.ChoiceField) and question.valid_value(value) else ""


@dataclass
class Meaning:
    """What an entry's keywords, rules and equipment come to."""

    keywords: list[str] = field(default_factory=list)
    abilities: dict[str, str] = field(default_factory=dict)
    # None where it has no equipment list, and so may take anything.
    kit: list[str] | None = None

    @property
    def own_rules(self) -> list[tuple[str, str]]:
        """For templates, where `abilities.items` would find an ability that is named "items"."""
        return list(self.abilities.items())

    def add_ability(self, name: str, text: str) -> None:
        if not is_name(name):
            name, text = _UNNAMED_RULE, ": ".join(filter(None, [name, text]))
        name = next((each for each in self.abilities if fold(each) == fold(name)), name)
        self.abilities[name] = " ".join(dict.fromkeys(filter(None, [self.abilities.get(name), text])))


def _line_field(label: str, *, required: bool = False, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=200, required=required, **options)


class EntryForm(forms.Form):
    """Its fields hold the table's own words, so that a cell that was not understood can be corrected."""

    name = title_field("Name")
    kind = forms.ChoiceField(label="Type")
    cost = _line_field("Cost", required=True, error_messages={"required": "The table gives none."})
    number = _line_field("Number")
    xp = _line_field("Starting XP")
    profile = _line_field("Profile", required=True, error_messages={"required": "The table gives none."})
    keywords = text_field("Keywords")
    equipment = text_field("Equipment list")
    equipment.help_text = "Leave it empty to allow anything, or write None."
    rules = text_field("Special rules")
    unread = text_field("Not understood")
    is_left_out = forms.BooleanField(label="Leave this row out", required=False)

    def __init__(self, *args: Any, vocabulary: Vocabulary, questions: QuestionsForm, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.vocabulary, self._questions, self.meaning = vocabulary, questions, Meaning()
        # The questions that first arise in this row, and all of its words that still wait for an answer.
        self.questions: list[forms.BoundField] = []
        self.open_words: list[str] = []
        kinds = vocabulary.table.kinds
        self.fields["kind"] = forms.ChoiceField(
            label="Type",
            choices=[("", "Choose…"), *((kind, kind) for kind in kinds)],
            required=bool(kinds),
            widget=forms.Select if kinds else forms.HiddenInput,
            error_messages={"required": f"Choose {joined(kinds, 'or')}."},
        )
        self.fields["profile"].help_text = " ".join(vocabulary.characteristics.values())
        if not self["unread"].value():
            del self.fields["unread"]

    @property
    def is_kept(self) -> bool:
        return not self["is_left_out"].value()

    @property
    def needs_attention(self) -> bool:
        return bool(self.errors or self.open_words)

    @property
    def faulty_fields(self) -> list[forms.BoundField]:
        """With them comes the way out for a row that is no entry at all, such as a total."""
        faulty = [each for each in self if each.errors]
        return faulty + [self["is_left_out"]] * bool(self.errors.keys() & {"name", "profile"})

    @property
    def sound_fields(self) -> list[forms.BoundField]:
        return [each for each in self if each not in self.faulty_fields]

    @property
    def terms(self) -> list[str]:
        """Its price, number and experience in words, as far as they were understood."""
        data, terms = self.cleaned_data, []
        if "cost" in data:
            terms.append(self.vocabulary.edition.price_text(data["cost"]))
        match data.get("number"):
            case (least, None):
                terms.append(f"at least {least}" if least else "any number")
            case (least, most):
                terms.append(f"exactly {most}" if least == most else f"{least} to {most}")
        return terms + [f"{data.get('xp')} XP"] * bool(data.get("xp"))

    @property
    def figures(self) -> list[tuple[str, str]]:
        profile = self.cleaned_data.get("profile", {})
        return [(self.vocabulary.characteristics[key], figure) for key, figure in profile.items()]

    def clean_cost(self) -> dict[str, int]:
        text = clean_line(self.cleaned_data["cost"])
        if (cost := self.vocabulary.cost(text)) is None or max(cost.values()) > MAX_BUDGET:
            example = self.vocabulary.edition.ruleset.currencies[0].amount(35)
            raise forms.ValidationError(f"“{text}” is not a price. Write one like {example}, or 0.")
        return cost

    def clean_number(self) -> tuple[int, int | None]:
        text = clean_line(self.cleaned_data["number"])
        if found := bounds(text):
            least, most = found
            if max(least, most or 0) > MAX_MODELS or (most is not None and least > most):
                raise forms.ValidationError(
                    f"“{text}” must run from low to high, and to {MAX_MODELS} at most."
                )
            return found
        if text.isdecimal():
            raise forms.ValidationError(
                f"Write 0-{text} for up to {text}, or {text}-{text} for exactly {text}."
            )
        raise forms.ValidationError(f"“{text}” is not a number such as 1, 0-2, 1+ or any.")

    def clean_xp(self) -> int:
        text = clean_line(self.cleaned_data["xp"])
        xp = 0 if is_blank(text) else whole_number(re.sub(r"(?i) ?(?:xp|exp|experience)$", "", text))
        if xp is None or xp > MAX_XP:
            raise forms.ValidationError(f"“{text}” is not a whole number from 0 to {MAX_XP}.")
        return xp

    def clean_profile(self) -> dict[str, str]:
        names = self.vocabulary.characteristics
        figures = self.cleaned_data["profile"].replace(",", " ").replace("/", " ").split()
        if len(figures) != len(names):
            raise forms.ValidationError(f"It has {len(figures)} figures, and needs {len(names)}.")
        faults = [
            f"{name} is missing. Write a figure, or - for none."
            if figure == MISSING
            else f"“{figure}” is not a figure for {name}."
            for name, figure in zip(names.values(), figures, strict=True)
            if not is_figure(figure)
        ]
        if faults:
            raise forms.ValidationError(" ".join(faults))
        return {key: "-" if each in DASHES else each for key, each in zip(names, figures, strict=True)}

    def clean(self) -> None:
        if not self.is_kept:
            self.errors.clear()
            return
        data, meaning = self.cleaned_data, self.meaning
        meaning.keywords += filter(None, [data.get("kind")])
        for name in names_in(data.get("keywords", "")):
            if keywords := self.vocabulary.keywords(name):
                meaning.keywords += keywords
            elif self._is_kept_as_rule(name):
                meaning.add_ability(name, "")
        self._read_rules(data.get("rules", ""))
        self._read_equipment(data.get("equipment", ""))
        for line in filter(None, data.get("unread", "").splitlines()):
            heading, _, cell = line.partition(": ")
            if self._is_kept_as_rule(heading, cell):
                meaning.add_ability(heading, cell)
        meaning.keywords = list(dict.fromkeys(meaning.keywords))
        if len(kinds := [each for each in meaning.keywords if each in self.vocabulary.table.kinds]) > 1:
            self.add_error("keywords", f"It cannot be both {joined(kinds)}.")

    def _read_rules(self, text: str) -> None:
        rules = []
        for line in text.splitlines():
            # The name of a rule that the list has already is taken whole, commas and all.
            if line in self.vocabulary.abilities and not self.vocabulary.keyword(line):
                self.meaning.abilities.setdefault(line, "")
            else:
                rules += rules_in(line)
        for name, wording in rules:
            # "Animal Hatred" is a rule of its own, and not two keywords.
            if keyword := self.vocabulary.keyword(name):
                self.meaning.keywords.append(keyword)
            if wording or not keyword:
                self.meaning.add_ability(name, wording)

    def _read_equipment(self, text: str) -> None:
        if not text or fold(text) in ("any", "all"):
            return
        kit, noted, items = [], [], [item.name for item in self.vocabulary.items]
        choices = [(_KEEP, "Only note it on the entry"), (_LEAVE_OUT, "Leave it out")]
        choices += [(f"={name}", f"It is {name}") for name in sorted(items)]
        for name in names_in(text):
            if known := self.vocabulary.kit(name):
                kit += known
                continue
            label = f"“{name}” is not in the rules’ equipment{did_you_mean(name, items, 75) or '.'}"
            answer = self._ask(f"kit-{slug(name)}", name, label, choices)
            kit += [answer[1:]] * answer.startswith("=")
            noted += [name] * (answer == _KEEP)
        if noted:
            self.meaning.add_ability(_UNKNOWN_KIT_RULE, f"{', '.join(noted)}.")
        self.meaning.kit = list(dict.fromkeys(kit))

    def _is_kept_as_rule(self, name: str, cell: str = "") -> bool:
        label = f"The column “{name}” was not understood." if cell else f"“{name}” was not understood."
        choices = [(_KEEP, "Keep it as a special rule"), (_LEAVE_OUT, "Leave it out")]
        word = f"{name}: {cell}" if cell else name
        return self._ask(f"rule-{slug(name)}", word, label, choices) == _KEEP

    def _ask(self, topic: str, word: str, label: str, choices: list[tuple[str, str]]) -> str:
        answer = ""
        if topic in self._questions.fields or len(self._questions.fields) < MOST_QUESTIONS:
            question, is_new = self._questions.ask(topic, label, choices)
            self.questions += [question] * is_new
            answer = self._questions.answer(topic)
        self.open_words += [word] * (not answer)
        return answer


class _EntryFormSet(forms.BaseFormSet):  # type: ignore[type-arg]
    @cached_property
    def kept(self) -> list[EntryForm]:
        return [form for form in self.forms if form.is_kept]

    def clean(self) -> None:
        if not self.kept:
            raise forms.ValidationError("Every row is left out, so there is nothing to save.")
        names = set()
        for form in self.kept:
            if (name := fold(form.cleaned_data.get("name", ""))) and name in names:
                form.add_error("name", "An earlier row has this name. Rename one, or leave one out.")
            names.add(name)


EntryFormSet = forms.formset_factory(
    EntryForm, _EntryFormSet, extra=0, max_num=MOST_ENTRIES, absolute_max=MOST_ENTRIES, validate_max=True
)
