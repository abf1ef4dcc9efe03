"""The `trainathon` command."""

import argparse
import os
import signal
import sys
from pathlib import Path

from hub.errors import HubError
from hub.site.datadir import keep_demo_apart
from hub.site.monitoring.sharing import shared_metrics

OVERVIEW = """\
usage: trainathon COMMAND [options]

Run a hub
  demo                 try it on a practice town, or on a scene of your own
  serve                run the web server, the workers and beat
  web                  run the web server alone, on PostGIS, Redis and S3
  worker               run jobs alone, likewise
  beat                 run beat alone, likewise
  prepare              fetch weights and fill the cache, to work with no internet
  backup               write the whole hub to one file, while it runs
  restore              fill an empty hub from a backup
  rekey                accept a changed secret key
  user create          make an account and its API key
  user link            make a one-time sign-in link
  user role, reset     change someone's role; end their password, sessions and keys

Work on a project
  project create       import imagery and cut it into tasks
  imagery              search for imagery, note a request for it, or add it to a project
  footprints import    add known buildings from OpenStreetMap or a vector file
  footprints osm       add those that OpenStreetMap has in the area now, by Overpass
  footprints detect    add the buildings that another project's model finds
  attach               give footprints a storm track, rasters, elevation, tables or photos
  labels import        add finished labels
  labels seed          store the footprints' tags as accepted grades
  labels export        write the accepted labels as GeoJSON
  studio               send tasks to Label Studio, and fetch its annotations
  osm                  offer the labels that OpenStreetMap lacks
  train                train a model on the accepted labels
  base create          pool projects or releases into a model to start from
  tracer               tune click to trace on the accepted labels
  predict              write what the champion finds or grades
  evaluate             score a champion of grades on another event
  count                count structures and roof area, with intervals
  totals               write grades' totals by district or grid cell, with intervals
  publish              freeze a release and list it under /stac/
  release              list releases, write one as a static catalog, or withdraw one
  source               list other hubs' and catalogs' datasets, and import them
  status               show a project's progress

Add --help to any command for its options. State is kept in TRAINATHON_DATA_DIR.
Django's own commands work too (trainathon help), and trainathon check tests the configuration.
"""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(OVERVIEW, end="")
        return
    # Set for SIGINT too, which a shell tells its background jobs to ignore.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        _run([each for each in arguments if each != "--traceback"])
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        sys.exit(130)
    except Exception as error:
        if "--traceback" in arguments:
            raise
        cause = str(error) if isinstance(error, HubError | OSError) else f"{type(error).__name__}: {error}"
        sys.exit(f"trainathon: {' '.join(cause.split())}")


def _run(arguments: list[str]) -> None:
    if arguments[0] == "--version":
        from importlib.metadata import version

        print(version("trainathon"))
        return
    if arguments[0] == "demo":
        # The data folder must be chosen before Django reads its settings.
        parser = argparse.ArgumentParser(add_help=False)
        parser.add_argument("--scene", type=Path)
        keep_demo_apart(parser.parse_known_args(arguments)[0].scene)
    os.environ["DJANGO_SETTINGS_MODULE"] = "hub.site.settings"
    import django
    from django.core.management import execute_from_command_line

    django.setup()
    with shared_metrics():
        execute_from_command_line(["trainathon", *arguments])
