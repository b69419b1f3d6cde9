"""Changing a model's record by hand, so that the reverse change gives the earlier record."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from armoury.campaign_rules import CampaignRules
from armoury.names import joined
from armoury.schema.perks import Perk
from campaigns.adjustments import adjusted
from warbands.careers import call_names, mark_name
from warbands.document import MAX_MARKS, NO_CAREER, Career, Document, Mark
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet
from warbands.rules.skill_sources import unearned_skills, with_granted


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
) -> Change:
    """`figures` are any of promoted, xp and scars, and `dropped` are keys from `marks_by_key`.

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
        *([f"{new.scars} Battle Scars"] if new.scars != old.scars else []),
        *(f"loses {mark_name(rules, mark)}" for key, mark in held if key in dropped),
        *(f"gains {mark_name(rules, mark)}" for mark in added),
    ]
    if not changes:
        raise EditError("Nothing was changed.")
    may_reverse = added or dropped or new.xp < old.xp
    careers = _careers_of(model_id, earlier, len(editor.campaign.games)) if may_reverse else []
    learnt = [mark for mark in added if mark.key in rules.skills]
    unearned = len(unearned_skills(sheet).get(model_id, ()))
    fields = {
        **figures,
        **_skill_fields(rules, old, new, learnt, unearned, careers),
        **_injury_fields(rules, old, new, careers),
    }
    editor.update_career(model_id, **fields)
    if (benched := fields.get("benched", old.benched)) != old.benched:
        changes.append("benched" if benched else "back in the Force")
    return adjusted(editor, f"{call_names(sheet)[model_id]} ({', '.join(changes)})", reason)


def _careers_of(model_id: int, earlier: Iterable[Document], games: int) -> list[Career]:
    """The model's records since the last game, latest first."""
    careers = []
    for document in earlier:
        if document.campaign is None or len(document.campaign.games) != games:
            break
        careers += [model.career or NO_CAREER for model in document.models if model.id == model_id]
    return careers


def _names(marks: tuple[Mark, ...]) -> Counter[tuple[str, str]]:
    return Counter((mark.key, mark.note) for mark in marks)


def _skill_fields(
    rules: CampaignRules,
    old: Career,
    new: Career,
    added: Sequence[Mark],
    unearned: int,
    careers: list[Career],
) -> dict[str, Any]:
    """Rolls that were made stay made, whatever happens to the experience that brought them.

    The skills of `new` end with those `added`. `unearned` is how many of the old ones nothing accounts for.
    """
    earned = rules.advancements_at(new.xp)
    if new.skills == old.skills and earned == rules.advancements_at(old.xp):
        return {}
    # The reverse of a change is looked up, so that a skill comes back as rolled for or granted, and in place.
    for then in careers:
        if _names(then.skills) == _names(new.skills) and rules.advancements_at(then.xp) == earned:
            return {"skills": then.skills, "advancements": then.advancements}
    skills = list(new.skills[: len(new.skills) - len(added)])
    lost = Counter(old.skills) - Counter(skills)
    lost_grants = sum(count for mark, count in lost.items() if mark.granted)
    # Removing a skill frees its roll, unless the model still has a skill for each.
    kept = sum(mark.key not in rules.skills or bool(rules.skills[mark.key].table) for mark in skills)
    made = min(old.advancements, max(kept, old.advancements - lost.total()))
    # A skill from paper stands for a roll that is due, unless it is a gift or replaces one that was granted.
    made += min(max(0, unearned - lost.total()), max(0, earned - made))
    for index, mark in enumerate(added):
        is_swapped = index < lost_grants and made >= old.advancements
        is_rolled = made < earned and not is_swapped and bool(rules.skills[mark.key].table)
        skills.append(mark if is_rolled else mark.model_copy(update={"granted": True}))
        made += is_rolled
    return {"skills": tuple(skills), "advancements": made}


def grant_skills(sheet: Sheet, model_id: int, reason: str) -> Change:
    """Accepts the skills that an imported model has beyond its experience."""
    editor = LedgerEditor(sheet)
    career, unearned = editor.model(model_id).career, unearned_skills(sheet).get(model_id)
    if not unearned:
        raise EditError("All of its skills are accounted for already.")
    editor.update_career(model_id, skills=with_granted(career, unearned).skills)
    names = joined(skill.name for skill in unearned)
    return adjusted(editor, f"{call_names(sheet)[model_id]} (granted {names})", reason)


def _must_rest(rules: CampaignRules, injuries: tuple[Mark, ...]) -> bool:
    suffered = (rules.injuries.get(mark.key) for mark in injuries if not mark.healed)
    effects = (effect for injury in suffered if injury for effect in injury.effects)
    return any(type(effect) is Perk and effect.misses_game for effect in effects)


def _injury_fields(rules: CampaignRules, old: Career, new: Career, careers: list[Career]) -> dict[str, Any]:
    if new.injuries == old.injuries:
        return {}
    # The record that this goes back to knows what had healed, and whether the model was benched anyway.
    is_reversal = _names(new.injuries) != _names(old.injuries)
    then = next(
        (each for each in careers if is_reversal and _names(each.injuries) == _names(new.injuries)), None
    )
    injuries = then.injuries if then else new.injuries
    if (must_rest := _must_rest(rules, injuries)) == _must_rest(rules, old.injuries):
        return {"injuries": injuries}
    return {"injuries": injuries, "benched": then.benched if then else must_rest}
