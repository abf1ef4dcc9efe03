"""Kills, outages and a full disk under load, and then a count of what was lost."""

import argparse
import multiprocessing
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.havoc.trial import ARENAS, trial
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
    parser.add_argument("--faults", type=int, default=52, help="for each part")
    parser.add_argument("--logs", type=Path, help="a folder to keep the hubs' logs in")
    parser.add_argument("--seed", type=int, default=0)
    options, table = parser.parse_args(), Table()
    arenas = options.arenas or list(ARENAS)
    # Django reads its settings once, so each hub is watched from a process of its own.
    with ProcessPoolExecutor(
        len(arenas), multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        trials = [pool.submit(trial, each, options.faults, options.seed, options.logs) for each in arenas]
        outcomes = [each.result() for each in trials]
    for arena, outcome in zip(arenas, outcomes, strict=True):
        for fault, count in sorted(outcome.faults.items()):
            table.row(f"{arena}: {fault}", count, "{:,}")
        table.row(f"{arena}: longest wait for a submission after a fault, s", outcome.longest_wait, "{:.0f}")
    faults = sum(each.faults.total() for each in outcomes)
    is_whole = not options.arenas and options.faults == parser.get_default("faults")
    table.row("Faults", faults, "{:,}")
    if is_whole:
        table.row(f"Faults short of {FEWEST_FAULTS}", max(0, FEWEST_FAULTS - faults), "{:,}", 0)
    for name, count in sum((each.checked for each in outcomes), Counter()).items():
        table.row(name, count, "{:,}")
    for kind, name in MUST_BE_NONE.items():
        found = [text for each in outcomes for text in each.wrongs.get(kind, [])]
        table.row(name, len(found), "{:,}", 0)
        print(*(f"    {text}\n" for text in found[:5]), sep="", end="")
    sys.exit(table.exit_message())


if __name__ == "__main__":
    main()
