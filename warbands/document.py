"""The stored form of a warband: the player's choices by stable key, and nothing that can be derived."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_MODELS = 250
MAX_KIT = 40
MAX_OPTIONS = 20
MAX_NAME = 80
MAX_NOTES = 2000
MAX_BUDGET = 1_000_000


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Copy(Part):
    """One bought copy of an item or upgrade."""

    id: int
    offer: str


class Model(Part):
    id: int
    entry: str
    name: str = ""
    notes: str = ""
    kit: tuple[Copy, ...] = ()
    fireteam: int | None = None
    # Neighbours with the same stack are identical, and are shown and edited as one.
    stack: int | None = None


class Choice(Part):
    """What is chosen for one of the list's options."""

    option: str
    value: str


class Document(Part):
    version: Literal[1] = 1
    ruleset: str
    layers: tuple[str, ...] = ()
    # The key of the faction's or the variant's list.
    list: str
    name: str = ""
    notes: str = ""
    budget: dict[str, Annotated[int, Field(ge=0)]]
    choices: tuple[Choice, ...] = ()
    models: tuple[Model, ...] = ()
    # Ids are never reused, so a late tap on something that is gone cannot hit something else.
    next_id: int = 1
