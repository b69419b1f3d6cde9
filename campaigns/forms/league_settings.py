"""The form that founds a league, or changes its name, time zone, rules and ending."""

import re
from typing import Any

from django import forms
from django.utils.text import slugify

from armoury.edition import Edition
from armoury.registry import PackRegistry
from campaigns.forms.ending import EndingFields
from campaigns.forms.fields import LineField
from campaigns.models import League
from events.forms import GameFields, RulesForm, number_field
from events.time_zones import time_zone_field
from warbands.document import MAX_BUDGET, MAX_GAMES, MAX_PERCENT, MAX_TARGET, Ending, Multipliers
from warbands.event_facts import RESULTS, budget_steps_label
from warbands.text import whole_number


class BudgetStepsField(LineField):
    def __init__(self, edition: Edition) -> None:
        hint = (
            f"The most that a Force may cost, as in 700, 800, 900. The last holds for every later "
            f"{edition.ruleset.words.game}. Left empty, it is the book’s, and never under the starting size."
        )
        super().__init__(MAX_GAMES * 9, label=budget_steps_label(edition), help_text=hint, required=False)

    def clean(self, value: Any) -> tuple[int, ...]:
        text = super().clean(value)
        if re.search(r"\b\d{1,2},\d{3}", text):
            raise forms.ValidationError("Write thousands without a comma, as in 1200.")
        words = text.replace(",", " ").split()
        steps = tuple(whole_number(word) or 0 for word in words)
        if len(steps) > MAX_GAMES or not all(0 < step <= MAX_BUDGET for step in steps):
            raise forms.ValidationError(f"Give up to {MAX_GAMES} whole numbers, from 1 to {MAX_BUDGET:,}.")
        return steps


class LeagueForm(RulesForm):
    """A game whose campaign has a number of games asks for that. Any other has fields for how it ends."""

    budget_label = "Starting size"

    name = LineField(label="Name of the league")

    def __init__(self, registry: PackRegistry, data: Any, league: League | None = None) -> None:
        self.league = league
        # Both are by the prefix of the game's fields.
        self.endings: dict[str, EndingFields] = {}
        self.lengths: dict[str, str] = {}
        super().__init__(registry, data, league.rules if league else None)
        self.initial["name"] = league and league.name
        self.time_zone = league.time_zone if league else "UTC"
        field = time_zone_field(self.time_zone, is_guessed=not (league or self.is_bound))
        field.required, field.help_text = False, "For the dates of games."
        self.fields["time_zone"] = field
        if league:
            self.track_changes()

    def offers(self, ruleset: Edition) -> bool:
        """A league stays with its campaign system, which scored its games."""
        present = self.present_edition
        is_same_system = present is None or ruleset.ruleset.system == present.ruleset.system
        return ruleset.campaign is not None and is_same_system and super().offers(ruleset)

    def usual_budget(self, ruleset: Edition) -> dict[str, int]:
        assert ruleset.campaign
        return ruleset.ruleset.budget | {
            ruleset.ruleset.currencies[0].key: ruleset.campaign.starting_funds(0)
        }

    def add_game_fields(self, game: GameFields, ruleset: Edition) -> None:
        assert ruleset.campaign
        self._add_ending(game, ruleset)
        stated, points = self.present, ruleset.campaign.figures.points

        def add(name: str, field: forms.Field, initial: object) -> str:
            self.fields[game.prefix + name], self.initial[game.prefix + name] = field, initial
            return game.prefix + name

        steps = stated and ", ".join(map(str, stated.budget_steps))
        percents = (stated.multipliers if stated else Multipliers()).model_dump(exclude_defaults=True)
        own_points = stated.points if stated else {}
        game.rows += [
            [add("steps", BudgetStepsField(ruleset), steps)],
            [
                add(kind, number_field(f"{kind.capitalize()}, in %", 0, MAX_PERCENT, 100), percents.get(kind))
                for kind in Multipliers.model_fields
            ],
            [
                add(
                    key,
                    number_field(f"{RESULTS[key].capitalize()} scores", 0, 999, usual),
                    own_points.get(key),
                )
                for key, usual in points.items()
            ],
        ]

    def _add_ending(self, game: GameFields, ruleset: Edition) -> None:
        assert ruleset.campaign
        if ruleset.campaign.figures.ending.is_stated:
            group = self.endings[game.prefix] = EndingFields(self, ruleset, f"{slugify(ruleset.key)}-")
            group.show(self.league.ending if self.league else None)
            game.rows.append([group.prefix + name for name in group.names])
        else:
            name = self.lengths[game.prefix] = f"{game.prefix}length" if self.lengths else "length"
            self.fields[name] = forms.IntegerField(label="Number of games", min_value=1, max_value=MAX_TARGET)
            # The fields of a game that is not chosen are hidden, and a browser must not insist on those.
            self.use_required_attribute = False
            self.initial[name] = self.league.length if self.league else ruleset.campaign.games
            game.rows.append([name])

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        given = {name.removeprefix(self.game.prefix): self.cleaned_data[name] for name in self.game.names}
        percents = {kind: given[kind] for kind in Multipliers.model_fields if given[kind] is not None}
        usual = self.edition.campaign.figures.points if self.edition.campaign else {}
        own = {
            "budget_steps": given["steps"],
            "multipliers": Multipliers(**percents),
            "points": {key: given[key] for key in usual if given.get(key) not in (None, usual[key])},
        }
        self.rules = self.rules.model_copy(update=own)
        self.time_zone = self.cleaned_data["time_zone"] or self.time_zone
        self._read_ending()

    def _read_ending(self) -> None:
        group = self.endings.get(self.game.prefix)
        self.was_rolled = bool(group and group.is_rolled)
        if group is None:
            self.ending = Ending(kind="games", target=self.cleaned_data[self.lengths[self.game.prefix]])
        elif ending := group.read():
            self.ending = ending
        else:
            self.add_error(f"{group.prefix}ends", "Choose one.")
