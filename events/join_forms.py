"""The forms of the joining sequence."""

from typing import Any

from django import forms
from django.http import QueryDict

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition
from armoury.registry import NotInstalledError, PackRegistry
from events.joining import Candidate, Entrance
from warbands.access import latest_player_name, player_id
from warbands.forms import NameField
from warbands.models import Player


class BuildForm(forms.Form):
    """A list of the event's edition, or of the player's own army book or pasted table."""

    faction = forms.ChoiceField(
        error_messages={"required": "Choose one.", "invalid_choice": "The event’s rules have no such list."}
    )
    begin = forms.ChoiceField(choices=[("starter", "starter"), ("empty", "empty")], widget=forms.HiddenInput)

    def __init__(self, edition: Edition, registry: PackRegistry, data: QueryDict | None) -> None:
        super().__init__(data)
        self.edition, self.registry = edition, registry
        choices: list[tuple[str, Any]] = [("", "Choose…")]
        for faction in edition.factions.values():
            lists = [(each.key, each.name) for each in (faction, *edition.variants_of(faction))]
            choices.append((faction.name, lists) if len(lists) > 1 else lists[0])
        is_pasted = bool(edition.ruleset.entry_table)
        books = [each for each in registry.layers_of(edition.key) if each.is_army or is_pasted]
        choices += [
            (f"{book.ref}/{name}", name)
            for book in books
            for name in book.factions
            if name not in edition.factions
        ]
        self.fields["faction"].choices = choices  # type: ignore[attr-defined]

    def clean_faction(self) -> Catalogue:
        chosen = self.cleaned_data["faction"]
        if chosen in self.edition.lists:
            return catalogue_of(self.edition, chosen)
        book, _, name = chosen.partition("/")
        try:
            edition = self.registry.edition(self.edition.key, [*self.edition.layers, book])
        except NotInstalledError as error:
            raise forms.ValidationError(f"That list does not suit the event’s rules: {error}.") from None
        return catalogue_of(edition, edition.factions[name].key)


class NameForm(forms.Form):
    player = NameField()

    def __init__(self, entrance: Entrance, data: QueryDict | None, written: str = "") -> None:
        """`written` is the player's name as their warband has it."""
        super().__init__(data, initial={"player": entrance.player_name or written or _known_name(entrance)})
        field = self.fields["player"]
        field.label, field.required, field.disabled = "Your name", True, not entrance.asks_name
        field.widget.attrs["autocomplete"] = "nickname"


class EnterForm(NameForm):
    use = forms.ChoiceField(choices=[("copy", "copy"), ("own", "own")], required=False)
    seen = forms.CharField(required=False)

    def __init__(self, candidate: Candidate, data: QueryDict | None, *, is_fresh: bool = False) -> None:
        """A warband that `is_fresh` was imported for the event a moment ago, so it needs no copy."""
        super().__init__(candidate.entrance, data, candidate.before.document.player_name)
        self.candidate = candidate
        self.initial["use"] = "copy" if candidate.prefers_copy and not is_fresh else "own"

    @property
    def as_copy(self) -> bool:
        return bool(self.candidate.why_copied) or (self["use"].value() or self.initial["use"]) != "own"

    @property
    def is_stale(self) -> bool:
        return self["seen"].data not in (None, self.candidate.fingerprint)


def _known_name(entrance: Entrance) -> str:
    """The one that they gave at their last event, or else on their latest warband."""
    request = entrance.request
    if name := request.session.get("player_name"):
        return str(name)
    player = Player.objects.filter(pk=player_id(request)).first()
    return latest_player_name(player) if player else ""
