"""What a tournament's file may hold. Plain Python, so `firestep pair` needs no database."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Generic, Literal, Self, TypeVar
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from armoury.names import did_you_mean
from rosters.formats.decode import UnreadableError, decode_text, parse_json
from rosters.formats.roster_schema import (
    Amounts,
    Balance,
    Fields,
    Name,
    Notes,
    OwnName,
    PackLine,
    Whole,
    refusal_of,
)
from tournaments.standings import MAX_PARTICIPANTS, MAX_ROUNDS, MAX_SCORE, Result
from warbands.document import MAX_BANS, MAX_MODELS, MAX_NAME
from warbands.text import clean_line, clean_story

FORMAT = "firestep-tournament/1"
MOST_LOG_LINES = 10_000
_MOST_TABLES = 999
_YEARS = range(2000, 3000)


def _two_scores(scores: list[int]) -> list[int]:
    if len(scores) != 2:
        raise ValueError(f"should be 2 numbers, not {len(scores)}")
    return scores


def _recent(moment: AwareDatetime) -> AwareDatetime:
    if moment.year not in _YEARS:
        raise ValueError(f"should be in the years {_YEARS[0]} to {_YEARS[-1]}")
    return moment


def _known_zone(name: str) -> str:
    if name != "UTC" and name not in available_timezones():
        raise ValueError("should be a time zone, such as Europe/London")
    return name


def _cleaned(clean: Any) -> BeforeValidator:
    return BeforeValidator(lambda value: clean(value) if isinstance(value, str) else value)


Title = Annotated[str, Field(min_length=1, max_length=MAX_NAME), _cleaned(clean_line)]
Text = Annotated[str, Field(max_length=50_000), _cleaned(clean_story)]
Scores = Annotated[list[Annotated[int, Field(ge=0, le=MAX_SCORE), Whole]], AfterValidator(_two_scores)]
Moment = Annotated[AwareDatetime, AfterValidator(_recent)]


def _repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


class Part(BaseModel):
    """Unknown fields are allowed, since other programs may keep their own data in the file."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, fields: Any) -> Any:
        """A null is a field left out. A known field in capitals would be skipped, so it is refused."""
        if not isinstance(fields, dict):
            return fields
        known = {field.alias or name for name, field in cls.model_fields.items()}
        for key in fields:
            meant = clean_line(key)
            is_misspelt = meant.lower() in known and meant.lower() not in fields
            if is_misspelt or (meant in known and meant != key):
                raise ValueError(f"'{key[:80]}' should be written '{meant.lower()}'")
        return {clean_line(key): value for key, value in fields.items() if value is not None}


class PlayerLine(Part):
    name: Title
    dropped: bool = False


class GameLine(Part):
    players: list[Title] = Field(min_length=1, max_length=2)
    scores: Scores | None = None
    forfeits: list[Title] = Field(default=[], max_length=2)

    @model_validator(mode="before")
    @classmethod
    def _without_idle_scores(cls, fields: Any) -> Any:
        """Other programs give a new game an empty list of scores, and a bye whatever they count it as."""
        if not isinstance(fields, dict):
            return fields
        is_bye = isinstance(players := fields.get("players"), list) and len(players) == 1
        return fields | {"scores": None} if is_bye or fields.get("scores") == [] else fields

    @model_validator(mode="after")
    def _check_forfeits(self) -> Self:
        if stranger := next((name for name in self.forfeits if name not in self.players), None):
            raise ValueError(f"is forfeited by '{stranger}', who does not play in it")
        if self.forfeits and self.scores:
            raise ValueError("is forfeited, so it has no scores")
        return self

    @property
    def result(self) -> Result:
        scores = (self.scores[0], self.scores[1]) if self.scores else None
        return Result(tuple(self.players), scores, tuple(self.forfeits))


PlayerT = TypeVar("PlayerT", bound=PlayerLine)
GameT = TypeVar("GameT", bound=GameLine)


