"""How many people a hub on this machine carries. Locust runs beside it, on loopback."""

import argparse
from pathlib import Path

from benchmarks import load_room, load_sizes, load_studio, load_tracing
from benchmarks.parts import run_parts

PARTS = {
    "room": load_room.room,
    "training": load_room.training,
    "postgis": load_room.on_postgis,
    "studio": load_studio.race,
    "sizes": load_sizes.compare,
    "tracing": load_tracing.measure,
}


def options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    for name, count in [
        ("volunteers", "1500,1200,500"),
        ("while-training", "1000,200"),
        ("on-postgis", "500"),
    ]:
        parser.add_argument(
            f"--{name}",
            type=lambda text: [int(each) for each in text.split(",")],
            default=count,
            metavar="N,N",
            help=f"crowds to try, from the largest down until one is carried (default: {count})",
        )
    parser.add_argument("--seconds", type=int, default=60, help="that a room is measured for")
    parser.add_argument(
        "--tiles", choices=["cold", "prepared"], default="cold", help="the cache at the start"
    )
    parser.add_argument(
        "--studio", type=Path, default=load_studio.VENV, help="Label Studio's own environment"
    )
    parser.add_argument("--studio-database", choices=["postgresql", "sqlite"], default="sqlite")
    parser.add_argument("--studio-workers", type=int, default=2)
    parser.add_argument(
        "--race-shapes", type=int, help="at most, in a raced submission (default: every roof)"
    )
    parser.add_argument("--sizes-on-postgis", action="store_true")
    return parser


if __name__ == "__main__":
    run_parts(__doc__, PARTS, options())
