"""A warband as a download, for its editors and for readers of its link alike."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from armoury.names import slug
from rosters.formats.roster_export import roster_file
from rosters.formats.text_export import roster_markdown, roster_text
from rosters.forms import PrintForm
from rosters.poster import poster_of
from rosters.printing.members import PictureUrl
from rosters.printing.page import print_page
from rosters.printing.queue import PrintError
from rosters.printing.renderer import NoPangoError
from rosters.printing.worker import pdf_of
from warbands.forms import first_error
from warbands.links import Link
from warbands.rules import Sheet

_TEXT_FORMATS = {"txt": roster_text, "md": roster_markdown}


def file_response(
    request: HttpRequest, sheet: Sheet, extension: str, link: Link | None, *, is_editor: bool = False
) -> HttpResponse:
    name = f"{slug(sheet.name)[:60] or 'warband'}.{extension}"
    if extension in ("pdf", "html"):
        return _printed(request, sheet, extension, link, name)
    if extension == "jpg":
        return _poster(request, sheet, name)
    if extension == "json":
        content = roster_file(sheet, carries_packs=is_editor)
        return named_file(content, "application/json", name)
    if write := _TEXT_FORMATS.get(extension):
        return named_file(write(sheet), "text/plain; charset=utf-8", name, as_attachment=False)
    raise Http404


def named_file(
    content: bytes | str, content_type: str, name: str, as_attachment: bool = True
) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment, name)}
    return HttpResponse(content, content_type=content_type, headers=headers)


def _poster(request: HttpRequest, sheet: Sheet, name: str) -> HttpResponse:
    return picture_file(request, lambda: poster_of(sheet), name, "the roster file or the text")


def picture_file(request: HttpRequest, make: Callable[[], bytes], name: str, instead: str) -> HttpResponse:
    """`instead` is what a player can send if the server cannot make pictures."""
    try:
        return named_file(make(), "image/jpeg", name)
    except NoPangoError:
        cause = f"This server cannot make pictures. Send {instead} instead."
    except PrintError:
        cause = "The picture could not be made. Try again in a moment."
    return render(request, "error.html", {"heading": "No picture just now", "cause": cause}, status=503)


def _printed(
    request: HttpRequest, sheet: Sheet, extension: str, link: Link | None, name: str
) -> HttpResponse:
    form = PrintForm(request, sheet)
    if not form.is_valid():
        context = {"heading": "Cannot print that", "cause": first_error(form)}
        return render(request, "error.html", context, status=400)
    if extension == "html":
        return HttpResponse(print_page(sheet, form.options(), link, "browser", picture_urls(request)))
    try:
        pdf = pdf_of(sheet, form.options(), link)
    except NoPangoError:
        return redirect(_print_page_url(request))
    except PrintError as error:
        way_out = (_print_page_url(request), "Print from the browser")
        failure = {"heading": "No PDF just now", "cause": error, "way_out": way_out}
        return render(request, "error.html", failure, status=503)
    return named_file(pdf, "application/pdf", name, as_attachment="download" in request.GET)


def picture_urls(request: HttpRequest) -> PictureUrl:
    """The URLs of pictures for whoever made this request: an editor, or the reader of a link."""
    route = request.resolver_match
    assert route
    name, owner = ("shared-picture", "token") if "token" in route.kwargs else ("picture", "slug")
    return lambda key, size: reverse(name, args=[route.kwargs[owner], key, size])


def _print_page_url(request: HttpRequest) -> str:
    """The same request, for a page that the browser prints."""
    route = request.resolver_match
    assert route
    return reverse(route.view_name, kwargs=route.kwargs | {"extension": "html"}, query=request.GET)
