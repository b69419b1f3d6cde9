"""The responses that a check's lists and a tournament's have in common."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from rosters.downloads import named_file
from rosters.forms import usual_paper
from rosters.printing.page import PAPERS
from rosters.printing.queue import PrintError
from rosters.showcase import showcase_context
from tournaments.lists.printing import PrintRun
from tournaments.lists.rows import Row


def sheet_context(row: Row) -> dict[str, object]:
    """For tournaments/parts/list.html. A handed-in list has no pictures, so it needs no URLs for them."""
    if row.sheet is None:
        return {"row": row}
    has_links = not row.sheet.catalogue.edition.is_private
    return showcase_context(row.sheet, lambda key, size: "", has_links=has_links) | {"row": row}


def progress_page(request: HttpRequest, rows: list[Row], table_url: str, pdf_url: str) -> HttpResponse:
    run = PrintRun(rows, _paper(request))
    context = {"progress": run.print_next(), "paper": run.paper, "table_url": table_url, "pdf_url": pdf_url}
    return render(request, "tournaments/progress.html", context)


def pdf_response(request: HttpRequest, rows: list[Row], progress_url: str, name: str) -> HttpResponse:
    run = PrintRun(rows, _paper(request))
    if not run.is_ready:
        return redirect(f"{progress_url}?{urlencode({'paper': run.paper})}")
    try:
        return named_file(run.bound(), "application/pdf", name)
    except PrintError as error:
        return render(request, "error.html", {"heading": "No PDF just now", "cause": error}, status=503)


def _paper(request: HttpRequest) -> str:
    paper = request.GET.get("paper", "")
    return paper if paper in PAPERS else usual_paper(request)
