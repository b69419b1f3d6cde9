"""The board as text and as a picture, for a club's chat."""

from django.http import HttpRequest, HttpResponse
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from campaigns.leagues import membership
from campaigns.leagues.news import discord_messages, news_of, news_text
from campaigns.leagues.news_picture import picture_of
from campaigns.models import League
from campaigns.pages import render_league, rules_of
from rosters.downloads import named_file, picture_file
from rosters.poster import can_render


@require_safe
def share(request: HttpRequest, slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    news = news_of(league)
    texts = {"text": news_text(news), "chat_messages": discord_messages(news)}
    return render_league(request, league, "share", 200, has_picture=can_render(), **texts)


@require_safe
def text(request: HttpRequest, slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    return named_file(news_text(news_of(league)), "text/plain; charset=utf-8", _file_name(league, "txt"))


@require_safe
def picture(request: HttpRequest, slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    news, rules_name = news_of(league), rules_of(league)[0].name
    return picture_file(request, lambda: picture_of(news, rules_name), _file_name(league, "jpg"), "the text")


def _file_name(league: League, extension: str) -> str:
    return f"{slugify(league.name, allow_unicode=True) or 'league'}.{extension}"
