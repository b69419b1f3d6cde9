"""The form in which a league or a tournament states its rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from django import forms
from django.forms.boundfield import BoundWidget

from armoury.edition import Edition
from armoury.names import slug
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.ruleset import Listing, Words
from events.merging import MergingForm
from warbands.bans import UnknownBanError, read_bans
from warbands.document import MAX_BANS, MAX_BUDGET, MAX_MODELS, MAX_NOTES, EventRules
from warbands.event_facts import event_edition
from warbands.forms import NotesField


@dataclass
class GameFields:
    """The names of the fields that apply only while one of a game's rulesets is chosen."""

    prefix: str
    # By the ruleset's ref, and then by the layer's key.
    layers: dict[str, dict[str, str]] = field(default_factory=dict)
    # By currency.
    budget: dict[str, str] = field(default_factory=dict)
    # By trait.
    bans: dict[str, str] = field(default_factory=dict)
    # Any others, as the page groups them.
    rows: list[list[str]] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [*self.budget.values(), *self.bans.values(), *chain(*self.rows)]


@dataclass(frozen=True)
class GameSection:
    """A game's part of the page: each ruleset's radio button with its layers, and then rows of fields."""

    rulesets: list[tuple[BoundWidget, list[forms.BoundField]]]
    budget: list[forms.BoundField]
    bans: list[forms.BoundField]
    rows: list[list[forms.BoundField]]


