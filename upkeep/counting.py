"""Counting requests in fixed windows. The counts are in the database, so every process shares them."""

import ipaddress

from django.db import connection
from django.utils.crypto import salted_hmac

from upkeep.limits import WINDOW_SECONDS, Limit

# One statement, so two requests cannot both take the last place. A full tally changes no row.
_COUNT = """
    INSERT INTO upkeep_tally ("key", hits, ends_at) VALUES (%s, 1, %s)
    ON CONFLICT ("key") DO UPDATE SET hits = upkeep_tally.hits + 1 WHERE upkeep_tally.hits < %s
"""


def client_of(address: str) -> str:
    """An IPv6 subscriber has a whole /64 to choose addresses from."""
    try:
        parsed = ipaddress.ip_address(address.strip("[]"))
    except ValueError:
        return address
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def count(limit: Limit, address: str, now: int) -> int:
    """Count a request and return 0 or, if the limit is used up, the seconds until the next window."""
    ends_at = now - now % WINDOW_SECONDS + WINDOW_SECONDS
    # With the window in the hash, the rows of one address cannot be linked to each other.
    key = salted_hmac("upkeep.tally", f"{limit.what}|{ends_at}|{client_of(address)}", algorithm="sha256")
    with connection.cursor() as cursor:
        cursor.execute(_COUNT, [key.hexdigest(), ends_at, limit.most])
        return 0 if cursor.rowcount else ends_at - now
