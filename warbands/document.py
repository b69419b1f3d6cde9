"""The stored form of a warband: the player's choices by stable key, and nothing that can be derived."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from armoury.schema.base import Colour, Cost
from armoury.schema.campaign import EndingKind, Outcome

MAX_MODELS = 250
MAX_KIT = 40
MAX_OPTIONS = 20
MAX_NAME = 80
MAX_NOTES = 2000
MAX_STORY = 10_000
MAX_REPORT = 4000
MAX_SCORE = 999
MAX_BUDGET = 1_000_000
MAX_ARSENAL = 250
MAX_GAMES = 99
# The most games, points or weeks at which a campaign can end. It leaves room for an extra final game.
MAX_TARGET = MAX_GAMES - 2
MAX_XP = 99
MAX_SCARS = 9
MAX_MARKS = 30
MAX_LEDGER = 10_000
MAX_UNREAD = 200
MAX_BANS = 100
MAX_PERCENT = 1000

# What a league says of a result. A void game scores nothing, and a disputed one scores as it was reported.
ResultStatus = Literal["void", "disputed"]
# The SHA-256 by which a picture is stored.
PictureKey = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
# What each side scored on the table: the warband's own first, and then its opponents' in their order.
FinalScore = Annotated[
    tuple[Annotated[int, Field(ge=0, le=MAX_SCORE)], ...], Field(min_length=2, max_length=20)
]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Receipt(Part):
    """How a copy came to a campaign warband."""

    # What it counts as and sells for. A later discount or correction does not change it.
    cost: Cost
    # What would be refunded. It is cleared by the next game.
    paid: Cost | None = None
    found: bool = False
    # A refundable copy that a model has taken from the Arsenal. Removing it puts it back there.
    from_arsenal: Literal[True] | None = None
    # A roll to sell it has failed since the last game.
    unsold: Literal[True] | None = None


class OwnedItem(Part):
    """One bought copy of an item or upgrade."""

    id: int
    offer: str
    receipt: Receipt | None = None


class Mark(Part):
    """A skill or an injury."""

    key: str
    # What the rule has the player write down: a hand, an enemy, an ACTION.
    note: str = ""
    # An injury that has run its course. It stays on record, since none is suffered twice.
    healed: bool = False
    # A skill that a rule gave, or that was added by hand with no roll due. It takes no Advancement Roll.
    granted: Literal[True] | None = None


class Career(Part):
    benched: bool = False
    promoted: bool = False
    xp: int = 0
    scars: int = 0
    # The Advancement Rolls made so far.
    advancements: int = 0
    skills: tuple[Mark, ...] = ()
    injuries: tuple[Mark, ...] = ()
    # Hired under a maximum that has since come down.
    kept_on: bool = False
    # How many games it has yet to sit out.
    misses: int = 0


NO_CAREER = Career()


class Model(Part):
    id: int
    entry: str
    name: str = ""
    notes: str = ""
    photo: PictureKey | None = None
    kit: tuple[OwnedItem, ...] = ()
    # Models with the same number form a Fireteam.
    fireteam: int | None = None
    # Where entries are units, those with the same number are combined, or joined by a hero.
    joined_unit: int | None = None
    # Neighbours with the same stack differ only in name and photo, and are shown and edited as one. It is
    # negative for models that have stepped out of the stack before them; see stacks.py.
    stack: int | None = None
    # Outside a campaign: it is kept for later, and is no part of the list. A campaign owns its benched
    # models, so their Career records that instead.
    benched: Literal[True] | None = None
    career: Career | None = None
    # As on a Receipt: only a new recruit of a campaign has this.
    paid: Cost | None = None

    @property
    def team(self) -> int | None:
        """Its Fireteam or its joined unit, since no ruleset has both."""
        return self.fireteam or self.joined_unit


class Choice(Part):
    """What is chosen for one of the list's options."""

    option: str
    value: str
    # Where buying a borrowed item made this choice: the value that it had, for when that is taken back.
    earlier: str | None = None


class RansomKey(Part):
    """What a league knows a ransom by."""

    # The keys of the league's game and of the captor's seat, and the captive's id in its own warband.
    game: str
    captor: str
    model: int
    # The id of the seat that paid. The payer's own ledger leaves it out.
    payer: int | None = None


class LedgerLine(Part):
    # The game that it follows: 0 before the first.
    game: int
    day: date | None = None
    text: str
    amounts: Cost = {}
    points: int = 0
    kind: Literal["purchase", "sale", "ransom", "adjustment"] | None = None
    # The model or copy that a purchase was for, so that a refund can strike the line out.
    subject: int | None = None
    ransom: RansomKey | None = None
    # Release 0.1.0 kept a ransom's key as this text. Loading fills in `ransom` and leaves this, by
    # which a league knows that the line was entered under that release's rules.
    reference: str | None = None


