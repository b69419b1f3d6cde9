"""This imports no model, because the database's settings need it."""

from django.db import OperationalError


class ReplacedError(OperationalError):
    def __init__(self) -> None:
        super().__init__("the database was replaced, moved or deleted while in use; restart Firestep")
