import numpy as np
import pytest

from hub.errors import Conflict
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.jobs.runner import run_queued
from tests.play import run_jobs
from training import jobs
from training.counts import sweeping
from training.counts.asking import ask
from training.counts.jobs import queue_count
from training.counts.models import Chunk, Sweep
from training.counts.structures import STRUCTURE


@pytest.fixture(autouse=True)
def a_chunk_a_task(monkeypatch):
    monkeypatch.setattr(sweeping, "CHUNK_TILES", 1)


def test_it_makes_way_for_training_and_goes_on_where_it_stopped(project, finds, add_model):
    add_model()
    job = queue_count(project)
    training = enqueue(jobs.train, project, deep=False)
    run_queued(job.pk)
    first = Chunk.objects.get()
    assert ask(project).count.footing == "not_counted"
    assert list(Job.objects.filter(state="queued")) == [queue_count(project), training]

    training.delete()
    run_jobs()
    assert Chunk.objects.order_by("pk").first() == first
    stored = np.frombuffer(b"".join(Chunk.objects.values_list("structures", flat=True)), STRUCTURE)
    assert len(stored) == ask(project).count.total.structures.estimate == len(finds)


def test_an_older_models_count_says_so_until_it_is_replaced(counted, add_model):
    add_model()
    queue_count(counted)
    answer = ask(counted)
    assert (answer.count.model, answer.count.is_stale) == (1, True)
    assert "from an older model" in answer.reasons[-1]
    run_jobs()
    assert (ask(counted).count.is_stale, Sweep.objects.get().model.version) == (False, 2)


def test_it_needs_a_model_that_is_still_kept(project, add_model):
    with pytest.raises(Conflict, match="no model"):
        queue_count(project)
    add_model(weights="")
    queue_count(project)
    run_jobs()
    assert "Count again" in Job.objects.get(state="failed").message