class Discovery(Part):
    location: str
    find: str
    # The game after which it was made.
    game: int = 0


class Notice(Part):
    """What a warband's steps do to a rival in its league, whose own player must enter it."""

    # What the league knows the rival by.
    seat: str
    text: str


class Fate(Part):
    """What the steps after a game made of one model."""

    name: str
    # Its new rank, or why it left the roster.
    what: str


class PlayedGame(Part):
    """A game as the chronicle tells it. Its wording is kept, so that no later change rewrites the past."""

    number: int
    day: date | None = None
    scenario: str = ""
    opponents: tuple[str, ...] = ()
    outcome: Outcome
    points: int
    score: FinalScore | None = None
    status: ResultStatus | None = None
    deeds: tuple[str, ...] = ()
    # What came of it for each model, in short, and then every roll and choice.
    changes: tuple[str, ...] = ()
    journal: tuple[str, ...] = ()
    promotions: tuple[Fate, ...] = ()
    losses: tuple[Fate, ...] = ()
    reinforced: bool = False
    notices: tuple[Notice, ...] = ()
    # What a league knows the game by.
    reference: str | None = None
    # The slug of the tracked game that reported it.
    battle: str | None = None


class BattleReport(Part):
    """A player's own account of a game. It is kept apart from the game's record, which Undo can take away."""

    game: Annotated[int, Field(ge=1, le=MAX_GAMES * 3)]
    # In Markdown.
    text: Annotated[str, Field(max_length=MAX_REPORT)]
    # A league's game is known by this instead, since undoing its steps can give it another number.
    reference: Annotated[str, Field(pattern=r"^[0-9a-z]{1,12}$")] | None = None

    @property
    def key(self) -> str:
        return self.reference or str(self.game)


class Fallen(Part):
    """A model that has left the roster, with the kit that it took along."""

    model: Model
    game: int
    cause: str
    # It was killed in a way that its entry's rules can undo.
    may_return: bool = False


class Opponent(Part):
    name: str
    # What a league knows the warband by.
    seat: str | None = None


class Result(Part):
    opponents: tuple[Opponent, ...]
    scenario: str
    outcome: Outcome
    points: int
    score: FinalScore | None = None
    status: ResultStatus | None = None
    day: date
    reference: str | None = None
    # The slug of the tracked game that reported it.
    battle: str | None = None


class DoneDeed(Part):
    name: str
    model: int | None = None


class Events(Part):
    """What happened on the table, by the ids of models and copies."""

    # Who took part. Left empty, it is the Force as the roster now has it.
    force: tuple[int, ...] = ()
    out_of_action: tuple[int, ...] = ()
    deeds: tuple[DoneDeed, ...] = ()
    used_up: tuple[int, ...] = ()
    struck_off: tuple[int, ...] = ()


class Asked(Part):
    """What an answer remembers of its question, so that it stays with its subject and can be named later."""

    title: str = ""
    # The answer, as the page put it.
    wording: str = ""
    step: str = ""
    model: int | None = None
    # The name of the app's dice for this roll.
    draw: str = ""
    # What each of the answer's values is for, where the question has several rows.
    subjects: tuple[str, ...] = ()


class Answer(Part):
    question: str
    values: tuple[str, ...]
    by_app: bool = False
    # Version 0.1.0 stored none, and knew an answer only by its place in the steps.
    asked: Asked | None = None


class Rival(Part):
    """Another warband of the league, as it stood when a game was reported."""

    name: str
    points: int
    is_opponent: bool = False
    # What the league knows it by.
    seat: str | None = None
    # The keys of the items that it holds and that cannot be bought.
    rarities: tuple[str, ...] = ()


class Multipliers(Part):
    """What a league pays after a game, as percentages of what the book does."""

    loot: Annotated[int, Field(ge=0, le=MAX_PERCENT)] = 100
    experience: Annotated[int, Field(ge=0, le=MAX_PERCENT)] = 100

    def applied(self, kind: Literal["loot", "experience"], amount: int) -> int:
        """A half rounds up."""
        percent: int = getattr(self, kind)
        return (amount * percent + 50) // 100


class Unfinished(Part):
    """A sequence of steps that is under way. Nothing else changes until it is confirmed."""

    # A game has a result. Anything else that is rolled or chosen between games is an errand.
    result: Result | None = None
    events: Events | None = None
    errand: str = ""
    # Outside a league there is none, and a step that needs it asks the player.
    rivals: tuple[Rival, ...] | None = None
    # As they were when the steps began, so that a change of the league's rules leaves these steps alone.
    multipliers: Multipliers = Multipliers()
    answers: tuple[Answer, ...] = ()


