"""The licence, credits and warning that every export carries."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from hub import licences
from hub.projects.models import Project
from training.borrowing import lineage


@dataclass(frozen=True)
class Terms:
    licence: str
    credit: str
    notice: str


def terms_of(project: Project) -> Terms:
    sources = [
        *project.layers.values_list("credit", "licence"),
        *project.attachments.values_list("credit", "licence"),
    ]
    found = [
        *project.footprints.values_list("licence", flat=True).distinct(),
        *project.labels.values_list("licence", flat=True).distinct(),
        *(licences.carried(licence) for _credit, licence in sources),
    ]
    from_osm = project.uses_osm or any(licences.OSM in licences.parts(each) for each in found)
    credits = [
        *[licences.OSM_CREDIT] * from_osm,
        *(", ".join(filter(None, each)) for each in sources),
        *lineage(project)["credits"],
    ]
    warning = _("Sensitive: this shows where people may be at risk. Share it only with those who need it.")
    return Terms(
        licence=licences.combined(sorted(found)),
        credit=" · ".join(dict.fromkeys(filter(None, credits))),
        notice=warning if project.is_sensitive else "",
    )
