import os
import shutil

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)


def find_chromium():
    return next(filter(None, map(shutil.which, [os.environ.get("FIRESTEP_CHROMIUM", ""), *_NAMES])), None)
