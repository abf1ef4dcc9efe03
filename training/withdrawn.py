"""Models that have learned from work which an organiser has since withdrawn."""

from hub.projects.models import Project
from labeling.reviews.withdrawal import withdrawn_submissions
from training.models import Model


def tainted(project: Project) -> set[int]:
    """Their ids. A model that was trained on from one of them has learned it too."""
    withdrawn = withdrawn_submissions(project)
    found: set[int] = set()
    lineage = project.trained.values_list("pk", "parent", "submission_ids") if withdrawn else ()
    for key, parent, learned in lineage:
        if parent in found or withdrawn.intersection(learned):
            found.add(key)
    return found


def is_tainted(model: Model | None) -> bool:
    return model is not None and model.pk in tainted(model.project)
