"""The problems that can be seen from one model alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from armoury.names import joined, with_article
from armoury.schema.constraints import (
    BaseConstraint,
    Carries,
    Ceiling,
    Forbids,
    Requires,
    TakesOnly,
)
from armoury.schema.effects import ChangeProfile, Waives
from armoury.schema.lists import Line
from warbands.rules.characteristics import size_of
from warbands.rules.hands import count_hands, count_hands_for
from warbands.rules.loadout import Loadout, Piece
from warbands.rules.sheet import Problem
from warbands.rules.units import excesses, outfit_of, section_of


class Fault(NamedTuple):
    """A problem of a loadout, before it is known which model has it or whether its condition holds."""

    problem: Problem
    pieces: tuple[Piece, ...] = ()
    constraint: BaseConstraint | None = None


def breach(constraint: BaseConstraint, code: str, message: str, brief: str, subject: str) -> Problem:
    """A problem that gives the constraint's own reason, or else the name of the rule that it belongs to."""
    if constraint.why:
        message, brief = f"{message}: {constraint.why}", constraint.why[0].upper() + constraint.why[1:]
    elif constraint.rule and constraint.rule not in message:
        message += f" ({constraint.rule})"
    return Problem(code, message, constraint, brief, subject, advice=constraint.advice)


# It saves a sixth of a purchase, and over a third of the warband page.
@lru_cache(maxsize=1024)
def faults_of(loadout: Loadout) -> tuple[Fault, ...]:
    faults = [*_standing(loadout)]
    for piece in loadout.bought:
        faults += _terms(loadout, piece)
    broken = [
        fault
        for constraint, cause in loadout.constraints
        if not constraint.sees_warband
        for fault in HANDLERS[type(constraint)](loadout, constraint, cause)
    ]
    # What a model may not have at all is said before what it has too much of.
    faults += sorted(broken, key=lambda fault: type(fault.constraint) is Carries)
    faults += _hands(loadout)
    faults += _sections(loadout) if loadout.entry.sections else ()
    for effect in loadout.effects_of(Waives) if faults else ():
        barred = [
            f for f in faults if f.problem.code == "only-for" and effect.waives.matches(f.pieces[0].traits)
        ]
        faults = [fault for fault in faults if fault not in barred[: effect.count]]
    # Two copies of an item break the same rule once.
    return tuple({(fault.problem.identity, id(fault.constraint)): fault for fault in faults}.values())


def in_the_way_of(newcomer: Piece, loadout: Loadout, kept: list[Piece]) -> list[Piece]:
    """Those of the `kept` pieces that leave the model no hand or slot for one more."""
    pieces = [*kept, newcomer]
    counts = count_hands_for(newcomer, loadout, kept)
    crowds: list[Sequence[Piece]] = [hands.pieces for hands in counts if hands.used > hands.pool.size]
    for constraint, _ in loadout.constraints:
        if type(constraint) is Carries and constraint.carries.matches(newcomer.traits, newcomer.cost):
            matching = [piece for piece in pieces if constraint.carries.matches(piece.traits, piece.cost)]
            is_firm = not (constraint.advice or constraint.when or constraint.measure == "each")
            if is_firm and constraint.max is not None and _measure(matching, constraint) > constraint.max:
                crowds.append(matching)
    section = section_of(loadout.entry, newcomer.offer)
    if section and section.picks == 1:
        crowds.append([piece for piece in kept if section_of(loadout.entry, piece.offer) is section])
    return [piece for crowd in crowds for piece in crowd if piece is not newcomer]


def _sections(loadout: Loadout) -> Iterator[Fault]:
    entry, bought = loadout.entry, loadout.bought
    offers, overdrawn = [piece.offer for piece in bought], set()
    for section, places, allowed in excesses(entry, offers):
        pieces = tuple(bought[place] for place in places)
        message = f"{entry.name} has {_names(pieces)}, and “{section.name}” allows {allowed}"
        yield Fault(
            Problem("too-many", message, entry, f"At most {allowed}", section.name, len(pieces)), pieces
        )
        overdrawn.update(places)
    lacking = outfit_of(loadout.catalogue, entry, offers).lacking
    for place, wanted in lacking.items():
        if place not in overdrawn:
            piece = bought[place]
            message = (
                f"{piece.name} needs {wanted}, and {entry.name} has none left ({piece.offer.line.section})"
            )
            excess = sum(offers[other] is piece.offer for other in lacking)
            yield Fault(
                Problem("requires", message, entry, f"Needs {wanted}", piece.offer.key, excess), (piece,)
            )


