"""The time zone in which a league or a tournament shows its dates."""

from functools import cache
from zoneinfo import available_timezones

from django import forms


def time_zone_field(initial: str, *, is_guessed: bool) -> forms.ChoiceField:
    """If it `is_guessed`, static/js/time-zone.js selects the browser's own zone."""
    choices = [(name, name.replace("_", " ")) for name in dict.fromkeys(["UTC", initial, *_place_names()])]
    widget = forms.Select(attrs={"data-guesses-time-zone": is_guessed})
    return forms.ChoiceField(label="Time zone", choices=choices, initial=initial, widget=widget)


@cache
def _place_names() -> list[str]:
    names = available_timezones()
    return sorted(name for name in names if "/" in name and not name.startswith(("Etc/", "SystemV/")))
