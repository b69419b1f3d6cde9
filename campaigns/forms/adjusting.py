"""The forms for changes by hand to a warband. Each makes its own edit."""

from collections.abc import Callable, Iterable, Mapping
from types import SimpleNamespace
from typing import Any, ClassVar

from django import forms
from django.utils.text import capfirst

from armoury.campaign_rules import CampaignRules
from armoury.names import with_article
from campaigns import adjustments
from campaigns.forms.fields import AmountsForm, CountField, LineField
from events.merging import MergingForm
from warbands.builder.picker import tab_of
from warbands.careers import call_names, discovery_name
from warbands.document import MAX_GAMES, Campaign, Discovery, Document
from warbands.edits import Change
from warbands.rules import Sheet

_BLANK = [("", "Choose one")]
_GONE = {"invalid_choice": "That is no longer there to choose. It may have been changed on another device."}


def grouped_choices(options: list[tuple[str, str, str]], blank: list[tuple[str, str]] = _BLANK) -> list[Any]:
    """From (group, value, label)."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for group, value, label in options:
        groups.setdefault(group, []).append((value, label))
    return [*blank, *groups.items()]


class Adjustment(AmountsForm, MergingForm):
    title = ""
    button = "Apply"
    # The warband's earlier documents, latest first, for an edit that reverses another.
    earlier: Callable[[], Iterable[Document]] = tuple

    def __init__(self, sheet: Sheet, data: Any, prefix: str) -> None:
        super().__init__(data, prefix=prefix)
        rules, campaign = sheet.catalogue.edition.campaign, sheet.document.campaign
        assert rules
        assert campaign
        self.words = sheet.catalogue.edition.ruleset.words
        self.add_fields(sheet, rules, campaign)
        self.fields["reason"] = LineField(label="Reason", max_length=200)
        self.fields["reason"].widget.attrs["list"] = "reasons"
        if self.is_bound:  # as a plain dictionary, which merging can copy without losing any ticks
            self.data = data.dict() | {key: data.getlist(key) for key in data if key.endswith("-dropped")}

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        """Adds the fields that come before the reason, if there are any."""

    def show_values(self, stored: object, names: Iterable[str]) -> None:
        """`stored` has an attribute for each of these fields."""
        for name in names:
            self.initial[name] = getattr(stored, name)
            self.fields[name].show_hidden_initial = True

    @property
    def changes(self) -> dict[str, Any]:
        """The shown values that its user changed, and no others."""
        return {name: new for name, old in self.initial.items() if (new := self.cleaned_data[name]) != old}

    def edit(self, sheet: Sheet) -> Change:
        raise NotImplementedError

    @property
    def reason(self) -> str:
        return str(self.cleaned_data["reason"])


class MoneyForm(Adjustment):
    title, button = "Strongbox and Victory Points", "Add to the ledger"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        self.fields["sign"] = forms.ChoiceField(label="Change", choices=[("1", "Gain"), ("-1", "Lose")])
        self.add_amounts(sheet.catalogue.edition)
        self.fields["points"] = CountField("Points", 0, 999)

    def edit(self, sheet: Sheet) -> Change:
        sign = int(self.cleaned_data["sign"])
        amounts = {currency: sign * amount for currency, amount in self.amounts.items()}
        return adjustments.post_amounts(sheet, amounts, sign * self.cleaned_data["points"], self.reason)


class FiguresForm(Adjustment):
    """A system's subclass adds a field for each part of its state that can be set by hand."""

    title = "The next game"
    # What the ledger calls a field, where that is not its label.
    wordings: ClassVar[Mapping[str, str]] = {"game": "next game"}

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        label = f"Next {sheet.words.game}"
        self.fields["game"] = forms.IntegerField(label=label, min_value=1, max_value=MAX_GAMES)
        self.fields |= self.state_fields(sheet)
        state = sheet.system.state.of(sheet.document)
        self.show_values(SimpleNamespace(game=campaign.game, **dict(state)), self.fields)

    def state_fields(self, sheet: Sheet) -> dict[str, forms.Field]:
        return {}

    def edit(self, sheet: Sheet) -> Change:
        told = {}
        for name, value in self.changes.items():
            field = self.fields[name]
            shown = "none" if value == "" else dict(getattr(field, "choices", ())).get(value, value)
            words = ("yes" if shown else "no") if isinstance(shown, bool) else shown
            told[name] = f"{self.wordings.get(name, field.label)} to {words}"
        return adjustments.set_figures(sheet, self.changes, self.reason, told)


