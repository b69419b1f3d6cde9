from django.http import Http404


class NotFoundError(Http404):
    """Its message is shown to the player. Django's own 404s name a model or a query, so theirs are not."""
