"""The smallest .xlsx and .ods files that spreadsheet programs open."""

import io
import zipfile
from xml.sax.saxutils import escape

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text", "manifest")
)


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _relations(targets):
    listed = "".join(
        f'<Relationship Id="r{at}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for at, (kind, target) in enumerate(targets)
    )
    return f"<Relationships>{listed}</Relationships>"


def _xlsx_cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else "<c/>"
    return f"<c><v>{value}</v></c>"


def xlsx(extra="", **sheets):
    """The extra XML follows the rows of each sheet."""
    listed = "".join(f'<sheet name="{name}" r:id="r{at}"/>' for at, name in enumerate(sheets))
    parts = {
        "_rels/.rels": _relations([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": _relations(("worksheet", f"worksheets/{name}.xml") for name in sheets),
    }
    for name, rows in sheets.items():
        body = "".join(f"<row>{''.join(map(_xlsx_cell, row))}</row>" for row in rows) + extra
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet {MAIN}><sheetData>{body}</sheetData></worksheet>"
    return zipped(parts)


def ods_cell(value, attributes=""):
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value}" {attributes}/>'
    lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.splitlines())
    kind = 'office:value-type="string"' if value else ""
    return f"<table:table-cell {kind} {attributes}>{lines}</table:table-cell>"


def ods(extra="", **sheets):
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
        + f"{extra}</table:table>"
        for name, rows in sheets.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {OPEN_DOCUMENT}/>",
            "content.xml": f"<office:document-content {OPEN_DOCUMENT}>{body}</office:document-content>",
        }
    )
