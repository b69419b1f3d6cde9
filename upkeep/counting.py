"""Counting requests in fixed windows. The counts are in the database, so every process shares them."""

import ipaddress

from django.db.models import F
from django.utils.crypto import salted_hmac

from upkeep.limits import WINDOW_SECONDS, Limit
from upkeep.models import Tally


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
    tally, _ = Tally.objects.get_or_create(key=key.hexdigest(), defaults={"hits": 0, "ends_at": ends_at})
    # The test and the addition are one statement, so two requests cannot both take the last place.
    is_counted = Tally.objects.filter(pk=tally.pk, hits__lt=limit.most).update(hits=F("hits") + 1)
    return 0 if is_counted else ends_at - now
