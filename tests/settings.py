"""The real settings, on a throwaway data folder. FIRESTEP_TEST_DATABASE_URL names a PostgreSQL to test on."""

import atexit
import gc
import os
import shutil
import tempfile
from functools import lru_cache

from armoury import catalogue

# Whatever configures a real site in this shell must not reach the tests, or the servers that they start.
os.environ.pop("DATABASE_URL", None)
for _name in ("BASE_URL", "DEBUG", "EMAIL_FROM", "EMAIL_URL", "SECRET_KEY", "TRUSTED_PROXY"):
    os.environ.pop(f"FIRESTEP_{_name}", None)
for _name in ("HISTORY", "TOURNAMENTS"):
    os.environ.pop(f"FIRESTEP_PRUNE_{_name}_DAYS", None)
# Every test comes from one address. Those of the limits turn them on.
os.environ["FIRESTEP_RATE_LIMITS"] = "off"
os.environ["FIRESTEP_DATA_DIR"] = tempfile.mkdtemp(prefix="firestep-tests-")
# The servers that the tests start collect static files once between them.
os.environ["FIRESTEP_STATIC_DIR"] = os.environ["FIRESTEP_DATA_DIR"] + "/static"
atexit.register(shutil.rmtree, os.environ["FIRESTEP_DATA_DIR"], ignore_errors=True)

# The rules make many small objects and few cycles, so the collector can run seldom.
gc.set_threshold(50_000, 10, 100)

# A server keeps few lists in memory, and the tests go round them all. No app has imported this name yet.
catalogue.catalogue_of = lru_cache(maxsize=512)(catalogue.catalogue_of.__wrapped__)

from firestep.settings import *  # noqa: E402, F403

# Its `migrate` guards a real data folder. The tests run its commands in processes of their own.
INSTALLED_APPS.remove("firestep")  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed
# Otherwise each new test client begins by listing every static file.
WHITENOISE_AUTOREFRESH = True
# Names stay plain here, whether or not a test has started a server.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}  # noqa: F405

if _url := os.environ.get("FIRESTEP_TEST_DATABASE_URL"):
    from firestep.databases import postgresql

    DATABASES = {"default": postgresql(_url)}
else:
    # The tests go round more queries than the 128 that a connection keeps compiled.
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 2048
