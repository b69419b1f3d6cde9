"""A warband as a download, for its editors and for readers of its link alike."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from armoury.names import slug
from rosters.formats.roster_export import roster_file
from rosters.formats.text_export import roster_markdown, roster_text
from rosters.printing.page import LAYOUTS, PAPERS, PrintOptions, print_page
from rosters.printing.renderer import NoPangoError
from rosters.printing.worker import PrintError, pdf_of
from warbands.edits import title_of
from warbands.forms import first_error
from warbands.links import Link
from warbands.rules import Sheet

# The languages of browsers whose printers are most likely loaded with Letter.
_LETTER_LOCALES = ("en-us", "en-ca", "fr-ca", "es-mx", "es-us")


class PrintForm(forms.Form):
    layout = forms.ChoiceField(choices=LAYOUTS.items(), required=False)
    paper = forms.ChoiceField(choices=PAPERS.items(), required=False)
    glossary = forms.ChoiceField(choices=[("yes", "With glossary"), ("no", "Without")], required=False)
    reference = forms.ChoiceField(
        choices=[("yes", "With the rules reference"), ("no", "Without")], required=False
    )
    model = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, request: HttpRequest, sheet: Sheet) -> None:
        super().__init__(request.GET)
        self.stacks = [(stack[0].id, title_of(stack)) for stack in sheet.stacks]
        self.fields["model"].choices = self.stacks  # type: ignore[attr-defined]

    def options(self, usual_paper: str = "a4") -> PrintOptions:
        fields = self.cleaned_data
        return PrintOptions(
            layout=fields.get("layout") or "sheet",
            paper=fields.get("paper") or usual_paper,
            glossary=fields.get("glossary") != "no",
            reference=fields.get("reference") == "yes",
            models=frozenset(fields.get("model", ())) or None,
        )


def usual_paper(request: HttpRequest) -> str:
    return (
        "letter" if request.headers.get("Accept-Language", "").lower().startswith(_LETTER_LOCALES) else "a4"
    )


def file_response(
    request: HttpRequest, sheet: Sheet, extension: str, link: Link | None, *, is_editor: bool = False
) -> HttpResponse:
    if extension in ("pdf", "html"):
        return _printed(request, sheet, extension, link)
    if extension == "json":
        response = HttpResponse(roster_file(sheet, carries_packs=is_editor), content_type="application/json")
        return _named(response, sheet, extension, as_attachment=True)
    if extension == "txt":
        return _named(
            HttpResponse(roster_text(sheet), content_type="text/plain; charset=utf-8"), sheet, extension
        )
    if extension == "md":
        return _named(
            HttpResponse(roster_markdown(sheet), content_type="text/plain; charset=utf-8"), sheet, extension
        )
    raise Http404


def _printed(request: HttpRequest, sheet: Sheet, extension: str, link: Link | None) -> HttpResponse:
    form = PrintForm(request, sheet)
    if not form.is_valid():
        return render(
            request, "error.html", {"heading": "Cannot print that", "cause": first_error(form)}, status=400
        )
    if extension == "html":
        return HttpResponse(print_page(sheet, form.options(), link, "browser"))
    page_url = f"{request.path.removesuffix('.pdf')}.html?{request.GET.urlencode()}".rstrip("?")
    try:
        pdf = pdf_of(sheet, form.options(), link)
    except NoPangoError:
        return redirect(page_url)
    except PrintError as error:
        context = {
            "heading": "No PDF just now",
            "cause": error,
            "way_out": (page_url, "Print from the browser"),
        }
        return render(request, "error.html", context, status=503)
    response = HttpResponse(pdf, content_type="application/pdf")
    return _named(response, sheet, "pdf", as_attachment="download" in request.GET)


def _named(
    response: HttpResponse, sheet: Sheet, extension: str, *, as_attachment: bool = False
) -> HttpResponse:
    name = f"{slug(sheet.name)[:60] or 'warband'}.{extension}"
    response["Content-Disposition"] = content_disposition_header(as_attachment, name) or ""
    return response