class RulesForm(MergingForm):
    """Every game's fields are on the page, so it needs no script. Only those of the chosen game are read.

    Once it is valid, `rules` and `edition` hold what it states.
    """

    budget_label = "Budget"

    def __init__(self, registry: PackRegistry, data: Any, rules: EventRules | None) -> None:
        super().__init__(data)
        self.registry, self.present = registry, rules
        self.present_edition = event_edition(rules, registry) if rules else None
        # The event's own versions stay on offer, even to an organiser who could not choose them afresh.
        self.own_packs = self.present_edition.packs if self.present_edition else ()
        listed = {each.ref: each for each in (*registry.rulesets, *self.own_packs[:1])}
        editions = {ref: registry.settled_edition((ref,)) for ref in listed}
        self.rulesets = {ref: edition for ref, edition in editions.items() if self.offers(edition)}
        choices = [(ref, edition.name) for ref, edition in self.rulesets.items()]
        self.fields["ruleset"] = forms.ChoiceField(label="Rules", choices=choices, widget=forms.RadioSelect)
        self.initial["ruleset"] = rules.edition[0] if rules else next(iter(self.rulesets), None)
        self.games: dict[str, GameFields] = {}
        for edition in self.rulesets.values():
            self._add_ruleset(edition)
        self._add_common_fields()
        if rules:
            self.track_changes()
            self._keep_unseen_layers()

    def offers(self, ruleset: Edition) -> bool:
        """An event stays with its game, since no warband can move to another."""
        return self.present_edition is None or ruleset.ruleset.game == self.present_edition.ruleset.game

    def usual_budget(self, ruleset: Edition) -> dict[str, int]:
        return ruleset.ruleset.budget

    def add_game_fields(self, game: GameFields, ruleset: Edition) -> None:
        """A subclass adds any more fields that a game needs, and names them in `game.rows`."""

    def _add_ruleset(self, edition: Edition) -> None:
        ruleset, stated = edition.ruleset, self.present
        if ruleset.game not in self.games:
            self.games[ruleset.game] = GameFields(f"{slug(ruleset.game)}-")
            self.add_game_fields(self.games[ruleset.game], edition)
        game = self.games[ruleset.game]
        game.layers[edition.key] = dict(self._add_layers(edition))
        for currency in ruleset.currencies:
            name = game.budget[currency.key] = f"{game.prefix}budget-{currency.key}"
            usual = self.usual_budget(edition).get(currency.key, 0)
            self.fields[name] = number_field(f"{self.budget_label} in {currency.key}", 0, MAX_BUDGET, usual)
            self.initial[name] = stated and stated.budget.get(currency.key)
        for trait, label in ruleset.often_banned.items():
            name = game.bans[trait] = f"{game.prefix}ban-{slug(trait)}"
            self.fields[name] = forms.BooleanField(label=f"No {label}", required=False)
            self.initial[name] = bool(stated and trait in stated.banned)

    def _add_layers(self, ruleset: Edition) -> Iterator[tuple[str, str]]:
        """A tick for each layer that Firestep ships, and a choice of version for each added pack."""
        own = {pack.key: pack for pack in self.own_packs if pack.extends == ruleset.packs[0].key}
        # Each player brings their own army book.
        offered = {each.key: each for each in self.registry.layers_of(ruleset.key) if not each.is_army}
        for key, newest in sorted((own | offered).items(), key=lambda each: each[1].rank):
            name = f"layer-{key}"
            if newest.version:
                self.fields[name] = _version_field(newest, own.get(key))
                self.initial[name] = own[key].ref if key in own else ""
            else:
                self.fields[name] = forms.BooleanField(label=newest.title, required=False)
                self.initial[name] = key in own
            yield key, name

    def _keep_unseen_layers(self) -> None:
        """Another organiser may have added a pack for which the page had no field. It counts as untouched."""
        if self["ruleset"].html_initial_name in self.data:
            names = (name for name in self.fields if name.startswith("layer-"))
            self.data = {self[name].html_initial_name: "" for name in names} | dict(self.data.items())

    def _add_common_fields(self) -> None:
        self.fields["most_models"] = number_field("Most models", 1, MAX_MODELS, "No limit")
        words = {each.ruleset.game: each.ruleset.words.models for each in self.rulesets.values()}
        counted = [f"{game} counts {word}." for game, word in words.items() if word != Words().models]
        self.fields["most_models"].help_text = " ".join(counted)
        hint = (
            "Models, kit, keywords, kinds of kit or lists, one to a line. "
            "Kit that a model always has stays allowed: to keep that out, ban the model."
        )
        self.fields["banned"] = _text_field("Banned by name", hint, MAX_BANS * 100)
        self.fields["text"] = _text_field(
            "Other rules", "Players read these. Firestep does not check them.", MAX_NOTES
        )
        if stated := self.present:
            ticked = {trait for game in self.games.values() for trait in game.bans}
            typed = "\n".join(name for name in stated.banned if name not in ticked)
            self.initial.update(most_models=stated.most_models, banned=typed, text=stated.text)

    @property
    def sections(self) -> list[GameSection]:
        options = {option.data["value"]: option for option in self["ruleset"]}
        sections, shown = [], set[str]()
        for game in self.games.values():
            rulesets = []
            for ref, layers in game.layers.items():
                # Two versions of one ruleset share their layers' fields.
                rulesets.append((options[ref], [self[name] for name in layers.values() if name not in shown]))
                shown.update(layers.values())
            groups = (game.budget.values(), game.bans.values(), *game.rows)
            budget, bans, *rows = ([self[name] for name in group] for group in groups)
            sections.append(GameSection(rulesets, budget, bans, rows))
        return sections

    def clean(self) -> None:
        if "ruleset" not in self.cleaned_data:
            return
        ruleset = self.rulesets[self.cleaned_data["ruleset"]]
        self.game = self.games[ruleset.ruleset.game]
        # The fields of other games are hidden, so what they hold must not stop the form.
        for name in (name for game in self.games.values() if game is not self.game for name in game.names):
            self.errors.pop(name, None)
        if self.errors:
            return
        try:
            self.edition = self._read_edition(ruleset)
        except NotInstalledError as error:
            raise forms.ValidationError({"ruleset": f"{error}."}) from None
        self.rules = EventRules(
            edition=tuple(pack.ref for pack in self.edition.packs),
            budget=self._read_budget(),
            most_models=self.cleaned_data["most_models"],
            banned=self._read_bans(),
            text=self.cleaned_data["text"],
        )

    def _read_edition(self, ruleset: Edition) -> Edition:
        given = {key: self.cleaned_data[name] for key, name in self.game.layers[ruleset.key].items()}
        refs = {key: key if value is True else value for key, value in given.items() if value}
        ranks = {each.key: each.rank for each in (*self.registry.layers_of(ruleset.key), *self.own_packs)}
        layers = (refs[key] for key in sorted(refs, key=lambda key: ranks[key]))
        return self.registry.settled_edition((ruleset.key, *layers))

    def _read_budget(self) -> dict[str, int]:
        currencies = [each.key for each in self.edition.ruleset.currencies if each.key in self.game.budget]
        given = {key: self.cleaned_data[self.game.budget[key]] for key in currencies}
        return {key: amount for key, amount in given.items() if amount is not None}

    def _read_bans(self) -> tuple[str, ...]:
        earlier = self.present.banned if self.present else ()
        kept = earlier if self.present_edition and self.present_edition.path == self.edition.path else ()
        try:
            typed = read_bans(self.cleaned_data["banned"], self.edition, kept)
        except UnknownBanError as error:
            raise forms.ValidationError({"banned": str(error)}) from None
        ticked = [trait for trait, name in self.game.bans.items() if self.cleaned_data[name]]
        banned = tuple(dict.fromkeys([*ticked, *typed]))
        if len(banned) > MAX_BANS:
            raise forms.ValidationError({"banned": f"An event can ban {MAX_BANS} things at most."})
        return earlier if set(banned) == set(earlier) else banned


def number_field(label: str, least: int, most: int, usual: object) -> forms.IntegerField:
    """Left empty, the `usual` value holds."""
    widget = forms.NumberInput(attrs={"placeholder": usual, "inputmode": "numeric"})
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=False, widget=widget)


def _text_field(label: str, hint: str, max_length: int) -> forms.CharField:
    found = NotesField(max_length)
    found.label, found.help_text = label, hint
    found.widget = forms.Textarea(attrs={"rows": 3, "maxlength": max_length})
    return found


def _version_field(newest: Listing, own: Listing | None) -> forms.ChoiceField:
    """An event that has the pack is offered every version, so that it can take back a move."""
    numbers = range(newest.version, 0, -1) if own else [newest.version]
    versions = {f"{newest.key}@{number}": f"Version {number}" for number in numbers}
    is_behind = own and own.version < newest.version
    hint = f"It has a version {newest.version}, which you can move to." if is_behind else ""
    choices = [("", "Not used"), *versions.items()]
    return forms.ChoiceField(label=newest.name, choices=choices, required=False, help_text=hint)
