from pathlib import Path
from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.utils.crypto import salted_hmac

from firestep import databases, environment, mail

# A wheel carries templates, static files and fixtures beside this file; a checkout has them at its root.
_HERE = Path(__file__).resolve().parent
RESOURCE_DIR = _HERE / "_data" if (_HERE / "_data").is_dir() else _HERE.parent
PACKS_DIR = RESOURCE_DIR / "fixtures"
DATA_DIR = environment.data_dir()

DEBUG = environment.switch("FIRESTEP_DEBUG", default=False)
SECRET_KEY = environment.secret_key(DATA_DIR)
BASE_URL = environment.base_url()
# `firestep serve` sets this, and widens ALLOWED_HOSTS, when it listens beyond this computer.
NETWORK_URL = ""
ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]"]
if _base_host := urlsplit(BASE_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_base_host}]" if ":" in _base_host else _base_host)
CSRF_TRUSTED_ORIGINS = [BASE_URL] if BASE_URL else []
TRUSTED_PROXIES = environment.trusted_proxies()
HAS_RATE_LIMITS = environment.switch("FIRESTEP_RATE_LIMITS", default=True)
# How old these must be to be pruned. Unless an operator says, they are kept for good.
PRUNE_HISTORY_AFTER = environment.days("FIRESTEP_PRUNE_HISTORY_DAYS")
PRUNE_TOURNAMENTS_AFTER = environment.days("FIRESTEP_PRUNE_TOURNAMENTS_DAYS")

if urlsplit(BASE_URL).scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(BASE_URL).netloc
    # Monitors ask each process directly, past the proxy that has the certificate.
    SECURE_REDIRECT_EXEMPT = [r"^health/?$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # These ask for HSTS on subdomains and in browsers' preload lists, which would bind other sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

_mail = mail.mail()
CAN_SEND_EMAIL = _mail.backend != "dummy"
EMAIL_BACKEND = f"django.core.mail.backends.{_mail.backend}.EmailBackend"
EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.uses_starttls, _mail.uses_tls
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = mail.sender(_mail)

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
    "importers",
    "campaigns",
    "battles",
    "tournaments",
    "workshop",
    "accounts",
    "upkeep",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "upkeep.nul.nul_middleware",
    "firestep.middleware.private_by_default",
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
            "loaders": [("django.template.loaders.cached.Loader", _TEMPLATE_SOURCES)],
        },
    }
]

DATABASES = {"default": databases.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The context manager in which each edit of a campaign warband is saved. It opens the transaction, and keeps
# the warband's league in step. `warbands` lies below `campaigns`, and so cannot import it.
LEAGUE_SERVICE = "campaigns.leagues.service.saving"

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
