"""The player's answers about a draft: its rules and list, its unknown names, and what its format lacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from armoury.names import fold
from armoury.registry import PackRegistry
from armoury.schema.base import Named
from importers.draft import Draft, DraftCampaign, DraftItem, edition_at
from importers.matching.result import ImportMatch, Unmatched
from importers.matching.search import best_match
from importers.matching.vocabulary import vocabulary_of
from rosters.formats.roster_import import Note
from warbands.careers import call_names, career_remarks, mark_name, standing_of, stored_names
from warbands.comparison import problem_lines
from warbands.document import MAX_BUDGET, MAX_GAMES, MAX_XP
from warbands.rules import SheetModel
from warbands.rules.perks import is_elite
from warbands.rules.unread import line_key, verdict_word
from warbands.stat_blocks import totals_line

# An answer that is no name: the line is only a note, and was no purchase.
_NOTE_ONLY = "-"


@dataclass(frozen=True)
class Review:
    draft: Draft
    match: ImportMatch
    form: "ReviewForm"

    def context(self) -> dict[str, Any]:
        """What the review's page shows."""
        match, sheet = self.match, self.match.sheet
        price, rows, standing = sheet.catalogue.edition.short_price, self._rows(), standing_of(sheet)
        stores = {sheet.words.arsenal.capitalize(): stored_names(sheet)}
        stores |= {"Discoveries": standing.discoveries, "The fallen": standing.fallen} if standing else {}
        stated = match.stated and price(match.stated)
        return {
            "form": self.form,
            "questions": self.form.questions,
            "sheet": sheet,
            "to_confirm": match.to_confirm,
            "rows": rows,
            "has_prices": match.stated is not None or any(row["theirs"] for row in rows),
            "total": {"ours": price(sheet.cost), "theirs": stated, "differs": match.has_other_total},
            "notes": [note.message for note in self._notes if note.model not in match.prices],
            "lines": {"totals": totals_line(sheet), "verdict": verdict_word(sheet)},
            "stores": [(label, names) for label, names in stores.items() if names],
            "problems": problem_lines(sheet, sheet.problems),
        }

    @property
    def _notes(self) -> list[Note]:
        """The page shows the other kinds in its table and its questions."""
        return [note for note in self.match.imported.notes if note.code in ("guess", "unread")]

    def _rows(self) -> list[dict[str, Any]]:
        match, price = self.match, self.match.sheet.catalogue.edition.short_price
        first_models = {match.imported.lines[model.id]: model for model in reversed(match.sheet.models)}
        return [
            {
                "model": first_models[index],
                "about": _about(first_models[index]),
                "count": self.draft.models[index].count,
                "ours": price(ours),
                "theirs": "" if theirs is None else price(theirs),
                "differs": index in match.mispriced,
                "notes": [note.message for note in self._notes if note.model == index],
            }
            for index, (ours, theirs) in sorted(match.prices.items())
        ]


def _about(model: SheetModel) -> str:
    rules, career = model.loadout.catalogue.edition.campaign, model.career
    marks = [mark_name(rules, mark) for mark in (*career.skills, *career.injuries) if rules]
    parts = [*career_remarks(model), ", ".join(piece.name for piece in model.bought), ", ".join(marks)]
    return " · ".join(filter(None, parts))


def review(draft: Draft, answers: Any, registry: PackRegistry) -> Review:
    """`answers` is the posted form, or nothing at first."""
    placed = _with_lines_settled(_placed(draft, answers, registry), answers)
    first = best_match(placed, registry)
    form = ReviewForm(draft, placed, first, registry, answers)
    if not answers:
        return Review(placed, first, form)
    form.is_valid()  # an answer that no longer fits the list is just left out
    answered = form.applied_to(placed)
    return Review(answered, best_match(answered, registry), form)


def _placed(draft: Draft, answers: Any, registry: PackRegistry) -> Draft:
    """The draft under the chosen rules and list. Other rules may lack the list, which is then inferred."""
    if not (path := answers.get("edition")) or path not in (draft.edition, *dict(registry.editions())):
        return draft
    update: dict[str, Any] = {"edition": path}
    edition, key = edition_at(path, registry), answers.get("list", "")
    if found := edition.lists.get(key) or edition.lists_by_any_name.get(fold(key)):
        update |= {"faction": [found.faction], "variant": [found.name] if found.is_variant else []}
    return draft.model_copy(update=update)


