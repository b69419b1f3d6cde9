"""Django's database sessions, extended with the player and with a record of those that have ended."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, cast

from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest
from django.utils import timezone

from warbands.models import Player, Session, SessionQuerySet
from warbands.players import bring_along, lock_players
from warbands.sessions.cookies import SessionCookie

_ENDED_COOKIES_KEPT = 8


def session_of(request: HttpRequest) -> "SessionStore":
    return cast(SessionStore, request.session)


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None, cookies: Sequence[SessionCookie] = ()) -> None:
        self.cookies = [SessionCookie(session_key)] if session_key else cookies
        super().__init__(self.cookies[0].key if self.cookies else None)

    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def _rows(self) -> SessionQuerySet:
        return Session.objects.filter(pk__in=[cookie.key for cookie in self.cookies])

    def _read(self) -> tuple[dict[str, dict[str, Any]], list[SessionCookie]]:
        """The data of the browser's live sessions by key, oldest first, and its cookies that have no row."""
        rows, now = {row.pk: row for row in self._rows()}, timezone.now()
        known = [rows[cookie.key] for cookie in reversed(self.cookies) if cookie.key in rows]
        live = {
            row.pk: self.decode(row.session_data)
            for row in known
            if not row.is_ended and row.expire_date > now
        }
        return live, [cookie for cookie in self.cookies if cookie.key not in rows]

    def load(self) -> dict[str, Any]:
        live, unknown = self._read()
        if len(live) > 1 or (not live and any(map(_vouched_for, unknown))):
            with transaction.atomic():
                sessions = [*live.values(), *(cookie.data for cookie in unknown)]
                lock_players(*(data["player"] for data in sessions if "player" in data))
                live = self._reduce_to_one()
        self._session_key, data = next(iter(live.items()), (None, {}))
        return data

    def _reduce_to_one(self) -> dict[str, dict[str, Any]]:
        """Merges the browser's sessions, or rebuilds a lost one. Another request may just have done so."""
        live, unknown = self._read()
        if len(live) > 1:
            return self._merge(live)
        if live:
            return live
        # To a backup from 0.1.0, that release's cookie is what the browser was when the backup was taken.
        for cookie in sorted(unknown, key=lambda each: not each.is_from_first_release):
            if data := _vouched_for(cookie):
                self._session_key, self._session_cache = cookie.key, data
                Session.objects.bulk_create([self.create_model_instance(data)], ignore_conflicts=True)
                self.modified = True
                return {cookie.key: data}
        return {}

    def _merge(self, live: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        """The browser has come back with a successor, or two requests at once have each begun a session."""
        replaced = {data.get("replaces") for data in live.values()}
        candidates = [key for key in live if key not in replaced]
        kept = max(candidates, key=lambda key: ("is_signed_in" in live[key], "player" in live[key]))
        data = live.pop(kept)
        if "player" in data and (player := Player.objects.filter(pk=data["player"]).first()):
            for other in live.values():
                bring_along(other, player)
        Session.objects.filter(pk__in=live).end()
        return {kept: data}

    def create_model_instance(self, data: dict[str, Any]) -> Session:
        row = cast(Session, super().create_model_instance(data))
        row.player = data.get("player")
        return row

    def create(self) -> None:
        self.clear_expired()
        super().create()

    def save(self, must_create: bool = False) -> None:
        if must_create or self.session_key is None:
            super().save(must_create)
            return
        # Django would write the whole row, and so revive a session that was ended during this request.
        row = self.create_model_instance(dict(self.items()))
        live = Session.objects.filter(pk=row.pk, is_ended=False)
        if not live.update(session_data=row.session_data, expire_date=row.expire_date, player=row.player):
            raise UpdateError

    def has_ended(self) -> bool:
        """As it stands now, which may be later than when the request began."""
        return not Session.objects.filter(pk=self.session_key, is_ended=False).exists()

    def delete(self, session_key: str | None = None) -> None:
        """Ends every session that the browser has a cookie for, so that it cannot fall back on another."""
        expiry = timezone.now() + timedelta(seconds=self.get_session_cookie_age())
        with transaction.atomic():
            unused = {cookie.key for cookie in self._read()[1] if _vouched_for(cookie)}
            rows = [Session(pk=key, expire_date=expiry) for key in unused]
            Session.objects.bulk_create(rows, ignore_conflicts=True)
            (self._rows() | Session.objects.filter(pk=session_key or self.session_key)).end()

    def cycle_key(self) -> None:
        """The new row is made when the session is saved, so that signing in makes only one."""
        data = dict(self.items())
        self.flush()
        self.update(data)

    def begin_successor(self) -> None:
        """Changes the key, but ends the old one only when the browser comes back with the new one.

        A browser that has no password to fall back on would otherwise be locked out by a lost answer.
        """
        self["replaces"] = self.session_key
        self.create()

    def take_notice(self) -> str:
        """Why this browser's session was ended from elsewhere. It is given once."""
        if row := self._rows().exclude(notice="").first():
            self._rows().update(notice="")
            return row.notice
        # A cookie from 0.1.0 that was refused has no row to hold a notice. One is made to record this one.
        for cookie in () if self.keys() else self._read()[1]:
            if cookie.is_from_first_release and "is_signed_in" in cookie.data:
                ended = {"is_ended": True, "expire_date": self.get_expiry_date()}
                Session.objects.get_or_create(pk=cookie.key, defaults=ended)
                return "This browser was signed out from another one. Sign in again to see your warbands."
        return ""

    def spare_keys(self) -> list[str]:
        """Of the sessions that have ended, the first and the last few are kept in case of a restore."""
        if len(self.cookies) <= _ENDED_COOKIES_KEPT:
            return []
        ended = set(self._rows().filter(is_ended=True).values_list("pk", flat=True))
        return [cookie.key for cookie in self.cookies if cookie.key in ended][_ENDED_COOKIES_KEPT:-1]


def _predates_restore(cookie: SessionCookie) -> bool:
    """A restore runs every migration afresh. A later cookie that has no row is from a copy of the site."""
    made = MigrationRecorder(connection).migration_qs.filter(app="warbands", name="0006_sessions")
    return made.filter(applied__gte=datetime.fromtimestamp(cookie.issued_at, UTC)).exists()


def _vouched_for(cookie: SessionCookie) -> dict[str, Any]:
    """The session of a cookie that has no row, because it is from 0.1.0 or a restore has lost the row."""
    if not (cookie.is_from_first_release or (cookie.data and _predates_restore(cookie))):
        return {}
    if "player" not in cookie.data:
        return cookie.data
    player = Player.objects.filter(pk=cookie.data["player"]).first()
    if player is None or (player.shut_out_at and cookie.issued_at < player.shut_out_at.timestamp()):
        return {}
    if cookie.is_from_first_release:
        return {} if player.has_signed_out else cookie.data
    # A player that is older than the session was reached by its password or by its recovery link.
    return cookie.data | {"is_signed_in" if player.is_account else "has_recovery_link": True}
