"""One answer from several people's votes on a task."""

import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import shapely

from hub.geo.lines import body
from hub.geo.matching import covered_share, matches
from hub.geo.polygons import EMPTY, joined, only_polygons, polygon_parts, without_slivers
from hub.projects.models import Project
from hub.recipes.numbers import nearness
from hub.recipes.recipe import Number
from labeling.consensus.dawid_skene import Crowd
from labeling.reviews.agreement import APART, agreement
from labeling.reviews.evidence import AGREES
from labeling.reviews.models import Reliability
from labeling.tasks.answers import carried
from labeling.tasks.models import Label, Submission

# A task of grades goes to a validator if this share of them is expected to be wrong.
MOST_DOUBT = 0.1


@dataclass
class Combined:
    labels: list[Label]
    agreement: float
    """The mean over all pairs of votes."""
    is_contested: bool
    unsure: list[int] = field(default_factory=list)


def combine(
    project: Project, votes: Sequence[Submission], reliability: Reliability | None = None
) -> Combined:
    shape, answers = project.recipe.shape, [list(vote.labels.all()) for vote in votes]
    alike = np.eye(len(votes))
    for i, j in itertools.combinations(range(len(votes)), 2):
        alike[i, j] = alike[j, i] = agreement(shape, answers[i], answers[j], project.recipe.number)
    mean = float(alike[np.triu_indices(len(votes), 1)].mean()) if len(votes) > 1 else 0
    if project.recipe.number:
        return _numbers(project.recipe.number, votes, answers, mean)
    if shape == "grade":
        return _grades(project, votes, answers, mean, reliability)
    # The vote that is most like the others leads. It stands if most of the votes agree with it.
    order = np.argsort(-alike.sum(axis=1), kind="stable")
    is_contested = len(votes) < 2 or (alike[order[0]] >= AGREES).mean() <= 0.5
    ranked = [answers[index] for index in order]
    merge = {"outline": _outlines, "line": _lines, "area": _areas}[shape]
    return Combined(merge(ranked), mean, bool(is_contested))


def _outlines(answers: list[list[Label]]) -> list[Label]:
    """Each object that most people drew, in its most typical form. A mean shape would lose its corners."""
    groups: list[list[Label]] = []
    for labels in answers:
        pairs = dict(
            matches([each.geometry for each in labels], [group[0].geometry for group in groups], APART)
        )
        for index, label in enumerate(labels):
            if index in pairs:
                groups[pairs[index]].append(label)
            else:
                groups.append([label])
    found = []
    for group in groups:
        if 2 * len(group) > len(answers):
            typical = max(group, key=lambda one: sum(_overlap(one, other) for other in group))
            label = carried(typical)
            label.class_name = statistics.mode(
                each.class_name for each in [typical, *(one for one in group if one is not typical)]
            )
            label.agreement = len(group) / len(answers)
            found.append(label)
    return found


def _overlap(one: Label, other: Label) -> float:
    return (one.geometry & other.geometry).area / (one.geometry | other.geometry).area


def _lines(answers: list[list[Label]]) -> list[Label]:
    """Each line that most people drew most of, unless an earlier vote gave it."""
    bodies = [[body(each.geometry) for each in labels] for labels in answers]
    found: list[Label] = []
    for labels, own in zip(answers, bodies, strict=True):
        support = np.mean([covered_share(own, others) > 0.5 for others in bodies], axis=0)
        is_new = covered_share(own, [body(each.geometry) for each in found]) < 0.5
        for index in np.flatnonzero((support > 0.5) & is_new):
            found.append(carried(labels[index]))
            found[-1].agreement = float(support[index])
    return found


def _areas(answers: list[list[Label]]) -> list[Label]:
    """The ground that most people gave one class. Each part takes after the label that is most like it."""
    found = []
    for name in sorted({label.class_name for label in itertools.chain(*answers)}):
        votes = [[label for label in labels if label.class_name == name] for labels in answers]
        grounds = [joined([label.geometry for label in labels]) for labels in votes]
        # At each index, the ground that more than that many of the votes so far have marked.
        marked = [EMPTY] * (len(answers) // 2 + 1)
        for ground in grounds:
            gained = [ground, *(only_polygons(each & ground) for each in marked[:-1])]
            marked = list(shapely.union(marked, gained))
        for part in polygon_parts(without_slivers(marked[-1])):
            label = Label(geometry=part)
            typical = max(itertools.chain(*votes), key=partial(_overlap, label))
            label = carried(typical)
            if label.origin == Label.Origin.SUGGESTED and not part.equals(typical.geometry):
                label.origin = Label.Origin.EDITED
            label.geometry = part
            label.agreement = statistics.mean((part & ground).area / part.area for ground in grounds)
            found.append(label)
    return found


def _grades(
    project: Project,
    votes: Sequence[Submission],
    answers: list[list[Label]],
    mean: float,
    known: Reliability | None,
) -> Combined:
    names = project.recipe.class_names
    crowd = Crowd(np.array(known.shares), np.array(known.confusions)) if known else Crowd.unknown(len(names))
    places = {person: place for place, person in enumerate(known.people if known else ())}
    graded, unsure = _by_footprint(votes, answers)
    items = {key: place for place, key in enumerate(graded)}
    rows = [
        (items[label.footprint_id], places.get(vote.author_id, -1), names.index(label.class_name))
        for vote, labels in zip(votes, answers, strict=True)
        for label in labels
        if label.footprint_id in items
    ]
    beliefs = crowd.beliefs(np.array(rows, int).reshape(-1, 3), len(items))
    found = [carried(labels[-1]) for labels in graded.values()]
    for place, label in enumerate(found):
        grade = int(beliefs[place].argmax())
        label.class_name = names[grade]
        label.agreement = statistics.mean(row[2] == grade for row in rows if row[0] == place)
    doubt = float((1 - beliefs.max(axis=1)).mean()) if found else 0
    return Combined(found, mean, len(votes) < 2 or doubt > MOST_DOUBT, unsure)


def _numbers(
    number: Number, votes: Sequence[Submission], answers: list[list[Label]], mean: float
) -> Combined:
    """Each footprint's median. It is in doubt unless most of its votes are near one of the middle ones."""
    graded, unsure = _by_footprint(votes, answers)
    found, doubtful = [], 0
    for labels in graded.values():
        values, label = [each.value or 0 for each in labels], carried(labels[0])
        label.value, middle = statistics.median(values), statistics.median_low(values)
        label.agreement = statistics.mean(nearness(number, each, middle) > 0.5 for each in values)
        doubtful += label.agreement <= 0.5
        found.append(label)
    return Combined(found, mean, len(votes) < 2 or doubtful > MOST_DOUBT * len(found), unsure)


def _by_footprint(
    votes: Sequence[Submission], answers: list[list[Label]]
) -> tuple[dict[int | None, list[Label]], list[int]]:
    """The grades given to each footprint, and apart from them the footprints that most could not grade."""
    given = defaultdict(list)
    for label in itertools.chain(*answers):
        given[label.footprint_id].append(label)
    doubted = Counter(key for vote in votes for key in vote.unsure)
    graded = {key: labels for key, labels in given.items() if len(labels) >= doubted[key]}
    return graded, sorted(set(doubted) - set(graded))
