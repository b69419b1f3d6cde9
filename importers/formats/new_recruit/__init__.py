"""New Recruit and BattleScribe: one tree, as JSON, as XML (.ros) or as zipped XML (.rosz).

`ros_xml` parses the XML, `tree` makes `Selection`s of whatever that or the JSON holds, and
`models` reads the models among them. The settings, campaign and Arsenal are read here.
"""

from collections.abc import Iterator
from typing import Any

from armoury.names import fold
from importers.draft import Draft, Fields, make_draft
from importers.formats.new_recruit.models import copies, kit_in, read_models
from importers.formats.new_recruit.ros_xml import parse_xml
from importers.formats.new_recruit.tree import Force, Roster, Selection, find_roster, read_roster
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_ARSENAL, MAX_UNREAD

SOURCE = "New Recruit file"
# Another game has the same id, so only the name tells them apart.
_GAME = "Trench Crusade"
# Every later revision is for the released rules. This one spans the playtest too.
_LAST_PLAYTEST_REVISION = 16

_VARIANT, _SIN, _CAMPAIGN, _ARSENAL = (
    "Warband Variant",
    "Seven Deadly Sins",
    "Campaign Rules",
    "Pile of Stuff",
)
# These tell the builder what the rules here work out from the models.
_DERIVED = ("Noble Hierarchy", "Cold Steel Discounts")
_COUNTERS = {"Unleveraged Glory": "Glory Points", "Warchest of Ducats": "Ducats"}
# The catalogue ticks this once for the Exploration Skill that every warband has.
_TICKED_FOR_ALL = "Reroll"
_FOLDERS = ("Anchorite Garage", "Disclaimer")


def read_xml(text: str) -> Draft:
    return _draft_of(read_roster(parse_xml(text)))


def read_json(fields: dict[str, Any]) -> Draft | None:
    """None if the JSON is in another format."""
    roster = find_roster(fields)
    return None if roster is None else _draft_of(read_roster(roster))


def _draft_of(roster: Roster) -> Draft:
    if roster.game and fold(_GAME) not in fold(roster.game):
        raise UnreadableError(f"this roster is for {roster.game[:80]!r}, not for {_GAME}")
    if not roster.forces:
        raise UnreadableError(f"this {SOURCE} has no warband in it")
    force, *others = sorted(roster.forces, key=lambda force: (not _models_of(force), not force.selections))
    settings = _Settings()
    others = [other for other in others if _models_of(other)]
    settings.unread += [f"Another force: {', '.join(map(_with_count, _models_of(each)))}" for each in others]
    for setting in filter(_is_setting, force.selections):
        settings.read(setting)
    models = read_models(_models_of(force), settings.remarks, settings.unread)
    for model in models:
        if any(item["names"][0] in settings.discounted for item in model["kit"]):
            model["cost"] = None
    is_campaign = settings.campaign is not None or bool(settings.arsenal)
    return make_draft(
        source=SOURCE,
        name=force.name or roster.name,
        notes="\n".join(dict.fromkeys(filter(None, (roster.notes, force.notes, *settings.notes)))),
        is_dated=_is_dated(roster),
        faction=[force.catalogue] if force.catalogue else [],
        variant=settings.variant,
        options=settings.options,
        # A limit of -1 is none. In a campaign the limit is the threshold of the next game.
        budget={} if is_campaign else {name: limit for name, limit in roster.limits.items() if limit >= 0},
        total=None if others else roster.total or None,
        unspent=settings.unspent or None,
        patron=settings.patron,
        models=models,
        arsenal=settings.arsenal,
        campaign=settings.campaign,
        lists_upgrades=True,
        stacks_neighbours=True,
        unread=settings.unread[:MAX_UNREAD],
        remarks=settings.remarks,
    )


def _models_of(force: Force) -> list[Selection]:
    return [each for each in force.selections if not _is_setting(each)]


