"""Kills, outages and a full disk under load, and then a count of what was lost."""

import argparse
import multiprocessing
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from benchmarks.havoc.trial import ARENAS, Outcome, trial
from benchmarks.table import Table

FEWEST_FAULTS = 100
MUST_BE_NONE = {
    "lost": "Acknowledged submissions and reviews lost or changed",
    "doubled": "Submissions and reviews stored twice",
    "drifted": "Tasks whose state differs from their history's",
    "stuck": "Jobs neither finished nor visibly failed",
    "imports": "Imports that stored too little or too much",
    "models": "Partial models listed",
    "releases": "Partial releases served",
    "crashes": "Times that a hub ended by itself",
    "unwell": "Hubs that could not train and publish afterwards",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arenas", nargs="*", metavar="PART", help=f"some of: {', '.join(ARENAS)}")
    parser.add_argument("--faults", type=int, default=54, help="for each part")
    parser.add_argument("--seed", type=int, default=0)
    options, table = parser.parse_args(), Table()
    outcomes: list[Outcome] = []
    for arena in options.arenas or ARENAS:
        # Django reads its settings once, so each hub is watched from a process of its own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            outcomes.append(process.submit(trial, arena, options.faults, options.seed).result())
        for fault, count in sorted(outcomes[-1].faults.items()):
            table.row(f"{arena}: {fault}", count, "{:,}")
        table.row(
            f"{arena}: longest wait for a submission after a fault, s", outcomes[-1].longest_wait, "{:.0f}"
        )
    faults = sum(each.faults.total() for each in outcomes)
    is_whole = not options.arenas and options.faults == parser.get_default("faults")
    table.row("Faults", faults, "{:,}", *[FEWEST_FAULTS, FEWEST_FAULTS + 1] * is_whole)
    for name, count in sum((each.checked for each in outcomes), Counter()).items():
        table.row(name, count, "{:,}")
    for kind, name in MUST_BE_NONE.items():
        found = [text for each in outcomes for text in each.wrongs.get(kind, [])]
        table.row(name, len(found), "{:,}", 0)
        print(*(f"    {text}\n" for text in found[:5]), sep="", end="")
    sys.exit(table.exit_message())


if __name__ == "__main__":
    main()
