"""Running a benchmark that has several parts, each in a folder of its own."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from benchmarks.table import Table


def run_parts(
    description: str | None,
    parts: Mapping[str, Callable[..., None]],
    more: argparse.ArgumentParser | None = None,
) -> None:
    """Each part is given the table, the shared folder and its own. With `more` options, it gets those too."""
    parser = argparse.ArgumentParser(description=description, parents=[more] if more else [])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of: {', '.join(parts)}")
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    options, table = parser.parse_args(), Table()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    for part in options.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](table, options.shared.resolve(), Path(folder), *[options] * bool(more))
    sys.exit(table.exit_message())
