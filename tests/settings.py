"""The real settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["FIRESTEP_DATA_DIR"] = tempfile.mkdtemp(prefix="firestep-tests-")
os.environ.pop("FIRESTEP_BASE_URL", None)
atexit.register(shutil.rmtree, os.environ["FIRESTEP_DATA_DIR"], ignore_errors=True)

from firestep.settings import *  # noqa: E402, F403

HAS_RATE_LIMITS = False