class AddItemForm(Adjustment):
    title = "Gain an item for free"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        catalogue = sheet.catalogue
        self.button = f"Add to the {self.words.arsenal}"
        offers = [
            o for o in catalogue.offers.values() if not (o.lender or o.is_upgrade or o.category.is_upgrade)
        ]
        sold = {offer.item.key for offer in offers}
        items = [item for item in catalogue.edition.items.values() if item.key not in sold]
        others = [item for item in items if not catalogue.edition.categories[item.category].is_upgrade]
        options = [(tab_of(offer), offer.key, offer.item.name) for offer in offers]
        options += [
            ("Not in this armoury", item.key, item.name) for item in sorted(others, key=lambda i: i.name)
        ]
        self.fields["item"] = forms.ChoiceField(choices=grouped_choices(options))

    def edit(self, sheet: Sheet) -> Change:
        return adjustments.add_item(sheet, self.cleaned_data["item"], self.reason)


class LoseItemForm(Adjustment):
    title, button = "Lose an item", "Lose it"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        names = call_names(sheet)
        options = [
            (capfirst(self.words.arsenal), str(stored.copy.id), stored.offer.item.name)
            for stored in sheet.arsenal
        ]
        options += [(names[m.id], str(copy.id), piece.name) for m in sheet.models for copy, piece in m.copies]
        self.fields["item"] = forms.TypedChoiceField(
            coerce=int, choices=grouped_choices(options), error_messages=_GONE
        )

    def edit(self, sheet: Sheet) -> Change:
        return adjustments.lose_item(sheet, self.cleaned_data["item"], self.reason)


class AddModelForm(Adjustment):
    button = "Add to the roster"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        self.title = f"Gain {with_article(self.words.model)} for free"
        entries = [(key, entry.name) for key, entry in sheet.catalogue.entries.items()]
        self.fields["entry"] = forms.ChoiceField(
            label=capfirst(self.words.model), choices=[*_BLANK, *entries]
        )

    def edit(self, sheet: Sheet) -> Change:
        return adjustments.add_model(sheet, self.cleaned_data["entry"], self.reason)


class DiscoveryForm(Adjustment):
    title = "Record or strike out a discovery"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        def option(group: str, found: Discovery) -> tuple[str, str, str]:
            return group, f"{found.location} {found.find}", discovery_name(rules, found)

        known = {found.location for found in campaign.discoveries}
        options = [option("Strike out", found) for found in campaign.discoveries]
        options += [
            option(f"Record: {location.table or 'Other'}", Discovery(location=key, find=find.key))
            for key, location in rules.locations.items()
            for find in location.finds
            if key not in known and find.lists.matches(sheet.catalogue.traits)
        ]
        hint = "Lasting effects apply. Add any money or kit that it gave separately."
        self.fields["discovery"] = forms.ChoiceField(
            choices=grouped_choices(options), help_text=hint, error_messages=_GONE
        )
        # What the page offered to strike out. By now, another device may have done what the player asks.
        self.on_record = ",".join(f"{found.location} {found.find}" for found in campaign.discoveries)
        self.fields["on_record"] = forms.CharField(
            widget=forms.HiddenInput, required=False, initial=self.on_record
        )

    def clean(self) -> None:
        self.was_on_record = self.data.get(self.add_prefix("on_record"), self.on_record).split(",")
        # If the form comes back, it offers what is on record now.
        self.data = {**self.data, self.add_prefix("on_record"): self.on_record}

    def edit(self, sheet: Sheet) -> Change:
        chosen = self.cleaned_data["discovery"]
        location, _, find = chosen.partition(" ")
        if chosen in self.was_on_record:
            return adjustments.strike_discovery(sheet, location, find, self.reason)
        return adjustments.record_discovery(sheet, location, find, self.reason, self.earlier())


WARBAND_FORMS: dict[str, type[Adjustment]] = {
    "money": MoneyForm,
    "figures": FiguresForm,
    "gain": AddItemForm,
    "lose": LoseItemForm,
    "model": AddModelForm,
}
