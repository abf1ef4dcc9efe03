"""Making a layer from whatever someone names as imagery."""

import contextlib
import dataclasses
import datetime
import itertools
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import shapely
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from hub import licences
from hub.errors import Conflict, HubError
from hub.geo.plane import grown, units_per_metre
from hub.geo.polygons import joined
from hub.geo.vectors import require_overlap
from hub.imagery.coverage import coverage, extent, resolution
from hub.imagery.describing import describe, require_bands, set_look
from hub.imagery.look import data_bands
from hub.imagery.models import LONGEST_CREDIT, Imagery, Raster, imagery_of
from hub.imagery.rasters import open_raster, open_upright
from hub.imagery.remote import MARGIN_METRES
from hub.imagery.scenes import Gathering
from hub.imagery.sources import Source, gathered
from hub.imagery.storing import store_as_cog
from hub.progress import Progress, stage
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from hub.storage.files import discard, discarded_on_failure, storage
from hub.validation import save_valid
from hub.wording import counted


@dataclasses.dataclass(frozen=True)
class Facts:
    """What the organiser says of imagery. Where that is blank, its source's own word holds."""

    licence: str = ""
    credit: str = ""
    date: datetime.date | None = None
    bands: Sequence[int] = ()


@dataclasses.dataclass
class Stored:
    """Imagery whose files are in place, and which is not saved yet."""

    imagery: Imagery
    rasters: list[Raster]
    notes: list[str]

    def save(self) -> None:
        save_valid(self.imagery)
        Raster.objects.bulk_create(self.rasters, batch_size=500)

    @property
    def report(self) -> list[str]:
        imagery = self.imagery
        size = f"{counted(len(imagery.bands), 'band')} and pixels of {imagery.metres_per_pixel:,.2f} m"
        return [f"Imported {counted(len(self.rasters), 'scene')} with {size}.", *self.notes]


def import_imagery(
    project: Project,
    source: Source | Sequence[Path],
    progress: Progress,
    role: str = Imagery.Role.CURRENT,
    **facts: Any,
) -> list[str]:
    """Give the project its imagery, or its earlier imagery, and report on it. See `Facts`."""
    source = source if isinstance(source, Source) else Source(source, are_scenes=True)
    if project.layers.filter(role=role).exists():
        raise Conflict(f"{project} already has its imagery.")
    # Earlier imagery is of use only where there is later.
    later = imagery_of(project) if role == Imagery.Role.BEFORE else None
    with storing(project, source, progress, Facts(**facts), role) as stored, transaction.atomic():
        if later:
            require_overlap(
                [stored.imagery.coverage], later.coverage, _("The earlier imagery"), "the imagery"
            )
        stored.save()
    return stored.report


@contextlib.contextmanager
def storing(
    project: Project, source: Source, progress: Progress, facts: Facts, role: str
) -> Iterator[Stored]:
    """Its files are removed again if the block fails."""
    imagery = Imagery(project=project, role=role, date=timezone.now().date(), date_is_assumed=True)
    folder = f"{project.folder}/imagery/{imagery.key}"
    describe(imagery, facts.licence, facts.credit, facts.date)
    middle = 0.6 if source.urls else 0.1
    with discarded_on_failure(folder):
        with gathered(source, project.recipe, stage(progress, 0, middle)) as found:
            _take_facts(imagery, found, facts)
            extents = require_fit(found.paths, project.recipe, source.crs, facts.bands)
            _leave_out_far_scenes(found, extents, source.area)
            stored = _store(imagery, folder, found, stage(progress, middle, 1))
        set_look(imagery, stored.rasters, facts.bands)
        yield stored


def require_fit(
    paths: Sequence[Path], recipe: Recipe, crs: str, bands: Sequence[int] = ()
) -> list[shapely.Geometry]:
    """Refuse, before any slow work, files that cannot make one useful layer. Gives where each lies."""
    kinds, palettes, extents = {}, {}, []
    for path in paths:
        with open_upright(path, crs) as raster:
            kinds[len(data_bands(raster)), raster.dtypes[0]] = path.name
            palettes[repr(raster.colorinterp[0].name == "palette" and raster.colormap(1))] = path.name
            extents.append(extent(raster, path.name))
            metres = resolution(raster) / units_per_metre(extents[-1]) if extents[-1] else 0
            require_bands(bands, raster.count)
        if metres > recipe.coarsest_metres:
            raise HubError(
                f"{path.name} has pixels of {metres:,.1f} m, too coarse to show "
                f"{recipe.things}. Use imagery of {recipe.coarsest_metres:g} m or finer."
            )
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
    if len(palettes) > 1:
        text = _("%(file)s and %(other_file)s have different palettes. Save them in RGB to make one layer.")
        raise HubError(text % dict(zip(("file", "other_file"), palettes.values(), strict=False)))
    return extents


