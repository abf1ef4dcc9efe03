import pytest
from django.utils import timezone

from hub.accounts.links import create_link
from hub.accounts.people import create_key
from hub.geo.geojson import geometry_json
from hub.jobs.models import Job
from hub.jobs.queue import enqueue, finish
from tests import play
from tests.stac_export.releasing import SCORES, add_champion, publish
from training import jobs
from training.counts.jobs import queue_count


@pytest.fixture
def pages(project, mapper, validator, organiser):
    """The address of each page of a hub at work, and who opens it."""
    task = project.tasks.filter(split="train").first()
    roof = play.box_in(task, 20, 30)
    play.finish(task, mapper, validator, [roof])
    add_champion(project)
    project.trained.update(won=True, label_count=1234, report=_report(geometry_json(roof)))
    publish(project, public=False).grants.create(user=mapper)
    create_key(mapper)
    failed = enqueue(jobs.tune, project)
    finish(project.jobs.filter(pk=failed.pk), Job.State.FAILED, "MemoryError")
    running = [enqueue(jobs.train, project).pk, queue_count(project).pk]
    project.jobs.filter(pk__in=running).update(state=Job.State.RUNNING, progress=0.25, due_at=timezone.now())
    return {
        **dict.fromkeys(["/sign-in/", "/sign-up/", "/enter/spent/", create_link(validator)]),
        **dict.fromkeys(["/account/", "/releases/", "/projects/town/counts/", "/nowhere/"], mapper),
        **dict.fromkeys(["/people/", "/releases/town_v1/", "/projects/town/model/"], organiser),
        **dict.fromkeys(["/projects/town/jobs/", f"/jobs/{failed.pk}/", f"/jobs/{running[0]}/"], organiser),
    }


def _report(shape):
    return {
        "scores": [SCORES | {"true": 1500}] * 2,
        "training": {"f1": 0.99},
        "unfamiliar": 0.5,
        "average_precision": 0.71,
        "sizes": [
            {"from_m2": low, "to_m2": high, "true": 500, "found": 350, "false": 80}
            for low, high in [(0, 40), (40, 90), (90, None)]
        ],
        "mistake_counts": {"missed": 450, "merged": 12},
        "mistakes": [{"kind": "missed", "geometry": shape}],
        "pictures": [{"kind": "missed", "focus": shape, "people": [shape], "model": []}],
    }
