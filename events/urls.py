from django.urls import URLPattern, path

from events.views import joining


def joining_paths(kind: str, event_path: str) -> list[URLPattern]:
    """The joining sequence, below the page of an event. `kind` is a key of the setting EVENT_ENTRANCES."""
    return [
        path(f"{event_path}/join", joining.choose, {"kind": kind}, name=f"{kind}-join"),
        path(f"{event_path}/join/<slug:warband_slug>", joining.enter, {"kind": kind}, name=f"{kind}-enter"),
    ]