def _with_lines_settled(draft: Draft, answers: Any) -> Draft:
    """This comes before the other questions, which may be about the models that a line turns out to hold."""
    given = {line: answers.get(f"line-{line_key(line)}") for line in draft.unread}
    noted = [line for line, answer in given.items() if answer == _NOTE_ONLY]
    taken = [each for each in draft.interpretations if given.get(each.line) == each.label]
    settled = {*noted, *(each.line for each in taken)}
    update = {
        "unread": [line for line in draft.unread if line not in settled],
        "notes": "\n".join(filter(None, [draft.notes, *noted])),
        "noted": noted,
        "models": [*draft.models, *(model for each in taken for model in each.models)],
    }
    return draft.model_copy(update=update)


class ReviewForm(forms.Form):
    def __init__(
        self, draft: Draft, placed: Draft, match: ImportMatch, registry: PackRegistry, answers: Any
    ) -> None:
        """`draft` is as the file has it, and `placed` is the one that was matched."""
        super().__init__()
        self.match, self.edition = match, match.sheet.catalogue.edition
        self.currencies = [currency.key for currency in self.edition.ruleset.currencies]
        self.unknown = {each.key: each for each in match.unmatched}
        lines = filter(None, (*draft.unread, *match.missed_lines))
        self.unread = {f"line-{line_key(line)}": line for line in lines}
        # The page sends these back, which tells a budget that was typed from one that was only shown.
        self.suggested: dict[str, int] = {}
        self._ask_about_the_list(draft, registry)
        self._ask_about_names_and_lines(draft)
        if match.sheet.document.campaign:
            self._ask_about_the_campaign(placed)
        else:
            for key in self.currencies:
                self.suggested[f"budget-{key}"] = amount = match.sheet.budget.get(key, 0)
                self.fields[f"budget-{key}"] = _figure(key.capitalize(), 0, MAX_BUDGET, amount)
        if answers:
            self._bind(answers)

    def _bind(self, answers: QueryDict) -> None:
        # A field that has only now appeared starts from what was worked out for it.
        data = {name: field.initial for name, field in self.fields.items()} | answers.dict()
        data |= {"edition": self.edition.path, "list": self.match.sheet.catalogue.list.key}
        for name, amount in self.suggested.items():
            usual = self.edition.ruleset.budget.get(name.removeprefix("budget-"), 0)
            if answers.get(name) == answers.get(f"suggested-{name}", str(usual)):
                data[name] = amount
        self.data, self.is_bound = data, True

    def _ask_about_the_list(self, draft: Draft, registry: PackRegistry) -> None:
        edition, own = self.edition, self.match.sheet.catalogue.list
        lists = [
            (faction.name, [(each.key, each.name) for each in (faction, *edition.variants_of(faction))])
            for faction in edition.factions.values()
        ]
        # The file may name an earlier version of a pack, which the registry no longer offers.
        named = [edition, *([edition_at(draft.edition, registry)] if draft.edition else [])]
        paths = dict(registry.editions(registry.rulesets_of(edition.ruleset.game)))
        paths |= {each.path: each.name for each in named}
        self.fields["edition"] = forms.ChoiceField(label="Rules", choices=paths.items(), initial=edition.path)
        self.fields["list"] = forms.ChoiceField(label="List", choices=lists, initial=own.key)

    def _ask_about_names_and_lines(self, draft: Draft) -> None:
        for key, name in self.unknown.items():
            hint = f"Did you mean {name.suggestions[0]}?" if name.suggestions and not name.assumed else ""
            self.fields[key] = forms.ChoiceField(
                label=f"“{name.name}”", required=False, choices=self._meanings(name), help_text=hint
            )
        for key, line in self.unread.items():
            labels = {each.label: each.label for each in draft.interpretations if each.line == line}
            choices = [("", "Decide later"), (_NOTE_ONLY, "Only a note"), *labels.items()]
            self.fields[key] = forms.ChoiceField(
                label=f"“{line}”", required=False, choices=choices, initial="", widget=forms.RadioSelect
            )

    def _meanings(self, unknown: Unmatched) -> list[Any]:
        vocabulary = vocabulary_of(self.match.sheet.catalogue)
        others: dict[str, Sequence[Named]] = {"model": vocabulary.hireable, "item": vocabulary.on_sale}
        names = sorted({thing.name for thing in others.get(unknown.kind, ())} - set(unknown.suggestions))
        groups = [("Did you mean", unknown.suggestions), ("Others", names)]
        is_purchase = unknown.kind in ("model", "item")
        if unknown.assumed:
            kinds = [(name, name) for name in unknown.suggestions]
            return [("", f"Not sure: take {unknown.assumed}"), *kinds]
        return [
            ("", "Keep it, marked as a problem" if is_purchase else "Keep it as a note"),
            *([(_NOTE_ONLY, "Keep it only as a note")] if is_purchase else []),
            *((label, [(name, name) for name in found]) for label, found in groups if found),
        ]

    def _ask_about_the_campaign(self, draft: Draft) -> None:
        sheet = self.match.sheet
        campaign = sheet.document.campaign
        assert campaign
        self.fields["game"] = forms.IntegerField(
            label="Next game", min_value=1, max_value=MAX_GAMES, initial=campaign.game
        )
        picked = sheet.system.state_fields(sheet)
        for field, options in sheet.system.open_options(sheet).items():
            choices = [("", "Choose…"), *((each.name, each.name) for each in options)]
            self.fields[field] = forms.ChoiceField(
                label=field.capitalize(), required=False, choices=choices, initial=picked.get(field, "")
            )
        for key in self.currencies:
            amount = sheet.purse[key]
            self.fields[f"unspent-{key}"] = _figure(f"Unspent {key}", -MAX_BUDGET, MAX_BUDGET, amount)
        names_by_id = call_names(sheet)
        for model in filter(is_elite, sheet.models):
            index = self.match.imported.lines[model.id]
            if draft.models[index].xp is None and f"xp-{index}" not in self.fields:
                self.fields[f"xp-{index}"] = _figure(names_by_id[model.id], 0, MAX_XP, model.career.xp)

    def group(self, *starts: str) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(starts)]

    @property
    def questions(self) -> dict[str, list[forms.BoundField]]:
        return {
            "unread": [self[key] for key in self.unread],
            "unknown": [self[key] for key in self.unknown],
            "budget": self.group("budget-"),
            "campaign": self.group("game", "unspent-") + self.group("patron"),
            "xp": self.group("xp-"),
        }

    def _amounts(self, start: str) -> dict[str, int]:
        given = {key: self.cleaned_data.get(f"{start}-{key}") for key in self.currencies}
        return {key: amount for key, amount in given.items() if amount is not None}

    def applied_to(self, draft: Draft) -> Draft:
        draft, data = draft.model_copy(deep=True), self.cleaned_data
        for index, model in enumerate(draft.models):
            if (xp := data.get(f"xp-{index}")) is not None:
                model.xp = xp
        self._rename(draft)
        answered = {key: each.name for key, each in self.unknown.items()} | self.unread
        draft.noted += [text for key, text in answered.items() if data.get(key) == _NOTE_ONLY]
        if "game" not in self.fields:
            if any(data.get(name) not in (None, amount) for name, amount in self.suggested.items()):
                draft.budget, draft.has_exact_budget = self._amounts("budget"), True
            return draft
        draft.campaign = draft.campaign or DraftCampaign()
        draft.campaign.game = data.get("game") or draft.campaign.game
        draft.unspent = self._amounts("unspent")
        draft.patron = [data["patron"]] if data.get("patron") else draft.patron
        return draft

    def _answer(self, kind: str, names: list[str]) -> str:
        return str(self.cleaned_data.get(f"{kind}-{fold(names[0])}") or "") if names else ""

    def _renamed(self, kind: str, items: list[DraftItem], notes: list[str]) -> list[DraftItem]:
        answers = [(item, self._answer(kind, item.names)) for item in items]
        notes += [item.names[0] for item, answer in answers if answer == _NOTE_ONLY]
        return [
            item.model_copy(update={"names": [answer]}) if answer else item
            for item, answer in answers
            if answer != _NOTE_ONLY
        ]

    def _rename(self, draft: Draft) -> None:
        notes, models = [draft.notes], []
        for model in draft.models:
            own, answer = [model.notes], self._answer("model", model.entry)
            if answer == _NOTE_ONLY:
                names = [model.name, model.entry[0], *(each.names[0] for each in model.kit)]
                notes.append(", ".join(filter(None, names)))
                continue
            model.entry = [answer] if answer else model.entry
            model.kit = self._renamed("item", model.kit, own)
            model.skills = self._renamed("skill", model.skills, own)
            model.injuries = self._renamed("injury", model.injuries, own)
            model.notes = "\n".join(filter(None, own))
            models.append(model)
        draft.models, draft.arsenal = models, self._renamed("item", draft.arsenal, notes)
        draft.options = [self._answer("option", [text]) or text for text in draft.options]
        draft.patron = [answer] if (answer := self._answer("Patron", draft.patron)) else draft.patron
        if draft.campaign and draft.campaign.discoveries:
            draft.campaign.discoveries = self._renamed("discovery", draft.campaign.discoveries, notes)
        draft.notes = "\n".join(filter(None, notes))


def _figure(label: str, least: int, most: int, initial: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=False, initial=initial)
