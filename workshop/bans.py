"""Limits and bans in a draft. A ban keeps the limits that it covers, so that lifting it loses nothing."""

from armoury.packs.source import PackError
from workshop.drafting import Draft, Place


def _limit_field(place: Place) -> str:
    return "max" if place.array == "entries" else "limit"


def is_banned(draft: Draft, place: Place, *, by_ruleset: bool = False) -> bool:
    if not by_ruleset:
        return draft.resolved(place).get(_limit_field(place)) == 0
    return draft.in_ruleset(place).get(_limit_field(place)) == 0


def ban(draft: Draft, place: Place) -> None:
    field = _limit_field(place)
    if is_banned(draft, place):
        return
    if is_banned(draft, place, by_ruleset=True) and field in draft.row(place).get("unset", ()):
        draft.set(place, field, 0)
    else:
        draft.open(place)["banned"] = True


def allow(draft: Draft, place: Place) -> None:
    """With the limits that it had before the ban or, if it never had any, with none."""
    field, row = _limit_field(place), draft.open(place)
    row.pop("banned", None)
    # A ban may also be written as limits of 0.
    if row.get(field) == 0:
        del row[field]
        if row.get("min") == 0:
            del row["min"]
    draft.tidy(place)
    if is_banned(draft, place):
        before = draft.resolved(place, with_bans=False)
        if before.get(field) == 0:
            before = draft.in_ruleset(place)
        draft.set(place, field, before.get(field) or None)
        if place.array == "entries":
            draft.set(place, "min", before.get("min", 0), 0)


def set_limit(draft: Draft, place: Place, limit: int | None) -> None:
    if limit == 0:
        ban(draft, place)
        return
    allow(draft, place)
    if limit and (least := draft.resolved(place).get("min", 0)) > limit:
        raise PackError("", "", f"{place.scope} must have at least {least} of {place.name}")
    draft.set(place, _limit_field(place), limit)