def _above_ceiling(loadout: Loadout, constraint: Ceiling, _cause: Piece | None) -> Iterator[Fault]:
    advances = [piece for piece in loadout.bought if constraint.by.matches(piece.traits)]
    for column in loadout.catalogue.edition.ruleset.characteristics:
        raises = [
            (piece, effect.add[column.key])
            for piece in advances
            for effect in piece.offer.item.every_effect
            if type(effect) is ChangeProfile and column.key in effect.add
        ]
        value = size_of(loadout.entry.profile.get(column.key, "")) + sum(amount for _, amount in raises)
        if raises and value > (most := constraint.advances_up_to.get(column.key, value)):
            message = f"{loadout.entry.name} would have {column.name} {value}, and may reach {most}"
            problem = breach(constraint, "too-many", message, f"{column.name} {most} at most", column.key)
            yield Fault(problem._replace(excess=value), tuple(piece for piece, _ in raises), constraint)


def _standing(loadout: Loadout) -> Iterator[Fault]:
    catalogue, name = loadout.catalogue, loadout.entry.name
    if loadout.standing == "retired":
        yield Fault(
            Problem(
                "retired", f"{catalogue.edition.name} has no {name}", catalogue.list, "Not in these rules"
            )
        )
    elif loadout.standing == "foreign":
        message = f"{catalogue.list.name} cannot recruit {with_article(name)}"
        yield Fault(Problem("not-in-list", message, loadout.entry, "Not in this list"))


def _terms(loadout: Loadout, piece: Piece) -> Iterator[Fault]:
    """What the armoury line itself has against this model buying it."""
    catalogue, line, name = loadout.catalogue, piece.offer.line, piece.name
    if piece.offer.standing == "retired":
        problem = Problem(
            "retired", f"{catalogue.edition.name} has no {name}", catalogue.list, "Not in these rules"
        )
    elif piece.offer.standing == "foreign":
        message = f"{name} is not in the armoury of {catalogue.list.name}"
        problem = Problem("not-in-list", message, catalogue.list, "Not in this armoury")
        if (rules := catalogue.edition.campaign) and any(sold.item == name for sold in catalogue.glory_items):
            message = f"{name} is a Glory Item, which only a campaign gives"
            problem = Problem("not-in-list", message, rules.cite("glory_items"), "Only in a campaign")
    elif line.limit == 0:
        bearer = f" on {with_article(loadout.entry.name)}" if piece.offer.is_upgrade else ""
        message = f"{catalogue.list.name} cannot take {name}{bearer}"
        problem = Problem("banned", message, line.cite("limit"), "Not allowed in this list")
    elif line.entry not in ("", loadout.entry.name) or (
        line.only and not line.only.matches(loadout.traits) and not _kept_from_the_ranks(loadout, piece)
    ):
        problem = _not_for(loadout, name, line)
    elif name in loadout.fixed_names:
        message = f"{loadout.entry.name} already has {name} as fixed kit"
        problem = Problem("fixed-kit", message, loadout.entry, "Already in its fixed kit")
    else:
        return
    yield Fault(problem._replace(subject=piece.offer.key), (piece,))


def _kept_from_the_ranks(loadout: Loadout, piece: Piece) -> bool:
    """A promotion does not undo an upgrade that only Troops can buy."""
    rules, only = loadout.catalogue.edition.campaign, piece.offer.line.only
    if not (rules and only and loadout.marks.promoted and piece.offer.category.is_upgrade):
        return False
    return only.matches(loadout.traits - {rules.figures.elite})


def _not_for(loadout: Loadout, name: str, line: Line) -> Problem:
    assert line.only
    missing = [term for term in line.only.all if term not in loadout.traits]
    if missing and not line.only.label and line.only.matches(loadout.traits.union(missing)):
        message, brief = (
            f"{name} on {with_article(loadout.entry.name)} needs {joined(missing)}",
            f"Needs {joined(missing)}",
        )
    else:
        message = f"{name} is for {line.only} only, not for {with_article(loadout.entry.name)}"
        brief = f"{line.only} only"
    return Problem("only-for", message, line.cite("only"), brief[0].upper() + brief[1:])


def _forbids(loadout: Loadout, constraint: Forbids, cause: Piece | None) -> Iterator[Fault]:
    for piece in loadout.bought:
        if piece is not cause and constraint.forbids.matches(piece.traits, piece.cost):
            yield _forbidden(loadout.entry.name, constraint, piece, cause)


def _takes_only(loadout: Loadout, constraint: TakesOnly, cause: Piece | None) -> Iterator[Fault]:
    for piece in loadout.bought:
        is_exempt = piece is cause or piece.offer.category.is_upgrade
        if not is_exempt and not constraint.takes_only.matches(piece.traits, piece.cost):
            yield _forbidden(loadout.entry.name, constraint, piece, cause)


def _requires(loadout: Loadout, constraint: Requires, cause: Piece | None) -> Iterator[Fault]:
    if not any(constraint.requires.matches(piece.traits, piece.cost) for piece in loadout.pieces):
        who, wanted = loadout.entry.name, str(constraint.requires)
        subject = f"{cause.name} on {with_article(who)}" if cause else who
        message = f"{subject} needs {wanted}"
        brief = f"{cause.name} needs {wanted}" if cause else f"Needs {wanted}"
        problem = breach(constraint, "requires", message, brief, message)
        yield Fault(problem._replace(unfinished=not cause), (cause,) if cause else (), constraint)


