"""The files that each released version gave out open on a site that has never seen them."""

import io
import json
import re
import shutil
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from pypdf import PdfReader

from firestep.backups.archive import manifest_in, read_rows
from importers.loading import read_warband
from rosters.formats.roster_export import roster_fields
from tests.helpers import REGISTRY
from tests.released.folders import read_json, releases_with
from tests.running import new_site, run
from warbands.rules import evaluate
from warbands.storing import load_document


def each(name):
    files = [folder / name for folder in releases_with(name)]
    return pytest.mark.parametrize("file", files, ids=lambda file: file.parent.name)


def upload(client, url, file):
    return client.post(url, {"file": ContentFile(file.read_bytes(), name=file.name)})


def parsed(content):
    """An added pack's key ends differently on each site that it is imported to."""
    return json.loads(re.sub(rb"\.[0-9a-f]+@", b"@", content))


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return {name: parsed(data) if name.endswith(".json") else data for name, data in files.items()}


@pytest.mark.database
@each("pack.toml")
@pytest.mark.ci_only
def test_packs_install_and_the_roster_files_are_checked(file, tmp_path):
    site, rosters = new_site(tmp_path / "site"), sorted(file.parent.glob("roster-*.json"))
    if (export := file.with_name("account.zip")).exists():
        shutil.unpack_archive(export, tmp_path)
    for pack in (file, *tmp_path.glob("packs/*")):
        assert run(site, "pack", "add", pack).returncode == 0
    reports = run(site, "check", "--json", *rosters).stdout
    assert [json.loads(line).get("error") for line in reports.splitlines()] == [None] * len(rosters)


@each("addresses.json")
def test_a_roster_file_is_written_again_as_it_was_read(file):
    for name in read_json(file)["files"]:
        content = (file.parent / name).read_bytes()
        if not any("@" in layer for layer in json.loads(content).get("layers", [])):
            warband = read_warband(content, REGISTRY)
            written = json.dumps(roster_fields(evaluate(warband.catalogue, warband.document)))
            assert json.loads(written) == json.loads(content), name


@each("own-roster.json")
def test_an_editors_roster_file_brings_its_pack(file, db, client):
    again = parsed(client.get(f"{upload(client, '/import', file).url}.json").content)
    assert again == without_pictures(parsed(file.read_bytes()))


def without_pictures(fields):
    models = [{name: value for name, value in line.items() if name != "photo"} for line in fields["models"]]
    return {name: value for name, value in fields.items() if name != "banner"} | {"models": models}


@each("backup.json")
def test_a_backup_restores(file, db, client):
    upload(client, "/import", file)
    assert parsed(client.get("/backup").content) == parsed(file.read_bytes())


@each("backup.zip")
def test_a_backup_restores_with_its_pictures(file, db, client):
    upload(client, "/import", file)
    assert unzipped(client.get("/backup").getvalue()) == unzipped(file.read_bytes())


@each("account.zip")
def test_an_accounts_export_restores_what_its_backup_held(file, db, client):
    upload(client, "/import", file)
    assert unzipped(client.get("/backup").getvalue()) == unzipped(file.with_name("backup.zip").read_bytes())


@each("sheet.pdf")
def test_a_pdf_imports_as_the_roster_that_is_attached_to_it(file, db, client):
    (attached,) = PdfReader(file).attachments["firestep-roster.json"]
    # A sheet names its pack by a hash, and only an editor's file holds the pack itself.
    upload(client, "/import", file.with_name("own-roster.json"))
    again, then = client.get(f"{upload(client, '/import', file).url}.json").content, parsed(attached)
    assert [pack["hash"] for pack in parsed(again)["added_packs"]] == [then["added_packs"][0]["hash"]]
    assert parsed(again) | {"added_packs": None} == then | {"added_packs": None}


@each("tournament.json")
def test_a_tournament_imports_and_downloads_as_the_same_file(file, db, client):
    url = upload(client, "/tournaments/import", file).url.removesuffix("/organise")
    assert client.get(f"{url}.json").json() == read_json(file)


@each("browsers.json")
def test_every_revision_in_the_history_is_read_whole(file):
    with ZipFile(file.with_name("site.zip")) as archive:
        columns = manifest_in(archive).tables["warbands_revision"].columns
        rows = [dict(zip(columns, row, strict=True)) for row in read_rows(archive, "warbands_revision")]
    assert rows
    for row in rows:
        read = load_document(row["content"], row["pack_versions"]).model_dump(mode="json", exclude_unset=True)
        assert read == json.loads(row["content"]), row["summary"]
