import runpy
import subprocess
import sys
from ipaddress import ip_network

import pytest

from firestep.proxies import behind_proxies
from tests.helpers import ROOT
from tests.running import environment, run

KEY = {"FIRESTEP_SECRET_KEY": "abcde" * 10}


@pytest.mark.parametrize(
    ("name", "variables"),
    [
        ("DATABASE_URL", {"DATABASE_URL": "mysql://club:hunter2@localhost/firestep", **KEY}),
        ("DATABASE_URL", {"DATABASE_URL": "postgresql://club:hunter2@localhost:port/firestep", **KEY}),
        ("DATABASE_URL", {"DATABASE_URL": "postgresql://club:1/hunter2@localhost/firestep", **KEY}),
        ("DATABASE_URL", {"DATABASE_URL": "hunter2", **KEY}),
        ("FIRESTEP_SECRET_KEY", {"DATABASE_URL": "postgresql:///firestep", "FIRESTEP_SECRET_KEY": ""}),
        ("FIRESTEP_SECRET_KEY", {"FIRESTEP_SECRET_KEY": "hunter2"}),
        ("FIRESTEP_BASE_URL", {"FIRESTEP_BASE_URL": "https://club:hunter2@example.org"}),
        ("FIRESTEP_PRUNE_HISTORY_DAYS", {"FIRESTEP_PRUNE_HISTORY_DAYS": "0"}),
        ("FIRESTEP_DEBUG", {"FIRESTEP_DEBUG": "maybe"}),
        ("FIRESTEP_RATE_LIMITS", {"FIRESTEP_RATE_LIMITS": "10"}),
        ("FIRESTEP_TRUSTED_PROXY", {"FIRESTEP_TRUSTED_PROXY": "caddy"}),
        ("FIRESTEP_EMAIL_URL", {"FIRESTEP_EMAIL_URL": "imap://club:hunter2@localhost"}),
        ("FIRESTEP_EMAIL_FROM", {"FIRESTEP_EMAIL_URL": "smtp://club:hunter2@localhost"}),
    ],
)
def test_a_malformed_setting_stops_start_up_with_its_name_and_no_password(tmp_path, name, variables):
    result = run(tmp_path, "odds", **variables)
    assert (result.returncode, name in result.stderr, "hunter2" in result.stderr) == (2, True, False)


def test_a_database_that_is_not_there_is_named(tmp_path):
    url = f"postgresql://club:hunter2@/firestep?host={tmp_path}"
    result = run(tmp_path, "odds", DATABASE_URL=url, **KEY)
    assert (result.returncode, "DATABASE_URL" in result.stderr, "hunter2" in result.stderr) == (
        2,
        True,
        False,
    )


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    subprocess.run(
        command, env=environment(tmp_path, FIRESTEP_BASE_URL="https://firestep.example"), check=True
    )


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp+tls://a%40b:p%2F@mail.example", ("mail.example", 587, "a@b", "p/", True, False)),
        ("smtps://mail.example", ("mail.example", 465, "", "", False, True)),
        ("smtp://a:p@mail.example:2525", ("mail.example", 2525, "a", "p", True, False)),
        ("smtp://a:p@localhost", ("localhost", 25, "a", "p", False, False)),
    ],
)
def test_mail_settings_never_send_a_password_in_the_clear(monkeypatch, url, expected):
    monkeypatch.setenv("FIRESTEP_EMAIL_URL", url)
    monkeypatch.setenv("FIRESTEP_EMAIL_FROM", "club@mail.example")
    found = runpy.run_path(ROOT / "firestep" / "settings.py")
    names = ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL")
    assert tuple(found[f"EMAIL_{name}"] for name in names) == expected


@pytest.mark.parametrize(
    ("variable", "value", "setting", "expected"),
    [
        ("DEBUG", " ON ", "DEBUG", True),
        ("RATE_LIMITS", " ", "HAS_RATE_LIMITS", True),
        ("PRUNE_HISTORY_DAYS", "30", "PRUNE_HISTORY_DAYS", 30),
        ("BASE_URL", "http://[::1]:8000/", "BASE_URL", "http://[::1]:8000"),
        ("BASE_URL", "https://club.example:8443", "SECURE_SSL_HOST", "club.example:8443"),
        ("TRUSTED_PROXY", "none", "TRUSTED_PROXIES", []),
        ("TRUSTED_PROXY", " * ", "TRUSTED_PROXIES", [ip_network("0.0.0.0/0"), ip_network("::/0")]),
        (
            "TRUSTED_PROXY",
            "10.0.0.1/8, ::1",
            "TRUSTED_PROXIES",
            [ip_network("10.0.0.0/8"), ip_network("::1")],
        ),
        ("EMAIL_URL", "console:", "EMAIL_BACKEND", "django.core.mail.backends.console.EmailBackend"),
        ("EMAIL_URL", "console://", "CAN_SEND_EMAIL", True),
        ("EMAIL_URL", "", "CAN_SEND_EMAIL", False),
    ],
)
def test_a_variable_reaches_its_setting(monkeypatch, variable, value, setting, expected):
    monkeypatch.setenv(f"FIRESTEP_{variable}", value)
    assert runpy.run_path(ROOT / "firestep" / "settings.py")[setting] == expected


@pytest.mark.parametrize(
    ("trusted", "peer", "forwarded", "seen"),
    [
        ("10.0.0.0/8", "203.0.113.9", "198.51.100.1", ("203.0.113.9", "http")),
        ("10.0.0.0/8", "10.0.0.1", "198.51.100.1, 203.0.113.9:4000, 10.0.0.2", ("203.0.113.9", "https")),
        ("10.0.0.0/8", "::ffff:10.0.0.1", "[2001:db8::1]:4000", ("2001:db8::1", "https")),
        ("10.0.0.0/8", "10.0.0.1", "unknown", ("10.0.0.1", "https")),
        ("0.0.0.0/0", "10.0.0.1", "198.51.100.1, 203.0.113.9", ("203.0.113.9", "https")),
    ],
)
def test_only_a_trusted_proxy_says_who_the_visitor_is(trusted, peer, forwarded, seen):
    application = behind_proxies(
        lambda environ, _: (environ["REMOTE_ADDR"], environ["wsgi.url_scheme"]), [ip_network(trusted)]
    )
    headers = {"HTTP_X_FORWARDED_FOR": forwarded, "HTTP_X_FORWARDED_PROTO": "https"}
    assert application({"REMOTE_ADDR": peer, "wsgi.url_scheme": "http", **headers}, None) == seen
