"""The parts of an army book's JSON that a pack needs, with their limits. Other fields are ignored."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_camel

from armoury.names import fold
from armoury.packs.army_forge.naming import LONGEST_NAME, clipped
from armoury.packs.army_forge.omissions import Omission, unreadable
from armoury.packs.source import PackError

FILE = "army book"
# The lists in which a fault costs the book only one member, by the list that their holder is in.
_SEPARABLE: dict[int | str, tuple[str, ...]] = {
    "": ("units", "upgradePackages", "specialRules", "spells"),
    "upgradePackages": ("sections",),
    "sections": ("options",),
}
# A pack's text holds this with room for what the converter puts before it.
_LONGEST_TEXT = 3900

Place = tuple[int | str, ...]


def _tidy(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return " ".join("".join(each for each in value if each.isprintable() or each.isspace()).split())


def _has_a_word(name: str) -> str:
    if not fold(name):
        raise ValueError("needs a letter or a digit")
    return name


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _as_text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else _tidy(value)


Id = Annotated[str, Field(max_length=100), BeforeValidator(_tidy)]
Name = Annotated[str, Field(max_length=LONGEST_NAME), BeforeValidator(_tidy), AfterValidator(_has_a_word)]
# A label spells out all that its option gives, so it can run longer than any name.
Label = Annotated[str, BeforeValidator(_tidy), AfterValidator(clipped), AfterValidator(_has_a_word)]
Text = Annotated[str, BeforeValidator(_tidy), AfterValidator(lambda text: clipped(text, _LONGEST_TEXT))]
Figure = Annotated[str, Field(max_length=100), BeforeValidator(_as_text)]
# Numbers are sometimes written as text, even as "01".
Number = Annotated[int, Field(ge=0, le=100), BeforeValidator(_not_a_flag)]
Amount = Annotated[int, Field(ge=1, le=100), BeforeValidator(_not_a_flag)]
# An option that swaps kit for something cheaper has a price below zero.
Points = Annotated[int, Field(ge=-100_000, le=100_000), BeforeValidator(_not_a_flag)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=to_camel)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            raise ValueError("should be an object")
        return {key: value for key, value in fields.items() if value is not None}


class Rule(Part):
    type: Literal["ArmyBookRule"] = "ArmyBookRule"
    name: Name
    rating: Figure = ""


class Weapon(Part):
    type: Literal["ArmyBookWeapon"] = "ArmyBookWeapon"
    name: Name
    count: Amount | None = None
    range: Annotated[int, Field(ge=0, le=1000), BeforeValidator(_not_a_flag)] = 0
    attacks: Number
    special_rules: list[Rule] = Field(default=[], max_length=20)


class Gear(Part):
    type: Literal["ArmyBookItem"] = "ArmyBookItem"
    name: Name
    count: Amount | None = None
    content: list[Annotated[Weapon | Rule, Field(discriminator="type")]] = Field(default=[], max_length=20)


class UnitCost(Part):
    unit_id: Id
    cost: Points | None = None


class Option(Part):
    label: Label
    cost: Points | None = None
    costs: list[UnitCost] = Field(default=[], max_length=1000)
    gains: list[Annotated[Weapon | Gear | Rule, Field(discriminator="type")]] = Field(max_length=20)


class Quantity(Part):
    type: Literal["any", "all", "exactly", "up to"]
    value: Number = 1


class Section(Part):
    id: Id = ""
    uid: Id = ""
    label: Label
    variant: Literal["replace", "upgrade", "attachment"]
    # How many models or pieces it is for, and how many options each may take.
    affects: Quantity | None = None
    select: Quantity | None = None
    model: bool = False
    targets: list[Name] = Field(default=[], max_length=10)
    options: list[Option] = Field(default=[], max_length=200)


class Package(Part):
    uid: Id
    sections: list[Section] = Field(default=[], max_length=100)


class Unit(Part):
    id: Id
    name: Name
    cost: Annotated[Points, Field(ge=0)]
    size: Amount
    quality: Amount
    defense: Amount
    rules: list[Rule] = Field(default=[], max_length=40)
    weapons: list[Weapon] = Field(default=[], max_length=40)
    items: list[Gear] = Field(default=[], max_length=40)
    upgrades: list[Id] = Field(default=[], max_length=40)
    disabled_sections: list[Id] = Field(default=[], max_length=200)
    disabled_upgrade_sections: list[Id] = Field(default=[], max_length=200)


class Description(Part):
    name: Name
    description: Text = ""
    has_rating: bool = False


class Spell(Part):
    name: Name
    threshold: Number
    effect: Text


class Book(Part):
    name: Annotated[Name, Field(max_length=100)]
    game_system_slug: Name
    version_string: Figure = ""
    units: list[Unit] = Field(min_length=1, max_length=300)
    upgrade_packages: list[Package] = Field(max_length=1000)
    special_rules: list[Description] = Field(default=[], max_length=500)
    spells: list[Spell] = Field(default=[], max_length=100)


def is_army_book(fields: object) -> bool:
    """Loosely, so that a damaged book is told what it lacks."""
    return isinstance(fields, dict) and (
        "upgradePackages" in fields or ("gameSystemSlug" in fields and "units" in fields)
    )


def parse_book(fields: dict[str, Any]) -> tuple[Book, list[Omission]]:
    """The book without the parts that cannot be read, and why each of those is left out."""
    try:
        return Book.model_validate(fields), []
    except ValidationError as refusal:
        errors = refusal.errors(include_input=False)
    faults: list[PackError] = []
    omissions: dict[Place, Omission] = {}
    for error in errors:
        if (place := _part_around(error["loc"])) not in omissions:
            cause = _tidy(error["msg"].removeprefix("Value error, ").replace(" after validation", ""))
            faults.append(PackError(FILE, _path(fields, error["loc"]), cause[:200]))
            if not place:
                raise faults[-1]
            kind, inside, is_missing = str(place[-2]), error["loc"][len(place) :], error["type"] == "missing"
            omissions[place] = unreadable(kind, _called(fields, place), inside, is_missing=is_missing)
    try:
        return Book.model_validate(_without(fields, omissions.keys(), ())), list(omissions.values())
    except ValidationError:
        # No unit is left.
        raise faults[0] from None


def _part_around(steps: Place) -> Place:
    """The smallest part that the book can do without, or else the whole book."""
    end = 0
    while end + 1 < len(steps) and steps[end] in _SEPARABLE.get(steps[end - 2] if end else "", ()):
        end += 2
    return steps[:end]


def _without(node: Any, unwanted: Collection[Place], place: Place) -> Any:
    if not isinstance(node, dict):
        return node
    return node | {
        key: [
            _without(each, unwanted, (*place, key, number))
            for number, each in enumerate(node[key])
            if (*place, key, number) not in unwanted
        ]
        for key in _SEPARABLE.get(place[-2] if place else "", ())
        if isinstance(node.get(key), list)
    }


def _title(node: Any) -> str:
    title = (node.get("name") or node.get("label") or node.get("hint")) if isinstance(node, dict) else None
    return str(_tidy(title[:80])) if isinstance(title, str) else ""


def _called(node: Any, place: Place) -> str:
    """A part by its name, and then by the names of the parts that hold it."""
    names = []
    for key, number in zip(place[::2], place[1::2], strict=True):
        node = node[key][number]
        names.append(f"“{title}”" if (title := _title(node)) else "")
    return " under ".join([names.pop() or f"number {int(place[-1]) + 1}", *filter(None, reversed(names))])


def _path(node: Any, steps: Sequence[int | str]) -> str:
    """Where an error is, by name wherever the JSON gives one."""
    path = ""
    for step in steps:
        if isinstance(node, list) and isinstance(step, int):
            node = node[step]
            path += f"[{_title(node) or step + 1}]"
        # Pydantic puts a gain's type among the steps.
        elif isinstance(node, dict) and step != node.get("type"):
            node = node.get(step)
            path += f".{step}"
    return path.lstrip(".")
