"""The commands that need no server: check, print, convert, odds, pack and password."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from getpass import getpass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from accounts.passwords import set_password
from armoury.installed import current_registry
from armoury.odds import OUTCOMES, Attack, InjuryRoll, Volley, odds_of
from armoury.packs.source import PackError
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.ruleset import Listing
from importers.loading import read_warband
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.formats.report import check_report
from rosters.formats.roster_export import roster_file
from rosters.formats.roster_import import Imported
from rosters.formats.text_export import roster_markdown, roster_text
from rosters.packs.adding import add_for_everyone
from rosters.packs.files import files_at
from rosters.printing.page import PrintOptions, print_page
from rosters.printing.renderer import STYLESHEETS, NoPangoError, render_pdf
from warbands.combat.fighters import figures_of
from warbands.comparison import compare
from warbands.edits import EditError
from warbands.moving import move, nearest_list
from warbands.rules import Sheet, evaluate
from warbands.rules.unread import verdict_word

LEGAL, ILLEGAL, UNREADABLE = 0, 1, 2


def _read(name: str, registry: PackRegistry) -> tuple[Imported, Sheet]:
    try:
        if name == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with Path(name).open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"cannot read the file: {error.strerror}") from None
    imported = read_warband(data, registry)
    return imported, evaluate(imported.catalogue, imported.document)


def _refuse(subject: str, cause: object) -> int:
    print(f"firestep: {subject}: {cause}", file=sys.stderr)
    return UNREADABLE


def _print_notes(imported: Imported) -> None:
    for note in imported.notes:
        where = "" if note.model is None else f"model {note.model + 1}: "
        print(f"note: {where}{note.message}", file=sys.stderr)


def check(arguments: Namespace) -> int:
    registry, status = current_registry(), LEGAL
    for name in arguments.files:
        try:
            imported, sheet = _read(name, registry)
        except UnreadableError as error:
            status = UNREADABLE
            print(
                json.dumps({"file": name, "error": str(error)})
                if arguments.json
                else f"{name}: unreadable: {error}"
            )
            continue
        status = max(status, LEGAL if sheet.legal else ILLEGAL)
        report = {"file": name} | check_report(imported, sheet)
        print(json.dumps(report) if arguments.json else _for_people(report, sheet))
    return status


def _for_people(report: dict[str, Any], sheet: Sheet) -> str:
    currencies = sheet.catalogue.edition.ruleset.currencies
    cost = ", ".join(currency.amount(sheet.cost[currency.key]) for currency in currencies)
    lines = [f"{report['file']}: {verdict_word(sheet).lower()}, {cost} ({sheet.catalogue.list.name})"]
    for mark, key in (("-", "problems"), ("note:", "notes")):
        for found in report[key]:
            where = "" if found["model"] is None else f"model {found['model'] + 1}: "
            source = f" ({found['source']})" if found["source"] else ""
            lines.append(f"  {mark} {where}{found['message']}{source}")
    return "\n".join(lines)


def print_sheet(arguments: Namespace) -> int:
    try:
        imported, sheet = _read(arguments.file, current_registry())
    except UnreadableError as error:
        return _refuse(arguments.file, error)
    _print_notes(imported)
    output, static_dir = Path(arguments.output), settings.RESOURCE_DIR / "static"
    if output.exists() and arguments.file != "-" and output.samefile(arguments.file):
        return _refuse(arguments.output, "the PDF would overwrite the roster file")
    html = print_page(sheet, PrintOptions(arguments.layout, arguments.paper, reference=arguments.reference))
    try:
        try:
            output.write_bytes(render_pdf(html, static_dir))
        except NoPangoError as error:
            page = output.with_name(output.name + ".html")
            page.write_text(_with_styles(html, static_dir), encoding="utf-8")
            return _refuse(arguments.output, f"{error} Meanwhile, open {page} and print it from a browser.")
    except OSError as error:
        return _refuse(arguments.output, f"cannot write the file: {error.strerror}")
    return 0


def _with_styles(html: str, static_dir: Path) -> str:
    css = "".join((static_dir / name).read_text(encoding="utf-8") for name in STYLESHEETS)
    return html.replace(
        "</head>", f"<style>{css.replace('../', static_dir.as_uri() + '/')}</style></head>", 1
    )


def convert(arguments: Namespace) -> int:
    registry = current_registry()
    try:
        imported, sheet = _read(arguments.file, registry)
        if arguments.ruleset:
            sheet = _moved(sheet, registry, arguments.ruleset)
    except (UnreadableError, NotInstalledError, EditError) as error:
        return _refuse(arguments.file, error)
    _print_notes(imported)
    writers: dict[str, Callable[[Sheet], str]] = {
        "json": partial(roster_file, carries_packs=True),
        "text": roster_text,
        "markdown": roster_markdown,
    }
    print(writers[arguments.to](sheet), end="")
    return 0


def odds(arguments: Namespace) -> int:
    registry = current_registry()
    tables = figures_of(registry.edition(registry.rulesets[0].key)).tables
    injury = InjuryRoll(arguments.injury_dice, arguments.modifier)
    critical = injury._replace(dice=injury.dice + tables.critical_dice + arguments.critical)
    attack = Attack(arguments.dice, injury, critical)
    chances = odds_of(Volley(attack, attack, is_bloodbath=arguments.bloodbath), tables)
    if arguments.json:
        print(json.dumps(dict(zip(OUTCOMES, map(float, chances), strict=True))))
    else:
        for name, chance in zip(OUTCOMES.values(), chances, strict=True):
            print(f"{name:<14}{float(chance):>8.2%}")
    return 0


def add_pack(arguments: Namespace) -> int:
    registry = current_registry()
    try:
        pack = add_for_everyone(files_at(Path(arguments.file), registry), registry)
    except OSError as error:
        return _refuse(arguments.file, f"cannot read the file: {error.strerror}")
    except PackError as error:
        return _refuse(arguments.file, error)
    header = Listing.model_validate(pack.header)
    print(f"Installed {header.name} for {header.game}, as {header.key}, version {header.version}.")
    for warning in header.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    return 0


def password(arguments: Namespace) -> int:
    """It is never an argument, which other users of the computer could see."""
    try:
        typed = getpass("New password: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
        set_password(arguments.username, typed)
    except (EOFError, UnicodeError):
        return _refuse(arguments.username, "no password could be read")
    except ValidationError as error:
        return _refuse(arguments.username, " ".join(error.messages))
    print(f"{arguments.username} has a new password, and is signed out of every browser.")
    return 0


def _moved(sheet: Sheet, registry: PackRegistry, path: str) -> Sheet:
    """The preview of the move goes to standard error, so that standard output stays one file."""
    edition = registry.edition_at(path)
    target = nearest_list(sheet.catalogue, edition)
    if target is None:
        raise NotInstalledError(f"{edition.name} has no list for {sheet.catalogue.list.faction}")
    moved = evaluate(target, move(sheet, target).document)
    comparison = compare(sheet, moved)
    lines = [f"{found.subject}: {detail}" for found in comparison.differences for detail in found.details]
    lines += [f"New problem: {line}" for line in comparison.new_problems]
    lines += [f"No longer a problem: {line}" for line in comparison.mended_problems]
    print(*lines, f"Cost: {comparison.old_cost} → {comparison.new_cost}", sep="\n", file=sys.stderr)
    return moved


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "check": check,
    "print": print_sheet,
    "convert": convert,
    "odds": odds,
    "pack": add_pack,
    "password": password,
}
