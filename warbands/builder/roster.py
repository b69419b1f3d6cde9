"""The cards and totals of the builder."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from armoury.edition import Edition
from armoury.schema.constraints import CountModels
from armoury.schema.ruleset import Group
from warbands.builder.remedies import (
    MOST_STACKS_BESIDE_A_MODEL,
    MOST_STACKS_WITH_REMEDIES,
    Notice,
    bare_notice,
    notice,
    notices_of,
)
from warbands.campaign_system import Track
from warbands.careers import mark_name, track_of
from warbands.edits.titles import member_names, title_of
from warbands.heraldry import heraldry_for
from warbands.rules import Problem, Sheet, SheetModel, costs
from warbands.rules.loadout import Loadout, Piece
from warbands.stat_blocks import (
    Reminder,
    grouped,
    is_learned,
    kit_lines,
    reminder_of,
    short_value,
    subtitle_of,
)


class Chip(NamedTuple):
    name: str
    price: str
    # "fixed", "wrong", "skill", "injury" or nothing
    state: str


class Portrait(NamedTuple):
    # The warband's, for the photo's URL.
    slug: str
    photo: str | None
    # Shown where there is no photo.
    emblem: str


class Abilities(NamedTuple):
    edition: Edition
    reminders: tuple[Reminder, ...]


class Card(NamedTuple):
    id: str
    portrait: Portrait
    title: str
    is_leader: bool
    members: tuple[str, ...]
    abilities: Abilities
    subtitle: str
    price: str
    profile: tuple[tuple[str, str], ...]
    chips: tuple[Chip, ...]
    notices: tuple[Notice, ...]
    notes: str
    is_open: bool
    track: Track | None
    is_benched: bool

    @property
    def is_wrong(self) -> bool:
        return any(not found.is_advice for found in self.notices)


class Heading(NamedTuple):
    name: str
    # How many models it has, and what they cost.
    figures: str


@dataclass(frozen=True)
class Section:
    heading: Heading
    cards: list[Card]
    # Its part of the budget bar, in per cent.
    start: str
    share: str


def card_profile(loadout: Loadout) -> tuple[tuple[str, str], ...]:
    columns = loadout.catalogue.edition.ruleset.characteristics
    values = loadout.profile
    return tuple((c.name, short_value(values[c.key])) for c in columns if c.on_card)


def abilities_of(loadout: Loadout) -> Abilities:
    """Those that matter at the table."""
    edition = loadout.catalogue.edition
    rules = (rule for rule in loadout.abilities if not rule.building)
    return Abilities(edition, tuple(reminder_of(edition, rule) for rule in rules))


def is_leader(loadout: Loadout) -> bool:
    ruleset = loadout.catalogue.edition.ruleset
    keyword = ruleset.leader or (ruleset.campaign.leader if ruleset.campaign else None)
    return keyword in loadout.traits


def _problems_by_stack(sheet: Sheet) -> dict[int, list[Problem]]:
    """By the id of the stack's first model. A stack has each message once."""
    if not sheet.problems and not sheet.notes:
        return {}
    stack_ids = {
        each: stack[0].id
        for stack in (*sheet.stacks, *sheet.bench_stacks)
        for member in stack
        for each in (member.id, *(copy.id for copy in member.model.kit))
    }
    found: dict[int, dict[str, Problem]] = {}
    for problem in reversed((*sheet.problems, *sheet.notes)):
        for stack_id in {stack_ids[each] for each in (problem.model, *problem.culprits) if each in stack_ids}:
            found.setdefault(stack_id, {})[problem.message] = problem
    return {stack_id: list(problems.values())[::-1] for stack_id, problems in found.items()}


def cards_of(slug: str, sheet: Sheet, open_model: int | None) -> dict[int, Card]:
    """A card for each stack, the benched included, by the id of its first model."""
    emblem, problems_by_stack, cards = heraldry_for(sheet).emblem, _problems_by_stack(sheet), {}
    wrong_stacks, most = 0, MOST_STACKS_BESIDE_A_MODEL if open_model else MOST_STACKS_WITH_REMEDIES
    for stack in (*sheet.stacks, *sheet.bench_stacks):
        photo = next((member.model.photo for member in stack if member.model.photo), None)
        problems = problems_by_stack.get(stack[0].id, [])
        wrong_stacks += any(not problem.advice for problem in problems)
        is_open = any(member.id == open_model for member in stack)
        if is_open or wrong_stacks <= most:
            notices = notices_of(sheet, problems, stack)
        else:
            notices = tuple(bare_notice(sheet, problem) for problem in problems)
        portrait = Portrait(slug, photo, emblem)
        cards[stack[0].id] = _card(sheet, stack, portrait, problems, notices, is_open=is_open)
    return cards


