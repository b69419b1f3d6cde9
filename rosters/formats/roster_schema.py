"""The roster file: a warband described by the names printed in the books. docs/formats.md is its manual."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from armoury.names import did_you_mean
from armoury.packs.limits import MOST_BYTES
from armoury.schema.base import Colour
from rosters.formats.decode import UnreadableError
from warbands.document import (
    MAX_ARSENAL,
    MAX_BANS,
    MAX_BUDGET,
    MAX_GAMES,
    MAX_KIT,
    MAX_LEDGER,
    MAX_MARKS,
    MAX_MODELS,
    MAX_NAME,
    MAX_NOTES,
    MAX_OPTIONS,
    MAX_SCARS,
    MAX_STORY,
    MAX_UNREAD,
    MAX_XP,
    BattleReport,
    Ending,
    LedgerLine,
    Multipliers,
    PictureKey,
    PlayedGame,
    Unfinished,
)
from warbands.text import clean_line, clean_notes, clean_story

FORMAT = "firestep/1"
LARGEST_NUMBER = 999_999_999
_DEEPEST = 5
_LONGEST_RECORD = 10_000
# The format gained these later. A file's own "color" or "history" is harmless, and is no misspelling of one.
_LATER_FIELDS = {
    *("player_name", "colour", "banner", "story", "bench"),
    *("event", "unread", "earlier_options", "added_packs"),
    *("photo", "stacked", "misses", "granted", "from_arsenal", "unsold"),
    *("reports", "final_game", "ending", "extra_dice", "hire_discount", "no_permadeath", "extra_funds"),
}


def _line(value: Any) -> Any:
    return clean_line(value) if isinstance(value, str) else value


def _notes(value: Any) -> Any:
    return clean_notes(value) if isinstance(value, str) else value


def _story(value: Any) -> Any:
    return clean_story(value) if isinstance(value, str) else value


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a whole number")
    return value


def _bounded(value: Any, depth: int = 0) -> Any:
    """A record that is stored as it comes, with its text tidied and every size checked."""
    if depth > _DEEPEST or (isinstance(value, list | dict) and len(value) > MAX_NOTES):
        raise ValueError("is too large")
    if isinstance(value, dict):
        return {_bounded(key): _bounded(part, depth + 1) for key, part in value.items() if part is not None}
    if isinstance(value, list):
        return [_bounded(part, depth + 1) for part in value]
    if isinstance(value, str) and len(value) > _LONGEST_RECORD:
        raise ValueError(f"has a text over the limit of {_LONGEST_RECORD} characters")
    if isinstance(value, int | float) and not abs(value) <= LARGEST_NUMBER:
        raise ValueError(f"has a number over the limit of {LARGEST_NUMBER}")
    return _line(value)


def _still_bounded(value: Any) -> Any:
    """A number in quotes shows its size only once it has been read."""
    _bounded(value.model_dump(mode="json") if isinstance(value, BaseModel) else value)
    return value


Name = Annotated[str, Field(min_length=1, max_length=200), BeforeValidator(_line)]
OwnName = Annotated[str, Field(max_length=MAX_NAME), BeforeValidator(_line)]
Notes = Annotated[str, Field(max_length=MAX_NOTES), BeforeValidator(_notes)]
Key = Annotated[str, Field(pattern=r"^[\w@-]+$", max_length=250)]
Whole = BeforeValidator(_not_a_flag)
Record = TypeVar("Record")
Bounded = Annotated[Record, BeforeValidator(_bounded), AfterValidator(_still_bounded)]
Amounts = Annotated[dict[Name, Annotated[int, Field(ge=0, le=MAX_BUDGET), Whole]], Field(max_length=20)]
# An upgrade can cost less than nothing.
SignedAmounts = Annotated[
    dict[Name, Annotated[int, Field(ge=-MAX_BUDGET, le=MAX_BUDGET), Whole]], Field(max_length=20)
]
Balance = Annotated[dict[Name, Annotated[Bounded[int], Whole]], Field(max_length=20)]
GameNumber = Annotated[int, Field(ge=0, le=MAX_GAMES), Whole]
Id = Annotated[int, Field(ge=1, le=LARGEST_NUMBER // 2), Whole]


def _is_foreign_decoration(key: str, value: Any) -> bool:
    """Another program's colour, event, story or picture URL is skipped like an unknown field."""
    if key == "event":
        return not (isinstance(value, dict) and "name" in value)
    if key in ("player_name", "story"):
        return not isinstance(value, str)
    if key == "colour":
        return value not in get_args(Colour)
    return key in ("banner", "photo") and not re.fullmatch(
        "[0-9a-f]{64}", value if isinstance(value, str) else ""
    )


class Fields(BaseModel):
    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, fields: Any) -> Any:
        """A null is a field left out, and field names match in any letter case."""
        if not isinstance(fields, dict):
            return fields
        tidy = {clean_line(key).lower(): value for key, value in fields.items() if value is not None}
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in list(tidy)[:50]:
            if key not in known and (
                hint := did_you_mean(key[:80], set(known) - set(tidy) - _LATER_FIELDS, cutoff=80)
            ):
                raise ValueError(f"unknown field '{key[:80]}'{hint}")
        for key in known:
            if key in tidy and _is_foreign_decoration(key, tidy[key]):
                value = tidy.pop(key)
                tidy[f"{key}: {clean_line(str(value)[:60])}"] = value
        return tidy


