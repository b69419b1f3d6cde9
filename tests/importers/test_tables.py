"""Spreadsheets and other tables are read by their columns."""

import csv
import io
from pathlib import Path

import pytest

from importers.formats.recognise import recognise
from importers.loading import read_warband
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from tests.helpers import REGISTRY
from tests.importers.workbooks import ods, ods_cell, xlsx, zipped
from warbands.rules import evaluate

HEADER = "Model,Qty,Equipment\n"
PLAIN = f'{HEADER}Lieutenant,1,"Pistol, Sword"\nYeoman,3,Bayonet\n'
MODELS = [("Lieutenant", 1, ["Pistol", "Sword"]), ("Yeoman", 3, ["Bayonet"])]
ROWS = [["Model", "Qty", "Equipment"], ["Lieutenant", 1, "Pistol\nSword"], ["Yeoman", 3.0, "Bayonet"]]


def draft(content):
    return recognise(content.encode() if isinstance(content, str) else content, REGISTRY)


def models(found):
    return [(each.entry[0], each.count, [item.names[0] for item in each.kit]) for each in found.models]


def checked(text):
    imported = read_warband(text.encode(), REGISTRY)
    sheet = evaluate(imported.catalogue, imported.document)
    return (sheet.legal, sheet.cost["ducats"]), imported


