"""What all pack tables share: citations, names, prices and selectors."""

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, model_validator

from armoury.names import joined, slug
from armoury.schema.placement import Declaration


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Count = Annotated[StrictInt, Field(ge=0)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Cost = dict[str, int]
# At least one currency, so that nothing is free by omission.
Price = Annotated[dict[str, Count], Field(min_length=1)]
SignedPrice = Annotated[dict[str, StrictInt], Field(min_length=1)]
# The colours of factions and warbands. static/css/heraldry.css gives their shades.
Colour = Literal[
    "crimson", "rust", "ochre", "moss", "forest", "teal", "azure", "navy", "violet", "wine", "umber", "iron"
]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Cited(Table):
    """A table that knows where the books say it. Both fields come down from the enclosing table."""

    book: str = ""
    page: Count | None = None


class Amendable(Cited):
    """A table that a variant or layer can change field by field."""

    file: str = ""
    amended: dict[str, Cited] = {}

    def cite(self, field: str) -> Cited:
        """Where the present value of `field` is printed."""
        return self.amended.get(field, self)


class Named(Amendable):
    name: str = Field(min_length=1)
    # Warbands store the key, so a corrected name keeps its old key.
    # Python counts every kind of numeral as part of a word, and pydantic's patterns only digits.
    key: str = Field(pattern=r"^[[^\W_]\p{N}]+(-[[^\W_]\p{N}]+)*$")
    aliases: Names = ()

    @model_validator(mode="before")
    @classmethod
    def _key_from_name(cls, table: Any) -> Any:
        if isinstance(table, dict) and "key" not in table and isinstance(table.get("name"), str):
            return {**table, "key": slug(table["name"])}
        return table


class Selector(Table):
    """Picks models or kit by their traits: names, keywords, categories, tags and stipulations."""

    any: Names | None = None
    all: Names = ()
    none: Names = ()
    costs_over: Price | None = None
    label: str = ""

    @model_validator(mode="before")
    @classmethod
    def _names_mean_any(cls, value: Any) -> Any:
        return {"any": value} if isinstance(value, str | list) else value

    def matches(self, traits: frozenset[str], cost: Cost | None = None) -> bool:
        if self.any is not None and traits.isdisjoint(self.any):
            return False
        if (self.none and not traits.isdisjoint(self.none)) or (self.all and not traits.issuperset(self.all)):
            return False
        if self.costs_over is None:
            return True
        return any(amount > self.costs_over.get(currency, 0) for currency, amount in (cost or {}).items())

    @property
    def terms(self) -> tuple[str, ...]:
        return (*(self.any or ()), *self.all, *self.none)

    def __str__(self) -> str:
        return self.wording

    @cached_property
    def wording(self) -> str:
        if self.label:
            return self.label
        wanted = [joined(self.any, "or")] if self.any else []
        text = " with ".join(filter(None, [*wanted, joined(self.all)])) or "any"
        return f"{text} other than {joined(self.none, 'or')}" if self.none else text


EVERYTHING = Selector()
NOTHING = Selector(any=())


class BaseEffect(Cited, Declaration):
    models: Selector = EVERYTHING
    rule: str = ""