def sections_of(sheet: Sheet, cards: dict[int, Card]) -> list[Section]:
    """The headings of the roster that have a fielded model."""
    edition = sheet.catalogue.edition
    main = edition.ruleset.currencies[0].key
    whole = max(sheet.cost[main], sheet.budget.get(main, 0), 1)
    sections, start = [], 0.0
    for group, stacks in zip(edition.ruleset.groups, grouped(sheet).values(), strict=True):
        if not (fielded := [stack for stack in stacks if not stack[0].is_benched]):
            continue
        cost = costs.total(member.cost for stack in fielded for member in stack)
        # A campaign's benched models still count towards a maximum, so they are counted here too.
        size, most = sum(map(len, stacks)), _most_in(sheet, group)
        benched = size - sum(map(len, fielded))
        figures = [
            f"{size} of {most}" if most else str(size),
            f"{benched} benched" if benched else "",
            edition.price_text(cost),
        ]
        share = 100 * cost.get(main, 0) / whole
        sections.append(
            Section(
                heading=Heading(group.name, " · ".join(filter(None, figures))),
                cards=[cards[stack[0].id] for stack in fielded],
                start=f"{start:.1f}",
                share=f"{share:.1f}",
            )
        )
        start += share
    return sections


def _most_in(sheet: Sheet, group: Group) -> int | None:
    return next(
        (
            c.max
            for c, _ in sheet.catalogue.warband_constraints
            if type(c) is CountModels
            and not (c.when or c.per_budget or c.of_each)
            and str(c.count) == str(group.models)
        ),
        None,
    )


def _kit_chips(edition: Edition, pieces: tuple[Piece, ...], blamed: tuple[Piece, ...]) -> tuple[Chip, ...]:
    """What a sound exchange gives is among the fixed kit, so only its price is left to show."""
    fixed = kit_lines(edition, tuple(piece for piece in pieces if piece.is_fixed))
    chips = [Chip(line.name, line.price, "fixed") for line in fixed]
    price, exchanges = edition.short_price, []
    for piece in (piece for piece in pieces if not piece.is_fixed):
        if piece.offer.line.gives and piece not in blamed:
            exchanges.append(piece.cost)
        else:
            shown = "" if is_learned(edition, piece) else price(piece.cost)
            chips.append(Chip(piece.offer.item.title, shown, "wrong" if piece in blamed else ""))
    if exchanges:
        name = f"{len(exchanges)} {'upgrade' if len(exchanges) == 1 else 'upgrades'}"
        chips.append(Chip(name, price(costs.total(exchanges)), ""))
    return tuple(chips)


# It saves over a tenth of the page of 100 models.
@lru_cache(maxsize=512)
def _shown_for(
    loadout: Loadout, pieces: tuple[Piece, ...], blamed: tuple[Piece, ...]
) -> tuple[tuple[tuple[str, str], ...], Abilities, tuple[Chip, ...]]:
    """The parts of a card that models with the same kit share."""
    return card_profile(loadout), abilities_of(loadout), _kit_chips(loadout.catalogue.edition, pieces, blamed)


def _card(
    sheet: Sheet,
    stack: list[SheetModel],
    portrait: Portrait,
    problems: list[Problem],
    notices: tuple[Notice, ...],
    *,
    is_open: bool,
) -> Card:
    model, price = stack[0], sheet.catalogue.edition.short_price
    culprits = {copy for problem in problems if not problem.advice for copy in problem.culprits}
    blamed = tuple(piece for copy, piece in model.copies if copy.id in culprits) if culprits else ()
    profile, abilities, chips = _shown_for(model.loadout, model.pieces, blamed)
    if model.model.career and (rules := sheet.catalogue.edition.campaign):
        for state, marks in (("skill", model.career.skills), ("injury", model.career.injuries)):
            chips += tuple(Chip(mark_name(rules, mark), "", state) for mark in marks if not mark.healed)
    return Card(
        id=str(model.id),
        portrait=portrait,
        title=title_of(stack),
        is_leader=is_leader(model.loadout),
        members=member_names(stack),
        abilities=abilities,
        subtitle=subtitle_of(sheet.catalogue.edition, stack),
        price=price(costs.total(member.cost for member in stack)),
        profile=profile,
        chips=chips,
        notices=notices,
        notes=model.model.notes,
        is_open=is_open,
        track=track_of(model),
        is_benched=model.is_benched,
    )


def warband_notices(sheet: Sheet) -> list[Notice]:
    """The problems that no card shows, apart from a choice that the faction's rules are asking for."""
    stored = {each.copy.id for each in sheet.arsenal}
    found = [p for p in (*sheet.problems, *sheet.notes) if p.model is None and stored.issuperset(p.culprits)]
    return [
        notice(sheet, problem) for problem in found if not (problem.code == "option" and problem.unfinished)
    ]


def balances(sheet: Sheet) -> list[dict[str, str | bool]]:
    left, budget = sheet.left, sheet.budget
    return [
        {
            "currency": currency.key,
            "spent": str(sheet.cost[currency.key]),
            "budget": str(budget.get(currency.key, 0)),
            "left": str(abs(left[currency.key])),
            "is_over": left[currency.key] < 0,
            "has_cap": currency.key in budget or not sheet.is_campaigning,
            "is_full": currency.key in budget and sheet.cost[currency.key] > budget[currency.key],
        }
        for currency in sheet.catalogue.edition.ruleset.currencies
    ]