class SystemState(Part):
    """What one campaign system alone keeps about a warband. Each has a subclass, with plain JSON fields."""

    @classmethod
    def of(cls, document: "Document") -> Self:
        return cls.model_validate(document.campaign.state if document.campaign else {})


class Ending(Part):
    """How a campaign ends and is scored."""

    kind: EndingKind
    # The number of games, points or weeks. For elimination, it is the most points that a warband can have.
    target: Annotated[int, Field(ge=0, le=MAX_TARGET)] = 0
    # The first day of the first week.
    began: Annotated[date, Field(lt=date(3000, 1, 1))] | None = None
    # Parallel play: the score is the points divided by the games played.
    is_averaged: bool = False
    # As its player has recorded it or, in a league, as the league's results have it.
    is_eliminated: bool = False

    @property
    def games(self) -> int:
        """How many games there are, or 0 if that is open."""
        return self.target if self.kind == "games" else 0

    @property
    def most_points(self) -> int | None:
        return self.target if self.kind == "elimination" else None


class Campaign(Part):
    # Every field of its system's `SystemState`.
    state: dict[str, JsonValue] = {}
    # The next game to be played.
    game: int = 1
    ledger: tuple[LedgerLine, ...] = ()
    games: tuple[PlayedGame, ...] = ()
    reports: tuple[BattleReport, ...] = ()
    # A league's games that already score, and whose steps have not begun.
    owed: tuple[Result, ...] = ()
    # Of the games from this number on, only the best scores. A league sets it for an extra final game.
    final_game: int | None = None
    # There is none if the players have yet to decide, or if the system sets the number of games.
    ending: Ending | None = None
    discoveries: tuple[Discovery, ...] = ()
    fallen: tuple[Fallen, ...] = ()
    # For each rule that raises the Limit of one item, the offer that it went to.
    raised_limits: tuple[Choice, ...] = ()
    # The step in which it hires and buys, if it has not left that since its last game.
    open_step: Literal["quartermaster", "reinforcements"] | None = None
    unfinished: Unfinished | None = None


class EventRules(Part):
    """How a league or a tournament states its rules."""

    # The ruleset and then its layers, each as a document names it. An added pack is one of the layers.
    edition: tuple[str, ...] = Field(min_length=1)
    # The agreed size of a game, or in a league the starting size. Without one, the book's holds.
    budget: dict[str, Annotated[int, Field(ge=0, le=MAX_BUDGET)]] = {}
    most_models: Annotated[int, Field(ge=1, le=MAX_MODELS)] | None = None
    # Names of entries, items, keywords or kinds of kit.
    banned: tuple[str, ...] = ()
    text: str = ""
    # The rest is for leagues. Each step caps the Force for one game, and the last for all later ones.
    budget_steps: tuple[Annotated[int, Field(ge=0, le=MAX_BUDGET)], ...] = ()
    multipliers: Multipliers = Multipliers()
    # By outcome, where they are not the book's.
    points: dict[str, int] = {}

    @property
    def is_by_the_book(self) -> bool:
        return self == EventRules(edition=self.edition)


class Event(Part):
    """The league or tournament that a warband is for. The event's own row has the original of its rules."""

    name: str
    rules: EventRules
    # Which event of this server it is. A warband from a file has only the name and the rules.
    kind: Literal["league", "tournament"] | None = None
    slug: str | None = None

    @property
    def is_worth_naming(self) -> bool:
        """A league that plays by the book makes no difference to a list, so sheets and files leave it out."""
        return self.kind != "league" or not self.rules.is_by_the_book


class Document(Part):
    # `storing.load_document` upgrades the earlier versions.
    version: Literal[1, 2] = 2
    ruleset: str
    layers: tuple[str, ...] = ()
    # The key of the faction's or the variant's list.
    list: str
    name: str = ""
    notes: str = ""
    player_name: str = ""
    # Without one, it has its faction's.
    colour: Colour | None = None
    banner: PictureKey | None = None
    # In Markdown.
    story: str = ""
    # In a campaign, the system sets any cap on the first currency, and one left out has no cap.
    budget: dict[str, Annotated[int, Field(ge=0)]]
    choices: tuple[Choice, ...] = ()
    models: tuple[Model, ...] = ()
    arsenal: tuple[OwnedItem, ...] = ()
    campaign: Campaign | None = None
    event: Event | None = None
    # Lines of an imported list that could hold a model or kit, and were not read. Each is a problem.
    unread: tuple[str, ...] = ()
    # Ids are never reused, so a late tap on something that is gone cannot hit something else.
    next_id: int = 1

    @property
    def carried(self) -> tuple[OwnedItem, ...]:
        return tuple(copy for model in self.models for copy in model.kit)
