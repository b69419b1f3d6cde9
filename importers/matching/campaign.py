"""The campaign part of a draft, as the campaign fields of a roster file."""

from collections import Counter
from typing import Any

from armoury.catalogue import Catalogue
from armoury.edition import by_any_name
from armoury.names import fold
from armoury.schema.campaign import Find, Injury, Location, Skill
from armoury.schema.perks import Perk
from importers.draft import Draft, DraftCampaign, DraftItem, DraftModel, amounts_in
from importers.matching.result import Kind, MatchLog
from importers.matching.vocabulary import vocabulary_of
from importers.parsing.lookup import look_up
from rosters.formats.campaign_import import lasting_find
from warbands.document import MAX_NAME, MAX_SCARS
from warbands.rules.loadout import loadout_of


def is_promoted(catalogue: Catalogue, model: DraftModel) -> bool:
    rules, vocabulary = catalogue.edition.campaign, vocabulary_of(catalogue)
    meaning = vocabulary.entry(model.entry) if model.is_elite and rules else None
    if not (rules and rules.figures.elite and meaning and meaning.entry):
        return False
    entry, keys = meaning.entry, [item.key for item in meaning.items]
    for match in filter(None, (vocabulary.item(each.names, entry) for each in model.kit)):
        entry, keys = match.entry or entry, keys + [item.key for item in match.items]
    return rules.figures.elite not in loadout_of(catalogue, entry.key, tuple(keys)).traits


def has_campaign(draft: Draft, catalogue: Catalogue) -> bool:
    if catalogue.edition.ruleset.levels:  # any list may then have experience and skills
        has_past = any(model.injuries or model.status == "dead" for model in draft.models)
        return bool(catalogue.edition.campaign and (draft.campaign or draft.arsenal or has_past))
    vocabulary, discovered = vocabulary_of(catalogue), catalogue.edition.discovered_entries
    return bool(draft.campaign or draft.arsenal) or any(
        model.xp
        or (draft.is_foreign and (meaning := vocabulary.entry(model.entry)) and meaning.entry in discovered)
        or model.scars
        or model.misses
        or model.skills
        or model.injuries
        or model.status != "active"
        or is_promoted(catalogue, model)
        for model in draft.models
    )


