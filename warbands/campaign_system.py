"""What a game's campaign decides about a warband. Shared code asks this, and knows no game.

The base class is also the system of a ruleset that has no campaign.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from armoury.catalogue import Catalogue, Offer
from armoury.edition import Edition
from armoury.schema.base import Cost, Named
from armoury.schema.campaign import Outcome
from armoury.systems import system_part
from warbands.document import Career, Model, OwnedItem, SystemState

if TYPE_CHECKING:
    from warbands.quartermaster.ledger_editor import LedgerEditor
    from warbands.rules.loadout import Loadout, Piece
    from warbands.rules.sheet import Problem, Sheet, SheetModel


@dataclass(frozen=True)
class Fact:
    """A part of a system's state, in words."""

    label: str
    value: str
    # A heading stands wherever the warband does, a record on its campaign page and its printed sheet, and
    # a detail only in its history.
    kind: Literal["heading", "record", "detail"] = "record"
    # What the text export says, if anything.
    line: str = ""


@dataclass(frozen=True)
class OpenStep:
    """What the pages call the step in which a warband hires and buys."""

    name: str
    advice: str
    # On the campaign's page, on a league's board, and in the history once it is over.
    waiting: str
    doing: str
    done: str
    # It follows "Confirm, and" on the summary of the steps.
    invitation: str = "go on to hire and buy"


@dataclass(frozen=True)
class Duty:
    """Something to roll or choose between games. The system's steps know it by its errand."""

    errand: str
    label: str


@dataclass(frozen=True)
class Premium:
    """What a part of a model's record adds to its cost, or takes off. No money changes hands for it."""

    label: str
    cost: Cost


@dataclass(frozen=True)
class Track:
    """The boxes of a model's record."""

    xp: int
    # Whether each Experience box is ticked, and whether it brings a roll.
    boxes: tuple[tuple[bool, bool], ...]
    scars: int = 0
    scar_boxes: tuple[bool, ...] = ()


class CampaignSystem:
    state: ClassVar[type[SystemState]] = SystemState
    # What the game calls these things.
    budget_name: ClassVar[str] = "Budget"
    skill_name: ClassVar[str] = "Skill"
    injury_name: ClassVar[str] = "Injury"
    casualties_name: ClassVar[str] = "Taken Out of Action"
    # Whether `check_campaign` holds the Force to `budget`. If not, the checks of a league's rules do.
    checks_budget: ClassVar[bool] = False
    # Whether a model may have an upgrade that it found, even if the list sells it only to others.
    frees_found_upgrades: ClassVar[bool] = False
    # What the Force panel says of those that are left out.
    bench_hint: ClassVar[str] = (
        "A benched model sits the game out and gains no experience. "
        "It still counts towards Limits and maxima."
    )
    # Without one, kit stays on the model that it was bought for.
    has_arsenal: ClassVar[bool] = True
    # By the values of `Campaign.open_step`.
    open_steps: ClassVar[Mapping[str, OpenStep]] = {}

    def __init__(self, edition: Edition) -> None:
        self.edition = edition

    # Limits and checks

    def budget(self, sheet: Sheet) -> Cost:
        """The most that a campaign warband's Force may cost. A currency that is left out has no cap."""
        step = self.budget_step(sheet)
        return {} if step is None else {self.edition.ruleset.currencies[0].key: step}

    def budget_step(self, sheet: Sheet) -> int | None:
        """What the warband's league allows for its next game, if it states that."""
        event, campaign = sheet.document.event, sheet.document.campaign
        steps = event.rules.budget_steps if event else ()
        return steps[min(campaign.game, len(steps)) - 1] if steps and campaign else None

    def force_limit(self, sheet: Sheet) -> int | None:
        """The most models that a campaign warband may field."""
        return None

    def check_list(self, sheet: Sheet) -> Iterator[Problem]:
        """The problems that any list of the game can have, in a campaign or not."""
        yield from ()

    def check_campaign(self, sheet: Sheet) -> Iterator[Problem]:
        """Those of a warband with any part of a campaign, which may be only a model's record."""
        yield from ()

    # Money

    def hire_price(self, editor: LedgerEditor, model: SheetModel) -> Cost:
        """What a recruit is paid, apart from its kit. The editor has it already, as yet unpaid."""
        return model.entry_cost

    def reward(self, outcome: Outcome) -> int:
        """The loot that depends on a game's outcome alone, and so can follow a league's correction of it."""
        return 0

    def premiums(self, loadout: Loadout, career: Career) -> tuple[Premium, ...]:
        return ()

    def sale_warning(self, sheet: Sheet, copy: OwnedItem, piece: Piece) -> str:
        """What a player should know before taking off a copy that is sold when it is taken off."""
        return f"{piece.name} is sold if it is taken off."

    def sale_price(self, offer: Offer, cost: Cost) -> Cost:
        """What a copy that has been through a game sells for."""
        raise NotImplementedError

    def earned_copies(self, model: SheetModel) -> set[int]:
        """The ids of the copies that belong to its past, which a duplicate of it does not get."""
        return set()

    def leaving_verb(self, model: SheetModel) -> str:
        return "Dismiss"

    def dismiss(self, editor: LedgerEditor, model: SheetModel, body: Model) -> list[str]:
        """Record that the player has removed a veteran, and give any remarks. `body` has the kit it takes."""
        editor.bury(body, "Dismissed")
        return []

    def may_revive(self, sheet: Sheet) -> bool:
        return True

    def close_step(self, editor: LedgerEditor) -> None:
        """Take away whatever does not outlast the open step."""

    # What the pages show

    def facts(self, sheet: Sheet) -> list[Fact]:
        return []

    def duties(self, sheet: Sheet) -> list[Duty]:
        """Asked only while no steps are under way."""
        return []

    def track(self, model: SheetModel) -> Track | None:
        """Asked only in a campaign."""
        return None

    def kept_experience(self, model: SheetModel) -> int | None:
        """Its experience, if the player can set that in the builder."""
        return None

    # Files

    def read_state(self, fields: Mapping[str, Any]) -> SystemState:
        """`fields` are those of a roster file's `campaign` that the state has too."""
        return self.state.model_validate(fields)

    def state_fields(self, sheet: Sheet) -> dict[str, Any]:
        return self.state.of(sheet.document).model_dump(exclude_defaults=True)

    def open_options(self, sheet: Sheet) -> Mapping[str, Sequence[Named]]:
        """Those of the tables' `options` that this warband can pick, with any that it has picked first."""
        return {}

    def implied_upgrades(self, catalogue: Catalogue, names: Sequence[str], *, promoted: bool) -> list[str]:
        """Where skills are upgrades: those that a model with these `names` must also have."""
        return []

    def likely_finds(self, sheet: Sheet) -> set[int]:
        """The ids of the copies that must have been found, for a file that does not say."""
        return set()

    def exported_careers(self, sheet: Sheet) -> dict[int, Career]:
        """By model id, the records that must say more in a file than in the document."""
        return {}

    def earliest_game(self, sheet: Sheet) -> int:
        """The first game that this warband could be about to play, for a file that does not say."""
        return 1 + any(model.model.career for model in sheet.models)


def system_of(edition: Edition) -> CampaignSystem:
    name = edition.ruleset.system
    system: type[CampaignSystem] = system_part(name, "rules").Rules if name else CampaignSystem
    return system(edition)
