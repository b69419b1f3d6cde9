import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import Request

import pytest
from pypdf import PdfReader

from tests.armoury.test_odds import counted
from tests.helpers import CURRENT, ROOT, model, roster
from tests.running import fetch, new_site, run, run_afresh, serving

EXAMPLE = ROOT / "docs" / "example.json"


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return new_site(tmp_path_factory.mktemp("data"))


@pytest.fixture
def firestep(data_dir, tmp_path):
    (tmp_path / "over.json").write_text(json.dumps(roster(model("Lieutenant"), budget={"ducats": 58})))
    (tmp_path / "typo.json").write_text(json.dumps(roster(model("Lieutenant", "Pistle"))))

    def command(*arguments, data=data_dir, stdin=None, how=run, **more):
        return how(data, *arguments, typed=stdin, cwd=tmp_path, timeout=120, **more)

    return command


@pytest.fixture
def without_pango(tmp_path):
    """WeasyPrint as it behaves where Pango is missing."""
    (tmp_path / "weasyprint.py").write_text("print('banner')\nraise OSError('cannot load library libpango')")
    return {"PYTHONPATH": [str(tmp_path)]}


@pytest.mark.ci_only
def test_commands_that_start_together_on_an_empty_folder_all_work(firestep, tmp_path):
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda _: firestep("check", EXAMPLE, data=tmp_path / "empty"), range(3))
        assert [result.returncode for result in results] == [0] * 3


def test_check_prints_one_line_per_file_in_order(firestep):
    result = firestep("check", "--json", "over.json", "typo.json", "gone.json", EXAMPLE)
    over, typo, gone, example = map(json.loads, result.stdout.splitlines())
    assert over == {
        "file": "over.json",
        "legal": False,
        "cost": {"ducats": 70, "glory": 0},
        "problems": [
            {
                "code": "over-budget",
                "model": None,
                "message": "70 ducats spent, 12 over the budget of 58",
                "source": "Warbands 1.0.2, p. 23",
            }
        ],
        "notes": [],
    }
    assert typo["error"] == "model 1: no item named 'Pistle' in Trench Crusade 1.0.2; did you mean 'Pistol'?"
    assert (list(gone), example["legal"], result.returncode) == (["file", "error"], True, 2)


@pytest.mark.sqlite_only
def test_check_for_people(firestep):
    result = firestep("check", "over.json", "-", stdin=EXAMPLE.read_text(), how=run_afresh)
    assert result.returncode == 1
    assert result.stdout.splitlines()[:2] == [
        "over.json: illegal, 70 ducats, 0 glory (New Antioch)",
        "  - 70 ducats spent, 12 over the budget of 58 (Warbands 1.0.2, p. 23)",
    ]


@pytest.mark.ci_only
@pytest.mark.sqlite_only
def test_print(firestep, pango, tmp_path):
    options = ["-o", "out.pdf", "--layout", "cards", "--paper", "letter", "--blanks", "1", "--no-glossary"]
    assert firestep("print", EXAMPLE, *options, how=run_afresh).returncode == 0
    page = PdfReader(tmp_path / "out.pdf").pages[0]
    assert ("Ysolde Marchetti" in page.extract_text(), page.mediabox.width) == (True, 612)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["print", "typo.json", "-o", "out.pdf"], "no item named 'Pistle'"),
        (["print", "over.json", "-o", "nowhere/out.pdf"], "cannot write the file"),
        (["print", "over.json", "-o", "over.json"], "would overwrite the roster file"),
        (["print", "over.json", "-o", "out.pdf", "--blanks", "2"], "--blanks needs --layout cards"),
        (["convert", "over.json", "--ruleset", "chess"], "no ruleset named 'chess'"),
        (["serve", "--port", "99999"], "not a port number"),
    ],
)
@pytest.mark.sqlite_only
def test_a_refusal_names_its_cause(firestep, tmp_path, arguments, cause):
    result = firestep(*arguments)
    assert (result.returncode, cause in result.stderr, (tmp_path / "out.pdf").exists()) == (2, True, False)


def test_a_bad_environment_stops_start_up_with_its_name(firestep, tmp_path):
    assert (
        "FIRESTEP_BASE_URL"
        in firestep("check", EXAMPLE, FIRESTEP_BASE_URL="example.org", how=run_afresh).stderr
    )
    assert "FIRESTEP_DATA_DIR" in firestep("check", EXAMPLE, data=tmp_path / "over.json" / "data").stderr


