import os
import shutil

_NAMES = (
    "chromium-headless-shell",  # it draws no window around each page, which halves the work
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)


def find_chromium():
    return next(filter(None, map(shutil.which, [os.environ.get("FIRESTEP_CHROMIUM", ""), *_NAMES])), None)
