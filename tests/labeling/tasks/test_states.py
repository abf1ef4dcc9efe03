"""Whatever people do, in whatever order, no work is lost and stored state agrees with history."""

import contextlib
import random
import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from hub.accounts.models import Role
from hub.accounts.people import create_team_member
from hub.errors import HubError
from hub.progress import silent
from hub.projects.lifecycle import change_project
from hub.projects.models import Policy, Project
from labeling.reviews import withdrawal
from labeling.reviews.disputes import dispute
from labeling.reviews.gold import confirmed, set_gold
from labeling.reviews.models import Evidence, Review, Verdict
from labeling.reviews.reviewing import review
from labeling.tasks import leases, states
from labeling.tasks.claims import claim, claim_ahead
from labeling.tasks.importing import import_labels
from labeling.tasks.models import Label, Lease, Submission, Task
from labeling.tasks.submitting import Ending, submit
from labeling.tasks.totals import totals
from tests.play import box_in, drawn, geojson_file, new_project, task_at

anyone, any_number = st.integers(0, 5), st.integers(0, 99)
VERDICTS = {"review": ["accept", "fix", "return", "return", "escalate"], "audit": ["confirm", "overturn"]}


def shapes_for(task, number):
    """Some lie across a border, where a neighbour may draw them too."""
    dice, side = random.Random(number), 76 / 2 ** len(task.part)
    spots = dice.sample([(-4, 8), (side - 4, 8), (8, -4), (8, side - 4), (5, 5)], 3)
    return [box_in(task, x + dice.uniform(-1, 1), y + dice.uniform(-1, 1), 9, 9) for x, y in spots]


def derived(project):
    columns = (
        "state",
        "level",
        "latest",
        "accepted",
        "awaits_review",
        "awaits_audit",
        "votes",
        "is_second_try",
    )
    return (
        list(Task.with_divided.filter(project=project).order_by("pk").values_list(*columns)),
        set(project.labels.values_list("pk", flat=True)),
        sorted(Evidence.objects.values_list("person", "submission", "source", "is_good", "checked_at")),
    )


def machine_for(project_id, people, seen):
    class Crowd(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            random.seed(0)
            self.start = transaction.savepoint()
            self.project = Project.objects.get(pk=project_id)
            self.ground = sum(task.geometry.area for task in self.project.tasks.all())
            self.held, self.sent = [], {}

        def pick(self, rows, number):
            return rows[number % len(rows)] if rows else None

        def take(self, person, purpose, way=claim):
            with contextlib.suppress(HubError):
                return way(self.project, people[person], purpose)

        def answer(self, lease, number):
            shapes = shapes_for(lease.task, number % 3)
            with contextlib.suppress(HubError):
                if lease.purpose == "map":
                    ending = self.pick([Ending.DONE] * 9 + list(Ending), number)
                    self.sent[submit(lease, drawn(shapes), ending).pk] = len(shapes)
                    return
                verdict = Verdict(self.pick(VERDICTS[lease.purpose], number))
                corrects = verdict == "fix" or (verdict == "overturn" and number % 3 == 0)
                review(lease, verdict, "Why.", drawn(shapes) if corrects else None)

        @rule(work=st.lists(st.tuples(anyone, any_number), min_size=3, max_size=3))
        def map_review_and_audit(self, work):
            for purpose, (person, number) in zip(Lease.Purpose, work, strict=True):
                if lease := self.take(person, purpose):
                    self.answer(lease, number)

        @rule(person=anyone, number=any_number)
        def map(self, person, number):
            if lease := self.take(person, "map"):
                self.answer(lease, number)

        @rule(
            person=anyone, purpose=st.sampled_from(Lease.Purpose), way=st.sampled_from([claim, claim_ahead])
        )
        def take_and_wait(self, person, purpose, way):
            self.held += filter(None, [self.take(person, purpose, way)])

        @rule(number=any_number, gives_back=st.booleans())
        def come_back(self, number, gives_back):
            if lease := self.pick(self.held, number):
                leases.give_back(lease) if gives_back else self.answer(lease, number)

        @rule()
        def lapse(self):
            Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

        @rule(number=any_number)
        def dispute_and_gild(self, number):
            with contextlib.suppress(HubError):
                if task := self.pick(list(confirmed(self.project).order_by("pk")), number):
                    set_gold(task, people[0], True)
                if judged := self.pick(list(Review.objects.filter(submission__author__isnull=False)), number):
                    dispute(self.project, judged.submission_id, judged.submission.author, "No.")

        @rule(person=anyone)
        def withdraw_or_undo(self, person):
            if standing := self.project.withdrawals.filter(undone_at=None).first():
                withdrawal.undo(standing, people[1])
            else:
                withdrawal.withdraw(self.project, people[person], people[1])

        @rule(number=any_number)
        def bring_labels(self, number):
            task = self.pick(list(self.project.tasks.order_by("pk")), number)
            with tempfile.TemporaryDirectory() as folder, contextlib.suppress(HubError):
                complete = geojson_file(
                    Path(folder, "in.geojson"), [box_in(task, 0, 0, self.pick([30, 80], number), 80)]
                )
                import_labels(
                    self.project,
                    geojson_file(Path(folder, "a.geojson"), shapes_for(task, number)),
                    complete,
                    silent,
                )

        @invariant()
        def progress_is_of_the_same_ground(self):
            assert sum(task.geometry.area for task in self.project.tasks.all()) == pytest.approx(
                self.ground, rel=1e-6, abs=0
            )
            assert 0 <= totals(self.project).accepted <= totals(self.project).possible

        def teardown(self):
            assert {key: Label.objects.filter(submission=key).count() for key in self.sent} == self.sent
            assert (
                not Review.objects.filter(reviewer=F("submission__author"))
                .exclude(submission__kind="combined")
                .exists()
            )
            assert not Review.objects.filter(reviewer=F("audited__reviewer")).exists()
            assert not self.project.labels.exclude(submission__task__accepted=F("submission")).exists()
            stored = derived(self.project)
            states.rebuild(self.project)
            assert derived(self.project) == stored
            seen.update(
                Submission.objects.values_list("kind", flat=True),
                Review.objects.values_list("verdict", flat=True),
            )
            transaction.savepoint_rollback(self.start)

    return Crowd


@pytest.mark.parametrize("policy", Policy.values)
def test_any_history(project, town, policy):
    area = box_in(task_at(project, 0, 1), 0, 0, 150, 150)
    project = new_project("four", town / "image.tif", area)
    change_project(project, policy=policy, votes=2)
    people = [create_team_member(f"p{n}", role) for n, role in enumerate([Role.EXPERT, Role.ORGANISER] * 3)]
    seen = set()

    run_state_machine_as_test(
        machine_for(project.pk, people, seen), settings=settings(max_examples=6, stateful_step_count=50)
    )

    assert {"consensus" if policy == "consensus" else "divided", "imported"} <= seen
    assert policy == "solo" or {"confirm", "overturn"} & seen
