"""Trench Companion's full record: the JSON behind a share link, with the whole state of a campaign."""

import re
from collections.abc import Iterator

from armoury.names import joined
from importers.draft import Draft, Fields, make_draft
from importers.formats.companion.fields import (
    CURRENCIES,
    amounts,
    id_words,
    models_of,
    number,
    part,
    rows,
    spellings,
    text,
    without_repeats,
)

_STATUSES = {"": "active", "active": "active", "reserved": "benched", "lost": "benched", "dead": "dead"}
# The status of a model that goes with a handler. Here it is part of that model's kit.
_ATTACHED = "dog"
# Every record starts with this Exploration Skill, which stands for the re-roll that all warbands have.
_FREE_SKILL = "es_reroll"
# The title of the note that holds the warband's story.
_LORE = "lore"


def is_record(fields: Fields) -> bool:
    faction = fields.get("faction")
    return "ducat_bank" in fields or (isinstance(faction, dict) and "faction_property" in faction)


def _choices(holder: Fields) -> list[str]:
    """The ids of what was chosen for a rule, an item, a skill or a location."""
    return list(filter(None, (text(each, "selection_ID") for each in rows(holder, "selections"))))


def _title(identifier: str) -> str:
    return spellings(identifier)[0]


def _notes(notes: list[Fields]) -> str:
    return "\n\n".join(filter(None, (text(note, "text").strip() for note in notes)))


def _cost(purchased: list[Fields]) -> dict[str, int]:
    """What these add to the warband's rating."""
    total = dict.fromkeys(CURRENCIES, 0)
    for purchase in (part(row, "purchase") for row in purchased):
        if purchase.get("count_cap") is not False:
            total[CURRENCIES[number(purchase, "cost_type") == 1]] += number(purchase, "cost_value") or 0
    return total


def _is_found(row: Fields) -> bool:
    purchase = part(row, "purchase")
    return 0 < (number(purchase, "cost_value") or 0) <= (number(purchase, "discount") or 0)


def _equipment(row: Fields) -> Fields:
    item = part(row, "equipment")
    return {
        "names": spellings(text(part(item, "equipment_id"), "object_id"), text(item, "name")),
        "is_free": part(row, "purchase").get("modelpurch") is True,
        "is_found": _is_found(row),
    }


def _upgrade(row: Fields) -> Fields:
    """One that comes in several kinds is named by the kind chosen."""
    upgrade = part(row, "upgrade")
    kinds = (choice for choice in _choices(upgrade) if choice.startswith("up_"))
    return {"names": spellings(next(kinds, text(upgrade, "object_id")))}


def _holders(model: Fields) -> Iterator[Fields]:
    """Whatever on a model may hold a choice."""
    for key in ("subproperties", "list_skills", "list_modelequipment"):
        yield from rows(model, key)
    yield from (part(row, "upgrade") for row in rows(model, "list_upgrades"))
    for item in (part(row, "equipment") for row in rows(model, "equipment")):
        yield from (part(item, "equipment_id"), *rows(item, "subproperties"))


