"""Fills a new site with some of everything that Firestep stores, and writes the files that it gives out."""

from tests.released.folders import write_json
from tests.released.making import events, warbands
from tests.released.making.local_storage import leave_unsent
from tests.released.making.recorder import Recorder
from tests.scene import Scene
from warbands.models import Warband


def fill(folder, site):
    scene, recorder = Scene(), Recorder(folder)
    known = scene.parts | warbands.add_to_scene(scene, recorder)
    warbands.add_collector(recorder)
    warbands.add_other_campaigns(recorder)
    events.add_league(recorder)
    events.add_other_leagues(recorder)
    events.add_tournament(recorder)
    known["files"] = _write_shared_files(scene.reader, folder)
    # The tests change this player's warband and game, so these come after the files that are compared.
    known |= warbands.add_unfinished_work(recorder)
    recorder.write()
    write_json(folder / "addresses.json", known)
    leave_unsent(folder, site)


def _write_shared_files(reader, folder):
    """Returns the link of each roster file, by its name."""
    links = {}
    for number, warband in enumerate(Warband.objects.filter(deleted_at=None).order_by("pk")):
        for link in warband.share_links.all():
            download = reader.get(f"{link.get_absolute_url()}.json")
            assert download.status_code == 200
            name = f"roster-{number}{'-frozen' if link.revision else ''}.json"
            (folder / name).write_bytes(download.content)
            links[name] = link.get_absolute_url()
    return links
