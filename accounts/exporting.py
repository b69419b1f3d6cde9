"""Everything in an account, as one zip. It holds no password and no link that grants anything."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.template.loader import render_to_string

from accounts.models import Account
from armoury.installed import current_registry
from armoury.models import Pack
from battles.models import Battle
from battles.results import status_of
from campaigns.models import League, Seat
from rosters.formats.backup_export import backup_file, backup_parts
from rosters.formats.backup_zip import MAX_ZIP_BYTES
from rosters.packs.adding import newest_versions
from rosters.packs.files import packed
from tournaments.board import Board
from tournaments.models import ListCheck, Participant, Tournament
from tournaments.running.organisers import tournaments_of
from warbands.models import Player, Warband
from warbands.revisions import sheet_of

ACCOUNT_FORMAT = "firestep-account/1"


def export_of(account: Account) -> IO[bytes]:
    """A temporary file, since pictures can take it to 200 MB. The caller closes it."""
    details = json.dumps(_details(account), cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    readme = render_to_string("accounts/export_readme.txt", {"most_mb": MAX_ZIP_BYTES // 1024 // 1024})
    output = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", readme)
        archive.writestr("account.json", details + "\n")
        for name, content in _backups(account.player):
            archive.writestr(name, content, zipfile.ZIP_STORED if name.endswith(".zip") else None)
        for pack in Pack.objects.filter(key__in=account.player.own_packs.values("key"), is_current=True):
            content, extension = packed(pack.files)
            archive.writestr(f"packs/{pack.key}.{extension}", content)
    output.seek(0)
    return output


def _backups(player: Player) -> Iterator[tuple[str, bytes]]:
    """Deleted warbands go apart, so that restoring the rest does not bring them back."""
    registry = current_registry()
    every = Warband.objects.filter(access__player=player).select_related("head").order_by("pk")
    groups = {"warbands": every.filter(deleted_at=None)}
    if deleted := every.exclude(deleted_at=None):
        groups["deleted-warbands"] = deleted
    for stem, warbands in groups.items():
        sheets = (sheet_of(each.latest, registry) for each in warbands)
        packs = newest_versions(player.own_packs.all()) if stem == "warbands" else []
        for number, part in enumerate(backup_parts(sheets, packs), start=1):
            content, extension = backup_file(part)
            yield f"{stem}.{extension}" if number == 1 else f"{stem}-part-{number}.{extension}", content


def _details(account: Account) -> dict[str, Any]:
    user, player = account.user, account.player
    own_packs = set(player.own_packs.values_list("key", flat=True))
    packs = Pack.objects.filter(Q(key__in=own_packs) | Q(key__in=player.packs.values("key")), is_current=True)
    battles = Battle.objects.filter(warband__access__player=player).select_related("warband__head")
    return {
        "format": ACCOUNT_FORMAT,
        "username": user.username,
        "email": user.email,
        "signed_up": user.date_joined,
        "last_signed_in": user.last_login,
        "leagues": _leagues(player),
        "packs": [
            {
                "key": each.key,
                "name": each.header["name"],
                "version": each.version,
                "is_yours": each.key in own_packs,
            }
            for each in packs.only("key", "header", "version").order_by("key")
        ],
        "tracked_games": [
            {
                "warband": each.warband.latest.document.name,
                "opponent": each.setup.opponent,
                "started": each.created_at,
                "outcome": status_of(each).outcome,
                "is_discarded": each.is_discarded,
            }
            for each in battles.order_by("pk")
        ],
        "games_joined": [
            {
                "warband": each.setup.opponent,
                "opponent": each.setup.ours.document.name,
                "started": each.created_at,
            }
            for each in Battle.objects.filter(guests__player=player, warband__deleted_at=None).order_by("pk")
        ],
        "tournament_events": [_tournament(each, player) for each in tournaments_of(player.pk).order_by("pk")],
        # The batch checks, under the name that the format has always had for them.
        "tournaments": [
            {
                "terms": each.terms,
                "checked": each.created_at,
                "lists": list(each.entrants.values_list("source", flat=True)),
            }
            for each in ListCheck.objects.filter(player=player).order_by("pk")
        ],
    }


def _leagues(player: Player) -> list[dict[str, Any]]:
    roles = dict(player.memberships.values_list("league", "is_organiser"))
    seats = list(
        Seat.objects.filter(warband__access__player=player).select_related("warband__head").order_by("pk")
    )
    return [
        {
            "name": league.name,
            "rules": league.edition,
            "stated_rules": league.stated_rules,
            "length": league.length,
            "is_organiser": roles.get(league.pk, False),
            "seats": [_seat(seat) for seat in seats if seat.league_id == league.pk],
        }
        for league in League.objects.filter(pk__in={*roles, *(seat.league_id for seat in seats)}).order_by(
            "pk"
        )
    ]


def _seat(seat: Seat) -> dict[str, Any]:
    fixtures = seat.league.fixtures.filter(Q(first=seat) | Q(second=seat))
    return {
        "player": seat.player_name,
        "warband": seat.warband.latest.document.name,
        "status": seat.status,
        "games": [
            {
                "reported": side.game.reported_at,
                "scenario": side.game.scenario,
                "outcome": side.outcome,
                "points": side.points,
                "score": side.own_score,
                "is_void": side.game.is_void,
            }
            for side in seat.sides.select_related("game")
        ],
        "fixtures": [
            {
                "evening": fixture.evening.began_at if fixture.evening else None,
                "table": fixture.table,
                "scenario": fixture.scenario,
                "is_played": not fixture.is_open,
            }
            for fixture in fixtures.select_related("evening", "game").order_by("pk")
        ],
        "byes": [evening.began_at for evening in seat.byes.order_by("pk")],
    }


def _tournament(tournament: Tournament, player: Player) -> dict[str, Any]:
    own = tournament.participants.defer("pdf").filter(player=player).first()
    return {
        "name": tournament.name,
        "rules": tournament.stated_rules,
        "deadline": tournament.deadline,
        "is_organiser": tournament.organisers.filter(player=player).exists(),
        "place": _place(own, Board(tournament)) if own else None,
    }


def _place(own: Participant, board: Board) -> dict[str, Any]:
    return {
        "player": own.name,
        "is_dropped": own.is_dropped,
        "list": json.loads(own.document) if own.document else None,
        "games": [
            {
                "round": sheet.round.number,
                "scenario": sheet.round.scenario,
                "players": [each.name for each in match.players],
                "scores": match.scores,
                "forfeited_by": [each.name for each in match.forfeiters],
                "is_settled": match.is_settled,
            }
            for sheet in board.rounds
            if (match := sheet.match_of(own))
        ],
    }
