"""A simulated crowd maps Banepa and grades Michael through the API, and validators see a fifth of its work.

make bench NAME=crowd
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.scenes import Trial
from benchmarks.table import Table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument(
        "--suggestions", type=Path, help="Banepa's, from an earlier `predict`; default: train"
    )
    parser.add_argument("--only", choices=["outlines", "grades"])
    options, table = parser.parse_args(), Table()
    shared = options.shared.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.only != "grades" and not options.suggestions:
            trial = Trial(shared, "banepa", folder / "model")
            trial.label(trial.scene / "start.geojson")
            trial.train()
            trial.predict()
            options.suggestions = trial.predicted
        # The hub runs in this process, where every request still passes through its whole API.
        os.environ |= {
            "TRAINATHON_DATA_DIR": str(folder / "data"),
            "DJANGO_SETTINGS_MODULE": "hub.site.settings",
        }
        import django
        from django.core.management import call_command

        django.setup()
        call_command("migrate", verbosity=0)
        from benchmarks import crowd_grades, crowd_outlines

        if options.only != "grades":
            town = crowd_outlines.Town(shared / "data/banepa", options.suggestions, folder)
            _report(table, [crowd_outlines.compare(town, seed) for seed in options.seeds])
        if options.only != "outlines":
            _report(
                table, [crowd_grades.compare(shared / "data/michael", folder, seed) for seed in options.seeds]
            )
    sys.exit(table.exit_message())


def _report(table: Table, runs: list[dict[tuple[object, ...], float]]) -> None:
    """Each key is a row's name, form, and any must and aim."""
    for key in runs[0]:
        values, (name, form, *targets) = [run[key] for run in runs], key
        each = ", ".join(form.format(value) for value in values)
        table.row(f"{name} ({each})", statistics.mean(values), form, *targets)


if __name__ == "__main__":
    main()
