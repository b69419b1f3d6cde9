"""The roster file: a warband described by the names printed in the books. docs/formats.md is its manual."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from armoury.names import did_you_mean
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_BUDGET, MAX_KIT, MAX_MODELS, MAX_NAME, MAX_NOTES, MAX_OPTIONS
from warbands.text import clean_line, clean_notes

FORMAT = "firestep/1"
CAMPAIGN_FIELDS = ("campaign", "arsenal", "promoted", "xp", "scars", "skills", "injuries", "benched")


def _line(value: Any) -> Any:
    return clean_line(value) if isinstance(value, str) else value


def _notes(value: Any) -> Any:
    return clean_notes(value) if isinstance(value, str) else value


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a whole number")
    return value


Name = Annotated[str, Field(min_length=1, max_length=200), BeforeValidator(_line)]
OwnName = Annotated[str, Field(max_length=MAX_NAME), BeforeValidator(_line)]
Notes = Annotated[str, Field(max_length=MAX_NOTES), BeforeValidator(_notes)]
Key = Annotated[str, Field(pattern=r"^[\w@-]{1,120}$")]
Whole = BeforeValidator(_not_a_flag)


class Fields(BaseModel):
    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, fields: Any) -> Any:
        """A null is a field left out, and field names match in any letter case."""
        if not isinstance(fields, dict):
            return fields
        tidy = {clean_line(key).lower(): value for key, value in fields.items() if value is not None}
        for key in [key for key in tidy if key in CAMPAIGN_FIELDS]:
            if tidy.pop(key):
                raise ValueError(
                    f"'{key}' belongs to a campaign, and this version of Firestep has no campaigns"
                )
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in list(tidy)[:50]:
            if key not in known and (hint := did_you_mean(key[:80], set(known) - set(tidy), cutoff=80)):
                raise ValueError(f"unknown field '{key[:80]}'{hint}")
        return tidy


class KitLine(Fields):
    name: Name
    origin: OwnName = Field(default="", alias="from")

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class ModelLine(Fields):
    entry: Name
    name: OwnName = ""
    count: Annotated[int, Field(ge=1, le=MAX_MODELS), Whole] = 1
    kit: list[KitLine] = Field(default=[], max_length=MAX_KIT)
    notes: Notes = ""
    fireteam: Annotated[int, Field(ge=1, le=MAX_MODELS), Whole] | None = None
    unresolved: list[Key] = Field(default=[], max_length=MAX_KIT)


class Unresolved(Fields):
    """What the ruleset no longer has. These models name their entry by its key."""

    models: list[ModelLine] = Field(default=[], max_length=MAX_MODELS)
    options: list[tuple[Key, Key]] = Field(default=[], max_length=MAX_OPTIONS)


class RosterFile(Fields):
    format: Literal["firestep/1"]
    ruleset: Name
    layers: list[Name] = Field(default=[], max_length=20)
    faction: Name
    variant: Annotated[str, Field(max_length=200), BeforeValidator(_line)] = ""
    name: OwnName = ""
    notes: Notes = ""
    budget: Annotated[
        dict[Name, Annotated[int, Field(ge=0, le=MAX_BUDGET), Whole]], Field(max_length=20)
    ] = {}
    options: list[Name] = Field(default=[], max_length=MAX_OPTIONS)
    models: list[ModelLine] = Field(max_length=MAX_MODELS)
    unresolved: Unresolved = Unresolved()


def parse_roster(fields: Any) -> RosterFile:
    if not isinstance(fields, dict) or "format" not in map(str.lower, fields):
        raise UnreadableError(f'not a roster file: it should be a JSON object with "format": "{FORMAT}"')
    try:
        return RosterFile.model_validate(fields)
    except ValidationError as refusal:
        error = refusal.errors(include_input=False)[0]
    context = error.get("ctx", {})
    cause = {
        "missing": "is missing",
        "model_type": "should be an object",
        "literal_error": f"should be '{FORMAT}'; a later Firestep may have written this file",
        "too_long": f"has {context.get('actual_length')} items; the limit is {context.get('max_length')}",
        "string_too_long": f"is over the limit of {context.get('max_length')} characters",
        "string_too_short": "is empty",
        "string_type": "should be text, in quotes",
        "less_than_equal": f"is over the limit of {context.get('le')}",
    }.get(error["type"], error["msg"].removeprefix("Value error, ").removeprefix("Input "))
    place = _place(error["loc"])
    joint = ": " if cause.startswith(("'", "unknown")) else " "
    raise UnreadableError(f"{place}{joint}{cause}" if place else cause)


def _place(steps: Sequence[int | str]) -> str:
    """("models", 1, "kit", 0) as "model 2, kit 1"."""
    words: list[str] = []
    for step in steps:
        if isinstance(step, int):
            words[-1] = f"{words[-1].strip(chr(39)).removesuffix('s')} {step + 1}"
        else:
            words.append(f"'{clean_line(step)[:80]}'")
    return ": ".join(words)