@pytest.mark.sqlite_only
def test_convert_moves_a_list_and_previews_the_move(firestep):
    result = firestep("convert", EXAMPLE, "--ruleset", "trench-crusade-1.6.3", how=run_afresh)
    assert json.loads(result.stdout)["faction"] == "Principality of New Antioch"
    assert "Rules: Trench Crusade 1.0.2 → Trench Crusade 1.6.3" in result.stderr
    assert firestep("convert", EXAMPLE, "--to", "text").stdout.startswith("The Ninth Lantern\n")


@pytest.mark.sqlite_only
def test_serve_says_when_its_port_is_taken(firestep):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = firestep("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (result.returncode, "cannot listen on 127.0.0.1" in result.stderr) == (2, True)


@pytest.mark.ci_only
def test_serve_is_a_production_server_that_keeps_its_data(data_dir):
    with serving(data_dir) as address:
        share_url = json.load(fetch(f"{address}/api/v1/warbands", EXAMPLE.read_bytes()))["share_url"]
        assert fetch(f"{address}/static/css/base.css").status == 200
        for request, status in (
            (f"{address}/nowhere", 404),
            (Request(address, headers={"Host": "other.example"}), 400),
        ):
            with pytest.raises(HTTPError) as refusal:
                fetch(request)
            assert (refusal.value.code, b"DEBUG" in refusal.value.read()) == (status, False)
    with serving(data_dir) as again:
        assert b"The Ninth Lantern" in fetch(share_url.replace(address, again)).read()


@pytest.mark.ci_only
@pytest.mark.sqlite_only
def test_without_pango_print_gives_the_same_sheet_as_a_page(firestep, data_dir, tmp_path, without_pango):
    with serving(data_dir, **without_pango) as address:
        share_url = json.load(fetch(f"{address}/api/v1/warbands", EXAMPLE.read_bytes()))["share_url"]
        page = fetch(f"{share_url}.pdf?paper=letter")
        assert (page.url, b"Hold Your Fire!" in page.read()) == (f"{share_url}.html?paper=letter", True)
    result = firestep("print", EXAMPLE, "-o", "out.pdf", **without_pango)
    assert (result.returncode, result.stdout, "apt install libpango" in result.stderr) == (2, "", True)
    assert "Hold Your Fire!" in (tmp_path / "out.pdf.html").read_text(encoding="utf-8")


@pytest.mark.sqlite_only
def test_odds_are_those_of_every_roll(firestep):
    options = ["--dice", "-1", "--injury-dice", "+1", "--modifier", "-5", "--critical", "--bloodbath"]
    odds = json.loads(firestep("odds", *options, "--json").stdout)
    assert odds == pytest.approx(dict.fromkeys(odds, 0) | counted(-1, 1, -3, critical_dice=2, kept=3))
    assert list(odds) == ["miss", "no_effect", "minor", "down", "out"]
    assert firestep("odds", how=run_afresh).stdout.splitlines()[0].split() == ["Miss", "41.67%"]


@pytest.mark.parametrize("number", ["many", "1.5", "101"])
@pytest.mark.sqlite_only
def test_odds_refuse_a_bad_number(firestep, number):
    result = firestep("odds", "--dice", number)
    assert (result.returncode, "whole number from -100 to 100" in result.stderr) == (2, True)


@pytest.mark.ci_only
def test_the_operator_adds_a_pack_and_then_a_new_version(firestep, tmp_path):
    header = f'[pack]\nkey = "club"\nname = "Club"\nsummary = ""\nextends = "{CURRENT}"\n'
    prices = (
        '[[lists]]\nfaction = "New Antioch"\nentries = [{{ name = "Lieutenant", cost = {{ ducats = {} }} }}]'
    )
    new_site(tmp_path / "own")
    for version, price, how in ((1, 11, run_afresh), (1, 11, run), (2, 22, run)):
        (tmp_path / "club.toml").write_text(header + prices.format(price))
        assert (
            f"as club, version {version}"
            in firestep("pack", "add", "club.toml", data=tmp_path / "own", how=how).stdout
        )
    for name in ("club", "club@1"):
        (tmp_path / f"{name}.json").write_text(json.dumps(roster(model("Lieutenant"), layers=[name])))
    lines = firestep("check", "--json", "club.json", "club@1.json", data=tmp_path / "own").stdout.splitlines()
    assert [json.loads(line)["cost"]["ducats"] for line in lines] == [22, 11]


def test_a_bad_pack_is_refused_with_its_cause(firestep):
    for file, error in (
        ("missing.toml", "cannot read"),
        ("over.json", "not an Army Forge"),
        (ROOT / "fixtures" / CURRENT, "is taken"),
    ):
        result = firestep("pack", "add", file)
        assert (result.returncode, error in result.stderr) == (2, True)
