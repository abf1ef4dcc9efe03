"""What a project's releases owe to the datasets that it has imported."""

from datetime import datetime

from django.utils.translation import gettext as _

from hub.projects.models import Project
from stac_export.harvesting.models import Dataset


def credits_due(project: Project, **kwargs: object) -> list[str]:
    stored = project.harvests.values_list("credits", flat=True)
    return list(dict.fromkeys(credit for credits in stored for credit in credits))


def inherited_flags(project: Project, released_at: datetime) -> list[str]:
    """As of the last refresh of each source."""
    flags = []
    # A release's time is cut to the second.
    for each in project.harvests.filter(created_at__lte=released_at.replace(microsecond=999_999)):
        if each.state == Dataset.State.WITHDRAWN:
            text = _("It holds labels from %(dataset)s, which its source has withdrawn.")
        elif each.state == Dataset.State.GONE:
            text = _("It holds labels from %(dataset)s, which its source no longer lists.")
        elif each.flags:
            text = _("It holds labels from %(dataset)s, about which its source has a warning.")
        else:
            continue
        flags.append(text % {"dataset": each.name})
    return list(dict.fromkeys(flags))
