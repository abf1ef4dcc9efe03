"""Batches take footprints from their tiles. Whatever happens, each ends with exactly one grade."""

import contextlib
import random
from collections import Counter
from datetime import timedelta

import pytest
import shapely
from django.db.models import F
from django.utils import timezone

from hub.accounts.models import Role
from hub.accounts.people import create_team_member
from hub.errors import HubError
from hub.footprints.importing import import_footprints
from hub.footprints.offset import set_offset
from hub.progress import silent
from hub.projects.lifecycle import change_project
from labeling.reviews import withdrawal
from labeling.reviews.gold import confirmed, set_gold
from labeling.reviews.models import Verdict
from labeling.reviews.reviewing import review
from labeling.tasks import leases, states
from labeling.tasks.answers import Answer, Drawn
from labeling.tasks.assignments import assignment
from labeling.tasks.batches import ask_about, askable, footprints_by_split
from labeling.tasks.claims import NothingToDo, claim, claim_ahead
from labeling.tasks.grading import find_work
from labeling.tasks.importing import import_labels
from labeling.tasks.models import Lease, Placement, Submission, Task
from labeling.tasks.priorities import put_first
from labeling.tasks.submitting import Ending, submit
from labeling.tasks.totals import totals
from tests.play import add_footprint, box_in, geojson_file, small_project


@pytest.fixture
def project(db, town, tmp_path):
    """Three footprints in each of twelve tiles, one of them beside the western edge."""
    project = small_project("town", town, "damage", policy="solo")
    shapes = [box_in(task, x, 20) for task in project.tasks.order_by("pk") for x in (0, 25, 50)]
    import_footprints(project, geojson_file(tmp_path / "footprints.geojson", shapes), silent)
    return project


def on(tile):
    return list(tile.placements.order_by("pk").values_list("pk", flat=True))


def answer_to(lease, most=None):
    given = assignment(lease)
    kept = [Drawn(class_name=each.class_name, label=each.pk) for each in given.labels]
    late = [Drawn(class_name="destroyed", label=e.pk) for each in given.late for e in each.labels.all()]
    new = [Drawn(class_name="destroyed", footprint=each.pk) for each in given.footprints[:most]]
    return Answer(kept + late + new)


def do_next(project, user):
    lease = claim(project, user, "map")
    submit(lease, answer_to(lease))
    return lease.task


def import_grades(project, keys, folder):
    shapes = list(project.footprints.filter(pk__in=keys).values_list("geometry", flat=True))
    grades = geojson_file(folder / "grades.geojson", shapes, [{"damage": "destroyed"}] * len(shapes))
    complete = geojson_file(folder / "in.geojson", [shapely.MultiPolygon(shapes).envelope])
    return import_labels(project, grades, complete, silent)


def test_batches_come_first_but_blind_tiles_and_the_organiser_keep_their_turn(project, mapper):
    first, second, urgent, *rest = project.tasks.filter(split="train").order_by("priority")
    blind = footprints_by_split(project)["test"]
    assert len(askable(project)) == 30
    ask_about(project, [on(second)])
    put_first(project, urgent.geometry)
    singles = [[on(tile)[0]] for tile in rest]

    batches = ask_about(project, [on(first), blind, [*on(first), 10**9], *singles])

    assert (len(batches), project.tasks.filter(is_batch=True).count()) == (8, 8)
    assert list(project.tasks.filter(state="idle")) == [first]
    served = [do_next(project, mapper) for _ in range(11)]
    assert (served[0], [task for task in served if task.is_batch]) == (urgent, batches)
    assert [task.split for task in served].index("validation") == 4
    assert [task.split for task in served].index("test") == 7
    assert len(askable(project)) == 17


def test_what_a_tile_went_on_without_stays_in_a_batch(project, mapper):
    tile = project.tasks.filter(split="train").first()
    taken, *left = on(tile)
    ask_about(project, [[taken]])
    lease = claim(project, mapper, "map", tile.pk)
    assert [each.pk for each in assignment(lease).footprints] == left
    assert set(askable(project)) & set(on(tile)) == {taken}

    ask_about(project, [])

    submit(lease, answer_to(lease))
    assert Task.objects.get(pk=tile.pk).state == "accepted"
    assert project.tasks.get(is_batch=True, state="open").members.get().pk == taken


def test_an_import_finishes_batched_footprints_and_frees_the_rest(project, tmp_path):
    tile = project.tasks.filter(split="train").first()
    imported, batched, other = on(tile)
    import_grades(project, [imported], tmp_path)
    ask_about(project, [[imported, batched, other]])
    assert Task.objects.get(pk=tile.pk).state == "idle"

    import_grades(project, [batched], tmp_path)

    assert sorted(project.labels.values_list("footprint", flat=True)) == [imported, batched]
    assert set(askable(project)) & set(on(tile)) == {other}
    ask_about(project, [])
    assert Task.objects.get(pk=tile.pk).state == "open"


