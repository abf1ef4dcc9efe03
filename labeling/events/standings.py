"""An event's progress, and its leaderboards of people and of teams."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from hub.accounts.models import User
from hub.projects.models import Project
from hub.recent import recent
from labeling.events import points, work
from labeling.events.models import Event
from labeling.events.progress import Progress
from labeling.reviews.trust import Trust, trusts


@dataclass
class Score:
    name: str = ""
    earned: float = 0
    tasks: int = 0
    objects: int = 0
    reviews: int = 0
    rank: int = 0

    @property
    def points(self) -> int:
        return round(self.earned)


@dataclass
class Person(Score):
    team: str = ""


@dataclass
class Team(Score):
    members: int = 0


@dataclass(frozen=True)
class Standings:
    progress: Progress
    people: list[Person]
    """Everyone who joined, and anyone else whose work counts. The best come first."""
    teams: list[Team]


# People and tasks.
MANY = 300
AnyScore = TypeVar("AnyScore", bound=Score)


def trust_by_project(
    projects: Sequence[Project], people: Iterable[int | None]
) -> dict[int, dict[int | None, Trust]]:
    """By project id. Projects of one shape share their trust, and so one query."""
    people, one_of_each = list(people), {project.recipe.shape: project for project in projects}
    by_shape = {shape: trusts(project, people) for shape, project in one_of_each.items()}
    return {project.pk: by_shape[project.recipe.shape] for project in projects}


def standings_of(event: Event, projects: Sequence[Project]) -> Standings:
    pieces = work.accepted_pieces(event, projects)
    trust = trust_by_project(projects, {piece.author for piece in pieces})
    grading = {project.pk for project in projects if project.recipe.shape == "grade"}
    scores: dict[int | None, Person] = defaultdict(Person)
    for piece in pieces:
        if not piece.is_vote:
            score = scores[piece.author]
            score.earned += points.for_piece(
                piece, trust[piece.project][piece.author], piece.project in grading
            )
            score.tasks += 1
            score.objects += piece.objects
    for author, count in work.good_trials(event, projects).items():
        scores[author].earned += count * points.TRIAL
        scores[author].tasks += count
    for check in work.sound_checks(event, projects):
        scores[check.reviewer].earned += points.for_check(check)
        scores[check.reviewer].reviews += 1
    for user, team in event.participants.values_list("user", "team"):
        scores[user].team = team
    scores.pop(None, None)
    for user, name in User.objects.filter(pk__in=list(filter(None, scores))).values_list("pk", "username"):
        scores[user].name = name
    return Standings(Progress(event, pieces), _ranked(scores.values()), _ranked(_teams(scores.values())))


def recent_standings(event: Event, projects: Sequence[Project]) -> Standings:
    """For a page that keeps asking. Those of a large event may be some seconds old."""
    key = (
        "standings",
        event.pk,
        event.starts_at,
        event.ends_at,
        event.goal,
        event.goal_unit,
        *(p.salt for p in projects),
    )
    return recent(
        key,
        lambda: standings_of(event, projects),
        lambda found: len(found.people) + len(found.progress.pieces) > MANY,
    )


def _teams(people: Iterable[Person]) -> Iterable[Team]:
    teams: dict[str, Team] = {}
    for person in people:
        if person.team:
            team = teams.setdefault(person.team, Team(person.team))
            team.members += 1
            team.earned += person.points
            team.tasks += person.tasks
            team.objects += person.objects
            team.reviews += person.reviews
    return teams.values()


def _ranked(scores: Iterable[AnyScore]) -> list[AnyScore]:
    """Equal points share a rank."""
    ordered = sorted(scores, key=lambda score: (-score.points, score.name.casefold()))
    ranks: dict[int, int] = {}
    for place, score in enumerate(ordered, 1):
        score.rank = ranks.setdefault(score.points, place)
    return ordered
