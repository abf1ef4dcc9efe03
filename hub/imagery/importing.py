"""Making a project's layer from raster files."""

import dataclasses
import datetime
import shutil
from pathlib import Path

import numpy as np
import shapely
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.files import stored_path
from hub.geo.plane import units_per_metre
from hub.geo.polygons import joined
from hub.imagery import look, rasters
from hub.imagery.models import Imagery, Raster, imagery_of
from hub.licences import spdx
from hub.progress import Progress
from hub.projects.models import Project
from hub.validation import save_valid


@dataclasses.dataclass
class Stored:
    file: str
    coverage: shapely.Geometry
    resolution: float
    sample: np.ndarray

    @property
    def metres_per_pixel(self) -> float:
        return self.resolution / units_per_metre(self.coverage)


def import_imagery(
    project: Project,
    paths: list[Path],
    progress: Progress,
    *,
    role: str = Imagery.Role.CURRENT,
    licence: str = "",
    credit: str = "",
    date: datetime.date | None = None,
) -> Imagery:
    if project.layers.filter(role=role).exists():
        raise Conflict(f"{project} already has its imagery.")
    imagery = Imagery(project=project, role=role, date=timezone.now().date(), date_is_assumed=True)
    _describe(imagery, licence, credit, date)
    require_alike(paths)
    folder = f"{project.folder}/imagery/{role}"
    stored_path(folder).mkdir(parents=True, exist_ok=True)
    try:
        stored = []
        for index, path in enumerate(paths):
            progress(index / len(paths), f"Importing imagery: file {index + 1} of {len(paths)}")
            stored.append(_store(project, path, f"{folder}/{index}.tif"))
        return _save(imagery, [each for each in stored if each], paths)
    except BaseException:
        shutil.rmtree(stored_path(folder), ignore_errors=True)
        raise


def describe_imagery(
    project: Project,
    licence: str | None = None,
    credit: str | None = None,
    date: datetime.date | None = None,
    role: str = Imagery.Role.CURRENT,
) -> None:
    """Correct whichever of these are given. Releases keep those that they were made with."""
    imagery = imagery_of(project, role)
    if imagery is None:
        raise Conflict(_("%(project)s has no imagery yet.") % {"project": project})
    _describe(
        imagery,
        imagery.licence if licence is None else licence,
        imagery.credit if credit is None else credit,
        date,
    )
    save_valid(imagery)


def _describe(imagery: Imagery, licence: str, credit: str, date: datetime.date | None) -> None:
    imagery.licence, imagery.credit = spdx(licence), credit
    if date and date > timezone.now().date() + datetime.timedelta(days=1):
        raise HubError(_("The capture date %(date)s is in the future.") % {"date": date})
    if date:
        imagery.date, imagery.date_is_assumed = date, False


def require_alike(paths: list[Path]) -> None:
    """Refuse, before any slow work, files that cannot be opened or cannot make one layer."""
    kinds = {}
    for path in paths:
        with rasters.open_raster(path) as raster:
            kinds[len(look.data_bands(raster)), raster.dtypes[0]] = path.name
    if len(kinds) > 1:
        one, other = list(kinds)[:2]
        raise HubError(
            _(
                "The files cannot make one layer: %(file)s has %(bands)s bands of %(type)s "
                "and %(other_file)s has %(other_bands)s bands of %(other_type)s."
            )
            % {
                "file": kinds[one],
                "bands": one[0],
                "type": one[1],
                "other_file": kinds[other],
                "other_bands": other[0],
                "other_type": other[1],
            }
        )


def _store(project: Project, source: Path, name: str) -> Stored | None:
    rasters.store_as_cog(source, stored_path(name))
    with rasters.open_raster(stored_path(name), source.name) as raster:
        coverage = rasters.coverage(raster)
        if coverage.is_empty:
            stored_path(name).unlink()
            return None
        stored = Stored(name, coverage, rasters.resolution(raster), look.sample(raster))
    recipe = project.recipe
    if stored.metres_per_pixel > recipe.coarsest_metres:
        raise HubError(
            f"{source.name} has pixels of {stored.metres_per_pixel:,.1f} m, too coarse to show "
            f"{recipe.things}. Use imagery of {recipe.coarsest_metres:g} m or finer."
        )
    return stored


@transaction.atomic
def _save(imagery: Imagery, stored: list[Stored], paths: list[Path]) -> Imagery:
    if not stored:
        subject = paths[0].name if len(paths) == 1 else "the imagery"
        raise HubError(f"Every pixel of {subject} is marked as no data, so there is nothing to map.")
    stored = sorted(stored, key=lambda each: round(each.metres_per_pixel, 2))
    with rasters.open_raster(stored_path(stored[0].file)) as finest:
        imagery.look = dataclasses.asdict(
            look.choose_look(finest, np.hstack([each.sample for each in stored]))
        )
    imagery.resolution, imagery.metres_per_pixel = stored[0].resolution, stored[0].metres_per_pixel
    imagery.coverage = joined([each.coverage for each in stored])
    save_valid(imagery)
    Raster.objects.bulk_create(
        Raster(imagery=imagery, file=each.file, coverage=each.coverage) for each in stored
    )
    return imagery
