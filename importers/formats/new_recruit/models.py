"""The selections that are models, with their kit, careers and Fireteams, as the fields of a draft."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from armoury.names import fold
from importers.draft import MOST_KIT_LINES, Fields
from importers.formats.new_recruit.tree import Amounts, Selection, added
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_MODELS

# The catalogue's own words, none of which is in the books.
_PROMOTED = re.compile(r"^(Favoured|Commissioned Officer|Ascendant|Blasphemous|Exalted|Putrid) ", re.I)
_ROLL = re.compile(r" ?\[[\d –-]+\]$")
_FIRETEAM_MENUS = ("Fireteam", "Fireteams")
# The pick from one of these finishes its parent's name.
_SUFFIX_MENUS = ("Weapon Bonus", "Skill Selection")
# A free pick from one of these only allows a purchase, which is listed elsewhere.
_PERMISSION_MENUS = ("Stolen Weapon", "Stolen Loot")
_SWITCHES = ("Include Weapon Profile?", "None")
# The one who has this is the partner of whoever has the Fireteam "…-Guarded".
_GUARD = "Assigned Sword"
# The books make a dog its owner's kit. The catalogue has it as a model, and gives the owner a token.
_DOG_ENTRY, _DOG_TOKEN, _DOG_TEAM = "52e5-2006-85e1-a7c7", "Dog Food", "Dog's Friend"
# These links to an entry make it another, though it keeps its name. The packs' spellings say which.
_DISTINCT_LINKS = {"8891-b3fa-58ca-f1fc"}


@dataclass(eq=False)
class _Model:
    selection: Selection
    name: str
    notes: list[str]
    # What it has, which is more than the selection's children if it has a wrapper or a dog.
    parts: list[Selection]
    cost: Amounts
    teams: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.name or self.selection.name

    def having(self, name: str) -> list[Selection]:
        return [part for part in self.parts if part.is_named(name)]


def read_models(selections: Iterable[Selection], remarks: list[str], unread: list[str]) -> list[Fields]:
    models = []
    for place, selection in enumerate(selections):
        if selection.category == "stationary" and selection.kind == "upgrade" and not selection.children:
            unread.append(f"{selection.name}, which no model carries")
            continue
        models += _models_in(selection, f"unit {place}")
        if sum(model.selection.number for model in models) > MAX_MODELS:
            raise UnreadableError(f"the warband has more than the limit of {MAX_MODELS} models")
    models = _with_dogs_as_kit(models, remarks)
    _form_fireteams(models, remarks)
    if any(_is_loading(each) for model in models for part in model.parts for each in part.walk()):
        remarks.append(
            "the file marks which weapon each ammunition is loaded in, and the marks were left out"
        )
    return [line for model in models for line in _lines(model)]


def kit_in(parts: Iterable[Selection]) -> Iterator[tuple[Fields, int]]:
    """Each item at any depth, and how many copies there are."""
    for part in parts:
        if not part.full_cost and (
            part.is_named(*_SWITCHES) or part.is_from(*_PERMISSION_MENUS) or _is_loading(part)
        ):
            continue
        suffix = next((child for child in part.children if child.is_from(*_SUFFIX_MENUS)), None)
        name = f"{part.name} ({suffix.name})" if suffix else part.name
        cost = added([part.cost, suffix.cost if suffix else {}])
        yield {"names": [name], "cost": _share(cost, part.number), "is_free": not cost}, part.number
        yield from kit_in(child for child in part.children if child is not suffix)


def copies(kit: Iterable[tuple[Fields, int]], most: int, holder: str) -> list[Fields]:
    found: list[Fields] = []
    for item, number in kit:
        if len(found) + number > most:
            raise UnreadableError(f"{holder} has more than the limit of {most} items")
        found += [item] * number
    return found


def _is_loading(part: Selection) -> bool:
    return part.name.lower().endswith("(loaded)")


def _share(cost: Amounts, number: int) -> Amounts:
    return {currency: amount // number for currency, amount in cost.items()}


def _models_in(selection: Selection, team: str) -> list[_Model]:
    """Itself, or those that it wraps. What a wrapper has goes to the model that it is named after."""
    members = [child for child in selection.children if child.kind in ("model", "unit")]
    parts = [child for child in selection.children if child.kind not in ("model", "unit")]
    cost = added([selection.cost, *(part.full_cost for part in parts)])
    models = [model for member in members for model in _models_in(member, team)]
    if not models and selection.is_named(*_FIRETEAM_MENUS):
        return []
    if selection.kind == "model" or not models:
        notes = [selection.notes, *(_written_on(each) for part in parts for each in part.walk())]
        return [_Model(selection, selection.custom_name, notes, parts, cost), *models]
    namesakes = (model for model in models if model.selection.is_named(selection.name))
    main = next(namesakes, models[0] if len(models) == 1 else None)
    holder = main or models[0]
    holder.parts += parts
    holder.cost = added([holder.cost, cost])
    holder.notes.append(selection.notes)
    if main and not main.name:
        main.name = selection.custom_name
    elif selection.custom_name != holder.name:
        holder.notes.append(selection.custom_name)
    if selection.is_named(*_FIRETEAM_MENUS) or any(member.is_from("Elite Ally") for member in members):
        for model in models:
            model.teams.append(team)
    return models


def _written_on(part: Selection) -> str:
    """What the player wrote on an item."""
    written = ", ".join(filter(None, (part.custom_name, part.notes)))
    return written and f"{part.name}: {written}"


def _with_dogs_as_kit(models: list[_Model], remarks: list[str]) -> list[_Model]:
    dogs = [model for model in models if model.selection.entry_id == _DOG_ENTRY]
    owners = [model for model in models if model not in dogs and model.having(_DOG_TOKEN)]
    owned = dict(zip(dogs, owners, strict=False))
    for dog, owner in owned.items():
        career = [part for part in dog.parts if part.is_from("Advancement")]
        owner.parts += [part for part in dog.parts if part not in career]
        owner.cost = added([owner.cost, dog.cost])
        about = ", ".join(filter(None, (dog.name, *dog.notes, *(part.name for part in career))))
        owner.notes.append(about and f"{dog.selection.name}: {about}")
        remarks.append(f"{dog} is a model in the file, and here is part of the kit of {owner}")
    for model in models if owned else ():
        model.parts = [part for part in model.parts if not _team_of(part).endswith(fold(_DOG_TEAM))]
    return [model for model in models if model not in owned]


def _team_of(part: Selection) -> str:
    is_team = part.is_from(*_FIRETEAM_MENUS) or part.is_named(_DOG_TEAM)
    return fold(part.name) if is_team or fold(part.name).startswith("fireteam") else ""


def _form_fireteams(models: list[_Model], remarks: list[str]) -> None:
    """Some Fireteams are marked on one member only, since what the other has makes it the partner."""
    marks: dict[str, list[tuple[_Model, Selection]]] = {}
    for model in models:
        for part in filter(_team_of, model.parts):
            marks.setdefault(_team_of(part), []).append((model, part))
            model.teams.append(_team_of(part))
    # What a model has that makes it someone's partner: a skill is named like its Fireteam.
    unpaired: dict[str, list[_Model]] = {}
    for model in (model for model in models if not model.teams):
        signs = {_partner_sign(part) for part in model.parts}
        for sign in signs:
            unpaired.setdefault(sign, []).append(model)
    for team, ((model, mark), *others) in marks.items():
        if others or model.selection.number > 1:
            continue
        signs_wanted = (sign for sign in ("guarded", "mindlinked") if team.endswith(sign))
        partners = [each for each in unpaired.get(next(signs_wanted, team), ()) if not each.teams]
        if len(partners) == 1:
            partners[0].teams.append(team)
        else:
            model.teams.remove(team)
            remarks.append(f"{model} has '{mark.name}' with no clear partner, so form that Fireteam again")
    for model in models:
        if len(set(model.teams)) > 1:
            remarks.append(f"{model} is in more than one Fireteam, and only the first was kept")


def _partner_sign(part: Selection) -> str:
    if part.is_named(_GUARD):
        return "guarded"
    return "mindlinked" if part.is_from("Alchemical Formulae") else fold(part.name)


def _mark(part: Selection) -> Fields:
    return {"names": [_ROLL.sub("", part.name)], "note": ", ".join(child.name for child in part.children)}


def _lines(model: _Model) -> list[Fields]:
    """One line, unless the copies of a model differ in their kit."""
    count, name = model.selection.number, model.selection.name
    line: Fields = {"name": model.name, "xp": 0, "skills": [], "injuries": [], "is_elite": False}
    gear = []
    for part in model.parts:
        if part.is_named("Experience"):
            line["xp"] = part.number // count
        elif part.is_named("Scar(s)"):
            line["scars"] = part.number // count
        elif part.is_named("Elite Promotion"):
            line["is_elite"] = True
        elif part.is_from("Skills", "Injuries") or _ROLL.search(part.name):
            # BattleScribe writes no menus, and there only the roll marks a skill or an injury.
            line["injuries" if part.is_from("Injuries") else "skills"].append(_mark(part))
        elif not _team_of(part) and not part.is_named(_GUARD):
            gear.append(part)
    line |= {
        "entry": [
            *({model.selection.link_id} & _DISTINCT_LINKS),
            _PROMOTED.sub("", name) if line["is_elite"] else name,
        ],
        "notes": "\n".join(dict.fromkeys(filter(None, model.notes))),
        "fireteam": next(iter(model.teams), ""),
    }
    kit = list(kit_in(gear))
    if all(number % count == 0 for _, number in kit):
        each = copies(((item, number // count) for item, number in kit), MOST_KIT_LINES, str(model))
        return [line | {"count": count, "kit": each, "cost": model.cost}]
    dealt = copies(kit, MOST_KIT_LINES * count, str(model))
    return [line | {"kit": dealt[place::count]} for place in range(count)]
