from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

GetResponse = Callable[[HttpRequest], HttpResponse]


def private_by_default(get_response: GetResponse) -> GetResponse:
    """Keep pages out of search engines and shared caches, and cookies set over HTTPS off plain HTTP."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("X-Robots-Tag", "noindex, nofollow")
        response.headers.setdefault("Cache-Control", "private, no-cache")
        # Decided per request, since one server may be reached both through a proxy and on loopback.
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware


def no_cookies_when_storing(get_response: GetResponse) -> GetResponse:
    """The service worker fetches pages in the background, and must not overwrite what a tab has just set."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "Firestep-Storing" in request.headers:
            response.cookies.clear()
        return response

    return middleware
