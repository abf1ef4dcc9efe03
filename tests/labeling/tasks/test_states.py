"""Whatever people do, in whatever order, stored state agrees with history."""

import contextlib
import random
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from hub.accounts.models import Role
from hub.accounts.people import create_team_member
from hub.errors import HubError
from hub.progress import silent
from labeling.reviews.models import Review, Verdict
from labeling.reviews.reviewing import review
from labeling.tasks import leases, states
from labeling.tasks.claims import claim, claim_ahead
from labeling.tasks.importing import import_labels
from labeling.tasks.models import Label, Lease, Submission, Task
from labeling.tasks.submitting import Ending, submit
from labeling.tasks.totals import totals
from tests.play import box_in, drawn, geojson_file, new_project, task_at


def derived(project):
    tasks = (
        Task.with_divided.filter(project=project)
        .order_by("pk")
        .values_list("state", "level", "latest", "accepted", "awaits_audit")
    )
    return list(tasks), set(project.labels.values_list("pk", flat=True))


def shapes_for(task, dice):
    """Some lie across a border, where a neighbour may draw them too."""
    side = 76 / 2 ** len(task.part)
    spots = [(-4, 8), (side - 4, 8), (8, -4), (8, side - 4), (5, 5)]
    return [
        box_in(task, x + dice.uniform(-1, 1), y + dice.uniform(-1, 1), 9, 9) for x, y in dice.sample(spots, 3)
    ]


@pytest.mark.parametrize("seed", range(6))
def test_stored_state_agrees_with_a_rebuild(project, town, tmp_path, seed):
    dice = random.Random(seed)
    area = box_in(task_at(project, 0, 1), 0, 0, 150, 150)
    project = new_project("four", town / "image.tif", area, policy=["review", "sample", "solo"][seed % 3])
    people = [
        create_team_member(f"p{number}", role)
        for number, role in enumerate([Role.EXPERT, Role.ORGANISER] * 3)
    ]
    tasks, held, answered = list(project.tasks.all()), [], set()

    def take():
        purpose = dice.choice(list(Lease.Purpose))
        held.append(claim(project, dice.choice(people), purpose, dice.choice([None, dice.choice(tasks).pk])))

    def fetch_ahead():
        held.append(claim_ahead(project, dice.choice(people), dice.choice(list(Lease.Purpose))))

    def answer():
        lease = held.pop(dice.randrange(len(held))) if held else claim(project, dice.choice(people), "map")
        if lease.purpose == "map":
            (ending,) = dice.choices(list(Ending), [12, 1, 1, 1])
            answered.add(submit(lease, drawn(shapes_for(lease.task, dice)), ending).pk)
            return
        verdict = Verdict(
            dice.choice(
                ["accept", "fix", "return", "return"]
                if lease.purpose == "review"
                else ["confirm", "overturn"]
            )
        )
        corrects = verdict == "fix" or (verdict == "overturn" and dice.random() < 0.5)
        review(lease, verdict, "Why.", drawn(shapes_for(lease.task, dice)) if corrects else None)

    def lapse():
        Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    def give_back():
        if held:
            leases.give_back(dice.choice(held))

    def bring_labels():
        task = dice.choice(tasks)
        complete = geojson_file(tmp_path / "in.geojson", [box_in(task, 0, 0, dice.choice([30, 80]), 80)])
        import_labels(
            project, geojson_file(tmp_path / "labels.geojson", shapes_for(task, dice)), complete, silent
        )

    for step in dice.choices(
        [take, fetch_ahead, answer, lapse, give_back, bring_labels], [14, 2, 11, 1, 1, 1], k=150
    ):
        with contextlib.suppress(HubError):
            step()
        assert sum(task.geometry.area for task in project.tasks.all()) == pytest.approx(area.area)
        assert totals(project).percent_accepted <= 100

    assert answered <= set(Submission.objects.values_list("pk", flat=True))
    assert Review.objects.exists()
    assert (
        not Review.objects.filter(reviewer=F("submission__author"))
        .exclude(submission__kind="combined")
        .exists()
    )
    assert not Review.objects.filter(reviewer=F("audited__reviewer")).exists()
    assert (
        not Label.objects.filter(standing_in=project)
        .exclude(submission__task__accepted=F("submission"))
        .exists()
    )
    stored = derived(project)
    states.rebuild(project)
    assert derived(project) == stored
