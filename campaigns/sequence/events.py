"""Applying what a player changed in the casualties form to the casualties and deeds as they now stand."""

from collections import Counter
from collections.abc import Sequence

from armoury.names import joined
from campaigns.sequence.clashes import Clash, Ruling, keeps_saved
from warbands.careers import call_names
from warbands.document import DoneDeed, Events
from warbands.rules import Sheet

# The one name that stands for any number of deeds.
OTHER_DEED = "Another Glorious Deed"
GONE_DOER = "A model that has left"
_TICKS = ("force", "out_of_action", "used_up", "struck_off")


def merged_events(sheet: Sheet, saved: Events, shown: Events, sent: Events, ruling: Ruling | None) -> Events:
    """`shown` is what the form held when it was rendered, and `sent` what it came back with."""
    saved = saved if saved.force else saved.model_copy(update={"force": shown.force})
    ticks = {name: _ticks(*(getattr(each, name) for each in (saved, shown, sent))) for name in _TICKS}
    return Events(deeds=_deeds(sheet, saved.deeds, shown.deeds, sent.deeds, ruling), **ticks)


def _ticks(saved: Sequence[int], shown: Sequence[int], sent: Sequence[int]) -> tuple[int, ...]:
    ticked = set(saved) - (set(shown) - set(sent)) | (set(sent) - set(shown))
    if ticked == set(saved):
        return tuple(saved)
    return tuple(each for each in dict.fromkeys([*sent, *saved]) if each in ticked)


def _deeds(
    sheet: Sheet,
    saved: Sequence[DoneDeed],
    shown: Sequence[DoneDeed],
    sent: Sequence[DoneDeed],
    ruling: Ruling | None,
) -> tuple[DoneDeed, ...]:
    merged, clashes, contested = Counter[DoneDeed](), [], []
    for name in dict.fromkeys(deed.name for deed in (*sent, *saved)):
        theirs, base, mine = (Counter(d for d in deeds if d.name == name) for deeds in (saved, shown, sent))
        if mine in (base, theirs):
            merged += theirs
        elif theirs == base or name == OTHER_DEED:
            merged += theirs - (base - mine) + (mine - base)
        else:
            clashes.append(Clash(name, _doers(sheet, theirs), _doers(sheet, mine)))
            contested.append((theirs, mine))
    for theirs, mine in contested:
        merged += theirs if keeps_saved(clashes, ruling) else mine
    return tuple(saved if merged == Counter(saved) else merged.elements())


def _doers(sheet: Sheet, deeds: Counter[DoneDeed]) -> str:
    names = call_names(sheet)
    doers = [names.get(deed.model, GONE_DOER) if deed.model else "The warband" for deed in deeds]
    return joined(doers) if doers else "Not done"
