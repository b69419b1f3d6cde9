"""A model and a warband as a reader sees them, shared by the builder, the compendium and every sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from armoury.catalogue import Offer
from armoury.edition import Edition, hands_trait
from armoury.schema.lists import Mode, Rule
from armoury.schema.ruleset import Keyword
from warbands.campaign_system import Track, system_of
from warbands.careers import mark_name, track_of
from warbands.edits.titles import member_names, shared_name, title_of
from warbands.rules import Sheet, SheetModel, costs
from warbands.rules.loadout import Loadout, Piece
from warbands.rules.options import choice_names
from warbands.rules.perks import force_size
from warbands.rules.unread import NEEDS_A_LOOK, needs_a_look


@dataclass(frozen=True)
class Reminder:
    name: str
    text: str
    source: str


@dataclass(frozen=True)
class KitLine:
    item: str
    key: str
    copies: int
    kind: str
    range: str
    keywords: tuple[str, ...]
    modes: tuple[Mode, ...]
    reminders: tuple[Reminder, ...]
    price: str = ""
    # An upgrade that stands for the kit that it gives, which has lines of its own.
    is_exchange: bool = False

    @property
    def name(self) -> str:
        return self.item if self.copies == 1 else f"{self.copies} × {self.item}"


@dataclass(frozen=True)
class StatBlock:
    # What its terms link to.
    edition: Edition | None
    id: int
    title: str
    subtitle: str
    count: int
    price: str
    profile: tuple[tuple[str, str], ...]
    keywords: tuple[str, ...]
    weapons: tuple[KitLine, ...]
    gear: tuple[KitLine, ...]
    exchanges: tuple[KitLine, ...]
    abilities: tuple[Reminder, ...]
    notes: str
    source: str
    track: Track | None
    # The own names of a stack's members, which its title does not show.
    members: tuple[str, ...] = ()

    @property
    def short_profile(self) -> list[str]:
        return [short_value(value) for _, value in self.profile]

    @property
    def kit(self) -> tuple[KitLine, ...]:
        return (*self.weapons, *self.gear)

    @property
    def priced(self) -> list[KitLine]:
        return [line for line in (*self.kit, *self.exchanges) if line.price]


def short_value(value: str) -> str:
    """`6"` for `6"/Flying`: the keywords already say who flies."""
    return value.partition("/")[0].replace("-", "−")


def reminder_of(edition: Edition, rule: Rule | Keyword) -> Reminder:
    return Reminder(rule.name, rule.text, edition.short_source(rule.cite("text")))


def kind_of(offer: Offer) -> str:
    return hands_trait(offer.hands) if offer.hands else offer.category.name


def profile_of(loadout: Loadout) -> tuple[tuple[str, str], ...]:
    columns = loadout.catalogue.edition.ruleset.characteristics
    return tuple((column.name, loadout.profile[column.key]) for column in columns)


def item_reminders(edition: Edition, offer: Offer) -> tuple[Reminder, ...]:
    item = offer.item
    own = [Reminder("", item.text, edition.short_source(item.cite("text")))] if item.text else []
    return (*own, *(reminder_of(edition, rule) for rule in item.rules if not rule.building))


def fixed_word(edition: Edition) -> str:
    """A unit's kit is never bought as such, so none of it needs marking."""
    return "" if edition.ruleset.units else "fixed"


def is_learned(edition: Edition, piece: Piece) -> bool:
    """Where skills and advances are upgrades, they are not bought, so they show no price."""
    return bool(edition.ruleset.levels) and piece.offer.category.is_upgrade and not any(piece.cost.values())


def kit_lines(edition: Edition, pieces: tuple[Piece, ...]) -> list[KitLine]:
    copies = Counter((piece.name, piece.is_fixed) for piece in pieces)
    lines = []
    for (name, is_fixed), count in copies.items():
        same = [piece for piece in pieces if (piece.name, piece.is_fixed) == (name, is_fixed)]
        piece, price = same[0], edition.short_price(costs.total(piece.cost for piece in same))
        lines.append(
            KitLine(
                item=piece.offer.item.title,
                key=piece.offer.item.key if piece.offer.standing != "retired" else "",
                copies=count,
                kind="" if edition.ruleset.units else kind_of(piece.offer),
                range=piece.range,
                keywords=piece.keywords,
                modes=piece.offer.item.modes,
                reminders=item_reminders(edition, piece.offer),
                price=fixed_word(edition) if is_fixed else "" if is_learned(edition, piece) else price,
                is_exchange=bool(piece.offer.line.gives),
            )
        )
    return lines


