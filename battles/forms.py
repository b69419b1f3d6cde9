"""The forms that start and end a game."""

from random import SystemRandom
from typing import Any

from django import forms

from armoury.edition import Edition
from armoury.registry import PackRegistry
from armoury.scenarios import RollsError, editions_of_game, generator_of, roll_scenario, rolled_scenario
from armoury.schema.battle import Scenario
from battles.recording import MOST_EVENTS, army_of
from battles.setup import Setup
from campaigns.forms.fields import CountField, LineField
from campaigns.leagues.board import opponents_in
from campaigns.models import OUTCOMES, Fixture, Seat
from rosters.formats.decode import UnreadableError
from rosters.links import SHARE_LINK, shared_sheet
from warbands.commands import CommandForm
from warbands.document import MAX_MODELS, MAX_NAME
from warbands.revisions import sheet_of
from warbands.rules import Sheet

_RANDOM = "random"


class StartForm(forms.Form):
    opponent = LineField(500, label="Opponent’s name, or share link", required=False)
    models = CountField("Their models", 0, MAX_MODELS)
    rolls = LineField(40, label="Dice of a scenario that is rolled already", required=False)

    def __init__(self, sheet: Sheet, seat: Seat | None, registry: PackRegistry, data: Any) -> None:
        super().__init__(data)
        self.sheet, self.registry, own = sheet, registry, sheet.catalogue.edition
        self.seats = seat.league.seats if seat else Seat.objects.none()
        if seat and (rivals := opponents_in(seat.league, besides=seat)):
            choices = [("", "An outsider"), *((each.seat, label) for label, each in rivals.items())]
            self.fields["seat"] = forms.ChoiceField(label="From the league", choices=choices, required=False)
        editions = editions_of_game(registry, own)
        self.scenarios = {
            f"{edition.key}/{key}": (edition, scenario)
            for edition in editions
            for key, scenario in edition.scenarios.items()
        }
        self.generator = next(filter(generator_of, editions), None)
        groups = [
            (
                e.packs[0].name,
                [(f"{e.key}/{key}", f"{each.number} · {each.name}") for key, each in e.scenarios.items()],
            )
            for e in editions
        ]
        rolled = [(_RANDOM, "Roll a random scenario")] if self.generator else []
        self.fields["scenario"] = forms.ChoiceField(
            required=False, choices=[("", "None, or one of our own"), *rolled, *groups]
        )

    def start_from(self, fixture: Fixture, seat: Seat) -> None:
        named = (key for key, (_, scenario) in self.scenarios.items() if scenario.name == fixture.scenario)
        self.initial.update(seat=fixture.opponent_of(seat).key, scenario=next(named, ""))

    def clean_opponent(self) -> str:
        text, self.their_sheet = str(self.cleaned_data["opponent"]), None
        if found := SHARE_LINK.search(text):
            try:
                self.their_sheet = shared_sheet(found.group(1), self.registry)
            except UnreadableError:
                raise forms.ValidationError("that link is revoked, or belongs to another server.") from None
            if self.their_sheet.catalogue.edition.ruleset.game != self.sheet.catalogue.edition.ruleset.game:
                raise forms.ValidationError("that warband is for another game.")
        elif "://" in text:
            raise forms.ValidationError("only this server’s share links can be read. Give a name instead.")
        elif len(text) > MAX_NAME:
            raise forms.ValidationError(f"a name has {MAX_NAME} characters at most.")
        return text

    def clean_rolls(self) -> Scenario | None:
        if not (self.generator and self.cleaned_data["rolls"]):
            return None
        try:
            return rolled_scenario(self.generator, self.cleaned_data["rolls"])
        except RollsError as error:
            raise forms.ValidationError(str(error)) from None

    def _scenario(self) -> tuple[Edition, Scenario] | None:
        edition, data = self.generator, self.cleaned_data
        if edition and (data["rolls"] or data["scenario"] == _RANDOM):
            return edition, data["rolls"] or rolled_scenario(edition, roll_scenario(edition, SystemRandom()))
        return self.scenarios.get(data["scenario"])

    @property
    def setup(self) -> Setup:
        data, chosen = self.cleaned_data, self._scenario()
        link = SHARE_LINK.search(data["opponent"])
        seat = self.seats.filter(key=data.get("seat") or "").first()
        theirs = sheet_of(seat.warband.latest, self.registry) if seat else self.their_sheet
        if link and not seat:
            seat = self.seats.filter(warband__share_links__token=link.group(1)).first()
        return Setup(
            ours=army_of(self.sheet),
            opponent=theirs.name[:MAX_NAME] if theirs else data["opponent"] or "Opponent",
            theirs=army_of(theirs) if theirs else None,
            their_models=data["models"],
            their_seat=seat.key if seat else None,
            scenario=chosen[1] if chosen else None,
            scenario_source=chosen[0].source(chosen[1]) if chosen else "",
        )


class OutcomeForm(CommandForm):
    outcome = LineField(required=False)
    # The outcome that the page showed.
    was = LineField(required=False)

    def clean_outcome(self) -> str | None:
        """The page asks again for one that is missing or unknown."""
        return self.cleaned_data["outcome"] if self.cleaned_data["outcome"] in OUTCOMES else None

    def clean_was(self) -> str | None:
        return self.cleaned_data["was"] if "was" in self.data else None


class LateEventsForm(CommandForm):
    taps = CountField("Events that the page knew of", 0, MOST_EVENTS)
