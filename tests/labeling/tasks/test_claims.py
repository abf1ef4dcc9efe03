import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import IntegrityError, connection
from django.utils import timezone

from hub.accounts.models import Role
from hub.accounts.people import create_team_member
from hub.recipes.recipe import recipe_source
from labeling.tasks import leases
from labeling.tasks.claims import NothingToDo, TaskUnavailable, claim, in_serving_order
from labeling.tasks.models import Lease, Submission
from labeling.tasks.submitting import submit
from tests.play import box_in, drawn, judge, map_task, new_project, task_at


def lapse(lease):
    Lease.objects.filter(pk=lease.pk).update(expires_at=timezone.now() - timedelta(seconds=1))


def at_once(calls):
    barrier = threading.Barrier(len(calls))

    def run(call):
        try:
            barrier.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


@pytest.mark.parametrize(("task_metres", "tasks"), [(19, 192), (38, 48)])
def test_fifty_clients_at_once_never_share_a_task(transactional_db, api, town, tmp_path, task_metres, tasks):
    (tmp_path / "small.toml").write_text(recipe_source("buildings").replace("= 75", f"= {task_metres}"))
    project = new_project("crowd", town / "image.tif", recipe=str(tmp_path / "small.toml"))
    assert project.tasks.count() == tasks
    clients = [api(create_team_member(f"m{number}", Role.MAPPER)) for number in range(50)]
    replies = at_once([lambda client=client: client.post("/api/projects/crowd/claim/") for client in clients])
    given = [reply.json()["task"]["id"] for reply in replies if reply.status_code == 200]
    assert len(given) == len(set(given)) == min(50, tasks)
    assert {reply.json()["code"] for reply in replies if reply.status_code != 200} <= {"nothing_to_do"}


def test_one_submit_sent_many_times_at_once_is_stored_once(transactional_db, project, mapper):
    lease = claim(project, mapper, "map")
    answer = drawn([box_in(lease.task, 5, 5)])
    assert len({each.pk for each in at_once([lambda: submit(lease, answer)] * 8)}) == 1
    assert Submission.objects.count() == 1


def test_the_database_refuses_a_second_holder(project, mapper, other_mapper):
    task = claim(project, mapper, "map").task
    with pytest.raises(IntegrityError):
        leases.begin(task, other_mapper, "map")


def test_tasks_are_served_by_priority_and_a_reload_resumes(project, mapper, other_mapper):
    first, second = in_serving_order(project.tasks.all())[:2]
    lease = claim(project, mapper, "map")
    assert (lease.task, claim(project, other_mapper, "map").task) == (first, second)
    assert claim(project, mapper, "map") == lease
    with pytest.raises(TaskUnavailable, match="Someone is working"):
        claim(project, mapper, "map", second.pk)


def test_a_renewed_lease_holds_and_a_lapsed_one_is_taken_over(project, mapper, other_mapper, validator, api):
    lease = claim(project, mapper, "map")
    lapse(lease)
    assert api(mapper).post(f"/api/leases/{lease.pk}/renew/").status_code == 200
    assert claim(project, other_mapper, "map").task != lease.task
    lapse(lease)
    assert claim(project, validator, "map").task == lease.task
    assert api(mapper).post(f"/api/leases/{lease.pk}/renew/").json()["code"] == "lease_lost"


def test_work_on_a_lapsed_lease_counts_if_nobody_took_the_task(project, mapper):
    lease = claim(project, mapper, "map")
    lapse(lease)
    assert submit(lease, drawn([])).kind == "mapped"


def test_late_work_is_kept_but_decides_nothing(project, mapper, other_mapper):
    late = claim(project, mapper, "map")
    lapse(late)
    current = claim(project, other_mapper, "map")
    kept = submit(late, drawn([box_in(late.task, 5, 5)]))
    assert (kept.kind, kept.labels.count(), project.tasks.get(pk=late.task_id).state) == ("late", 1, "open")
    assert submit(current, drawn([])).kind == "mapped"


def test_a_task_given_back_goes_to_others_first(project, mapper, other_mapper):
    lease = claim(project, mapper, "map")
    leases.give_back(lease)
    assert claim(project, mapper, "map").task != lease.task
    assert claim(project, other_mapper, "map").task == lease.task


def test_a_returned_task_waits_for_its_own_mapper(project, mapper, other_mapper, validator):
    task = in_serving_order(project.tasks.all()).first()
    map_task(task, mapper)
    judge(task, validator, "return")
    assert claim(project, other_mapper, "map").task != task
    assert claim(project, mapper, "map").task == task


def test_when_all_is_mapped_there_is_nothing_to_do(project, mapper):
    for task in project.tasks.all():
        map_task(task, mapper)
    with pytest.raises(NothingToDo):
        claim(project, mapper, "map")


def test_a_lease_is_of_no_use_to_anyone_else(project, mapper, other_mapper, api):
    lease = claim(project, mapper, "map", task_at(project, 0, 0).pk)
    for action in ("renew", "release", "submit", "review"):
        assert api(other_mapper).post(f"/api/leases/{lease.pk}/{action}/", {"labels": []}).status_code == 404
