"""What a league tells its club's chat: the standings, the latest evening's results, and what came of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Q, QuerySet
from django.utils.dateformat import format as format_date

from armoury.names import joined
from campaigns.leagues.board import Row, board_of
from campaigns.leagues.standings import winners
from campaigns.models import EVENING_LENGTH, Game, League
from rosters.formats.chat_export import as_messages, without_mentions
from rosters.formats.text_export import escape_markdown
from warbands.document import Fate
from warbands.rules.tally import score_text

# Discord would make a list of lines that begin like this, and number tied players 1, 2, 3.
_LIST_MARKER = re.compile(r"^(\d*)([.+-] )")


@dataclass(frozen=True)
class ResultLine:
    # Such as "Anna beat Ben".
    headline: str
    score: str
    # The scenario, and whether the result is in doubt.
    remarks: str


@dataclass(frozen=True)
class FateLine:
    player_name: str
    fate: Fate


@dataclass(frozen=True)
class News:
    league: League
    standings: list[Row]
    winners: list[Row]
    # Of the results, if there are any.
    day: date | None
    results: list[ResultLine]
    promotions: list[FateLine]
    losses: list[FateLine]
    # The players whose promotions and losses are not known yet.
    owing_steps: list[str]


def news_of(league: League) -> News:
    rows, (began_at, found) = board_of(league), _latest_games(league)
    games = list(found.prefetch_related("sides__seat").order_by("pk"))
    keys, playing = {game.key for game in games}, [row for row in rows if row.is_playing]
    scores = [
        (row.seat.player_name, score)
        for row in playing
        for score in row.tally.scores
        if score.game.reference in keys
    ]
    return News(
        league,
        playing,
        winners(rows, league),
        league.day_of(began_at) if began_at else None,
        results=[_result_line(game) for game in games],
        promotions=[FateLine(name, fate) for name, score in scores for fate in score.game.promotions],
        losses=[FateLine(name, fate) for name, score in scores for fate in score.game.losses],
        owing_steps=list(dict.fromkeys(name for name, score in scores if score.is_owed)),
    )


def _latest_games(league: League) -> tuple[datetime | None, QuerySet[Game]]:
    """Those of the evening at which the last game was played, or else all that were reported with it."""
    games = league.games.filter(is_void=False)
    if (last := games.order_by("pk").last()) is None:
        return None, games
    for evening in league.evenings.filter(began_at__lte=last.reported_at).order_by("-pk")[:1]:
        hours = (evening.began_at, evening.began_at + EVENING_LENGTH)
        its_games = games.filter(Q(reported_at__range=hours) | Q(fixtures__evening=evening)).distinct()
        if its_games.contains(last):
            return evening.began_at, its_games
    return last.reported_at, games.filter(reported_at__gte=last.reported_at - EVENING_LENGTH)


def _result_line(game: Game) -> ResultLine:
    sides = list(game.sides.all())
    names = [side.seat.player_name if side.seat else side.name for side in sides]
    best = "won" if any(side.outcome == "won" for side in sides) else "drawn"
    ahead = [place for place, side in enumerate(sides) if side.outcome == best]
    behind = [place for place in range(len(sides)) if place not in ahead]
    headline = joined(names[place] for place in ahead)
    headline += f" beat {joined(names[place] for place in behind)}" if behind else " drew"
    score = score_text([game.score[place] for place in (*ahead, *behind)] if game.score else None)
    remarks = filter(None, [game.scenario, "disputed" if game.disputes else ""])
    return ResultLine(headline, score, ", ".join(remarks))


def news_text(news: News) -> str:
    return without_mentions("\n\n".join("\n".join(lines) for lines in _passages(news)) + "\n")


def discord_messages(news: News) -> list[str]:
    """The same text in parts that fit, with no name taken for Markdown."""
    passages = [
        [_LIST_MARKER.sub(r"\1\\\2", escape_markdown(line)) for line in lines] for lines in _passages(news)
    ]
    return as_messages([passages[0], *(["", *lines] for lines in passages[1:])])


def _passages(news: News) -> Iterator[list[str]]:
    yield [news.league.name]
    if news.winners:
        yield [f"The campaign was won by {joined(row.seat.player_name for row in news.winners)}."]
    yield ["Standings", *(map(_standing, news.standings) if news.standings else ["Nobody has a seat yet."])]
    if news.day:
        yield [f"Results, {format_date(news.day, 'j F Y')}", *map(_result, news.results)]
    for heading, lines in (("Promotions", news.promotions), ("The fallen", news.losses)):
        if lines:
            yield [heading, *(f"{each.fate.name} ({each.player_name}): {each.fate.what}" for each in lines)]
    if news.owing_steps:
        yield [f"Post-game steps still to come: {joined(news.owing_steps)}."]


def _standing(row: Row) -> str:
    line = f"{row.rank}. {row.seat.player_name}, {row.name}: {row.tally.rating_text} ({row.record})"
    return line + ", eliminated" * bool(row.eliminated_by)


def _result(line: ResultLine) -> str:
    return " ".join(filter(None, [line.headline, line.score, line.remarks and f"({line.remarks})"]))
