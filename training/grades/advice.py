"""What a report on a model of grades means, and what to do about it."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hub.wording import number
from training.models import Model
from training.reports.advice import PLATEAU_GAIN, Finding, plateau


def grade_findings(report: dict[str, Any], models: Sequence[Model]) -> list[Finding]:
    champion, found = next(each for each in models if each.is_champion), []
    beats_chance = champion.metrics.get("validation", {}).get("beats_chance")
    if beats_chance is None:
        what = _("There are too few grades, from too few places, to judge the model.")
        found.append(Finding("unsure", what, _("Keep mapping: tasks for that are mixed into the queue.")))
    elif not beats_chance:
        what = _("So far it does no better than chance.")
        remedy = _("Do not act on its grades. More grades, or more for it to see, may change that.")
        found.append(Finding("chance", what, remedy))
    if scarce := report.get("scarce"):
        counts = ", ".join(f"{_(title)} ({count})" for title, count in scarce)
        what = _("It has hardly met some grades: %(counts)s.") % {"counts": counts}
        found.append(
            Finding("scarce", what, _("It will miss those. If there are more, it will ask about them."))
        )
    if unseen := report.get("not_assessed"):
        what = ngettext(
            "%(count)s footprint is not assessed, because no imagery shows it.",
            "%(count)s footprints are not assessed, because no imagery shows them.",
            unseen,
        )
        found.append(Finding("unseen", what % {"count": number(unseen)}, _("They are left without a grade.")))
    if stalled := plateau(models):
        what = _(
            "More labelling has stopped helping the model: from %(before)s to %(after)s labels "
            "its %(metric)s rose by less than %(gain)s."
        )
        span = {"before": number(stalled[0]), "after": number(stalled[1]), "gain": number(PLATEAU_GAIN, 2)}
        what %= span | {"metric": champion.get_metric_display()}
        found.append(Finding("plateau", what, _("Grade on for the map's own sake.")))
    return found or [Finding("sound", _("It does clearly better than chance."), _("Keep mapping."))]
