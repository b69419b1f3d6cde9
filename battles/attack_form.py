"""The form that says what is attacked, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.http import QueryDict

from armoury.catalogue import catalogue_of
from armoury.edition import Edition
from armoury.names import fold
from armoury.odds import signed
from warbands.combat.attacks import Engagement, Situation
from warbands.combat.fighters import (
    Fighter,
    fighter_of,
    figures_of,
    keyword_sources,
    typical_fighter,
    typical_target,
)
from warbands.rules.loadout import loadout_of

_MOST_DICE = 12


@dataclass(frozen=True)
class Enemy:
    """An enemy on the table, with what the tracker knows of it."""

    name: str
    fighter: Fighter
    circumstances: list[str]
    has_survived: bool


def _entry_choices(edition: Edition) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each entry once, under the first list that has it."""
    groups: dict[str, list[tuple[str, str]]] = {}
    seen = set()
    for each in sorted(edition.lists.values(), key=lambda each: each.is_variant):
        for entry in each.entries:
            if entry.max != 0 and entry.key not in seen:
                seen.add(entry.key)
                groups.setdefault(each.faction, []).append((f"{each.key}/{entry.key}", entry.name))
    return list(groups.items())


def _steps(least: int, most: int) -> list[tuple[int, str]]:
    return [(step, signed(step) if step else "0") for step in range(least, most + 1)]


class AttackForm(forms.Form):
    dice = forms.TypedChoiceField(
        label="Other DICE to hit", coerce=int, choices=_steps(-_MOST_DICE, _MOST_DICE), required=False
    )
    markers = forms.TypedChoiceField(
        label="INJURY DICE spent", coerce=int, choices=_steps(-_MOST_DICE, _MOST_DICE), required=False
    )
    bloodbath = forms.BooleanField(required=False)
    survived = forms.BooleanField(label="Has been saved once", required=False)

    def __init__(
        self,
        attacker: Fighter,
        enemies: dict[str, Enemy],
        query: QueryDict,
        usual: str = "",
        circumstances: Sequence[str] = (),
    ) -> None:
        self.attacker, self.enemies, edition = attacker, enemies, attacker.edition
        figures, data = figures_of(edition), query.copy()
        target = data.setdefault("target", next(iter(enemies), typical_target(edition, usual).key))
        if not query:
            data.setlist("when", list(circumstances))
        # A newly chosen enemy comes as it stands on the table.
        if data.get("shown") != target and (enemy := enemies.get(str(target))):
            kept = [name for name in data.getlist("when") if name != figures.target_down]
            data.setlist("when", kept + enemy.circumstances)
            data["survived"] = "on" * enemy.has_survived
        for name in ("dice", "markers"):
            data.setdefault(name, "0")
        super().__init__(data, auto_id="aim-%s")
        groups: list[Any] = [
            ("On the table", [(key, enemy.name) for key, enemy in enemies.items()]),
            ("Any model", [(each.key, each.name) for each in figures.targets]),
            *_entry_choices(edition),
        ]
        self.fields["target"] = forms.ChoiceField(choices=[group for group in groups if group[1]])
        armours = _steps(min(each.armour for each in figures.targets), 0)[::-1]
        self.fields["armour"] = forms.ChoiceField(choices=[("", "Its own"), *armours], required=False)
        kinds = {"", *(weapon.kind.name for weapon in attacker.weapons)}
        self.fields["when"] = _ticks([each.name for each in figures.circumstances if each.attack in kinds])
        self.fields["has"] = _ticks(
            [
                keyword.name
                for keyword in edition.keywords
                if not keyword.matches
                and all(fold(keyword.name) != fold(each.name) for each in figures.circumstances)
                and any(c.of == "target" and (c.dice or c.survives) for c in keyword.combat or ())
            ]
        )

    @property
    def _target(self) -> Fighter:
        edition, data = self.attacker.edition, self.cleaned_data
        list_key, _, entry_key = data["target"].partition("/")
        if enemy := self.enemies.get(data["target"]):
            fighter = enemy.fighter
        elif entry_key:
            fighter = fighter_of(loadout_of(catalogue_of(edition, list_key), entry_key))
        else:
            fighter = typical_fighter(edition, data["target"])
        added = [name for name in data["has"] if name not in fighter.traits]
        armour = {figures_of(edition).armour: data["armour"]} if data["armour"] else {}
        return replace(
            fighter,
            traits=fighter.traits.union(added),
            profile=fighter.profile | armour,
            sources=(*fighter.sources, *keyword_sources(edition, added)),
        )

    def engagements(self) -> list[Engagement]:
        data, target = self.cleaned_data, self._target
        situation = Situation(
            frozenset(data["when"]),
            data["dice"] or 0,
            data["markers"] or 0,
            data["bloodbath"],
            data["survived"],
        )
        found = [Engagement(self.attacker, weapon, target, situation) for weapon in self.attacker.weapons]
        return [each for each in found if each.can_attack]

    @property
    def has_extras(self) -> bool:
        return any(
            self.data.get(name) not in (None, "", "0")
            for name in ("has", "dice", "markers", "bloodbath", "survived")
        )


def _ticks(names: list[str]) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        choices=[(name, name) for name in names], widget=forms.CheckboxSelectMultiple, required=False
    )
