import os
from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from firestep import environment

# A wheel carries templates, static files and fixtures beside this file; a checkout has them at its root.
_HERE = Path(__file__).resolve().parent
RESOURCE_DIR = _HERE / "_data" if (_HERE / "_data").is_dir() else _HERE.parent
PACKS_DIR = RESOURCE_DIR / "fixtures"
DATA_DIR = environment.data_dir()

DEBUG = os.environ.get("FIRESTEP_DEBUG") == "1"
SECRET_KEY = environment.secret_key(DATA_DIR)
BASE_URL = environment.base_url()
# `firestep serve` sets this, and widens ALLOWED_HOSTS, when it listens beyond this computer.
NETWORK_URL = ""
ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]"]
if _base_host := urlsplit(BASE_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_base_host}]" if ":" in _base_host else _base_host)
CSRF_TRUSTED_ORIGINS = [BASE_URL] if BASE_URL else []

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "armoury",
    "warbands",
    "compendium",
    "rosters",
    "campaigns",
    "battles",
    "workshop",
    "accounts",
    "upkeep",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "firestep.middleware.private_by_default",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "warbands.access.renew_session",
    "upkeep.middleware.RateLimits",
]

ROOT_URLCONF = "firestep.urls"
WSGI_APPLICATION = "firestep.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [RESOURCE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "firestep.sqlite3",
        "CONN_MAX_AGE": None,
        # Without all three, concurrent read-then-write transactions fail with "database is locked".
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# It holds rendered PDFs.
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 40}}
}

# A session holds only who the browser is. What it may edit is in the database, where it can be revoked.
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
# A year from the last visit. The extra day is because a session is renewed only once a day.
SESSION_COOKIE_AGE = 366 * 24 * 60 * 60
# Cookies ignore the port, so the default names would clash with any other Django site on this computer.
SESSION_COOKIE_NAME = "firestep_session"
CSRF_COOKIE_NAME = "firestep_csrf"
CSRF_FAILURE_VIEW = "firestep.errors.csrf_failure"

LOGIN_URL = "sign-in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
CAN_SEND_EMAIL = False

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
WHITENOISE_USE_FINDERS = True

HAS_RATE_LIMITS = True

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
