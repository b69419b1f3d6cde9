"""Limits and bans in a draft. A ban keeps the limits that it covers, so that lifting it loses nothing."""

from workshop.draft import Draft, RowPath
from workshop.errors import ChangeError


def _limit_field(path: RowPath) -> str:
    return "max" if path.array == "entries" else "limit"


def is_banned(draft: Draft, path: RowPath, *, by_ruleset: bool = False) -> bool:
    row = draft.in_ruleset(path) if by_ruleset else draft.resolved(path)
    return row.get(_limit_field(path)) == 0


def ban(draft: Draft, path: RowPath) -> None:
    field = _limit_field(path)
    if is_banned(draft, path):
        return
    if is_banned(draft, path, by_ruleset=True) and field in draft.row(path).get("unset", ()):
        draft.set(path, field, 0)
    else:
        draft.open(path)["banned"] = True


def allow(draft: Draft, path: RowPath) -> None:
    """With the limits that it had before the ban or, if it never had any, with none."""
    field, row = _limit_field(path), draft.open(path)
    row.pop("banned", None)
    # A ban may also be written as limits of 0.
    if row.get(field) == 0:
        del row[field]
        if row.get("min") == 0:
            del row["min"]
    draft.drop_if_empty(path)
    if is_banned(draft, path):
        before = draft.resolved(path, with_bans=False)
        if before.get(field) == 0:
            before = draft.in_ruleset(path)
        draft.set(path, field, before.get(field) or None)
        if path.array == "entries":
            draft.set(path, "min", before.get("min", 0), 0)


def set_limit(draft: Draft, path: RowPath, limit: int | None) -> None:
    if limit == 0:
        ban(draft, path)
        return
    allow(draft, path)
    if limit and (least := draft.resolved(path).get("min", 0)) > limit:
        raise ChangeError(f"{path.scope} must have at least {least} of {path.name}")
    draft.set(path, _limit_field(path), limit)
