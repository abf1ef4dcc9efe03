"""Totals and graded footprints as files. Like the hub's other files, they are in English."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from django.utils import timezone, translation

from hub.errors import HubError
from hub.files import replacing
from hub.geo.matching import as_array
from hub.projects.models import Project
from hub.spreadsheets import csv_bytes
from training.explorer import wording
from training.explorer.terms import terms_of
from training.explorer.totals import MEAN, Totals

Columns = dict[str, tuple[str, list[Any]]]
"""Each has an Arrow type, which a column that is all blank could not show."""


def file_name(project: Project, ending: str) -> str:
    return f"{'SENSITIVE-' * project.is_sensitive}{project.slug}-{ending}"


@translation.override("en")
def export(project: Project, totals: Totals, path: Path, threshold: int, of_footprints: bool = False) -> None:
    """A GeoPackage holds both tables, and a CSV file the totals or else the footprints."""
    if path.suffix.lower() not in (".csv", ".gpkg"):
        raise HubError(
            f"This writes CSV or GeoPackage, so name the file {path.stem}.csv or {path.stem}.gpkg."
        )
    about = _about(project, totals)
    with replacing(path) as draft:
        if path.suffix.lower() == ".gpkg":
            _write_package(project, totals, draft, threshold, about)
            return
        columns = _footprints(project, totals, threshold)[0] if of_footprints else _totals(totals)
        # On every row, so that they stay with whatever is filtered or pasted, and the file stays a table.
        rows = zip(*(values for _type, values in columns.values()), strict=True)
        draft.write_bytes(csv_bytes([[*columns, *about], *([*row, *about.values()] for row in rows)]))


def _about(project: Project, totals: Totals) -> dict[str, str]:
    terms, model = terms_of(project), totals.survey.model
    return {
        "date": timezone.localdate().isoformat(),
        "model": str(model or ""),
        "license": terms.licence,
        "credit": terms.credit,
        **({"notice": terms.notice} if terms.notice else {}),
    }


def _totals(totals: Totals) -> Columns:
    rows = [totals.whole, *totals.rows]
    middles = [row.shape and row.shape.point_on_surface() for row in rows]
    columns: Columns = {
        "kind": ("string", [row.kind for row in rows]),
        "name": ("string", [wording.row_title(row) for row in rows]),
        **_position(as_array(middles)),
    }
    for name in ("footprints", "by_people", "by_model", "not_assessed"):
        columns[name] = "int64", [getattr(row, name) for row in rows]
    for key in totals.whole.figures:
        figures = [asdict(row.figures[key]) for row in rows]
        for part in ("estimate", "low", "high", "by_people"):
            name = key if part == "estimate" else f"{key}_{part}"
            columns[name] = "double" if key == MEAN else "int64", [figure[part] for figure in figures]
    return {**columns, "footing": ("string", [row.footing.value for row in rows])}


def _footprints(project: Project, totals: Totals, threshold: int) -> tuple[Columns, np.ndarray]:
    survey, zones = totals.survey, totals.zones
    stored = {key: rest for key, *rest in project.footprints.values_list("pk", "source_id", "geometry")}
    names, shapes = zip(*(stored[key] for key in survey.layout.ids.tolist()), strict=True)
    sources = np.select([survey.by_people, survey.by_model], ["people", "model"], "not_assessed")
    columns: Columns = {
        "footprint": ("string", list(names)),
        **_position(survey.layout.points),
        "zone": ("string", np.array([*zones.names, None])[zones.of_footprints].tolist()),
        "source": ("string", sources.tolist()),
    }
    if survey.recipe.number:
        columns["value"], columns["model_value"] = _numbers(survey.values, 6), _numbers(survey.said.values, 6)
        return columns, as_array(shapes)
    columns["grade"] = "string", np.array([*survey.recipe.class_names, None])[survey.grades].tolist()
    for name, chances in zip(survey.recipe.class_names, survey.said.chances.T, strict=True):
        columns[f"chance_{name}"] = _numbers(chances, 4)
    if survey.has_severe:
        is_severe = (survey.final_severity >= threshold).astype(int)
        columns["severe_chance"] = _numbers(survey.severe_chances, 4)
        columns["is_severe"] = "int64", np.ma.array(is_severe, mask=sources == "not_assessed").tolist()
        columns["threshold"] = "double", [threshold / 100] * len(names)
    return columns, as_array(shapes)


def _position(points: np.ndarray) -> Columns:
    east = (shapely.get_x(points) + 180) % 360 - 180
    return {"longitude": _numbers(east, 6), "latitude": _numbers(shapely.get_y(points), 6)}


def _numbers(values: np.ndarray, decimals: int) -> tuple[str, list[Any]]:
    return "double", np.ma.masked_invalid(values.astype(float).round(decimals)).tolist()


def _write_package(
    project: Project, totals: Totals, path: Path, threshold: int, about: dict[str, str]
) -> None:
    import pyarrow as pa
    from pyogrio import raw

    about = {
        "project": project.name,
        **about,
        "answer": wording.quote(totals),
        "zones": " ".join([f"{wording.zones_title(totals.zones)}.", *wording.zone_notes(totals.zones)]),
        "method": " ".join([*wording.cautions(totals), *wording.explanation(totals)]),
    }
    layers = {
        "footprints": _footprints(project, totals, threshold),
        "totals": (_totals(totals), as_array([row.shape for row in [totals.whole, *totals.rows]])),
    }
    description = " ".join(about[key] for key in ("notice", "license", "credit") if about.get(key))
    for layer, (columns, shapes) in layers.items():
        table = {name: pa.array(values, pa.type_for_alias(kind)) for name, (kind, values) in columns.items()}
        kinds = {shape.geom_type for shape in shapes if shape}
        if kinds == {"Polygon", "MultiPolygon"}:
            single = shapely.get_type_id(shapes) == shapely.GeometryType.POLYGON
            shapes[single], kinds = shapely.multipolygons(shapes[single, None]), {"MultiPolygon"}
        raw.write_arrow(
            pa.table({**table, "geom": pa.array(shapely.to_wkb(shapes), pa.binary())}),
            path,
            layer=layer,
            driver="GPKG",
            geometry_name="geom",
            geometry_type=kinds.pop() if len(kinds) == 1 else "Unknown",
            crs="EPSG:4326",
            layer_options={"DESCRIPTION": description},
        )
    raw.write_arrow(
        pa.table({"key": list(about), "value": list(about.values())}), path, layer="about", driver="GPKG"
    )
