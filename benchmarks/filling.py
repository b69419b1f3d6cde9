"""Fills the site in the environment with copies of its first warband: python -m benchmarks.filling COUNT."""

import sys

from django.db import connection, transaction
from django.db.models import OuterRef, Subquery

from firestep.startup import prepare

_BATCH = 2000
REVISIONS_EACH = 3


def fill(count: int) -> None:
    from rosters.models import ShareLink  # models can be imported only once Django is set up
    from warbands.models import Access, Player, Revision, Warband

    fields = Revision.objects.values("content", "summary", "pack_versions", "cost", "is_legal")[0]
    while (size := min(_BATCH, count - Warband.objects.count())) > 0:
        with transaction.atomic():
            warbands = Warband.objects.bulk_create(Warband() for _ in range(size))
            players = Player.objects.bulk_create(Player() for _ in range(size))
            pairs = zip(players, warbands, strict=True)
            Access.objects.bulk_create(
                Access(player=player, warband=each, is_owner=True) for player, each in pairs
            )
            ShareLink.objects.bulk_create(ShareLink(warband=each) for each in warbands)
            for number in range(1, REVISIONS_EACH + 1):
                Revision.objects.bulk_create(
                    Revision(warband=each, number=number, **fields) for each in warbands
                )
            latest = Revision.objects.filter(warband=OuterRef("pk"), number=REVISIONS_EACH)
            Warband.objects.filter(head=None).update(head=Subquery(latest.values("pk")))
    if connection.vendor == "postgresql":  # or autovacuum would do it during the measurement
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


if __name__ == "__main__":
    prepare()
    fill(int(sys.argv[1]))
