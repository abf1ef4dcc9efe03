from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from hub.jobs.models import Job
from hub.jobs.queue import cancel, recover
from tests.play import box_in, finish, judge, map_task, run_jobs
from training import scheduling
from training.examples import learnable_submissions
from training.jobs import ask_for_training
from training.scheduling import schedule


@pytest.fixture
def accept(project, mapper, validator):
    def one(split="train"):
        task = project.tasks.filter(split=split, state="open").first()
        finish(task, mapper, validator, [box_in(task, 30, 30)])
        return task

    return one


def training_is_asked_for():
    schedule()
    return Job.objects.filter(kind="train", state="queued").exists()


def test_the_first_accepted_task_outside_the_test_split_starts_training(project, accept, other_mapper):
    waiting = project.tasks.filter(split="train").last()
    map_task(waiting, other_mapper, [box_in(waiting, 30, 30)])
    accept("test")
    assert not training_is_asked_for()
    accept("validation")
    assert training_is_asked_for()
    schedule()
    assert Job.objects.filter(kind="train").count() == 1


def test_deep_training_waits_for_its_hour_without_holding_up_the_rest(project, accept):
    hour = (timezone.localtime() - timedelta(minutes=5)).time()
    first, job = (ask_for_training(project, deep=True, at=hour) for _ in range(2))
    assert timedelta(hours=22) < job.due_at - timezone.now() < timedelta(hours=25)
    recover()
    assert [Job.objects.get(pk=each.pk).state for each in (first, job)] == ["cancelled", "scheduled"]
    accept()
    assert training_is_asked_for()
    Job.objects.update(due_at=timezone.now())
    recover()
    assert Job.objects.get(pk=job.pk).state == "queued"


def test_enough_new_work_trains_at_once_and_a_little_after_a_wait(project, accept, add_model):
    accept()
    add_model(submission_ids=list(learnable_submissions(project)))
    assert not training_is_asked_for()
    accept()
    assert not training_is_asked_for()
    project.trained.update(created_at=F("created_at") - timedelta(minutes=1))
    assert training_is_asked_for()

    Job.objects.all().delete()
    add_model(submission_ids=list(learnable_submissions(project)), seconds=0)
    for _ in range(scheduling.ENOUGH_TASKS):
        accept()
    assert training_is_asked_for()


def test_overturned_work_is_trained_out(project, accept, add_model, expert, monkeypatch):
    monkeypatch.setattr(scheduling, "TRICKLE", timedelta(0))
    task, _ = accept(), accept()
    add_model(submission_ids=list(learnable_submissions(project)), seconds=0)
    assert not training_is_asked_for()
    judge(task, expert, "overturn")
    assert training_is_asked_for()


def test_a_cancelled_job_is_not_started_again_at_once(accept):
    accept()
    schedule()
    cancel(Job.objects.get(kind="train"))
    assert not training_is_asked_for()


def test_without_weights_mapping_goes_on_and_the_page_says_why(accept, mapper, client, settings, tmp_path):
    settings.ENCODER = str(tmp_path)
    accept()
    schedule()
    run_jobs()
    client.force_login(mapper)
    page = client.get("/projects/town/").text
    assert "There is no model" in page
    assert "model.safetensors" in page
    assert client.post("/api/projects/town/claim/").status_code == 200

    assert not training_is_asked_for()
    Job.objects.update(finished_at=F("finished_at") - scheduling.PAUSE)
    assert training_is_asked_for()
    assert Job.objects.filter(kind="train").count() == 1


def test_a_new_model_gets_time_to_suggest_however_much_news_there_is(project, accept, add_model):
    add_model(seconds=20)
    for _ in range(scheduling.ENOUGH_TASKS):
        accept()
    assert not training_is_asked_for()
    project.trained.update(created_at=F("created_at") - timedelta(seconds=21))
    assert training_is_asked_for()