class Line(Fields):
    """Something that may be given by its bare name."""

    name: Name

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class KitLine(Line):
    origin: Annotated[str, Field(max_length=200), BeforeValidator(_line)] = Field(default="", alias="from")
    cost: SignedAmounts | None = None
    paid: SignedAmounts | None = None
    found: bool = False
    from_arsenal: bool = False
    unsold: bool = False
    retired: bool = False
    id: Id | None = None


class MarkLine(Line):
    note: OwnName = ""
    healed: bool = False
    granted: bool = False
    retired: bool = False


class DiscoveryLine(Line):
    game: GameNumber = 0
    retired: bool = False


class ModelLine(Fields):
    entry: Name
    name: OwnName = ""
    count: Annotated[int, Field(ge=1, le=MAX_MODELS), Whole] = 1
    stacked: bool = False
    photo: PictureKey | None = None
    kit: list[KitLine] = Field(default=[], max_length=MAX_KIT)
    notes: Notes = ""
    fireteam: Annotated[int, Field(ge=1, le=MAX_MODELS), Whole] | None = None
    joined: Annotated[int, Field(ge=1, le=MAX_MODELS), Whole] | None = None
    unresolved: list[Key] = Field(default=[], max_length=MAX_KIT)
    benched: bool = False
    promoted: bool = False
    xp: Annotated[int, Field(ge=0, le=MAX_XP), Whole] = 0
    scars: Annotated[int, Field(ge=0, le=MAX_SCARS), Whole] = 0
    skills: list[MarkLine] = Field(default=[], max_length=MAX_MARKS)
    injuries: list[MarkLine] = Field(default=[], max_length=MAX_MARKS)
    advancements: Annotated[int, Field(ge=0, le=MAX_XP), Whole] | None = None
    kept_on: bool = False
    misses: GameNumber = 0
    paid: Amounts | None = None
    id: Id | None = None

    @property
    def has_career(self) -> bool:
        marks = self.skills or self.injuries
        return any([self.benched, self.promoted, self.xp, self.scars, marks, self.kept_on, self.misses])


class BenchLine(ModelLine):
    """A model that is benched outside a campaign. It stands behind `after` of the models, or else last."""

    after: Annotated[int, Field(ge=0, le=MAX_MODELS), Whole] | None = None
    retired: bool = False


class FallenLine(ModelLine):
    game: GameNumber = 0
    cause: Name = "Dead"
    may_return: bool = False
    retired: bool = False


class StateFields(Fields):
    """The fields of `campaign` that belong to one system or another. Each is named as in its state."""

    patron: Annotated[str, Field(max_length=200), BeforeValidator(_line)] = ""
    failed_promotions: Annotated[int, Field(ge=0, le=MAX_XP), Whole] = 0
    spare_xp: Annotated[int, Field(ge=0, le=MAX_XP * 10), Whole] = 0
    extra_threshold: Annotated[int, Field(ge=-MAX_BUDGET, le=MAX_BUDGET), Whole] = 0
    extra_strength: Annotated[int, Field(ge=-MAX_MODELS, le=MAX_MODELS), Whole] = 0
    extra_dice: Annotated[int, Field(ge=0, le=MAX_XP), Whole] = 0
    hire_discount: Annotated[str, Field(max_length=200), BeforeValidator(_line)] = ""
    no_permadeath: bool = False
    extra_funds: Annotated[int, Field(ge=-MAX_BUDGET, le=MAX_BUDGET), Whole] = 0


class CampaignFields(StateFields):
    game: Annotated[GameNumber, Field(ge=1)] = 1
    discoveries: list[DiscoveryLine] = Field(default=[], max_length=MAX_GAMES * 2)
    strongbox: Balance | None = None
    points: Annotated[int, Field(ge=-MAX_BUDGET, le=MAX_BUDGET), Whole] | None = None
    ledger: list[Bounded[LedgerLine]] | None = Field(default=None, max_length=MAX_LEDGER)
    games: list[Bounded[PlayedGame]] = Field(default=[], max_length=MAX_GAMES * 2)
    reports: list[BattleReport] = Field(default=[], max_length=MAX_GAMES * 2)
    final_game: Annotated[GameNumber, Field(ge=1)] | None = None
    ending: Bounded[Ending] | None = None
    fallen: list[FallenLine] = Field(default=[], max_length=MAX_LEDGER)
    raised_limits: list[tuple[Key, Key]] = Field(default=[], max_length=MAX_OPTIONS)
    open_step: Literal["quartermaster", "reinforcements"] | None = None
    unfinished: Bounded[Unfinished] | None = None


class Unresolved(Fields):
    """What the ruleset no longer has. These models name their entry by its key."""

    models: list[ModelLine] = Field(default=[], max_length=MAX_MODELS)
    options: list[tuple[Key, Key]] = Field(default=[], max_length=MAX_OPTIONS)


