"""What a learner needs to know of a project's columns."""

from django.db.models import Count, Max

from hub.accounts.models import new_token
from hub.attachments.models import Inputs, Kind
from hub.projects.models import Project


def column_sources(project: Project) -> dict[str, str]:
    """The kind of attachment behind each column. Those that came with the footprints count as a table's."""
    names: set[str] = set()
    for columns in project.footprints.values_list("columns", flat=True).iterator():
        names.update(columns)
    kinds = {name: each.kind for each in project.attachments.all() for name in each.columns}
    return {name: kinds.get(name, Kind.TABLE.value) for name in sorted(names)}


def inputs_version(project: Project) -> str:
    """It changes whenever the footprints' columns or photos do."""
    version = Inputs.objects.filter(project=project).values_list("version", flat=True).first()
    rows = project.footprints.aggregate(count=Count("pk"), last=Max("pk", default=0))
    return f"{version or 0}-{rows['count']}-{rows['last']}"


def note_change(project: Project) -> None:
    Inputs.objects.update_or_create(project=project, defaults={"version": new_token()})