def _carries(loadout: Loadout, constraint: Carries, _cause: Piece | None) -> Iterable[Fault]:
    # Every model has many of these, and breaks few, so the plain cases are ruled out quickly.
    kinds = constraint.carries.any
    if kinds and not constraint.min and loadout.kit_traits.isdisjoint(kinds):
        return ()
    pieces = [each for each in loadout.counted_pieces if constraint.carries.matches(each.traits, each.cost)]
    is_plain = not (constraint.min or constraint.max_of or constraint.measure == "hands")
    return () if is_plain and len(pieces) <= (constraint.max or 0) else _carried(loadout, constraint, pieces)


def _forbidden(who: str, constraint: BaseConstraint, piece: Piece, cause: Piece | None) -> Fault:
    if cause:
        message, brief = (
            f"{who} cannot have {piece.name} with {cause.name}",
            f"{piece.name} cannot go with {cause.name}",
        )
    else:
        message, brief = f"{who} cannot take {piece.name}", f"Not for {with_article(who)}"
    problem = breach(constraint, "excludes" if cause else "forbidden", message, brief, message)
    return Fault(problem, (piece, cause) if cause else (piece,), constraint)


def _carried(loadout: Loadout, constraint: Carries, pieces: list[Piece]) -> Iterator[Fault]:
    who, kind = loadout.entry.name, str(constraint.carries)
    if constraint.measure == "each":
        copies = Counter(piece.name for piece in pieces if not piece.is_fixed)
        for name, count in copies.items():
            if constraint.max is not None and count > constraint.max:
                message = f"{who} has {count} × {name}, and may have {constraint.max}"
                problem = breach(
                    constraint, "duplicate", message, f"At most {constraint.max} per model", name
                )
                duplicates = tuple(piece for piece in pieces if piece.name == name)
                yield Fault(problem._replace(excess=count), duplicates, constraint)
        return

    count = _measure(pieces, constraint)
    most = constraint.max
    if constraint.max_of:
        others = sum(constraint.max_of.matches(piece.traits, piece.cost) for piece in loadout.pieces)
        beside = constraint.most_beside(others)
        most = beside if most is None else min(most, beside)
    if count < constraint.min:
        wanted = (
            f"{constraint.min} hands of {kind}"
            if constraint.measure == "hands"
            else f"{constraint.min} × {kind}"
        )
        problem = breach(constraint, "too-few", f"{who} needs {wanted}", f"Needs {wanted}", kind)
        yield Fault(problem._replace(excess=constraint.min - count, unfinished=True), (), constraint)
    elif most is not None and count > most and _any_bought(pieces):
        allowed = f"{most} {'type of' if constraint.measure == 'kinds' else '×'} {kind}"
        message = f"{who} has {_names(pieces)}" + ("" if constraint.why else f", and may have {allowed}")
        problem = breach(constraint, "too-many", message, f"At most {allowed}", kind)
        yield Fault(problem._replace(excess=count), tuple(pieces), constraint)


def _measure(pieces: list[Piece], constraint: Carries) -> int:
    if constraint.measure == "hands":
        return sum(piece.offer.hands or 0 for piece in pieces)
    return len({piece.name for piece in pieces} if constraint.measure == "kinds" else pieces)


def _hands(loadout: Loadout) -> Iterator[Fault]:
    for hands in count_hands(loadout):
        pool = hands.pool
        if hands.used > pool.size and _any_bought(hands.pieces):
            remarks = "".join(f"; {remark}" for remark in dict.fromkeys(hands.remarks))
            cause = next(
                (p for p in hands.pieces if pool.only_with and pool.only_with.matches(p.traits)), None
            )
            if cause:
                kind, remarks = "hands", f"; {cause.name} is {pool.only_with}"
            elif pool.why:
                kind, remarks = "hands", f"; {pool.why}"
            else:
                kind = f"{pool.name} hands"
            message = f"{loadout.entry.name} needs {hands.used} {kind} for {_names(hands.pieces)}"
            message += f", and has {pool.size}{remarks}"
            brief = f"Needs {hands.used} {kind}{remarks}"
            yield Fault(Problem("hands", message, pool, brief, pool.name, hands.used), hands.pieces)


def _any_bought(pieces: Iterable[Piece]) -> bool:
    """Fixed kit is legal as the book gives it, however much of it there is."""
    return any(not piece.is_fixed for piece in pieces)


def _names(pieces: Iterable[Piece]) -> str:
    counts = Counter(piece.name for piece in pieces)
    return joined(name if count == 1 else f"{count} × {name}" for name, count in counts.items())


# One for each kind that can be judged from one model. warband_checks.py has the others.
HANDLERS: dict[type[BaseConstraint], Callable[[Loadout, Any, Piece | None], Iterable[Fault]]] = {
    Forbids: _forbids,
    TakesOnly: _takes_only,
    Requires: _requires,
    Carries: _carries,
    Ceiling: _above_ceiling,
}
