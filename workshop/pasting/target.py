"""The list that a pasted table becomes: a new pack's, or the next version of one that the player has."""

from dataclasses import dataclass

from armoury.edition import Edition
from armoury.models import Pack
from armoury.names import fold
from armoury.packs.source import RawTable
from armoury.registry import PackRegistry
from warbands.models import PlayerPack
from workshop.draft import Draft, RowPath, as_list, empty_layer
from workshop.editing import draft_of
from workshop.errors import ChangeError
from workshop.forms.entries import equipment_list
from workshop.renaming import is_called


@dataclass(frozen=True)
class Target:
    draft: Draft
    # Where the list's entries stand in the draft.
    path: RowPath
    pack: PlayerPack | None = None
    version: Pack | None = None

    @property
    def ref(self) -> str:
        return self.version.listing.ref if self.version else ""

    @property
    def entries(self) -> list[RawTable]:
        return self.draft.rows(self.path) if self.pack else []

    def entry_named(self, name: str) -> RawTable:
        """Empty if the list has none."""
        return next((entry for entry in self.entries if is_called(entry, name)), {})

    def present_fields(self, name: str) -> dict[str, str]:
        """An entry of the list as the review's fields, to stand in for the columns that a table lacks."""
        if not (entry := self.entry_named(name)):
            return {}
        edition, ruleset = self.draft.edition, self.draft.edition.ruleset
        keywords = as_list(entry.get("keywords", []))
        kinds = [each for each in keywords if ruleset.entry_table and each in ruleset.entry_table.kinds]
        tags = [each for each in keywords if (found := edition.keyword(each)) and found.tag]
        # A rule's name is enough, since one that is given without its wording keeps what it has.
        rules = [each for each in keywords if each not in tags]
        rules += [ability["name"] for ability in entry.get("abilities", ())]
        least, most = entry.get("min", 0), entry.get("max")
        allowed = as_list(equipment_list(entry).get("takes_only", []))
        kit = ", ".join(each for each in allowed if each not in ruleset.open_to_all)
        return {
            "kind": "".join(kinds[:1]),
            "cost": edition.price_text(entry["cost"]),
            "number": f"{least}+" if most is None else f"{least}-{most}",
            "xp": str(entry.get("xp", "")),
            "profile": " ".join(entry["profile"][each.key] for each in ruleset.characteristics),
            "keywords": ", ".join(each for each in tags if each not in kinds),
            "rules": "\n".join(rules),
            "equipment": kit or "None" * bool(allowed),
        }


def find_target(registry: PackRegistry, ruleset: Edition, own: list[PlayerPack], name: str) -> Target:
    """Of the player's `own` packs, the first on this ruleset that has a list of this name, or a new one."""
    if known := ruleset.lists_by_any_name.get(fold(name)):
        raise ChangeError(f"{ruleset.name} already has a list named {known.name}; give yours another name")
    layers = {each.key: each for each in registry.layers_of(ruleset.key)}
    for pack in own:
        if pack.key in layers and fold(name) in map(fold, layers[pack.key].factions):
            version = Pack.objects.get(key=pack.key, is_current=True)
            draft = draft_of(registry, version)
            if found := draft.edition.lists_by_any_name.get(fold(name)):
                return Target(draft, RowPath.of(found, "entries"), pack, version)
    files = empty_layer(name, ruleset.packs[0], f"A list for {ruleset.packs[0].name}.")
    return Target(Draft(files, ruleset, None), RowPath("entries", faction=name))