def delimited(rows, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows(rows)
    return written.getvalue()


def test_a_count_may_have_a_decimal_point():
    assert checked(f"{HEADER}Lieutenant,1,Pistol\nYeoman,20.0,Bolt-Action Rifle")[0] == (False, 776)


def test_quotes_and_commas_in_a_name_are_kept():
    verdict, imported = checked(
        'Name,Model,Count,Equipment\n"Hans ""Iron"" Weber",Lieutenant,1,"Pistol, Standard Armour"\n'
        '"Smith, John",Yeoman,1,Bolt-Action Rifle'
    )
    assert verdict == (True, 126)
    assert [model.name for model in imported.document.models] == ['Hans "Iron" Weber', "Smith, John"]


def test_a_cell_may_have_several_lines():
    verdict, imported = checked(
        'Name,Model,Count,Equipment,Notes\nHans,Lieutenant,1,"Pistol\nStandard Armour",'
        '"painted\n\nneeds base"\nOtto,Yeoman,2,Bolt-Action Rifle,'
    )
    assert verdict == (True, 161)
    assert imported.document.models[0].notes == "painted\n\nneeds base"


def test_row_numbers_are_neither_prices_nor_counts():
    verdict, imported = checked(
        "#,Name,Model,Equipment\n1,Hans,Lieutenant,Pistol\n2,Otto,Yeoman,Bolt-Action Rifle\n"
        "3,Karl,Yeoman,Shotgun"
    )
    assert verdict == (True, 151)
    assert [note.code for note in imported.notes] == ["inferred"]


def test_a_quantity_of_zero_buys_nothing():
    text = f"{HEADER}Lieutenant,1,Pistol\nYeoman,2,Bolt-Action Rifle\nShock Trooper,0,\n,,Shotgun"
    assert checked(text)[0] == (True, 146)


def test_a_list_with_an_unread_row_is_not_legal():
    assert checked(f"{HEADER}Lieutenant,1,Pistol\nYeoman,2.5,Bayonet")[0] == (False, 76)


SAME = {
    "semicolons": delimited(ROWS, ";").replace("3.0", "3,0"),
    "tabs": delimited(ROWS, "\t"),
    "bars": delimited(ROWS, "|"),
    "empty first column": delimited([["", *row, "", ""] for row in ROWS], "\t"),
    "sep line": "sep=;\n" + delimited(ROWS, ";"),
    "odd separator": "sep=~\n" + delimited(ROWS, "~"),
    "xlsx": xlsx(List=ROWS),
    "ods": ods(List=ROWS),
    "xlsx away from the corner": xlsx(Empty=[], List=[[], *(["", *row] for row in ROWS)]),
    "xlsx with far formatting": xlsx('<row r="1048576"><c r="XFD1048576" s="0"/></row>', List=ROWS),
    "ods with its empty rest": ods(
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>',
        List=ROWS,
    ),
    "typed into one column": xlsx(List=[["Lieutenant"], ["Pistol, Sword"], ["3x Yeoman"], ["Bayonet"]]),
    "no header": xlsx(List=[["Lieutenant", "Pistol", "Sword"], ["3x Yeoman", "Bayonet"]]),
    "markdown": "Model | Qty | Kit\n:--|--:|---\n**Lieutenant** | 1 | Pistol<br>Sword\nYeoman | x3 | Bayonet",
    "other figures": PLAIN.replace(",1,", ",1.00E+00,").replace("3", "３"),
    "from a chat": f"Dave — Today at 7:42 PM\n{PLAIN}".replace("Yeoman", "\x1b[32mYeoman\x1b[0m"),
    "fenced": f"```csv\n{PLAIN}```",
    "empty rows": PLAIN.replace("\nY", "\n,,\n\nY"),
    "unquoted commas": PLAIN.replace('"', ""),
    "repeated header": PLAIN.replace("Yeoman", f"{HEADER}Yeoman"),
    "sections": PLAIN.replace("Lieu", "ELITES,,\nLieu").replace("Yeoman", "Troops,,\nYeoman"),
    "kit in columns": "Unit,Weapon 1,Weapon 2,Count\nLieutenant,Pistol,Sword,1\nYeoman,-,Bayonet,three",
    "kit on rows below": f"{HEADER}Lieutenant,1,Pistol\n,,Sword\nYeoman,3,\n,3,Bayonet",
    "kit under its model": "Name,Qty\nLieutenant,1\nPistol,1\nSword,\nYeoman,3\nBayonet,3",
    "a column for each item": "Model,Qty,Pistol,Sword,Bayonet\nLieutenant,1,x,1,no\nYeoman,3,0,,✓",
    "characteristics": "Model,Ranged,Armour,Kit\nLieutenant,+2 DICE,-1,Pistol+Sword\n3 Yeoman,0,0,Bayonet",
    "numbered rows": "No.,Model,Qty,Kit\n1,Lieutenant,1,Pistol+Sword\n2,Yeoman,3,Bayonet\n3,,,",
    "entries under Name": "Name,Type,Qty,Kit\nLieutenant,Elite,1,Pistol+Sword\nYeoman,Troop,3,Bayonet",
    "counts under #": "#,Model,Kit\n1,Lieutenant,Pistol+Sword\n3,Yeoman,Bayonet",
    "total without a label": "Model,Qty,Kit,Cost\nLieutenant,1,Pistol+Sword,80\nYeoman,3,Bayonet,96\n,4,,176",
    "typed line below": "|Qty|Unit|Kit|\n|-|-|-|\n| 1 | Lieutenant | Pistol, Sword |\n3x Yeoman\nBayonet",
    "keywords": "Model,Qty,Kit,Keywords\nLieutenant,1,Pistol+Sword,ELITE LEADER\nYeoman,3,Bayonet,Leader",
    "footnote": f"{PLAIN}\nExported on 2026-03-01",
}


@pytest.mark.parametrize("layout", SAME)
def test_a_table_reads_the_same_however_it_is_saved(layout):
    found = draft(SAME[layout])
    assert (models(found), found.unread, found.name) == (MODELS, [], "")


@pytest.mark.parametrize("save", [lambda rows: delimited(rows, ","), lambda rows: ods(List=rows)])
def test_the_rows_around_the_models_say_what_the_list_is(save):
    found = draft(
        save(
            [
                ["The Ninth Lantern", "", ""],
                ["Faction", "New Antioch", "Budget:", 800.0],
                [],
                ["Model", "Qty", "Cost (ducats)", "Glory"],
                ["Yeoman", 3, 90.0, 1],
                ["Total", 3, "$90.00", 1],
                ["Remaining", "", 710],
            ]
        )
    )
    assert (found.name, found.faction, found.budget) == ("The Ninth Lantern", ["New Antioch"], {"": 800})
    assert found.total == found.models[0].cost == {"": 90, "glory": 1}
    assert (models(found), found.unread, found.remarks) == ([("Yeoman", 3, [])], [], [])


def test_a_column_that_means_nothing_is_ignored_unless_it_names_kit():
    found = draft("Model,Painted,Base,Left hand\nLieutenant,yes,32,Pistol\nYeoman,primed,25,Pistl")
    assert models(found) == [("Lieutenant", 1, ["Pistol"]), ("Yeoman", 1, ["Pistl"])]
    assert found.remarks == [
        "the column 'Left hand' names kit, and was read as kit",
        "columns were ignored: 'Painted' and 'Base'",
    ]


def test_a_name_stays_a_name():
    names = ["Total", "Glory", "Pistol", "3x Yeoman", "=1+1", "Troops", "Name", "Model"]
    found = draft(delimited([["Name", "Model"], *([name, "Lieutenant"] for name in names)], ","))
    assert [(model.name, model.count, model.kit) for model in found.models] == [(n, 1, []) for n in names]


def test_a_campaign_has_its_columns_and_sections():
    found = draft("Model,XP,Skills,Status\nLieutenant,4.0,Dodge,\nYeoman,0,,dead\nArsenal\nShovel")
    assert [(model.xp, model.status) for model in found.models] == [(4, "active"), (None, "dead")]
    assert [item.names for item in (*found.models[0].skills, *found.arsenal)] == [["Dodge"], ["Shovel"]]


@pytest.mark.parametrize(
    "row",
    [
        *(f"Yeoman,{count},Shotgun" for count in ("2.5", "-1", "2-3", "a few", "1.000", "#REF!")),
        "Yeoman x2,3,Shotgun",
        "Yeoman,2,5,Shotgun",
        ",2,Shotgun",
        "the big lad",
    ],
)
def test_a_row_that_needs_a_guess_is_unread(row):
    found = draft(PLAIN + row)
    assert (models(found), found.unread) == (MODELS, [row.strip(",").replace(",", ", ")])


def test_a_count_that_a_formula_failed_to_give_is_not_taken_for_one():
    cells = '<c t="inlineStr"><is><t>Yeoman</t></is></c><c t="e"><v>#REF!</v></c>'
    assert draft(xlsx(f"<row>{cells}</row>", List=ROWS)).unread == ["Yeoman, #REF!"]


def test_what_is_assumed_of_a_quantity_is_said():
    assert draft(f"{PLAIN}Yeoman,,Shotgun\nShock Trooper,0").remarks == [
        "'Yeoman' has no quantity, and was read as one model",
        "left out for a quantity of 0: 'Shock Trooper'",
    ]


def test_kit_is_not_given_to_the_model_above_an_unread_row():
    found = draft("Name,Model,Kit\nHans,Lieutenant,Pistol\nOtto,,Shotgun\n,,Bayonet")
    assert (models(found), found.unread) == ([("Lieutenant", 1, ["Pistol"])], ["Otto, Shotgun", "Bayonet"])


def test_kit_that_slips_into_another_column_is_unread():
    assert draft("Model,Kit,Cost\nLieutenant,Pistol,Sword,80").unread == ["Sword"]


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_further_sheet_is_unread_if_it_names_a_model(save):
    found = draft(save(Dates=[["March", 3]], List=ROWS, Extra=[["Shock Trooper", 2]]))
    assert (models(found), found.unread) == (MODELS, ["Sheet 'Extra': Shock Trooper, 2"])
    assert found.remarks == ["the sheet 'Dates' names no model or kit, and was left out"]


def repeated(rows=1, columns=1):
    cell = ods_cell("Yeoman", f'table:number-columns-repeated="{columns}"')
    return ods(f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>', List=ROWS)


REFUSALS = {
    "quote in the row 'Yeoman": lambda: f'{HEADER}Yeoman,1,"Pistol, Swo',
    "is not closed": lambda: 'Model,Notes\nYeoman,"painted\nLieutenant,"primed"',
    "head it 'Qty' or 'Row'": lambda: "#,Model\n1,Lieutenant\n2,Yeoman\n4,Yeoman",
    "column 2 holds numbers": lambda: xlsx(List=ROWS[1:]),
    "'Yeoman, 1.5' is unclear": lambda: f"{HEADER}Yeoman,1.5",
    "no model was found in this spreadsheet": lambda: xlsx(List=[["March", 3]]),
    "limit of 80 lines": lambda: PLAIN + ",,30x Pistol\n" * 3,
    "table has more than the limit of 100 columns": lambda: PLAIN + "Yeoman" + ",1" * 100,
    "250": lambda: f"{HEADER}Yeoman,251",
    "5000 rows": lambda: xlsx('<row><c r="A1048576"><v>1</v></c></row>', List=ROWS),
    "100 columns": lambda: xlsx('<row><c r="XFD4"><v>1</v></c></row>', List=ROWS),
    "limit of 5000 rows": lambda: repeated(rows=10**9),
    "limit of 100 columns": lambda: repeated(columns=10**9),
    "20000 filled cells": lambda: repeated(rows=4000, columns=90),
    "5000 characters in a cell": lambda: ods(
        '<table:table-row><table:table-cell><text:s text:c="9999999"/></table:table-cell></table:table-row>',
        List=ROWS,
    ),
    "100000 characters": lambda: "Model,Notes\n" + f"Yeoman,{'so on ' * 300}\n" * 60,
    "20 sheets": lambda: xlsx(**{f"Sheet{number}": ROWS for number in range(21)}),
    "unpacks to more": lambda: xlsx(" " * MAX_FILE_BYTES, List=ROWS),
    "zip is damaged": lambda: xlsx(List=ROWS)[:-30],
    "spreadsheet is damaged": lambda: xlsx("<row>", List=ROWS),
    "save it again": lambda: zipped({"xl/workbook.xml": "<a/>"}),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(UnreadableError, match=cause):
        draft(REFUSALS[cause]())


@pytest.mark.parametrize(("sizes", "counts"), [((1, 20), [1, 20]), ((32, 25), [1, 1])])
def test_a_size_is_a_count_unless_it_is_that_of_a_base(sizes, counts):
    found = draft("Model,Size,Equipment\nLieutenant,{},Pistol\nYeoman,{},Bayonet".format(*sizes))
    assert [each.count for each in found.models] == counts


@pytest.mark.parametrize(
    ("cell", "unread"), [("HMG", ["HMG"]), ("mashine gun", ["mashine gun"]), ("WIP", [])]
)
def test_short_or_misspelt_kit_in_an_ignored_column_is_unread(cell, unread):
    assert draft(f"Model,Equipment,Extra\nLieutenant,Pistol,{cell}").unread == unread


@pytest.mark.parametrize("name", ["libreoffice.xlsx", "libreoffice.ods"])
def test_a_workbook_saved_by_libreoffice_reads_with_its_formulas_and_merged_cells(name):
    found = draft((Path(__file__).parent / name).read_bytes())
    assert (found.name, found.total, found.unread) == ("The Lantern Company", {"": 217}, [])
    assert models(found) == [
        ("Lieutenant", 1, ["Pistol", "Standard Armour"]),
        ("Yeoman", 3, ["Bolt-Action Rifle", "Bayonet"]),
    ]
