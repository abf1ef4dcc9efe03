"""A table's answered rows as they leave the hub."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.geo.geojson import Feature
from hub.projects.models import Project
from hub.spreadsheets import csv_bytes
from labeling.tasks.exporting import label_features

PROVENANCE = ("split", "origin", "level", "agreement", "license", "task", "submission", "author", "model")


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[list[Any]]

    def csv(self) -> bytes:
        return csv_bytes([self.header, *self.rows])


def answered_rows(
    project: Project, features: Iterable[Feature] | None = None, hidden: Container[str] = ()
) -> Sheet:
    """Each row with its id, group, answer and columns, and then where its answer came from."""
    if not project.is_table:
        raise Conflict(_("%(project)s is not on a table. Take its labels as GeoJSON.") % {"project": project})
    features = label_features(project, project.labels.all()) if features is None else features
    said = {properties["footprint"]: properties for _key, _shape, properties in features}
    values = dict(project.labels.values_list("footprint", "value"))
    stored = project.footprints.order_by("pk").values_list("pk", "source_id", "group", "columns")
    answered = [row for row in stored.iterator(2000) if row[1] in said]
    columns = list(dict.fromkeys(name for *_rest, own in answered for name in own if name not in hidden))
    rows = []
    for key, name, group, own in answered:
        answer = values[key] if project.recipe.number else said[name]["class"]
        first = {project.group_column: group, project.id_column: name, project.answer_column: answer}
        rows.append(
            [
                *(first[each] for each in _own(project)),
                *map(own.get, columns),
                *map(said[name].get, PROVENANCE),
            ]
        )
    header = [*_own(project), *columns]
    return Sheet([*header, *(f"trainathon_{name}" if name in header else name for name in PROVENANCE)], rows)


def _own(project: Project) -> list[str]:
    """The id may also be the group."""
    return list(dict.fromkeys([project.id_column, project.group_column, project.answer_column]))
