"""How large pictures may be, and how many. docs/safety.md states the same figures."""

MAX_UPLOAD_MB = 30
MAX_MEGAPIXELS = 70

# The longer side of a stored picture, and the side of its square thumbnail.
LARGE_PIXELS = 1280
SMALL_PIXELS = 160
# With the next figure, this keeps any one warband within a single part of a backup.
MAX_STORED_BYTES = 400_000

MAX_PER_WARBAND = 100
MAX_PER_PLAYER = 500

TIME_LIMIT_SECONDS = 30
MAX_MEMORY = 1536 * 1024 * 1024
# Requests that may wait for the decoding process. The server has a thread for each.
MAX_WAITING = 6
