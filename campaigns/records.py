"""Changing a model's record by hand, so that the reverse change gives the earlier record."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from armoury.campaign_rules import CampaignRules
from armoury.schema.perks import Perk
from campaigns.adjustments import adjusted
from warbands.careers import call_names, mark_name
from warbands.document import MAX_MARKS, NO_CAREER, Career, Document, Mark
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet

# Takes the old record, the new one and those since the last game, and gives the fields to change too.
Reconcile = Callable[[Career, Career, list[Career]], dict[str, Any]]


def marks_by_key(career: Career) -> dict[str, Mark]:
    """Each skill and injury under a key that stays the same when others come and go."""
    found: dict[str, Mark] = {}
    for mark in (*career.skills, *career.injuries):
        key = f"{mark.key} {mark.note}".strip()
        while key in found:
            key += "+"
        found[key] = mark
    return found


def set_record(
    sheet: Sheet,
    model_id: int,
    figures: Mapping[str, Any],
    dropped: Sequence[str],
    added: Sequence[Mark],
    reason: str,
    earlier: Iterable[Document] = (),
    reconcile: Reconcile | None = None,
) -> Change:
    """`figures` are fields of a Career, and `dropped` are keys from `marks_by_key`.

    `earlier` are the warband's earlier documents, latest first.
    """
    editor = LedgerEditor(sheet)
    old, rules = editor.model(model_id).career, editor.rules
    held = list(marks_by_key(old).items())
    marks = {}
    for field, own, table in (
        ("skills", held[: len(old.skills)], rules.skills),
        ("injuries", held[len(old.skills) :], rules.injuries),
    ):
        kept = [mark for key, mark in own if key not in dropped]
        marks[field] = (*kept, *(mark for mark in added if mark.key in table))
        if len(marks[field]) > MAX_MARKS:
            raise EditError(f"A model can have {MAX_MARKS} {field} at most.")
    new = old.model_copy(update={**figures, **marks})
    changes = [
        *(["promoted" if new.promoted else "no longer promoted"] if new.promoted != old.promoted else []),
        *([f"{new.xp} XP"] if new.xp != old.xp else []),
        *([f"{new.scars} scar{'s' * (new.scars != 1)}"] if new.scars != old.scars else []),
        *([f"{new.misses} {sheet.words.game}s to miss"] if new.misses != old.misses else []),
        *(f"loses {mark_name(rules, mark)}" for key, mark in held if key in dropped),
        *(f"gains {mark_name(rules, mark)}" for mark in added),
    ]
    if not changes:
        raise EditError("Nothing was changed.")
    may_reverse = added or dropped or new.xp < old.xp
    careers = _careers_of(model_id, earlier, len(editor.campaign.games)) if may_reverse else []
    fields = {
        **figures,
        "skills": new.skills,
        **({"benched": bool(new.misses)} if bool(new.misses) != bool(old.misses) else {}),
        **(reconcile(old, new, careers) if reconcile else {}),
        **_injury_fields(rules, old, new, careers),
    }
    editor.update_career(model_id, **fields)
    if (benched := fields.get("benched", old.benched)) != old.benched:
        changes.append("benched" if benched else f"back in the {sheet.catalogue.edition.ruleset.words.force}")
    return adjusted(editor, f"{call_names(sheet)[model_id]} ({', '.join(changes)})", reason)


def _careers_of(model_id: int, earlier: Iterable[Document], games: int) -> list[Career]:
    """The model's records since the last game, latest first."""
    careers = []
    for document in earlier:
        if document.campaign is None or len(document.campaign.games) != games:
            break
        careers += [model.career or NO_CAREER for model in document.models if model.id == model_id]
    return careers


def mark_counts(marks: tuple[Mark, ...]) -> Counter[tuple[str, str]]:
    return Counter((mark.key, mark.note) for mark in marks)


def _must_rest(rules: CampaignRules, injuries: tuple[Mark, ...]) -> bool:
    suffered = (rules.injuries.get(mark.key) for mark in injuries if not mark.healed)
    effects = (effect for injury in suffered if injury for effect in injury.effects)
    return any(type(effect) is Perk and effect.misses_game for effect in effects)


def _injury_fields(rules: CampaignRules, old: Career, new: Career, careers: list[Career]) -> dict[str, Any]:
    if new.injuries == old.injuries:
        return {}
    # The record that this goes back to knows what had healed, and whether the model was benched anyway.
    is_reversal = mark_counts(new.injuries) != mark_counts(old.injuries)
    then = next(
        (each for each in careers if is_reversal and mark_counts(each.injuries) == mark_counts(new.injuries)),
        None,
    )
    injuries = then.injuries if then else new.injuries
    if (must_rest := _must_rest(rules, injuries)) == _must_rest(rules, old.injuries):
        return {"injuries": injuries}
    return {"injuries": injuries, "benched": then.benched if then else must_rest}
