from pathlib import Path
from urllib.parse import unquote

from csp.constants import NONE, SELF
from django.utils.crypto import salted_hmac

from firestep import databases
from firestep.config import SMTP_PORTS, read_config, secret_key

_config = read_config()

# A wheel carries templates, static files and fixtures beside this file; a checkout has them at its root.
_HERE = Path(__file__).resolve().parent
RESOURCE_DIR = _HERE / "_data" if (_HERE / "_data").is_dir() else _HERE.parent
PACKS_DIR = RESOURCE_DIR / "fixtures"
DATA_DIR = _config.data_dir

DEBUG = _config.debug
SECRET_KEY = secret_key(_config)
BASE_URL = str(_config.base_url or "").rstrip("/")
# In a container or behind a proxy, the address that this process sees is no use to a phone.
NETWORK_URL = "" if BASE_URL else _config.network_url
_more_hosts = (_config.base_url and _config.base_url.host, _config.allowed_host)
ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]", *filter(None, _more_hosts)]
CSRF_TRUSTED_ORIGINS = [BASE_URL] if BASE_URL else []
TRUSTED_PROXIES = _config.trusted_proxy
HAS_RATE_LIMITS = _config.rate_limits
# How old these must be to be pruned. Unless an operator says, they are kept for good.
PRUNE_HISTORY_DAYS = _config.prune_history_days
PRUNE_TOURNAMENTS_DAYS = _config.prune_tournaments_days

if BASE_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = BASE_URL.removeprefix("https://")
    # Monitors ask each process directly, past the proxy that has the certificate.
    SECURE_REDIRECT_EXEMPT = [r"^health/?$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # These ask for HSTS on subdomains and in browsers' preload lists, which would bind other sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CAN_SEND_EMAIL = _config.email_url is not None
DEFAULT_FROM_EMAIL = _config.email_from
EMAIL_TIMEOUT = 15
if (_smtp := _config.email_url) and _smtp.scheme in SMTP_PORTS:
    EMAIL_HOST, EMAIL_PORT = str(_smtp.host).strip("[]").lower(), _smtp.port or SMTP_PORTS[_smtp.scheme]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_smtp.username or ""), unquote(_smtp.password or "")
    # A password never crosses a network in the clear.
    _needs_tls = bool(EMAIL_HOST_PASSWORD) and EMAIL_HOST not in ("localhost", "127.0.0.1", "::1")
    EMAIL_USE_TLS = _smtp.scheme == "smtp+tls" or (_smtp.scheme == "smtp" and _needs_tls)
    EMAIL_USE_SSL = _smtp.scheme == "smtps"
else:
    EMAIL_BACKEND = f"django.core.mail.backends.{'console' if CAN_SEND_EMAIL else 'dummy'}.EmailBackend"

INSTALLED_APPS = [
    "firestep",  # It comes first, so that its `runserver` is chosen over that of staticfiles.
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials.apps.SimpleAppConfig",
    "armoury",
    "warbands",
    "compendium",
    "rosters",
    "importers",
    "events",
    "campaigns",
    "battles",
    "tournaments",
    "workshop",
    "accounts",
    "upkeep",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    # Static files are compressed ahead. GZip would weaken their ETags, and compress fonts and pictures again.
    "firestep.static_files.StaticFilesMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "upkeep.nul.nul_middleware",
    "firestep.middleware.private_by_default",
    "firestep.middleware.no_cookies_when_storing",
    "warbands.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "warbands.access_links.RedeemLinks",
    "upkeep.middleware.RateLimits",
]

ROOT_URLCONF = "firestep.urls"
WSGI_APPLICATION = "firestep.wsgi.application"

_TEMPLATE_SOURCES = ["firestep.template_loader.Loader", "django.template.loaders.app_directories.Loader"]
_CACHED_TEMPLATES = [("django.template.loaders.cached.Loader", _TEMPLATE_SOURCES)]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [RESOURCE_DIR / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "loaders": [("template_partials.loader.Loader", _CACHED_TEMPLATES)],
        },
    }
]

DATABASES = {"default": databases.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The context manager in which each edit of a campaign warband is saved. It opens the transaction, and keeps
# the warband's league in step. `warbands` lies below `campaigns`, and so cannot import it.
LEAGUE_SERVICE = "campaigns.leagues.service.saving"
# What each kind of event supplies to the joining sequence. `events` lies below both apps.
EVENT_ENTRANCES = {
    "league": "campaigns.leagues.entrance.LeagueEntrance",
    "tournament": "tournaments.joining.TournamentEntrance",
}

# It holds rendered PDFs.
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 40}}
}

# A session holds only who the browser is. What it may edit is in the database, where it can be revoked.
SESSION_ENGINE = "warbands.sessions.store"
# A year from the last visit. The extra day is because a session is renewed only once a day.
SESSION_COOKIE_AGE = 366 * 24 * 60 * 60
# Cookies ignore the port, so each site names its own after its secret key, which a backup carries.
_site = salted_hmac("firestep.cookies", "", secret=SECRET_KEY, algorithm="sha256").hexdigest()[:8]
SESSION_COOKIE_NAME = f"firestep_session_{_site}"
CSRF_COOKIE_NAME = f"firestep_csrf_{_site}"
MESSAGE_COOKIE_NAME = f"firestep_messages_{_site}"
LINK_COOKIE_NAME = f"firestep_link_{_site}"
MESSAGE_STORAGE = "warbands.sessions.cookies.MessageStorage"
CSRF_FAILURE_VIEW = "firestep.errors.csrf_failure"

LOGIN_URL = "sign-in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

# Room for a pasted roster file of the largest size, so that it gets the same answer as an uploaded one.
DATA_UPLOAD_MAX_MEMORY_SIZE = 6 * 1024 * 1024
# A little over a tournament's limit, so that its own page says what that is.
DATA_UPLOAD_MAX_NUMBER_FILES = 500

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [RESOURCE_DIR / "static"]
STATIC_ROOT = _config.static_dir or DATA_DIR / "collected-static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "firestep.static_files.Storage"},
}
# Hashed names are served from STATIC_ROOT, and plain ones straight from the sources.
WHITENOISE_KEEP_ONLY_HASHED_FILES = True
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

# Warnings for 4xx answers are left out, as their paths may hold link tokens.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"tokens": {"()": "upkeep.logs.MaskTokens"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "level": "ERROR", "filters": ["tokens"]}},
    "root": {"handlers": ["console"], "level": "ERROR"},
    "loggers": {"django": {"handlers": []}},
}
