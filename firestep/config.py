"""The environment variables that configure a site. docs/hosting.md explains them."""

import secrets
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated

import pydantic
from annotated_types import Predicate
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path
from pydantic import AnyHttpUrl, AnyUrl, BeforeValidator, Field, ValidationError, ValidationInfo
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from firestep.databases import database_url

KEY_FILE = "secret-key"
SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
_MAKE_A_KEY = 'make one with: python3 -c "import secrets; print(secrets.token_urlsafe(50))"'


def _is_strong(key: str) -> bool:
    """This is the least that Django's deployment check accepts."""
    return not key or (len(key) >= 50 and len(set(key)) >= 5)


def _names_only_a_server(url: AnyUrl) -> bool:
    return bool(url.host) and url.port != 0 and not ((url.path or "").strip("/") or url.query or url.fragment)


def _is_origin(url: AnyUrl) -> bool:
    return _names_only_a_server(url) and not (url.username or url.password)


def _is_mail_server(url: AnyUrl) -> bool:
    return url.scheme == "console" or (url.scheme in SMTP_PORTS and _names_only_a_server(url))


def _networks(text: str) -> list[IPv4Network | IPv6Network]:
    listed = {"*": "0.0.0.0/0 ::/0", "none": ""}.get(text, text)
    return [ip_network(each, strict=False) for each in listed.replace(",", " ").split()]


Switch = Annotated[bool, Field(description="be on or off")]
Days = Annotated[int | None, Field(ge=1, le=99999, description="be a number of days from 1 to 99999")]
Networks = Annotated[list[IPv4Network | IPv6Network], NoDecode, BeforeValidator(_networks)]


class Config(BaseSettings):
    """A description ends the error "FIRESTEP_NAME should …". Errors omit values, which may be secret."""

    model_config = SettingsConfigDict(env_prefix="FIRESTEP_")

    data_dir: Path = user_data_path("firestep", appauthor=False)
    static_dir: Path | None = None
    debug: Switch = False
    rate_limits: Switch = True
    prune_history_days: Days = None
    prune_tournaments_days: Days = None
    secret_key: Annotated[str, Predicate(_is_strong)] = Field(
        "", description=f"have 50 random characters; {_MAKE_A_KEY}"
    )
    base_url: Annotated[AnyHttpUrl, Predicate(_is_origin)] | None = Field(
        None, description="look like https://example.org, with no path, user or password"
    )
    trusted_proxy: Networks = Field(
        "127.0.0.0/8 ::1",
        validate_default=True,
        description="list addresses or networks, such as 10.0.0.0/8, or be * or none",
    )
    email_url: Annotated[AnyUrl, Predicate(_is_mail_server)] | None = Field(
        None,
        description="look like smtp+tls://user:password@host:587 (or smtps:// or smtp://), "
        "with any punctuation in the password percent-encoded",
    )
    email_from: str = Field("", description="name the sender, such as Firestep <firestep@example.org>")
    # `firestep serve` sets these two from the socket that it has opened.
    allowed_host: str = ""
    network_url: str = ""

    @pydantic.model_validator(mode="before")
    @classmethod
    def _ignore_spaces(cls, values: dict[str, str]) -> dict[str, str]:
        """But a folder's name may end in one."""
        stripped = {name: value if name == "data_dir" else value.strip() for name, value in values.items()}
        return {name: value for name, value in stripped.items() if value}

    @pydantic.field_validator("email_from")
    @classmethod
    def _check_sender(cls, sender: str, info: ValidationInfo) -> str:
        url = info.data.get("email_url")
        if not sender and not (url and url.scheme in SMTP_PORTS):
            return "Firestep <firestep@localhost>"
        mailbox, _, domain = parseaddr(sender)[1].partition("@")
        if not (mailbox and domain and sender.isprintable()):
            raise ValueError
        return sender


def read_config() -> Config:
    """Also creates the data folder."""
    try:
        config = Config()
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        wanted = Config.model_fields[name].description
        raise ImproperlyConfigured(f"FIRESTEP_{name.upper()} should {wanted}") from None
    config.data_dir = config.data_dir.expanduser().absolute()
    if config.static_dir and config.data_dir.resolve().is_relative_to(config.static_dir.resolve()):
        raise ImproperlyConfigured(
            "FIRESTEP_STATIC_DIR should be a folder of its own, since anyone can download what is in it"
        )
    try:
        config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot keep data in {config.data_dir} ({error.strerror})"
        raise ImproperlyConfigured(f"{cause}; set FIRESTEP_DATA_DIR") from None
    return config


def stored_key(config: Config) -> str:
    """From the environment or the data folder. Empty if there is none, or a power cut has zeroed the file."""
    path = config.data_dir / KEY_FILE
    if config.secret_key or not path.exists():
        return config.secret_key
    return path.read_text(encoding="utf-8-sig", errors="replace").strip("\0").strip()


def secret_key(config: Config) -> str:
    if database_url() and not config.secret_key:
        raise ImproperlyConfigured(
            "DATABASE_URL needs FIRESTEP_SECRET_KEY, the same in every process. A site that is moving keeps "
            f"its key, the file {KEY_FILE} in its backup; for a new site, {_MAKE_A_KEY}"
        )
    # Start-up stores a new key only once it has seen that the database has no players; see keys.py.
    return stored_key(config) or secrets.token_urlsafe(50)
