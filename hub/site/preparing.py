"""Whether the hub can go offline, and making it so."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from django.conf import settings
from rasterio.errors import RasterioError

from hub.cache import trim_cache
from hub.errors import HubError
from hub.imagery.preparing import require_imagery, tile_batches
from hub.imagery.stock import Batch, Stock
from hub.progress import Progress
from hub.projects.lifecycle import find_project, require_tasks
from hub.projects.models import Project
from training import preparing as learning
from training.grades.preparing import grading_batches

# The rest is left for what training embeds, which would otherwise push out what was prepared.
SHARE_OF_CACHE = 0.8


@dataclass
class Readiness:
    done: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def prepare(slugs: Sequence[str], only_check: bool, progress: Progress) -> Readiness:
    """For these projects, or for all."""
    projects = [find_project(slug) for slug in dict.fromkeys(slugs)] or list(Project.objects.all())
    return Preparation(only_check, progress).run(projects)


class Preparation:
    def __init__(self, only_check: bool, progress: Progress) -> None:
        self.stock = Stock(SHARE_OF_CACHE * settings.CACHE_BYTES, fills=not only_check)
        self.progress = progress
        self.found = Readiness()

    def run(self, projects: list[Project]) -> Readiness:
        # A hub with no project yet may get one that learns.
        wants_weights = not projects or any(project.recipe.learner for project in projects)
        has_encoder = self._weights("encoder", learning.require_encoder, wants_weights)
        wants_tracer = not projects or any(project.recipe.learns_outlines for project in projects)
        has_tracer = self._weights("tracer", learning.require_tracer, wants_tracer)
        self.found.done += [f"{each.slug}: a table needs no tiles." for each in projects if each.is_table]
        whole = [each for each in projects if not each.is_table and self._attempt(each, self._imagery)]
        # When room is short, what every editor shows comes before what only saves the model time.
        whole = [project for project in whole if self._attempt(project, tile_batches)]
        for wanted, batches in [(has_tracer, self._tracing), (has_encoder, self._learner)]:
            for project in whole:
                if wanted and project.recipe.learner:
                    self._attempt(project, batches)
        if settings.OSM_SIGN_IN:
            self.found.notes.append("Signing in with OpenStreetMap needs the internet. Passwords do not.")
        if self.stock.fills:
            trim_cache()
        return self.found

    def _weights(self, name: str, require: Callable[[bool], None], is_wanted: bool) -> bool:
        self.progress(0, f"Getting the {name}'s weights")
        try:
            require(self.stock.fills)
        except HubError as error:
            (self.found.problems if is_wanted else self.found.notes).append(f"The {name}'s weights: {error}")
            return False
        self.found.done.append(f"The {name}'s weights are on disk.")
        return True

    def _attempt(self, project: Project, batches: Callable[[Project], Iterator[Batch] | None]) -> bool:
        """One project's fault does not keep the others from being prepared."""
        try:
            for batch in batches(project) or ():
                self._take(project, batch)
        except HubError as error:
            self.found.problems.append(f"{project.slug}: {error}")
        except RasterioError:
            self.found.problems.append(f"{project.slug}: Its imagery is damaged. Restore it from a backup.")
        else:
            return True
        return False

    def _imagery(self, project: Project) -> None:
        require_tasks(project)
        require_imagery(project)
        self.found.done.append(f"{project.slug}: the imagery is on disk.")

    def _tracing(self, project: Project) -> Iterator[Batch]:
        if project.recipe.learns_outlines:
            yield learning.tracing_batch(project)

    def _learner(self, project: Project) -> Iterator[Batch]:
        if project.recipe.learner == "object":
            yield from grading_batches(project)
            return
        yield learning.glance_batch(project)
        if batch := learning.learner_batch(project):
            yield batch
        else:
            self.found.notes.append(
                f"{project.slug}: the learner's scale depends on the first labels or footprints, "
                "so it will embed the imagery then. That needs no internet."
            )

    def _take(self, project: Project, batch: Batch) -> None:
        count = self.stock.take(batch, lambda share, doing: self.progress(share, f"{project.slug}, {doing}"))
        of_all = f"of {len(batch.pieces):,} {batch.name}"
        if count.ready:
            self.found.done.append(f"{project.slug}: {count.ready:,} {of_all} are ready.")
        if count.waiting:
            remedy = "Is the disk full?" if self.stock.fills else "Run trainathon prepare."
            self.found.problems.append(f"{project.slug}: {count.waiting:,} {of_all} are not made. {remedy}")
        if count.no_room:
            self.found.notes.append(
                f"{project.slug}: {count.no_room:,} {of_all} do not fit in the cache, and will be made when "
                "needed, with no internet. Raise TRAINATHON_CACHE_GB to make them ahead."
            )