class Results(Part, Generic[PlayerT, GameT]):
    """As much of the file as pairing needs."""

    format: Literal["firestep-tournament/1"]
    name: Title
    ruleset: Name
    players: list[PlayerT] = Field(max_length=MAX_PARTICIPANTS)
    rounds: list[Annotated[list[GameT], Field(max_length=MAX_PARTICIPANTS)]] = Field(
        default=[], max_length=MAX_ROUNDS
    )

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [player.name for player in self.players]
        if folded := _repeated(name.casefold() for name in names):
            name = next(name for name in names if name.casefold() == folded)
            raise ValueError(f"two players are named '{name}', apart from any capitals and spaces")
        for number, games in enumerate(self.rounds, start=1):
            seated = [name for game in games for name in game.players]
            if not seated:
                raise ValueError(f"round {number} has no games")
            if unknown := next((name for name in seated if name not in names), None):
                hint = did_you_mean(unknown, names)
                raise ValueError(f"round {number} has '{unknown}', who is not among the 'players'{hint}")
            if twice := _repeated(seated):
                raise ValueError(f"'{twice}' plays twice in round {number}")
        return self


class HandInLine(Part):
    """How a player's list arrived. One that could not be read has an error, and its player no `list`."""

    source: Text = ""
    at: Moment | None = None
    error: Text = ""
    notes: list[Text] = Field(default=[], max_length=2000)
    stated_cost: Balance | None = None


class FullPlayerLine(PlayerLine):
    # A roster file, which the roster's own reader checks.
    roster: dict[str, Any] | None = Field(default=None, alias="list")
    handed_in: HandInLine = HandInLine()


class ReportLine(Part):
    """A score that a player has entered, and that does not count yet."""

    scores: Scores
    by: Title | None = None
    disputed: bool = False


class FullGameLine(GameLine):
    table: Annotated[int, Field(ge=1, le=_MOST_TABLES), Whole] | None = None
    reported: ReportLine | None = None
    unavoidable: bool = False

    @model_validator(mode="after")
    def _check_report(self) -> Self:
        if self.reported and self.result.is_settled:
            raise ValueError("is settled, so it has no 'reported' score")
        if self.reported and self.reported.by not in (None, *self.players):
            raise ValueError(f"was reported by '{self.reported.by}', who does not play in it")
        return self


class RulesLine(Fields):
    budget: Amounts = {}
    most_models: Annotated[int, Field(ge=1, le=MAX_MODELS), Whole] | None = None
    banned: list[Name] = Field(default=[], max_length=MAX_BANS)
    text: Notes = ""


class LogEntry(Part):
    at: Moment
    text: Text


class EventFile(Results[FullPlayerLine, FullGameLine]):
    layers: list[Name] = Field(default=[], max_length=20)
    rules: RulesLine = RulesLine()
    planned_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS), Whole] | None = None
    deadline: Moment | None = None
    time_zone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    lists_revealed: bool = False
    # By round.
    scenarios: list[OwnName] = Field(default=[], max_length=MAX_ROUNDS)
    log: list[LogEntry] = Field(default=[], max_length=MOST_LOG_LINES)
    # Each player may have an army book, beside the event's own packs.
    added_packs: list[PackLine] = Field(default=[], max_length=2 * MAX_PARTICIPANTS)

    @model_validator(mode="after")
    def _check_tables(self) -> Self:
        for number, games in enumerate(self.rounds, start=1):
            if table := _repeated(str(game.table) for game in games if game.table):
                raise ValueError(f"round {number} has two games at table {table}")
        return self


FileT = TypeVar("FileT", bound=Part)


def decode_file(data: bytes) -> dict[str, Any]:
    fields = parse_json(decode_text(data))
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise UnreadableError(
            f'not a tournament’s file: it should be a JSON object with "format": "{FORMAT}"'
        )
    return fields


def parse_file(schema: type[FileT], fields: dict[str, Any]) -> FileT:
    try:
        return schema.model_validate(fields)
    except ValidationError as error:
        raise refusal_of(error, inner="game") from None