def subtitle_of(edition: Edition, stack: list[SheetModel]) -> str:
    """The entry of a model that has its own name, and the price of one model of a stack."""
    model = stack[0]
    is_uniform = len(stack) > 1 and all(member.cost == model.cost for member in stack)
    remarks = [
        model.entry.name if shared_name(stack) else "",
        f"{edition.short_price(model.cost)} each" if is_uniform else "",
        "Benched" if model.is_benched else "",
        f"{xp} XP" if (xp := system_of(edition).kept_experience(model)) else "",
        f"{edition.ruleset.team_name} {model.model.team}" if model.model.team else "",
    ]
    return " · ".join(filter(None, remarks))


def stat_block_of(edition: Edition, stack: list[SheetModel]) -> StatBlock:
    model, loadout = stack[0], stack[0].loadout
    lines = kit_lines(edition, model.pieces)
    kit = [line for line in lines if not line.is_exchange]
    return StatBlock(
        edition=edition,
        id=model.id,
        title=title_of(stack),
        subtitle=subtitle_of(edition, stack),
        count=len(stack),
        price=edition.short_price(costs.total(member.cost for member in stack)),
        profile=profile_of(loadout),
        keywords=loadout.keywords,
        weapons=tuple(line for line in kit if line.range),
        gear=tuple(line for line in kit if not line.range),
        exchanges=tuple(line for line in lines if line.is_exchange),
        abilities=(
            *(reminder_of(edition, rule) for rule in loadout.abilities if not rule.building),
            *_mark_reminders(edition, model),
        ),
        notes=model.model.notes,
        source=edition.short_source(model.entry),
        track=track_of(model),
        members=member_names(stack),
    )


def _mark_reminders(edition: Edition, model: SheetModel) -> Iterator[Reminder]:
    if (rules := edition.campaign) is None:
        return
    system, career = system_of(edition), model.career
    for kind, marks in ((system.skill_name, career.skills), (system.injury_name, career.injuries)):
        for mark in marks:
            rule = rules.skills.get(mark.key) or rules.injuries.get(mark.key)
            name = f"{kind}: {mark_name(rules, mark)}"
            yield (
                replace(reminder_of(edition, rule), name=name)
                if rule and not mark.healed
                else Reminder(name, "", "")
            )


def grouped(sheet: Sheet) -> dict[str, list[list[SheetModel]]]:
    """The stacks under each heading of the roster, empty headings included."""
    groups: dict[str, list[list[SheetModel]]] = {
        group.name: [] for group in sheet.catalogue.edition.ruleset.groups
    }
    for stack in sheet.stacks:
        groups[sheet.group_of(stack[0]).name].append(stack)
    return groups


def list_line(sheet: Sheet) -> str:
    """Faction, variant, choices and edition."""
    catalogue = sheet.catalogue
    names = dict.fromkeys([catalogue.list.faction, catalogue.list.name])
    chosen: dict[str, list[str]] = {}
    for choice in sheet.document.choices:
        kind, value = choice_names(catalogue, choice)
        chosen.setdefault(kind, []).append(value)
    choices = [f"{kind}: {', '.join(values)}" for kind, values in chosen.items()]
    return " · ".join([*names, *choices, catalogue.edition.name])


def totals_line(sheet: Sheet) -> str:
    """ "662 of 700 ducats · 9 models", with any other currency that is in use."""
    main, *others = sheet.catalogue.edition.ruleset.currencies
    budget, campaign = sheet.budget, sheet.document.campaign
    used = [
        main,
        *(
            currency
            for currency in others
            if sheet.cost[currency.key] or budget.get(currency.key) or (campaign and currency.key in budget)
        ),
    ]
    parts = [
        currency.amount(sheet.cost[currency.key])
        if campaign and currency.key not in budget
        else f"{sheet.cost[currency.key]} of {currency.amount(budget.get(currency.key, 0))}"
        for currency in used
    ]
    if campaign:
        return " · ".join([f"{sheet.words.game.capitalize()} {campaign.game}", *parts, force_text(sheet)])
    words = sheet.catalogue.edition.ruleset.words
    return " · ".join(
        [*parts, f"{sheet.model_count} {words.model if sheet.model_count == 1 else words.models}"]
    )


def force_text(sheet: Sheet) -> str:
    """The size of a campaign's Force: "9 of 10 models"."""
    words, size = sheet.catalogue.edition.ruleset.words, force_size(sheet)
    if (limit := sheet.force_limit) is not None:
        return f"{size} of {limit} {words.models}"
    return f"{size} {words.model if size == 1 else words.models}"


def verdict(sheet: Sheet) -> str:
    if needs_a_look(sheet):
        return NEEDS_A_LOOK
    count = len(
        {(problem.message, problem.model and id(sheet.stack_of(problem.model))) for problem in sheet.problems}
    )
    return f"{count} {'problem' if count == 1 else 'problems'}" if count else "Legal"


def warband_rules(sheet: Sheet) -> list[Reminder]:
    """The list's rules that matter at the table and belong to no one model."""
    rules = [rule for rule in sheet.catalogue.rules if not rule.building and not rule.models]
    return [reminder_of(sheet.catalogue.edition, rule) for rule in rules]
