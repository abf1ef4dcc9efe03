"""Champions, borrowing and other events, on tables, which need no encoder."""

import csv

import numpy as np
import pytest
from django.core.management import call_command

from hub.errors import HubError
from hub.jobs.models import Job
from hub.jobs.runner import run_now
from hub.progress import silent
from hub.projects.lifecycle import setting_up
from hub.storage.files import stored_path
from labeling.tables.planning import make_table_tasks
from labeling.tasks.batches import footprints_by_split
from tests.play import run_jobs
from training import jobs, scheduling
from training.grades.assessment import assessment_of
from training.models import champion_of

pytestmark = pytest.mark.learns


@pytest.fixture
def event(db, tmp_path, monkeypatch):
    """event(slug, falls) is a survey in which houses of the ages that `falls` accepts have collapsed."""
    monkeypatch.setattr("training.learners.objects.forest.TREES", 5)

    def make(slug, falls, count=500):
        ages = np.random.default_rng(len(slug)).integers(50, size=count)
        rows = [[n, f"v{n % 50}", age, falls and (3 if falls(age) else 1)] for n, age in enumerate(ages)]
        with (tmp_path / "survey.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["id", "village", "age", "damage_grade"], *rows])
        with setting_up(slug=slug, name=slug, recipe="earthquake-damage", policy="solo") as project:
            make_table_tasks(project, tmp_path / "survey.csv", silent, group="village")
        return project

    return make


def test_beat_trains_once_and_again_when_the_columns_change(event):
    project = event("quake", lambda age: age > 30)
    for expected in (1, 1):
        scheduling.schedule()
        run_jobs()
        assert project.trained.count() == expected
    first = champion_of(project)
    assert (first.basis, first.score) == ("split", pytest.approx(1, abs=0.05))

    added = project.footprints.create(source_id="new", group="v1", columns={"age": 45})
    scheduling.schedule()
    run_jobs()

    assert project.trained.count() == 2
    assert champion_of(project) == first, "an equal challenger does not take over"
    assert assessment_of(project).of(np.array([added.pk])).grades == [2]
    assert not stored_path(first.assessment).exists()
    assert not Job.objects.filter(state="failed").exists()


def test_it_learns_nothing_from_the_test_split(event):
    project = event("quake", lambda age: age > 30)
    run_now(jobs.train, project, silent)
    before = assessment_of(project).chances
    tested = project.labels.filter(footprint__in=footprints_by_split(project)["test"])
    type(tested.first())._base_manager.filter(pk__in=tested).update(class_name="medium")

    run_now(jobs.train, project, silent)

    call_command("train", "quake", "--pin", "2")
    assert champion_of(project).metrics["test"]["accuracy"] == 0
    assert assessment_of(project).chances == pytest.approx(before)


def test_another_event_shows_when_it_is_no_better_than_chance(event, organiser, mapper, client):
    project = event("quake", lambda age: age > 30)
    event("alike", lambda age: age > 28)
    event("contrary", lambda age: age < 20)
    run_now(jobs.train, project, silent)

    assert "chance" not in run_now(jobs.evaluate, project, silent, event="alike")
    assert "no better than chance" in run_now(jobs.evaluate, project, silent, event="contrary")

    client.force_login(organiser)
    page = client.get("/projects/quake/model/").text
    assert "Another event: contrary" in page
    assert page.count("No better than chance") == 1
    client.force_login(mapper)
    project.memberships.create(user=mapper)
    assert "contrary" not in client.get("/projects/quake/model/").text


def test_a_borrowed_model_is_used_only_if_it_wins_or_is_pinned(event):
    run_now(jobs.train, event("quake", lambda age: age > 30), silent)
    contrary, bare = event("contrary", lambda age: age < 20), event("ungraded", None)

    run_now(jobs.train, contrary, silent)
    assert "stays champion" in run_now(jobs.borrow, contrary, silent, source="quake")
    assert not champion_of(contrary).is_borrowed

    assert "pin it" in run_now(jobs.borrow, bare, silent, source="quake")
    assert champion_of(bare) is None
    call_command("train", "ungraded", "--pin", "1")
    ages = [row["age"] for row in bare.footprints.order_by("pk").values_list("columns", flat=True)]
    assert np.mean((assessment_of(bare).grades == 2) == (np.array(ages) > 30)) > 0.95


def test_one_answer_alone_teaches_nothing(event):
    project = event("quake", lambda age: False, count=100)
    scheduling.schedule()
    assert not Job.objects.filter(kind="train").exists()
    with pytest.raises(HubError, match="two different answers"):
        run_now(jobs.train, project, silent)