class PackLine(Fields):
    """One version of an added pack. Its `ref` is what `ruleset` or `layers` calls it."""

    ref: Annotated[str, Field(pattern=r"^[a-z0-9.-]{1,60}@[1-9][0-9]{0,7}$")]
    name: Name
    hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    extends: Annotated[str, Field(max_length=60)] = ""
    files: (
        dict[Annotated[str, Field(max_length=200)], Annotated[str, Field(max_length=MOST_BYTES)]] | None
    ) = None

    @property
    def key(self) -> str:
        return self.ref.partition("@")[0]

    @property
    def version(self) -> int:
        return int(self.ref.partition("@")[2])


class EventFields(Fields):
    """The league or tournament that the warband is for, with the rules that it is judged by."""

    name: Annotated[OwnName, Field(min_length=1)]
    # Its ruleset and layers, only if they are not the warband's own.
    edition: list[Name] = Field(default=[], max_length=21)
    budget: Amounts = {}
    most_models: Annotated[int, Field(ge=1, le=MAX_MODELS), Whole] | None = None
    banned: list[Name] = Field(default=[], max_length=MAX_BANS)
    text: Notes = ""
    budget_steps: list[Annotated[int, Field(ge=0, le=MAX_BUDGET), Whole]] = Field(
        default=[], max_length=MAX_GAMES
    )
    multipliers: Multipliers = Multipliers()
    points: dict[Literal["won", "drawn", "lost"], Annotated[int, Field(ge=-999, le=999), Whole]] = {}


class RosterFile(Fields):
    format: Literal["firestep/1"]
    ruleset: Name
    layers: list[Name] = Field(default=[], max_length=20)
    faction: Name
    variant: Annotated[str, Field(max_length=200), BeforeValidator(_line)] = ""
    name: OwnName = ""
    notes: Notes = ""
    player_name: OwnName = ""
    colour: Colour | None = None
    banner: PictureKey | None = None
    story: Annotated[str, Field(max_length=MAX_STORY), BeforeValidator(_story)] = ""
    budget: Amounts = {}
    event: EventFields | None = None
    options: list[Name] = Field(default=[], max_length=MAX_OPTIONS)
    earlier_options: dict[Name, Name] = Field(default={}, max_length=MAX_OPTIONS)
    models: list[ModelLine] = Field(max_length=MAX_MODELS)
    bench: list[BenchLine] = Field(default=[], max_length=MAX_MODELS)
    unresolved: Unresolved = Unresolved()
    unread: list[Name] = Field(default=[], max_length=MAX_UNREAD)
    campaign: CampaignFields | None = None
    arsenal: list[KitLine] = Field(default=[], max_length=MAX_ARSENAL)
    added_packs: list[PackLine] = Field(default=[], max_length=21)

    @property
    def model_lines(self) -> list[ModelLine]:
        """In the order in which messages number them."""
        return [*self.models, *self.unresolved.models, *self.bench]


def parse_roster(fields: Any) -> RosterFile:
    if not isinstance(fields, dict) or "format" not in map(str.lower, fields):
        raise UnreadableError(f'not a roster file: it should be a JSON object with "format": "{FORMAT}"')
    try:
        return RosterFile.model_validate(fields)
    except ValidationError as error:
        raise refusal_of(error) from None


def refusal_of(refusal: ValidationError, inner: str = "item") -> UnreadableError:
    """Its first error, in words. `inner` is the word for an item of a list within a list."""
    error = refusal.errors(include_input=False)[0]
    context = error.get("ctx", {})
    cause = {
        "missing": "is missing",
        "model_type": "should be an object",
        "extra_forbidden": "is not a field that Firestep knows",
        "too_long": f"has {context.get('actual_length')} items; the limit is {context.get('max_length')}",
        "too_short": "is empty",
        "string_too_long": f"is over the limit of {context.get('max_length')} characters",
        "string_too_short": "is empty",
        "string_type": "should be text, in quotes",
        "less_than_equal": f"is over the limit of {context.get('le')}",
    }.get(error["type"], error["msg"].removeprefix("Value error, ").removeprefix("Input "))
    if error["loc"] == ("format",):
        cause = f"should be '{FORMAT}'; a later Firestep may have written this file"
    place = _place(error["loc"], inner)
    joint = ": " if cause.startswith(("'", "unknown")) else " "
    return UnreadableError(f"{place}{joint}{cause}" if place else cause)


def _place(steps: Sequence[int | str], inner: str) -> str:
    """("models", 1, "kit", 0) as "model 2, kit 1"."""
    words: list[str] = []
    for before, step in pairwise(["", *steps]):
        if isinstance(step, int) and isinstance(before, int):
            words.append(f"{inner} {step + 1}")
        elif isinstance(step, int):
            singular = re.sub("ies$", "y", words[-1].strip("'")).removesuffix("s")
            words[-1] = f"{singular} {step + 1}"
        else:
            words.append(f"'{clean_line(step)[:80]}'")
    return ": ".join(words)