class Record:
    def __init__(self, fields: Fields) -> None:
        self.fields, self.context = fields, part(fields, "context")
        self.rows = models_of(fields)
        self.members = [part(row, "model") for row in self.rows]
        self.places = {text(model, "id"): index for index, model in enumerate(self.members)}
        self.places.pop("", None)
        self.attached = [i for i, model in enumerate(self.members) if text(model, "active") == _ATTACHED]
        self.remarks: list[str] = []

    def draft(self) -> Draft:
        fields, faction = self.fields, part(self.fields, "faction")
        ratings, listed = part(self.context, "stored_ratings"), part(faction, "faction_property")
        # Two variants have _fc_ where the rest have _fv_.
        own, *variant = map(id_words, re.split("_f[vc]_", text(listed, "object_id"), maxsplit=1))
        version, patron = text(part(fields, "tags"), "tc_version"), text(faction, "patron_id")
        is_dated = "163" in version
        if version not in ("", "ver_default") and not is_dated:
            self.remarks.append(f"it was built with the version '{version[:40]}' of Trench Companion's rules")

        models = {index: self._model(index) for index in range(len(self.members))}
        arsenal = [_equipment(row) | {"is_free": False} for row in rows(fields, "equipment")]
        arsenal += self._attach(models)
        self._form_fireteams(models)
        options = self._options([listed, *rows(faction, "faction_rules")])
        campaign = self._campaign(any(model["xp"] for model in models.values()))
        self._remark_on_the_rest()
        return make_draft(
            source="Trench Companion record",
            name=text(fields, "name"),
            notes=_notes([note for note in rows(fields, "notes") if text(note, "title") != _LORE]),
            story=_notes([note for note in rows(fields, "notes") if text(note, "title") == _LORE]),
            stacks_neighbours=True,
            is_dated=is_dated,
            faction=[" ".join(own)] if own else [],
            variant=[" ".join(words) for words in variant] if own else None,
            options=options,
            total=amounts(ratings, "rating_ducat", "rating_glory"),
            unspent=amounts(ratings, "spare_ducat", "spare_glory"),
            patron=spellings(patron) if patron else [],
            models=list(models.values()),
            arsenal=arsenal,
            campaign=campaign,
            remarks=self.remarks,
        )

    def _who(self, index: int) -> str:
        model = self.members[index]
        return (text(model, "name").strip() or _title(text(model, "model")))[:80]

    def _label(self, choice: str) -> str:
        return self._who(self.places[choice]) if choice in self.places else _title(choice)

    def _model(self, index: int) -> Fields:
        model = self.members[index]
        equipment, upgrades = rows(model, "equipment"), rows(model, "list_upgrades")
        bought = [_upgrade(row) for row in upgrades]
        packages = [choice for each in rows(model, "list_modelequipment") for choice in _choices(each)]
        kit = without_repeats([_equipment(row) for row in equipment], bought) + bought
        kit += [{"names": spellings(package)[:1]} for package in packages]
        for ability in rows(model, "subproperties"):
            for choice in _choices(ability):
                if choice.startswith(("ab_", "up_")):
                    kit.append({"names": spellings(choice), "is_free": True})
                elif index not in self.attached and self.places.get(choice) not in self.attached:
                    self._leave_out(ability, choice)

        status, injuries = text(model, "active"), rows(model, "list_injury")
        if status == "lost":
            self.remarks.append(f"{self._who(index)} is lost or captured, and was benched")
        elif status not in (*_STATUSES, _ATTACHED):
            self.remarks.append(f"{self._who(index)} has the status '{status[:40]}', and was read as active")
        return {
            "entry": spellings(text(model, "model")),
            "name": text(model, "name"),
            "notes": _notes(rows(model, "notes")),
            "kit": kit,
            "cost": _cost([self.rows[index], *equipment, *upgrades]),
            "status": _STATUSES.get(status, "active"),
            "is_elite": model.get("elite") is True,
            "xp": number(model, "experience") or 0,
            "scars": max(0, len(injuries) + (number(model, "scar_reserves") or 0)),
            "skills": [mark for skill in rows(model, "list_skills") for mark in self._skill(skill)],
            "injuries": [self._mark(injury) for injury in injuries],
        }

    def _mark(self, holder: Fields) -> Fields:
        note = ", ".join(map(self._label, _choices(holder)))
        return {"names": spellings(text(holder, "object_id")), "note": note}

    def _skill(self, skill: Fields) -> list[Fields]:
        """A skill that grants another is followed by the one chosen."""
        granted = [choice for choice in _choices(skill) if choice.startswith(("sk_", "es_"))]
        if not granted:
            return [self._mark(skill)]
        return [{"names": spellings(each)} for each in (text(skill, "object_id"), *granted)]

    def _leave_out(self, holder: Fields, choice: str) -> None:
        rule = _title(text(holder, "object_id"))
        self.remarks.append(f"the choice of {self._label(choice)} for '{rule}' was left out")

    def _attach(self, models: dict[int, Fields]) -> list[Fields]:
        """Turns attached models into their handlers' kit, and returns the kit of those that have none."""
        # Either of the two may hold the choice that names the other.
        links = {
            index: {self.places.get(choice) for holder in _holders(model) for choice in _choices(holder)}
            for index, model in enumerate(self.members if self.attached else ())
        }
        animals, strays = {index: models.pop(index) for index in self.attached}, []
        for index, animal in animals.items():
            # The id names the item, and then its training.
            kit: list[Fields] = [{"names": [word]} for word in id_words(text(self.members[index], "model"))]
            kit += [item for item in animal["kit"] if not item.get("is_free")]
            handler = next((each for each in models if index in links[each] or each in links[index]), None)
            if handler is None:
                self.remarks.append(f"{self._who(index)} has no handler in the file, and is in the Arsenal")
                strays += kit
                continue
            owner = models[handler]
            if not any(kit and kit[0]["names"][0] in item["names"] for item in owner["kit"]):
                owner["cost"] = {name: owner["cost"][name] + animal["cost"][name] for name in CURRENCIES}
            owner["kit"] = without_repeats(owner["kit"], kit) + kit
            owner["notes"] = "\n".join(filter(None, [owner["notes"], animal["name"], animal["notes"]]))
        return strays

    def _form_fireteams(self, models: dict[int, Fields]) -> None:
        """The record has a row for each Fireteam that the warband may form, filled in or not."""
        formed = 0
        for team in rows(self.fields, "fireteams"):
            members = sorted({self.places[choice] for choice in _choices(team) if choice in self.places})
            if len(members) < 2:
                continue
            if any(index not in models or "fireteam" in models[index] for index in members):
                self.remarks.append(f"the Fireteam of {joined(map(self._who, members))} was left out")
                continue
            formed += 1
            for index in members:
                models[index]["fireteam"] = str(formed)

    def _options(self, rules: list[Fields]) -> list[str]:
        options = []
        for rule in rules:
            for choice in _choices(rule):
                if choice in self.places or not (words := id_words(choice)):
                    self._leave_out(rule, choice)
                    continue
                # An armoury's line is the item and then the list that sells it. Other ids end in the choice.
                options.append(f"{_title(text(rule, 'object_id'))}: {words[0 if 'eq_' in choice else -1]}")
        return options

    def _campaign(self, has_experience: bool) -> Fields | None:
        exploration = part(self.fields, "exploration")
        skills = [text(skill, "object_id") for skill in rows(exploration, "explorationskills")]
        if _FREE_SKILL in skills:
            skills.remove(_FREE_SKILL)
        for effect in (*rows(exploration, "location_mods"), *rows(self.fields, "modifiersloc")):
            for choice in _choices(effect):
                self._leave_out(effect, choice)
        state = {
            "discoveries": [self._discovery(location) for location in rows(exploration, "locations")],
            "exploration_skills": [{"names": spellings(skill)} for skill in skills],
            "points": number(self.context, "victory_points") or 0,
            "failed_promotions": number(self.context, "failed_promotions") or 0,
        }
        # The round is the next game: a new warband is in round 1, with the first game's Threshold Value.
        game = max(1, number(self.context, "campaign_round") or 1)
        return state | {"game": game} if game > 1 or has_experience or any(state.values()) else None

    def _discovery(self, location: Fields) -> Fields:
        """The id of a choice is that of its location, and then its own name."""
        finds = []
        for choice in _choices(location):
            if choice.startswith("el_"):
                finds += id_words(choice)[1:2]
            else:
                self._leave_out(location, choice)
        return {"names": spellings(text(location, "object_id")), "note": finds[0] if finds else ""}

    def _remark_on_the_rest(self) -> None:
        fields = self.fields
        left_out = {
            "the warband's own modifier": rows(fields, "modifiers"),
            "the location that was not yet settled": rows(part(fields, "exploration"), "templocations"),
        }
        for kind, holders in left_out.items():
            self.remarks += [f"{kind}, '{_title(text(each, 'object_id'))}', was left out" for each in holders]
        for expansion in rows(fields, "expansion_data"):
            name = text(part(expansion, "expansion_data"), "name") or text(expansion, "expansion_id")
            self.remarks.append(f"its progress in the {name[:80]} campaign was left out")
        if fields.get("consumables"):
            self.remarks.append("its list of one-off rewards was left out")
        if self.context.get("homebrew_id"):
            self.remarks.append("it uses homebrew rules, which were left out")
