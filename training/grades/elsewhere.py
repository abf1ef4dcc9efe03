"""An object model away from where it learned: lent to another project, or tested on another event."""

import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.polygons import joined, only_polygons
from hub.progress import Progress, stage
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from labeling.tasks.models import Split, Submission
from training.borrowing import lineage
from training.champions import enter
from training.grades.keeping import current_assessment, load_weights, store_weights
from training.grades.marking import marks
from training.grades.rounds import Contest, unseen
from training.grades.things import Things
from training.learners.objects.model import COLUMNS, ObjectModel
from training.models import Model, champion_of


def peers(project: Project) -> list[Project]:
    """Other projects that ask the same question."""

    def question(of: Project) -> object:
        return of.recipe.shape, of.recipe.column, of.recipe.class_names, of.recipe.number

    others = Project.objects.exclude(pk=project.pk).defer("area")
    return [other for other in others if other.has_tasks and question(other) == question(project)]


def lenders(project: Project) -> list[tuple[str, str]]:
    """A forecast can borrow only a forecast, since any other model needs the later imagery."""
    fitting = [each for each in peers(project) if each.recipe.forecast or not project.recipe.forecast]
    return [(each.slug, each.name) for each in fitting if champion_of(each)]


def find_lender(project: Project, name: str) -> Model:
    require_tasks(project)
    known = dict(lenders(project))
    if name not in known:
        text = _("%(name)s is no project with a model for the same question. There are: %(known)s.")
        raise HubError(text % {"name": name, "known": ", ".join(known) or _("none yet")})
    return Model.objects.get(project__slug=name, is_champion=True)


def borrow(project: Project, name: str, progress: Progress) -> str:
    """Add a copy of the lender's champion. It is judged as soon as there are labels."""
    lender = find_lender(project, name)
    fitted, contest = load_weights(lender), Contest(project)
    remarks = _check_inputs(fitted, contest.things)
    fitted.answer(contest.things.evidence_for(fitted, stage(progress, 0, 0.9)))
    model = enter(
        Model(
            project=project,
            is_borrowed=True,
            ancestry=[*lender.ancestry, lineage(lender.project)],
            seen=_taught_ground(lender, project),
            encoder=lender.encoder,
            weights=store_weights(fitted, project),
            card=lender.card,
            metric=project.recipe.headline,
            metrics={},
            report={},
            cutoff=0,
            label_count=0,
            submission_ids=[],
            seconds=0,
        )
    )
    current_assessment(model, stage(progress, 0.9, 0.95))
    if len(unseen(contest.things, contest.validation, model.seen).rows):
        return " ".join([contest.try_as_it_is(model, stage(progress, 0.95, 1)), *remarks])
    untried = (
        f"{model} is borrowed from {name}. Nothing shows yet that it works here, and it will be tried once "
        "there are grades that it has not seen. To use it before then, pin it."
    )
    return " ".join([untried, *remarks])


def find_event(project: Project, name: str) -> Project:
    if project.recipe.learner != "object" or champion_of(project) is None:
        raise HubError(_("%(project)s has no model of grades to test yet.") % {"project": project})
    known = {each.slug: each for each in [*events(project), project]}
    if name not in known:
        text = _("%(name)s is no project with grades for the same question. There are: %(known)s.")
        raise HubError(text % {"name": name, "known": ", ".join(known) or _("none yet")})
    return known[name]


def events(project: Project) -> list[Project]:
    return [each for each in peers(project) if each.labels.exists()]


def try_on_event(project: Project, name: str, progress: Progress) -> str:
    """Score the champion on all of another project's grades, or on its own test split."""
    other, champion = find_event(project, name), champion_of(project)
    assert champion
    things, fitted = Things(other), load_weights(champion)
    remarks = _check_inputs(fitted, things)
    if fitted.plan == "forecast" and len(things.layers) == 1 and not other.recipe.forecast:
        raise HubError(f"{other} has no imagery from before the event, so a forecast cannot be tested on it.")
    if other == project:
        graded, where = unseen(things, things.graded(Split.TEST), champion.seen), "the test split"
    else:
        graded, where = (
            unseen(things, things.graded(*Split.values), _taught_ground(champion, other)),
            str(other),
        )
    scores = marks(things, fitted.answer(things.evidence_for(fitted, progress)), graded)
    if champion.metric not in scores:
        raise HubError(f"There are too few different grades that {champion} was not taught in {where}.")
    if other == project:
        champion.metrics["test"] = scores
    else:
        champion.trials[name] = scores
    champion.save(update_fields=["metrics", "trials"])
    told = [f"On {where}, {champion} scores {_told(champion, scores)}"]
    told += [
        f"From {source} alone: {_told(champion, each)}" for source, each in scores.get("alone", {}).items()
    ]
    return " ".join([*told, *remarks])


def _told(model: Model, scores: dict[str, float]) -> str:
    score = f"{model.get_metric_display()} {scores[model.metric]:.2f}"
    if "low" not in scores:
        return f"{score}, on too few places to tell it from chance."
    luck = "" if scores["beats_chance"] else ", which is no better than chance"
    return f"{score} (95% interval {scores['low']:.2f} to {scores['high']:.2f}){luck}."


def _check_inputs(fitted: ObjectModel, things: Things) -> list[str]:
    """Refuse a project that has nothing which the model reads, and remark on what else it lacks."""
    has = {name for row in things.columns for name in row}
    needs = {name for name, _text in fitted.inputs}
    usable = {*things.sources(fitted.plan), *[COLUMNS] * bool(has & needs)}
    if not usable & set(fitted.sources):
        raise HubError(f"The model reads {' and '.join(fitted.sources)}, which {things.project} lacks.")
    lacking = sorted(needs - has)
    return [f"{things.project} lacks these columns, which the model reads: {', '.join(lacking)}."] * bool(
        lacking
    )


def _taught_ground(model: Model, project: Project) -> shapely.Geometry | None:
    """Where in this project's area the model has learned."""
    if project.area is None:
        return None
    grounds = Submission.objects.filter(pk__in=model.submission_ids).values_list("ground", flat=True)
    taught = joined([each for each in [*grounds, model.seen] if each])
    seen = only_polygons(shapely.intersection(taught, project.area))
    return None if seen.is_empty else seen
