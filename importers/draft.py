"""A list as another format states it, before any name is looked up."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from armoury.edition import Edition
from armoury.names import fold
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.base import Cost
from rosters.formats.decode import UnreadableError
from warbands.document import (
    MAX_ARSENAL,
    MAX_BUDGET,
    MAX_GAMES,
    MAX_MARKS,
    MAX_MODELS,
    MAX_NAME,
    MAX_NOTES,
    MAX_OPTIONS,
    MAX_SCARS,
    MAX_STORY,
    MAX_UNREAD,
    MAX_XP,
)
from warbands.text import clean_line, clean_notes, clean_story

# A file may also list built-in kit, which is not kept.
MOST_KIT_LINES = 80
MOST_REMARKS = 200

# A draft, or a part of one, while a reader is still collecting it.
Fields = dict[str, Any]


def quotable(line: str) -> str:
    return clean_line(line[:1000])[:200].strip()


def _line(value: Any) -> Any:
    return quotable(value) if isinstance(value, str) else value


def _notes(value: Any) -> Any:
    return clean_notes(value[: 2 * MAX_NOTES]) if isinstance(value, str) else value


def _story(value: Any) -> Any:
    return clean_story(value[: 2 * MAX_STORY]) if isinstance(value, str) else value


Words = Annotated[str, BeforeValidator(_line)]
Notes = Annotated[str, BeforeValidator(_notes)]
Story = Annotated[str, BeforeValidator(_story)]
# Ways to name one thing, best first: what the file shows, then what its ids suggest.
Spellings = Annotated[list[Words], Field(min_length=1, max_length=12)]
# By currency, in the file's words: "Ducats", "Glory Points".
Amounts = Annotated[dict[Words, Annotated[int, Field(ge=-MAX_BUDGET, le=MAX_BUDGET)]], Field(max_length=10)]


class DraftItem(BaseModel):
    """One copy of an item or upgrade, or one skill, injury or discovery."""

    names: Spellings
    cost: Amounts | None = None
    # The file says that it comes with the model, or costs nothing.
    is_free: bool = False
    is_found: bool = False
    # A roll to sell it has failed since the last game.
    is_unsold: bool = False
    # The armoury that sells it, where the file says.
    origin: Words = ""
    # What is written down with a skill or an injury, or the choice made at a location.
    note: Words = ""


class DraftModel(BaseModel):
    entry: Spellings
    name: Words = ""
    count: int = Field(default=1, ge=1, le=MAX_MODELS)
    # It is in one stack with the model before it.
    is_stacked: bool = False
    kit: list[DraftItem] = Field(default=[], max_length=MOST_KIT_LINES)
    # With its kit, for one model or for the whole count.
    cost: Amounts | None = None
    notes: Notes = ""
    # Models with the same label form a Fireteam.
    fireteam: Words = ""
    status: Literal["active", "benched", "dead"] = "active"
    # It is ELITE in the file. If its entry is not, it was promoted.
    is_elite: bool = False
    # None where the format has no place for it.
    xp: int | None = Field(default=None, ge=0, le=MAX_XP)
    scars: int | None = Field(default=None, ge=0, le=MAX_SCARS)
    # The games that it has yet to sit out.
    misses: int = Field(default=0, ge=0, le=MAX_GAMES)
    skills: list[DraftItem] = Field(default=[], max_length=MAX_MARKS)
    injuries: list[DraftItem] = Field(default=[], max_length=MAX_MARKS)
    # Its notes, each of which is unread if it names something that the model lacks.
    comments: list[str] = []
    # Under a heading such as "Role", an entry's name only describes the model, so only kit counts in these.
    ignored_cells: list[str] = []
    # The line of a typed list that it was read from, to quote if that proves doubtful.
    typed_line: Words = ""
    # Nothing but its place on that line shows that the name is a name and no purchase.
    has_bare_name: bool = False
    # Names that count as kit only if that makes the model's price right.
    possible_kit: list[Words] = []

    @property
    def title(self) -> str:
        return self.name or self.entry[0]


class Interpretation(BaseModel):
    """One way to understand an unread line, which the review offers."""

    line: Words
    label: Words
    models: list[DraftModel] = Field(max_length=MAX_MODELS)


class DraftCampaign(BaseModel):
    """None is for what the file does not say."""

    game: int | None = Field(default=None, ge=1, le=MAX_GAMES)
    discoveries: list[DraftItem] | None = Field(default=None, max_length=MAX_GAMES)
    # False where the format records only some, so that an item may have come from another.
    has_every_discovery: bool = True
    exploration_skills: list[DraftItem] = Field(default=[], max_length=MAX_MARKS)
    points: int = Field(default=0, ge=-MAX_BUDGET, le=MAX_BUDGET)
    failed_promotions: int = Field(default=0, ge=0, le=MAX_XP)
    no_permadeath: bool = False
    extra_dice: int = Field(default=0, ge=0, le=MAX_XP)
    hire_discount: Words = ""
    extra_funds: int = Field(default=0, ge=-MAX_BUDGET, le=MAX_BUDGET)


class Draft(BaseModel):
    # What the player would call the format.
    source: str = Field(max_length=MAX_NAME)
    name: Words = ""
    player_name: Words = ""
    notes: Notes = ""
    story: Story = ""
    # The keys of a ruleset and its layers, joined by +.
    edition: Words = ""
    # The names of those packs, as Firestep's own text gives them.
    stated_rules: Notes = ""
    # The file shows signs of being older than the current rules.
    is_dated: bool = False
    faction: list[Words] = Field(default=[], max_length=12)
    # Empty for the standard list, and None where the file does not say.
    variant: list[Words] | None = Field(default=None, max_length=12)
    # Each "Kind: Choice", or a bare choice.
    options: list[Words] = Field(default=[], max_length=MAX_OPTIONS)
    budget: Amounts = {}
    # The player gave the budget for this very list, so it is not the size of the game.
    has_exact_budget: bool = False
    total: Amounts | None = None
    unspent: Amounts | None = None
    patron: list[Words] = Field(default=[], max_length=12)
    models: list[DraftModel] = Field(default=[], max_length=MAX_MODELS)
    arsenal: list[DraftItem] = Field(default=[], max_length=MAX_ARSENAL)
    # Only where the file says that it is in one. A model's experience or injuries imply one too.
    campaign: DraftCampaign | None = None
    # It is not Firestep's own text, so its names may be loose and it may list a model's fixed kit.
    is_foreign: bool = True
    # Every upgrade is in the kit, so a model's name implies none.
    lists_upgrades: bool = False
    # The format lists a squad's models one by one, so neighbours that differ only in name are stacked.
    stacks_neighbours: bool = False
    # A player may write an entry's own price beside it, and not the model's.
    may_price_without_kit: bool = False
    # Nothing marks the end of a model's kit, so only its price can show that a row was lost.
    needs_price_check: bool = False
    # Each line, row or force that could hold a model or kit and was not read, in the file's own words.
    # While there is one, the list is not legal.
    unread: list[Words] = Field(default=[], max_length=MAX_UNREAD)
    # Typed notes and questions, each of which is unread if it names something that the warband lacks.
    comments: list[str] = []
    # The lines and names that the player has said are only notes.
    noted: list[Words] = []
    # A player typed the faction, and would have named a variant too.
    is_list_typed: bool = False
    interpretations: list[Interpretation] = Field(default=[], max_length=2 * MAX_UNREAD)
    # What else the reader passed over or assumed, each as a sentence for the player.
    remarks: list[Words] = Field(default=[], max_length=MOST_REMARKS)

    @property
    def all_kit(self) -> list[DraftItem]:
        return [*self.arsenal, *(item for model in self.models for item in model.kit)]


def make_draft(**fields: Any) -> Draft:
    """From plain lists and dicts. Whatever is over a limit or of the wrong kind is a clear error."""
    fields["remarks"] = list(dict.fromkeys(fields.get("remarks", ())))[:MOST_REMARKS]
    try:
        draft = Draft.model_validate(fields)
    except ValidationError as refusal:
        error = refusal.errors(include_input=False)[0]
        place = " ".join(str(step + 1 if isinstance(step, int) else step) for step in error["loc"])
        limit = error.get("ctx", {}).get("max_length") or error.get("ctx", {}).get("le")
        cause = f"is over the limit of {limit}" if limit else error["msg"].removeprefix("Input ")
        raise UnreadableError(f"in this {fields['source']}, {clean_line(place)[:80]}: {cause}") from None
    if (total := sum(model.count for model in draft.models)) > MAX_MODELS:
        raise UnreadableError(f"the warband has {total} models, over the limit of {MAX_MODELS}")
    return draft


def amounts_in(edition: Edition, stated: Cost) -> Cost:
    """By the ruleset's currencies. "Glory Points" and "G" are glory, and a bare number is in the first."""
    currencies, amounts = edition.ruleset.currencies, dict[str, int]()
    for name, amount in stated.items():
        word = fold(name)
        named = (c.key for c in currencies if word and (word.startswith(c.one) or c.key.startswith(word)))
        key = next(named, currencies[0].key if word in ("", "p", "pt", "pts", "points") else None)
        if key:
            amounts[key] = amounts.get(key, 0) + amount
    return amounts


def edition_at(path: str, registry: PackRegistry) -> Edition:
    try:
        return registry.edition_at(path)
    except NotInstalledError as error:
        raise UnreadableError(str(error)) from None
