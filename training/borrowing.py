"""Starting from a model that was trained elsewhere."""

from datetime import datetime
from typing import Any

import shapely
from django.conf import settings
from django.utils.translation import gettext as _

from hub.attachments.credit import attached_terms
from hub.errors import HubError
from hub.geo.plane import to_plane, units_per_metre
from hub.geo.polygons import joined, only_polygons
from hub.progress import Progress
from hub.projects.lifecycle import require_outliner, require_tasks
from hub.projects.models import Project
from hub.projects.signals import credits_wanted
from labeling.tasks.models import Split, Submission
from training.champions import enter
from training.learners.pooling import object_size
from training.models import BaseModel, Model, champion_of
from training.rounds import train_round

SIZE_SAMPLE = 2000


def lenders(project: Project) -> list[tuple[str, str]]:
    """The name and title of every base model and other project that this one could start from."""
    if not project.recipe.learns_outlines:
        return []
    classes = project.recipe.class_names
    bases = [
        (base.name, _("%(name)s (base model)") % {"name": base.name})
        for base in BaseModel.objects.defer("ground")
        if base.class_names == classes
    ]
    others = Project.objects.filter(trained__is_champion=True).exclude(pk=project.pk).defer("area")
    return bases + [
        (other.slug, other.name)
        for other in others
        if other.recipe.learns_outlines and other.recipe.class_names == classes
    ]


def find_lender(project: Project, name: str) -> BaseModel:
    """A base model, or another project's champion in the same terms."""
    require_tasks(project)
    require_outliner(project)
    lender = BaseModel.objects.filter(name=name).first()
    other = Project.objects.filter(slug=name).exclude(pk=project.pk).first()
    if lender is None and other and (champion := champion_of(other)):
        require_outliner(other)
        learned = Submission.objects.filter(pk__in=champion.submission_ids).values_list("ground", flat=True)
        lender = BaseModel(
            name=name,
            weights=champion.weights,
            class_names=other.recipe.class_names,
            object_size=champion.object_size,
            object_metres=champion.object_size / units_per_metre(other.area),
            ground=joined([*learned, *filter(None, [champion.seen])]),
            ancestry=[*champion.ancestry, lineage(other, champion.created_at)],
        )
    if lender is None:
        known = ", ".join(dict(lenders(project)))
        text = _("%(name)s is neither a base model nor another project with a model. There are: %(known)s.")
        raise HubError(text % {"name": name, "known": known or _("none yet")})
    if lender.class_names != project.recipe.class_names:
        raise HubError(
            _("%(name)s knows the classes %(theirs)s, but %(project)s has %(ours)s.")
            % {
                "name": name,
                "theirs": ", ".join(lender.class_names),
                "project": project,
                "ours": ", ".join(project.recipe.class_names),
            }
        )
    return lender


def lineage(project: Project, trained_at: datetime | None = None) -> dict[str, Any]:
    """The terms that a model takes on by learning from this project."""
    attached = attached_terms(project, trained_at)
    licences = {
        *attached["licences"],
        *project.layers.values_list("licence", flat=True),
        *project.labels.values_list("licence", flat=True).distinct(),
    }
    credits = [
        each for _receiver, owed in credits_wanted.send(Project, project=project) for each in owed or ()
    ]
    return {
        "name": project.slug,
        "licences": sorted(licences - {""}),
        "credits": credits + attached["credits"],
    }


def borrow(project: Project, name: str, progress: Progress) -> str:
    """Add a copy of the lender's model. It is judged as soon as there are labels."""
    from training import workshop

    lender = find_lender(project, name)
    labels = project.labels.exclude(submission__task__split=Split.TEST)
    local = list(
        (labels if labels.exists() else project.footprints).values_list("geometry", flat=True)[:SIZE_SAMPLE]
    )
    size = object_size(to_plane(local)) if local else lender.object_metres * units_per_metre(project.area)
    fitted = workshop.load(lender, size)
    seen = only_polygons(shapely.intersection(lender.ground, project.area))
    model = Model(
        project=project,
        is_borrowed=True,
        ancestry=lender.ancestry + [{"name": name, "licences": []}] * (lender.pk is not None),
        seen=None if seen.is_empty else seen,
        encoder=settings.ENCODER,
        weights=workshop.store(fitted, project.folder),
        card=fitted.describe(),
        metrics={},
        cutoff=fitted.cutoff,
        object_size=size,
        label_count=0,
        submission_ids=[],
        seconds=0,
    )
    enter(model)
    outcome = train_round(project, progress) if labels.exists() else ""
    model.refresh_from_db()
    if not model.basis:
        outcome += (
            f" {model} is borrowed from {name}. It will be tried once there is validation ground that it "
            "has not seen. To use it before then, pin it."
        )
    return outcome.strip()
