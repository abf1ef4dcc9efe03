"""One round of training, from a project's accepted work to its verdicts."""

from hub.errors import HubError
from hub.progress import Progress, stage
from hub.projects.models import Project
from training.examples import lesson


def train_round(project: Project, progress: Progress, deep: bool = False) -> str:
    """Train on from the champion, and give any borrowed model its chance."""
    progress(0, "Gathering accepted labels")
    given = lesson(project)
    if not given.training.shapes:
        raise HubError(
            "There is nothing to learn from yet: "
            f"no accepted task outside the test split has {project.recipe.things}."
        )
    progress(0, "Loading the encoder")
    from training.contest import Contest

    contest = Contest(project, given)
    borrowed = contest.untried()
    share = 1 / (1 + len(borrowed))
    outcomes = [contest.train(contest.rival, stage(progress, 0, share), deep)]
    for number, model in enumerate(borrowed, 1):
        report = stage(progress, number * share, (number + 1) * share)
        outcomes += [
            contest.try_as_it_is(model, stage(report, 0, 0.2)),
            contest.train(model, stage(report, 0.2, 1)),
        ]
    return " ".join(outcomes)
