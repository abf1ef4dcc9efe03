import csv
import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from hub.projects.lifecycle import change_project
from labeling.events.joining import join, join_as_newcomer
from labeling.events.organising import save_event
from labeling.reviews.models import Review
from labeling.tasks.answers import Drawn
from labeling.tasks.models import Submission
from labeling.tasks.recording import record
from labeling.tasks.submitting import Ending
from tests.labeling.events.steps import ago, boxes, points, prove, standings, unhurried
from tests.play import add_footprint, finish, judge, map_task


def test_work_earns_only_while_it_is_accepted(event, tasks, mapper, validator, expert):
    task = tasks[0]
    map_task(task, mapper, boxes(task, 2))
    assert (points(event), standings(event).progress.mapped) == ({}, 0)

    unhurried(judge(task, validator, "accept"))
    progress = standings(event).progress
    assert (points(event), progress.mapped, progress.validated) == ({"mapper": 13, "validator": 20}, 2, 2)

    unhurried(judge(task, expert, "overturn"))
    assert (points(event), standings(event).progress.mapped) == ({"expert": 20}, 0)


def test_returned_work_earns_nothing_when_someone_else_finishes(
    event, tasks, mapper, other_mapper, validator
):
    task = tasks[0]
    map_task(task, mapper, boxes(task, 3))
    unhurried(judge(task, validator, "return"))
    assert points(event) == {"validator": 20}
    finish(task, other_mapper, validator, boxes(task, 1))
    assert points(event) == {"validator": 20, "other-mapper": 9}


def test_keeping_earns_less_than_drawing(event, project, tasks, mapper, other_mapper, validator):
    kept = [Drawn(box, footprint=add_footprint(project, box).pk) for box in boxes(tasks[0], 3)]
    finish(tasks[0], mapper, validator, kept)
    finish(tasks[1], other_mapper, validator, boxes(tasks[1], 3))
    assert points(event) == {"mapper": 8, "other-mapper": 17}

    begun = map_task(tasks[2], other_mapper, boxes(tasks[2], 2), Ending.GIVE_BACK)
    finish(tasks[2], mapper, validator, [Drawn(each.geometry, label=each.pk) for each in begun.labels.all()])
    assert points(event) == {"mapper": 8 + 7, "other-mapper": 17}


def test_a_fix_halves_the_points_and_gives_none_for_what_was_missed(event, tasks, mapper, validator):
    task = tasks[0]
    sent = map_task(task, mapper, boxes(task, 2))
    kept = [Drawn(each.geometry, label=each.pk) for each in sent.labels.all()]
    judge(task, validator, "fix", kept + boxes(task, 6)[2:])
    prove(sent, False)
    assert (points(event), standings(event).progress.mapped) == ({"mapper": round(13 / 2)}, 6)


def test_unreviewed_work_goes_by_trust_and_haste_earns_nothing(event, project, tasks, mapper, other_mapper):
    change_project(project, policy="solo")
    map_task(tasks[0], other_mapper, boxes(tasks[0], 5), seconds=2)
    map_task(tasks[1], mapper, boxes(tasks[1], 5), seconds=90)
    progress = standings(event).progress
    assert (points(event), progress.mapped, progress.validated) == ({"mapper": 15}, 10, 0)

    prove(map_task(tasks[2], mapper, seconds=90), False, times=5)
    assert points(event) == {}


def test_reviews_that_are_hasty_wrong_or_nobodys_earn_nothing(event, tasks, mapper, validator):
    sent = map_task(tasks[0], mapper)
    review = judge(tasks[0], validator, "accept")
    assert "validator" not in points(event)
    unhurried(review)
    assert points(event)["validator"] == 20
    prove(sent, False, validator, of_review=True)
    assert "validator" not in points(event)
    Review.objects.update(reviewer=None)
    assert [each.name for each in standings(event).people] == ["mapper"]


@pytest.mark.parametrize("kind", ["vote", "gold"])
def test_votes_and_gold_tasks_earn_by_evidence(event, tasks, mapper, kind):
    trial = record(tasks[0], [], kind=kind, author=mapper)
    assert points(event) == {}
    prove(trial, True)
    assert (points(event), standings(event).progress.mapped) == ({"mapper": 20}, 0)
    prove(trial, False)
    assert points(event) == {}


def test_only_what_was_submitted_in_the_events_time_counts(event, tasks, mapper, validator):
    save_event(event, ends_at=ago(10), goal_unit="tasks")
    for task, minutes in zip(tasks, [70, 30, 5], strict=False):
        sent = map_task(task, mapper, boxes(task, 2))
        unhurried(judge(task, validator, "accept"))
        Submission.objects.filter(pk=sent.pk).update(created_at=ago(minutes))
    assert (points(event), standings(event).progress.mapped) == ({"mapper": 13}, 1)


def test_teams_add_up_and_equals_share_a_rank(event, tasks, mapper, other_mapper, validator):
    join_as_newcomer(event, "idle", "Red")
    for task, person in zip(tasks, [mapper, other_mapper], strict=False):
        join(event, person, "Blue")
        finish(task, person, validator, boxes(task, 1))
    found = standings(event)
    assert [each.rank for each in found.people] == [1, 1, 3, 3]
    assert [(each.name, each.points, each.members) for each in found.teams] == [
        ("Blue", 18, 2),
        ("Red", 0, 1),
    ]


def test_the_finish_follows_the_last_half_hour(event, tasks, mapper, validator):
    finish(tasks[0], mapper, validator, boxes(tasks[0], 2))
    Review.objects.update(created_at=ago(40))
    assert standings(event).progress.finish is None
    finish(tasks[1], mapper, validator, boxes(tasks[1], 2))
    progress = standings(event).progress
    assert progress.per_hour == 4
    assert (progress.finish - timezone.now()) / timedelta(minutes=1) == pytest.approx(90, abs=1)


@pytest.mark.parametrize("page", ["", "projector/"])
def test_queries_do_not_grow_with_the_room(event, tasks, organiser, validator, signed_in, page):
    client, counts = signed_in(organiser), []
    for batch in (tasks[:1], tasks[1:8]):
        for task in batch:
            finish(task, join_as_newcomer(event, f"n{task.pk}", f"t{task.pk}"), validator, boxes(task, 2))
        with CaptureQueriesContext(connection) as queries:
            assert client.get(f"/events/{event.pk}/{page}").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 20


def test_the_csv_opens_in_excel_and_holds_no_formula(event, organiser, signed_in):
    join_as_newcomer(event, "@é", '=1+1;-2,"x"')
    content = signed_in(organiser).get(f"/events/{event.pk}/report.csv").content
    assert content.startswith(b"\xef\xbb\xbf")
    _, row = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert row == ["1", "'@é", "'=1+1;'-2,\"x\"", "0", "0", "0", "0"]