def _with_count(selection: Selection) -> str:
    return selection.name if selection.number == 1 else f"{selection.number} × {selection.name}"


def _is_setting(selection: Selection) -> bool:
    return selection.category == "configuration" or selection.is_named(_VARIANT, _SIN, _CAMPAIGN, _ARSENAL)


def _is_dated(roster: Roster) -> bool:
    """The profile type Battlekit came with the released rules."""
    tops = (top for force in roster.forces for top in force.selections)
    types = {kind for top in tops for each in top.walk() for kind in each.profile_types}
    return roster.revision <= _LAST_PLAYTEST_REVISION and bool(types) and "battlekit" not in types


class _Settings:
    def __init__(self) -> None:
        self.variant: list[str] = []
        self.options: list[str] = []
        self.patron: list[str] = []
        self.unspent: dict[str, int] = {}
        self.arsenal: list[Fields] = []
        self.campaign: Fields | None = None
        # Items whose discount the file takes off the total, and not off the model that has them.
        self.discounted: set[str] = set()
        self.notes: list[str] = []
        self.remarks: list[str] = []
        self.unread: list[str] = []

    def read(self, setting: Selection) -> None:
        self.notes += [each.notes for each in setting.walk()]
        if setting.is_named(_VARIANT):
            for variant in setting.children[:1]:
                self._read_variant(variant)
        elif setting.is_named(_SIN):
            self.options += [f"{setting.name}: {child.name}" for child in setting.children]
        elif setting.is_named(_CAMPAIGN):
            for child in setting.children:
                if child.is_named("Enabled"):
                    self._read_campaign(child)
                elif not child.is_named("Disabled"):
                    self._leave_out(child)
        elif setting.is_named(_ARSENAL):
            held = [(item, 1) for item in self.arsenal]
            self.arsenal = copies([*held, *kit_in(_stored(setting))], MAX_ARSENAL, "the Arsenal")
        elif not setting.is_named(*_DERIVED) and (setting.children or setting.cost):
            self._leave_out(setting)

    def _leave_out(self, setting: Selection) -> None:
        picks = ", ".join(map(_with_count, setting.children))
        line = f"{setting.name}{picks and ': '}{picks}"
        if any(each.cost or each.kind in ("model", "unit") for each in setting.walk()):
            self.unread.append(line)
        else:
            self.remarks.append(f"the setting '{line}' was left out")

    def _read_variant(self, variant: Selection) -> None:
        self.variant = [variant.name]
        for pick in variant.children:
            if any(amount < 0 for amount in pick.cost.values()):
                self.discounted.add(pick.name)
            elif not pick.is_from(*_DERIVED) and not pick.is_named(*_DERIVED):
                self.options.append(": ".join((*pick.menu[:1], pick.name)))

    def _read_campaign(self, enabled: Selection) -> None:
        discoveries, skills = [], []
        for child in enabled.children:
            if currency := next((c for name, c in _COUNTERS.items() if child.is_named(name)), None):
                self.unspent[currency] = child.number
            elif child.is_from("Patron Selection"):
                self.patron = [child.name]
            elif child.is_from("Exploration Rewards"):
                discoveries.append({"names": [child.name]})
            elif child.is_from("Exploration Skills"):
                skills.append(({"names": [child.name]}, child.number - child.is_named(_TICKED_FOR_ALL)))
            else:
                self._leave_out(child)
        self.campaign = {
            "discoveries": discoveries,
            # The catalogue has only the discoveries that change its own menus.
            "has_every_discovery": False,
            "exploration_skills": copies(skills, MAX_ARSENAL, "the list of Exploration Skills"),
        }


def _stored(folder: Selection) -> Iterator[Selection]:
    for child in folder.children:
        is_folder = child.name.lower().endswith(" storage") or child.is_from(*_FOLDERS)
        if is_folder or fold(child.name) == "iunderstand":
            yield from _stored(child)
        else:
            yield child
