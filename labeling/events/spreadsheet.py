"""An event's people as CSV."""

from django.utils.translation import gettext as _

from hub.spreadsheets import csv_bytes
from labeling.events.standings import Standings


def as_csv(standings: Standings) -> bytes:
    heads = [_("Rank"), _("Nickname"), _("Team"), _("Points"), _("Tasks"), _("Objects"), _("Reviews")]
    rows = [
        [each.rank, each.name, each.team, each.points, each.tasks, each.objects, each.reviews]
        for each in standings.people
    ]
    return csv_bytes([heads, *rows])
