"""What has come to light about a release since it was made. The release itself never changes."""

from django.utils.translation import gettext as _

from labeling.reviews.withdrawal import withdrawn_submissions
from stac_export.harvesting.credit import inherited_flags
from stac_export.models import Release
from training.withdrawn import tainted


def flags_on(release: Release) -> list[str]:
    withdrawn = withdrawn_submissions(release.project)
    flags = inherited_flags(release.project, release.created_at)
    if not withdrawn:
        return flags
    if held := sorted(withdrawn.intersection(release.submission_ids)):
        text = _("It holds work that has since been withdrawn. Leave out these submissions: %(ids)s.")
        flags.append(text % {"ids": ", ".join(map(str, held))})
    model = release.summary["model"]
    if (
        model
        and release.project.trained.filter(version=model["version"], pk__in=tainted(release.project)).exists()
    ):
        flags.append(_("Its model learned from work that has since been withdrawn."))
    return flags
