"""What pages show of a table, in place of a map."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _

from hub.footprints.models import Footprint
from hub.projects.models import Project
from hub.recipes.wording import for_reader
from labeling.tasks.models import Label, Split, Submission

RECENT_TASKS = 8


@dataclass(frozen=True)
class Share:
    split: Split
    groups: int
    rows: int
    answered: int


def overview(project: Project) -> dict[str, Any]:
    by_split = project.footprints.values_list("placement__batch__split").order_by()
    groups, rows = (dict(by_split.annotate(Count(name, distinct=True))) for name in ("group", "pk"))
    answered = dict(project.labels.values_list("submission__task__split").annotate(Count("pk")))
    return {
        "shares": [Share(s, groups.get(s, 0), rows.get(s, 0), answered.get(s, 0)) for s in Split],
        "recent": project.tasks.exclude(latest=None).order_by("-changed_at")[:RECENT_TASKS],
    }


def grades_in(
    project: Project, footprints: list[Footprint], shown: Submission | None
) -> list[tuple[Footprint, str]]:
    """Each footprint, with what this work says of it."""
    recipe = for_reader(project.recipe)
    titles = {each["name"]: each["title"] for each in recipe["classes"]}

    def worded(label: Label) -> str:
        return (
            titles[label.class_name] if label.value is None else f"{label.value:g} {recipe['number']['unit']}"
        )

    said: dict[int | None, str] = dict.fromkeys(shown.unsure if shown else (), _("Can't tell"))
    said |= {label.footprint_id: worded(label) for label in (shown.labels.all() if shown else ())}
    return [(each, said.get(each.pk, "")) for each in footprints]