def _leave_out_far_scenes(
    found: Gathering, extents: list[shapely.Geometry], area: shapely.Geometry | None
) -> None:
    if area is None or not any(extents):
        return
    require_overlap([area], joined(extents), "The area", "the imagery")
    is_near = [area.intersects(grown(each, MARGIN_METRES)) for each in extents]
    found.paths = list(itertools.compress(found.paths, is_near))
    if far := is_near.count(False):
        found.notes.append(f"Left out {counted(far, 'scene')} outside the area.")


def _take_facts(imagery: Imagery, found: Gathering, given: Facts) -> None:
    stated = {*found.licences, *[""] * (len(found.licences) < len(found.paths))}
    licence = licences.combined(stated)
    # A layer has one licence, and no scene's terms may be lost in it.
    if not given.licence and len(stated) > 1 and ("" in stated or len(licences.parts(licence)) > 1):
        text = _(
            "The scenes have different licences (%(names)s). Import one kind now, and add the rest later."
        )
        raise HubError(text % {"names": ", ".join(sorted(each or _("unknown") for each in stated))})
    credit = "; ".join(dict.fromkeys(filter(None, found.credits)))[:LONGEST_CREDIT]
    describe(
        imagery,
        given.licence or licence,
        given.credit or credit,
        given.date or max(found.dates, default=None),
    )


def _store(imagery: Imagery, folder: str, found: Gathering, progress: Progress) -> Stored:
    """The files are made in the gathering's own folder, so that a kill leaves none in the project's."""
    draft, kept = found.new_path("stored"), []
    draft.mkdir()
    # Graders go by footprints, and one that lies on a black collar is to be reported as not assessed.
    trims_collar = imagery.project.recipe.shape != "grade"
    for index, path in enumerate(found.paths):
        share, doing = index / len(found.paths), f"Importing imagery: file {index + 1} of {len(found.paths)}"
        progress(share, doing)
        cog, file = draft / f"{index}.tif", f"{folder}/{index}.tif"
        with _telling_of(cog, progress, share, doing):
            store_as_cog(path, cog, found.crs)
        with open_raster(cog, path.name) as raster:
            ground, size = coverage(raster, path.name, trims_collar), resolution(raster)
        if ground.is_empty:
            cog.unlink()
        else:
            kept.append(
                (size / units_per_metre(ground), size, Raster(imagery=imagery, file=file, coverage=ground))
            )
    progress(1, "Importing imagery")
    if not kept:
        subject = found.paths[0].name if len(found.paths) == 1 else "the imagery"
        raise HubError(
            f"Every pixel of {subject} is blank or marked as no data. Use a scene that shows the ground."
        )
    storage().put(draft, folder)
    kept.sort(key=lambda each: round(each[0], 2))
    rasters = [raster for *_sizes, raster in kept]
    imagery.metres_per_pixel, imagery.resolution = kept[0][:2]
    imagery.coverage = joined([each.coverage for each in rasters])
    empty = len(found.paths) - len(kept)
    return Stored(
        imagery, rasters, found.notes + [f"Left out {counted(empty, 'scene')} with no data."] * bool(empty)
    )


@contextlib.contextmanager
def _telling_of(target: Path, progress: Progress, share: float, doing: str) -> Iterator[None]:
    """GDAL says nothing while it converts a scene, but its files grow."""
    is_done = threading.Event()

    def watch() -> None:
        while not is_done.wait(1):
            # A job that is cancelled hears of it again after this scene.
            with contextlib.suppress(HubError, FileNotFoundError):
                size = sum(each.stat().st_size for each in target.parent.glob(f"{target.name}*"))
                progress(share, f"{doing}, {size / 1e6:,.0f} MB written")

    with ThreadPoolExecutor(1) as pool:
        pool.submit(watch)
        try:
            yield
        finally:
            is_done.set()


@transaction.atomic
def discard_imagery(project: Project) -> None:
    """Go back to choosing imagery."""
    project.lock()
    project.refresh_from_db(fields=["area_km2"])
    if project.has_tasks:
        raise Conflict(_("%(project)s has its tasks, so its imagery stays.") % {"project": project})
    folders = [f"{project.folder}/imagery/{key}" for key in project.layers.values_list("key", flat=True)]
    project.layers.all().delete()
    transaction.on_commit(lambda: discard(*folders))
