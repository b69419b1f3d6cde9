from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from firestep.management.base import FILE_HELP, SiteCommand
from rosters.printing.card_sizes import CARD_SIZES
from rosters.printing.page import LAYOUTS, MAX_BLANKS, PAPERS, PrintOptions, print_job
from rosters.printing.renderer import Job, NoPangoError, render_pdf


class Command(SiteCommand):
    help = "Writes the roster sheet as a PDF."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help=FILE_HELP)
        parser.add_argument("-o", "--output", type=Path, metavar="OUT.pdf", required=True)
        parser.add_argument("--layout", type=str.lower, choices=list(LAYOUTS), default="sheet")
        parser.add_argument("--paper", type=str.lower, choices=list(PAPERS), default="a4")
        parser.add_argument("--reference", action="store_true", help="add the rules reference as a last page")
        parser.add_argument("--story", action="store_true", help="add the warband's story")
        parser.add_argument(
            "--no-glossary", dest="glossary", action="store_false", help="leave out the glossary"
        )
        parser.add_argument(
            "--blanks",
            type=int,
            choices=range(MAX_BLANKS + 1),
            default=0,
            metavar="N",
            help=f"add up to {MAX_BLANKS} blank cards for recruits, with --layout cards or poker",
        )

    def handle(self, *, file: str, output: Path, **options: Any) -> None:
        if options["blanks"] and options["layout"] not in CARD_SIZES:
            raise CommandError("--blanks needs --layout cards or --layout poker")
        sheet = self.load_roster(file)
        if output.exists() and file != "-" and output.samefile(file):
            raise CommandError(f"{output}: the PDF would overwrite the roster file")
        chosen = {
            name: options[name] for name in ("layout", "paper", "glossary", "reference", "story", "blanks")
        }
        job = print_job(sheet, PrintOptions(**chosen))
        try:
            _write_pdf(job, output)
        except OSError as error:
            raise CommandError(f"{output}: cannot write the file: {error.strerror}") from None


def _write_pdf(job: Job, output: Path) -> None:
    static_dir = settings.RESOURCE_DIR / "static"
    try:
        output.write_bytes(render_pdf(job, static_dir))
    except NoPangoError as error:
        css = "".join((static_dir / name).read_text(encoding="utf-8") for name in job.all_stylesheets)
        style = f"<style>{css.replace('../', static_dir.as_uri() + '/')}</style>"
        page = output.with_name(output.name + ".html")
        page.write_text(job.html.replace("</head>", f"{style}</head>", 1), encoding="utf-8")
        raise CommandError(f"{output}: {error} Meanwhile, open {page} and print it from a browser.") from None
