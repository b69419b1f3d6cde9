"""A league's news as one picture. No line wraps, so its height is known before it is laid out."""

from dataclasses import dataclass, replace

from django.template.loader import render_to_string
from django.utils.dateformat import format as format_date

from armoury.names import joined
from campaigns.leagues.news import FateLine, News
from rosters.poster import render_picture
from rosters.printing.renderer import Job

# All lengths are in pixels, and agree with static/css/league-picture.css.
_COLUMN_WIDTH = 720
_HEAD_HEIGHT, _FOOT_HEIGHT = 170, 70
_HEADING_HEIGHT, _LINE_HEIGHT = 80, 72
# Chat apps shrink a picture by its longer side, so one that would be taller than this gets two columns.
_TALLEST_COLUMN = 1500
_FEWEST_BEFORE_A_BREAK = 4
_MOST_STANDINGS, _MOST_RESULTS, _MOST_FATES = 50, 25, 12
# The name takes the first size for which it has at most so many letters.
_NAME_SIZES = ((68, 20), (48, 30), (34, 42))
_SMALLEST_NAME = 26


@dataclass(frozen=True)
class _Line:
    title: str
    detail: str = ""
    rank: int | None = None
    figure: str = ""

    @property
    def classes(self) -> str:
        applies = {
            "ranked": self.rank,
            "leader": self.rank == 1,
            "widely-scored" if len(self.figure) > 5 else "scored": self.figure,
            "plain": not self.detail,
        }
        return " ".join(["line", *(name for name, is_so in applies.items() if is_so)])


@dataclass(frozen=True)
class _Section:
    heading: str
    lines: list[_Line]

    @property
    def height(self) -> int:
        return _HEADING_HEIGHT + _LINE_HEIGHT * len(self.lines)


def picture_of(news: News, subtitle: str) -> bytes:
    return render_picture(*picture_job(news, subtitle))


def picture_job(news: News, subtitle: str) -> tuple[Job, tuple[int, int]]:
    """What the worker renders, and its width and height."""
    columns = _in_columns([section for section in _sections(news) if section.lines])
    width = _COLUMN_WIDTH * len(columns)
    body_height = max(sum(section.height for section in column) for column in columns)
    height = _HEAD_HEIGHT + body_height + _FOOT_HEIGHT
    letters = len(news.league.name) / len(columns)
    if news.winners:
        subtitle = f"Won by {joined(row.seat.player_name for row in news.winners)}"
    context = {
        "news": news,
        "subtitle": subtitle,
        "columns": columns,
        "width": width,
        "height": height,
        "body_height": body_height,
        "name_size": next((size for size, most in _NAME_SIZES if letters <= most), _SMALLEST_NAME),
    }
    html = render_to_string("campaigns/league/picture.html", context)
    return Job(html, {}, ("css/league-picture.css",)), (width, height)


def _sections(news: News) -> list[_Section]:
    def fates(lines: list[FateLine]) -> list[_Line]:
        found = [_Line(each.fate.name, f"{each.fate.what} · {each.player_name}") for each in lines]
        return _at_most(found, _MOST_FATES)

    standings = [
        _Line(
            row.seat.player_name,
            f"{'Eliminated' if row.eliminated_by else row.record} · {row.name}",
            row.rank,
            row.tally.rating_text,
        )
        for row in news.standings
    ]
    results = [_Line(each.headline, each.remarks, figure=each.score) for each in news.results]
    day = format_date(news.day, "j F Y") if news.day else ""
    return [
        _Section("Standings", _at_most(standings, _MOST_STANDINGS) or [_Line("Nobody has a seat yet")]),
        _Section(f"Results, {day}", _at_most(results, _MOST_RESULTS)),
        _Section("Promotions", fates(news.promotions)),
        _Section("The fallen", fates(news.losses)),
    ]


def _at_most(lines: list[_Line], most: int) -> list[_Line]:
    return lines if len(lines) <= most else [*lines[: most - 1], _Line(f"and {len(lines) - most + 1} more")]


def _in_columns(sections: list[_Section]) -> list[list[_Section]]:
    """Two columns are as even as can be, so a section may run on from one to the other."""
    total = sum(section.height for section in sections)
    if total <= _TALLEST_COLUMN:
        return [sections]
    left: list[_Section] = []
    right: list[_Section] = []
    room = total // 2 + _LINE_HEIGHT
    for section in sections:
        fitting = 0 if right else max(0, (room - _HEADING_HEIGHT) // _LINE_HEIGHT)
        if fitting < min(len(section.lines), _FEWEST_BEFORE_A_BREAK):
            fitting = 0
        for column, lines in ((left, section.lines[:fitting]), (right, section.lines[fitting:])):
            if lines:
                column.append(replace(section, lines=lines))
        room -= section.height
    return [left, right]
