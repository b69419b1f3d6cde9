"""A tournament as a file. It holds no link's token, and nothing that ties a player to a browser."""

import json
from datetime import UTC, datetime
from typing import Any

from armoury.packs.content import AddedPack
from rosters.formats.line_export import given
from rosters.formats.roster_export import carried_line, roster_fields
from tournaments.board import Board
from tournaments.event_file.schema import FORMAT, MOST_LOG_LINES
from tournaments.handing_in import edition_of
from tournaments.lists.rows import Row, rows_of
from tournaments.models import Match, Participant, Tournament


def event_file(tournament: Tournament) -> str:
    # The rounds are read first, so that a player who is added and paired meanwhile is not missing.
    rounds, rows, rules = Board(tournament).rounds, rows_of(tournament), tournament.rules
    scenarios = [each.round.scenario for each in rounds]
    log = list(tournament.log.order_by("-pk")[:MOST_LOG_LINES])
    editions = [edition_of(tournament), *(row.frozen.catalogue.edition for row in rows if row.frozen)]
    packs = {pack.ref: pack for each in editions for pack in each.packs if isinstance(pack, AddedPack)}
    terms = {
        "layers": list(rules.edition[1:]),
        "rules": rules.model_dump(mode="json", exclude={"edition"}, exclude_defaults=True),
        "planned_rounds": tournament.planned_rounds,
        "deadline": _moment(tournament.deadline),
        "time_zone": tournament.time_zone,
        "lists_revealed": tournament.lists_are_revealed,
    }
    records = {
        "scenarios": scenarios if any(scenarios) else [],
        "log": [{"at": _moment(line.created_at), "text": line.text} for line in reversed(log)],
        "added_packs": [carried_line(pack) for pack in packs.values()],
    }
    fields = {
        "format": FORMAT,
        "name": tournament.name,
        "ruleset": rules.edition[0],
        **given(terms),
        "players": [_player(row) for row in rows],
        "rounds": [[_game(match) for match in each.matches] for each in rounds],
        **given(records),
    }
    return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"


def _moment(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat() if moment else None


def _player(row: Row) -> dict[str, Any]:
    player = row.stored
    assert isinstance(player, Participant)
    handed_in = {
        "source": player.source,
        "at": _moment(player.handed_in_at),
        "error": player.error,
        "notes": player.notes,
        "stated_cost": player.stated_cost,
    }
    roster = row.frozen and roster_fields(row.frozen)
    return given(
        {"name": player.name, "dropped": player.is_dropped, "list": roster, "handed_in": given(handed_in)}
    )


def _game(match: Match) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "players": [player.name for player in match.players],
        "table": match.table,
        "scores": match.result.scores,
        "forfeits": [player.name for player in match.forfeiters],
        "unavoidable": match.is_unavoidable,
    }
    if match.scores and not match.is_settled:
        reporter = next((player.name for player in match.players if player.pk == match.reported_by_id), None)
        is_disputed = match.status == Match.Status.DISPUTED
        fields["reported"] = given({"scores": match.scores, "by": reporter, "disputed": is_disputed})
    return given(fields)