class CampaignResolver:
    def __init__(self, draft: Draft, catalogue: Catalogue, log: MatchLog) -> None:
        assert catalogue.edition.campaign
        self.draft, self.log = draft, log
        # The catalogue is the list before any discovery adds to it.
        self.rules, self.catalogue = catalogue.edition.campaign, catalogue
        self.stated = draft.campaign or DraftCampaign()
        tables: list[Skill | Injury] = [*self.rules.skills.values(), *self.rules.injuries.values()]
        self._marks = by_any_name(tables)
        self.discoveries: list[tuple[Location, Find]] = []
        for each in self.stated.discoveries or ():
            self._add_discovery(each)
        self._add_exploration_skills()
        if self.stated.discoveries is None or not self.stated.has_every_discovery:
            self._add_implied_discoveries()

    @property
    def finds(self) -> tuple[tuple[str, str], ...]:
        return tuple(sorted({(place.key, find.key) for place, find in self.discoveries if find.changes_list}))

    def _add_discovery(self, stated: DraftItem) -> None:
        """A text may give the choice that was made at a location on the line below it."""
        above = self.discoveries[-1][0] if self.discoveries else None
        is_location = look_up(stated.names, by_any_name(self.rules.locations.values()))
        if above and not is_location and (find := look_up(stated.names, by_any_name(above.finds))):
            self.discoveries[-1] = above, find
        elif found := self._discovery(stated):
            self.discoveries.append(found)

    def _discovery(self, stated: DraftItem) -> tuple[Location, Find] | None:
        places = by_any_name(self.rules.locations.values())
        for name in stated.names:
            for place, choice in (
                (name, stated.note),
                name.partition(":")[::2],
                name.rstrip(")").partition("(")[::2],
            ):
                location = places.get(fold(place)) or (not choice and look_up([place], places))
                if location:
                    find = look_up([choice], by_any_name(location.finds))
                    held = {fold(name) for each in self.draft.all_kit for name in each.names}
                    return location, find or lasting_find(self.catalogue, location, held)
        names = (each.name for each in self.rules.locations.values())
        self.log.not_found("discovery", stated.names[0], names)
        return None

    def _add_implied_discoveries(self) -> None:
        """Those that are the only source of a model or an item that the warband has."""
        draft, vocabulary = self.draft, vocabulary_of(self.catalogue)
        if not draft.is_foreign:
            return
        entries = [vocabulary.entry(model.entry) for model in draft.models]
        meanings = filter(None, (vocabulary.item(each.names) for each in draft.all_kit))
        items = [item for meaning in meanings for item in meaning.items]
        held = {meaning.entry.name for meaning in entries if meaning and meaning.entry}
        held |= {item.name for item in items if item.key not in self.catalogue.offers_by_item}
        for place in self.rules.locations.values():
            for find in place.finds:
                given = {entry.name for entry in find.entries}
                given |= {line.item for line in find.armoury if not any(line.cost.values())}
                if held & given and all(place is not known for known, _ in self.discoveries):
                    self.discoveries.append((place, find))
                    name = min(held & given)
                    self.log.guessed(f"{name} is taken to have come from {place.name}")

    def _add_exploration_skills(self) -> None:
        """A warband holds one through the discovery that gives it, unless a model's skill does."""

        def given(effects: Any) -> list[str]:
            return [effect.exploration for effect in effects if type(effect) is Perk and effect.exploration]

        skills = [look_up(each.names, self._marks) for model in self.draft.models for each in model.skills]
        givers: list[Skill | Injury | Find] = [*filter(None, skills), *(find for _, find in self.discoveries)]
        held = Counter(name for giver in givers for name in given(giver.effects))
        for stated in self.stated.exploration_skills:
            wanted = given(skill.effects) if (skill := look_up(stated.names, self._marks)) else []
            if wanted and held[wanted[0]] > 0:
                held[wanted[0]] -= 1
                continue
            known = {place.key for place, _ in self.discoveries}
            places = [place for place in self.rules.locations.values() if place.key not in known]
            finds = ((place, find) for place in places for find in place.finds)
            source = next((each for each in finds if wanted and given(each[1].effects) == wanted), None)
            if source:
                self.discoveries.append(source)
                self.log.guessed(f"the Exploration Skill {stated.names[0]} was read as {source[0].name}")
            elif wanted:
                self.log.left_out(
                    f"no other discovery gives the Exploration Skill {stated.names[0]}; give it to a model"
                )
            else:
                self.log.not_found("skill", stated.names[0], ())

    def with_skills_out_of_kit(self, model: DraftModel, catalogue: Catalogue) -> DraftModel:
        """Other builders list a skill that a discovery gave as free kit."""
        if catalogue.edition.ruleset.levels:  # a skill is then an upgrade like any other
            return model.model_copy(update={"kit": [*model.kit, *model.skills], "skills": []})
        free = (each for each in model.kit if each.is_free and look_up(each.names, self._marks) is not None)
        skills = [each for each in free if vocabulary_of(catalogue).item(each.names) is None]
        kit = [each for each in model.kit if each not in skills]
        return model.model_copy(update={"kit": kit, "skills": [*model.skills, *skills]})

    def career_fields(self, index: int, model: DraftModel, catalogue: Catalogue) -> dict[str, Any]:
        marks: dict[str, list[dict[str, Any]]] = {"skills": [], "injuries": []}
        earned = scars = 0
        listed: list[tuple[Kind, DraftItem]] = [("skill", each) for each in model.skills]
        listed += [("injury", each) for each in model.injuries]
        for kind, each in listed:
            name = each.names[0].removesuffix(" (granted)")
            is_granted = name != each.names[0]
            head, _, tail = name.rstrip(")").replace(" (", ":", 1).partition(":")
            exact = self._marks.get(fold(name))
            if (mark := exact or look_up([*each.names, head], self._marks)) is None:
                known = self.rules.skills if kind == "skill" else self.rules.injuries
                self.log.not_found(kind, each.names[0], (other.name for other in known.values()), index)
                continue
            note = (each.note or ("" if exact else tail)).strip()
            if is_healed := "healed" in note:
                note = note.rpartition("healed")[0].rstrip(", ")
            line = {"name": mark.name, "note": note[:MAX_NAME], "healed": is_healed, "granted": is_granted}
            marks["skills" if isinstance(mark, Skill) else "injuries"].append(line)
            earned += isinstance(mark, Skill) and bool(mark.table) and not is_granted
            scars += isinstance(mark, Injury) and mark.kind == "injury"
        steps = self.rules.xp_steps
        xp = (
            model.xp
            if model.xp is not None
            else steps[min(earned, len(steps)) - 1]
            if earned and steps
            else 0
        )
        if model.xp is None and xp:
            self.log.guessed(f"the file has no XP; {model.title} has the {xp} that its skills need", index)
        return marks | {
            "promoted": is_promoted(catalogue, model),
            "benched": model.status == "benched",
            "xp": xp,
            "misses": model.misses,
            "scars": min(scars, MAX_SCARS) if model.scars is None else model.scars,
        }

    def campaign_fields(self, dead: list[dict[str, Any]]) -> dict[str, Any]:
        draft, stated, patrons = self.draft, self.stated, self.rules.options.get("patron", ())
        if not draft.is_foreign and draft.campaign is None:  # careers with no campaign
            return {}
        patron = look_up(draft.patron, by_any_name(patrons))
        if draft.patron and patron is None:
            self.log.not_found("Patron", draft.patron[0], (each.name for each in patrons))
        game = stated.game or 1
        campaign = {
            "points": stated.points,
            "game": game,
            "patron": patron.name if patron else "",
            "discoveries": [f"{place.name}: {find.name}" for place, find in self.discoveries],
            "strongbox": amounts_in(self.catalogue.edition, draft.unspent or {}),
            "failed_promotions": stated.failed_promotions,
            "no_permadeath": stated.no_permadeath,
            "extra_dice": stated.extra_dice,
            "hire_discount": stated.hire_discount,
            "extra_funds": stated.extra_funds,
            "fallen": [line | {"game": game - 1, "count": 1} for line in dead for _ in range(line["count"])],
        }
        return {"campaign": campaign}