class Crowd:
    """Each public method is something that may happen next."""

    def __init__(self, project, dice, folder):
        self.project, self.dice, self.folder, self.held = project, dice, folder, []
        self.people = [create_team_member(f"p{n}", Role.ORGANISER) for n in range(4)]

    def _some(self, count):
        return self.dice.sample(
            list(self.project.footprints.order_by("pk").values_list("pk", flat=True)), count
        )

    def _take(self, way=claim):
        purpose = self.dice.choice(["map", "map", "review", "audit"])
        named = self.dice.choice(self.project.tasks.order_by("pk"))
        if way is claim and self.dice.random() < 0.3:
            return claim(self.project, self.dice.choice(self.people), purpose, named.pk)
        return way(self.project, self.dice.choice(self.people), purpose)

    def _answer(self, lease, answer):
        if lease.purpose == "map":
            ending = self.dice.choice([Ending.DONE] * 3 + [Ending.SPLIT, Ending.GIVE_BACK])
            return submit(lease, answer if ending == Ending.DONE else Answer(answer.shapes[:1]), ending)
        verdict = self.dice.choice(["accept", "fix", "return"] if lease.purpose == "review" else ["confirm"])
        return review(lease, Verdict(verdict), "Why.", answer if verdict == "fix" else None)

    def work(self):
        self._answer(lease := self._take(), answer_to(lease))

    def take_and_wait(self):
        self.held.append((lease := self._take(self.dice.choice([claim, claim_ahead])), answer_to(lease)))
        if self.dice.random() < 0.5:
            leases.give_back(lease)
        Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=self.dice.choice([1, -600])))

    def come_back(self):
        if self.held:
            self._answer(*self.held.pop(0))

    def ask(self):
        ask_about(self.project, [self._some(6) for _ in range(self.dice.randrange(4))])

    def meddle(self):
        project, chance = self.project, self.dice.random()
        if chance < 0.2:
            set_offset(project, self.dice.choice([-8, 0]), 0)
        elif chance < 0.4:
            tile = self.dice.choice(project.tasks.filter(is_batch=False).order_by("pk"))
            add_footprint(project, box_in(tile, self.dice.uniform(1, 9), self.dice.uniform(1, 9), 3, 3))
        elif chance < 0.7:
            import_grades(project, self._some(3), self.folder)
        elif standing := project.withdrawals.filter(undone_at=None).first():
            withdrawal.undo(standing, self.people[0])
        else:
            withdrawal.withdraw(project, self.dice.choice(self.people), self.people[0])
        for task in confirmed(project):
            set_gold(task, self.people[0], True)


def derived(project):
    tasks = Task.with_divided.filter(project=project).order_by("pk")
    return (
        list(tasks.values_list("state", "accepted", "latest")),
        set(project.labels.values_list("pk", flat=True)),
        set(Placement.objects.values_list("pk", "tile", "batch")),
    )


@pytest.mark.parametrize(("policy", "seed"), [("review", 1), ("consensus", 2), ("sample", 3)])
def test_any_history_ends_with_one_grade_each(project, tmp_path, policy, seed):
    change_project(project, policy=policy, votes=2)
    random.seed(seed)
    crowd = Crowd(project, random.Random(seed), tmp_path)
    steps = [crowd.work, crowd.work, crowd.take_and_wait, crowd.come_back, crowd.ask, crowd.meddle]
    for _ in range(90):
        with contextlib.suppress(HubError):
            crowd.dice.choice(steps)()
        assert max(Counter(project.labels.values_list("footprint")).values(), default=1) == 1
        assert totals(project).percent_accepted <= 100
    assert Submission.objects.filter(task__is_batch=True).exists()

    change_project(project, policy="solo")
    Lease.objects.update(ended=True)
    finisher, checker = (create_team_member(name, Role.EXPERT) for name in ("finisher", "checker"))
    for task in project.tasks.filter(state="submitted"):
        purpose, verdict = ("audit", "confirm") if task.awaits_audit else ("review", "accept")
        review(claim(project, checker, purpose, task.pk), Verdict(verdict))
    with contextlib.suppress(NothingToDo):
        while True:
            do_next(project, finisher)

    everything = sorted(project.footprints.exclude(placement__tile=None).values_list("pk", flat=True))
    graded = project.labels.filter(footprint__in=everything, submission__task__accepted=F("submission"))
    assert sorted(graded.values_list("footprint", flat=True)) == everything
    assert totals(project).percent_accepted == 100
    stored = derived(project)
    states.rebuild(project)
    find_work(project)
    assert derived(project) == stored
