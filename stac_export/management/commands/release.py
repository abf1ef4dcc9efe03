from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand
from hub.errors import HubError
from stac_export.models import Release, ReleaseWithdrawal
from stac_export.static_catalog import export_catalog
from stac_export.withdrawing import restore, withdraw


class Command(HubCommand):
    help = "List releases, write one as a static catalog, or withdraw one."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="show every release")
        add = actions.add_parser(
            "export", help="write a static catalog for any folder or bucket"
        ).add_argument
        add("id")
        add("--out", type=Path, required=True, metavar="DIR")
        add = actions.add_parser("withdraw", help="stop serving a release").add_argument
        add("id")
        add("--reason", default="", metavar="TEXT", help="its readers are shown this")
        actions.add_parser("restore", help="serve a withdrawn release again").add_argument("id")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        releases = Release.objects.published()
        withdrawn = set(ReleaseWithdrawal.objects.values_list("release", flat=True))
        if action == "list":
            for each in releases:
                state = "withdrawn" if each.pk in withdrawn else "public" if each.is_public else "private"
                self.say(f"{each}\t{state}\t{each.created_at:%Y-%m-%d}\t{each.size / 1e6:,.1f} MB")
            return
        release = releases.filter(name=options["id"]).first()
        if release is None:
            raise HubError(f"There is no release {options['id']}. See: trainathon release list")
        if action == "withdraw":
            withdraw(release, options["reason"])
            self.say(f"{release} is withdrawn. Copies that people have made are beyond the hub's reach.")
        elif action == "restore":
            restore(release)
            self.say(f"{release} is served again.")
        elif release.pk in withdrawn:
            raise HubError(f"{release} is withdrawn. Restore it first.")
        else:
            export_catalog(release, options["out"])
            self.say(f"Wrote {release} to {options['out']}. Its root is catalog.json.", *release.notes)
