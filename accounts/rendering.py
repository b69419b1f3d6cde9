"""What the account's pages share."""

from typing import Any

from django.conf import settings
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def render_page(
    request: HttpRequest, page: str, form: BaseForm | None = None, **context: Any
) -> HttpResponse:
    context |= {"form": form, "can_send_email": settings.CAN_SEND_EMAIL}
    return render(request, f"accounts/{page}.html", context, status=422 if form and form.errors else 200)
