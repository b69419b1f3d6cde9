"""Changing a model's record by hand, while its skills and its Advancement Rolls stay in step."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from armoury.campaign_rules import CampaignRules
from armoury.names import joined
from campaigns import records
from campaigns.adjustments import adjusted
from campaigns.records import mark_counts
from campaigns.systems.trench_crusade.skill_sources import unearned_skills, with_granted
from campaigns.systems.trench_crusade.tables import tables_of
from warbands.careers import call_names
from warbands.document import Career, Document, Mark
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet


def set_record(
    sheet: Sheet,
    model_id: int,
    figures: Mapping[str, Any],
    dropped: Sequence[str],
    added: Sequence[Mark],
    reason: str,
    earlier: Iterable[Document] = (),
) -> Change:
    def reconcile(old: Career, new: Career, careers: list[Career]) -> dict[str, Any]:
        rules = tables_of(sheet.catalogue.edition)
        learnt = [mark for mark in added if mark.key in rules.skills]
        return _skill_fields(rules, old, new, learnt, len(unearned_skills(sheet).get(model_id, ())), careers)

    return records.set_record(sheet, model_id, figures, dropped, added, reason, earlier, reconcile)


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
        if mark_counts(then.skills) == mark_counts(new.skills) and rules.advancements_at(then.xp) == earned:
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
