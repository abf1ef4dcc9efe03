"""An event's people as CSV."""

import csv
import io

from django.utils.translation import gettext as _

from labeling.events.standings import Standings

FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def as_csv(standings: Standings) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(
        [_("Rank"), _("Nickname"), _("Team"), _("Points"), _("Tasks"), _("Objects"), _("Reviews")]
    )
    writer.writerows(
        [each.rank, _inert(each.name), _inert(each.team), each.points, each.tasks, each.objects, each.reviews]
        for each in standings.people
    )
    # Without a byte order mark, Excel does not read it as UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _inert(text: str) -> str:
    """Where Excel splits at semicolons, as it does in French, what follows one starts a cell too."""
    parts = text.split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' \t\r\n"').startswith(FORMULA_STARTS) else part for part in parts
    )
