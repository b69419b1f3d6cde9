"""The added packs that Firestep's own text names. A text has no hashes, so a doubt is put to the player."""

import re

from armoury.names import fold
from armoury.registry import PackRegistry
from importers.draft import MOST_REMARKS, Draft, edition_at, quotable
from rosters.formats.decode import UnreadableError

_JOINT = " + "
# The title of a pack, which leaves out a first version.
_TITLE = re.compile(r"(.*?)(?: ?\((?:[^(),]*, )?v(\d{1,8})\))?", re.DOTALL)


def with_stated_packs(draft: Draft, registry: PackRegistry) -> Draft:
    """The draft under each layer that exactly one of the player's packs is called, and no other."""
    if not draft.stated_rules:
        return draft
    ruleset, *found = draft.edition.split("+")
    layers, text = registry.layers_of(ruleset), draft.stated_rules
    for name in (each.name for each in registry.headers.values() if _JOINT in each.name):
        text = text.replace(name, name.replace(_JOINT, " "))
    refs, remarks, lacking = [ruleset, *(ref for ref in found if "@" not in ref)], [], []
    shipped = [fold(each.name) for each in layers if each.key in refs]
    for title in filter(None, map(_TITLE.fullmatch, text.split(_JOINT)[1:])):
        name, number = title[1].strip(), int(title[2] or 1)
        named = [each for each in layers if each.version and fold(each.name) == fold(name)]
        having = [each for each in named if registry.stored(each.key, number)]
        if len(having) == 1:
            refs.append(f"{having[0].key}@{number}")
        elif len(named) == 1:
            refs.append(named[0].ref)
            remarks.append(f"you lack version {number} of “{name}”, so version {named[0].version} is used")
        elif named:
            remarks.append(f"several of your packs are called “{name}”; choose one under Rules")
        elif title[2] or not any(each in fold(name) for each in shipped):
            lacking.append(f"you do not have the pack “{name}”; ask for its link, and import the list again")
    path = "+".join(refs)
    faction = fold(draft.faction[0]) if draft.faction else None
    if lacking and faction is not None and faction not in edition_at(path, registry).lists_by_any_name:
        # The faction comes from a pack, so there is no list to review without one.
        raise UnreadableError(lacking[0])
    remarks = [*map(quotable, (*lacking, *remarks)), *draft.remarks][:MOST_REMARKS]
    return draft.model_copy(update={"edition": path, "remarks": remarks})
