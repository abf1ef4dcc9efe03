import uuid

import pytest
from django.utils import timezone

from hub.accounts.links import create_link
from hub.accounts.people import create_key
from hub.geo.geojson import geometry_json
from hub.imagery import jobs as imagery_jobs
from hub.imagery.importing import import_imagery
from hub.jobs.models import Job
from hub.jobs.queue import enqueue, finish
from hub.progress import silent
from hub.projects.lifecycle import setting_up
from labeling.deliveries.asking import ask
from labeling.reviews.questions import answer
from labeling.tasks.priorities import put_first
from tests import play
from tests.stac_export.releasing import SCORES, add_champion, publish
from training import jobs
from training.counts.jobs import queue_count


@pytest.fixture
def pages(project, town, mapper, validator, organiser):
    """The address of each page of a hub at work, and who opens it."""
    task = project.tasks.filter(split="train").first()
    roof = play.box_in(task, 20, 30)
    play.map_task(task, mapper, [roof])
    play.judge(task, validator, "accept", comment="")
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
        **_labeling_pages(project, mapper, validator, organiser),
        **dict.fromkeys(_set_up_pages(town), organiser),
    }


def _labeling_pages(project, mapper, validator, organiser):
    """What people wrote is one word each, so that it is not taken for an untranslated sentence."""
    mapped, bare = project.tasks.filter(latest=None).order_by("pk")[:2]
    roofs = [play.box_in(mapped, 20, 30)]
    play.map_task(mapped, mapper, roofs)
    play.judge(mapped, validator, "return", comment="Crooked")
    play.map_task(mapped, mapper, roofs)
    for text in ("Tent?", "Shed?"):
        question = mapped.questions.create(author=mapper, key=uuid.uuid4(), text=text)
    answer(question, validator, "Yes")
    play.add_footprint(project, play.box_in(bare, 20, 30))
    put_first(project, bare.geometry)
    asked = ask(project, timezone.now().date(), bare.geometry, "Kites")
    under = "/projects/town/"
    imagery = [f"{under}imagery/{page}" for page in ("", "request/", f"requests/{asked.pk}/deliver/")]
    return {
        # An address has one reader here, so a query tells the mapper's visit from the organiser's.
        f"{under}?mapper": mapper,
        **dict.fromkeys(imagery, organiser),
        **dict.fromkeys([mapped.get_absolute_url(), bare.get_absolute_url()], validator),
        **dict.fromkeys(["/", under, f"{under}manage/", f"{under}priority/", f"{under}offset/"], organiser),
    }


def _set_up_pages(town):
    """A project at each point of being set up."""
    with setting_up(name="Importing", recipe="buildings") as importing:
        enqueue(imagery_jobs.imagery, importing)
    with setting_up(name="Failed", recipe="roads") as failed:
        job = enqueue(imagery_jobs.imagery, failed)
        finish(failed.jobs.filter(pk=job.pk), Job.State.FAILED, "The imagery is too coarse.")
    with setting_up(name="Imported", recipe="shelters") as imported:
        import_imagery(imported, [town / "image.tif"], silent)
    steps = [f"/projects/{each.slug}/set-up/" for each in (importing, failed, imported)]
    return ["/new-project/", *steps, *(f"{steps[1]}?from={source}" for source in ("address", "search"))]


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
