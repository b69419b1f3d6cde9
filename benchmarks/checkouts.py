"""Running one of these benchmarks on this checkout and then on others, such as one of version 0.1.0."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.servers import ROOT, environment


def run_on_each(checkouts: list[Path], module: str, *arguments: str) -> None:
    """Calls the module's `measure` in a process of its own, on an empty SQLite site."""
    for checkout in (ROOT, *checkouts):
        print(f"\n{checkout}\n", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            # The working folder comes first on Python's path, so every version runs these same benchmarks.
            Path(scratch, "benchmarks").symlink_to(ROOT / "benchmarks")
            variables = environment(Path(scratch, "site"), checkout.resolve())
            variables |= {"DATABASE_URL": "", "FIRESTEP_RATE_LIMITS": "on"}
            code = f"import sys, firestep.wsgi, {module}; {module}.measure(*sys.argv[1:])"
            subprocess.run([sys.executable, "-c", code, *arguments], cwd=scratch, env=variables, check=True)
