import pytest
from playwright.sync_api import expect

from hub.errors import Conflict, NotAllowed
from labeling.reviews.withdrawal import undo, withdraw
from labeling.tasks import states
from labeling.tasks.claims import claim, waiting_for
from tests.axe import serious_findings
from tests.play import box_in, finish, judge, map_task, task_at
from tests.stac_export.releasing import add_champion, publish
from training import champions, scheduling
from training.models import champion_of
from training.withdrawn import tainted


@pytest.fixture
def done(project, mapper, other_mapper, validator):
    """Two tasks by the mapper, the second of them fixed, and one by someone else."""
    project.tasks.update(split="train")
    tasks = [task_at(project, column, 1) for column in range(3)]
    finish(tasks[0], mapper, validator, [box_in(tasks[0], 20, 20)])
    map_task(tasks[1], mapper)
    judge(tasks[1], validator, "fix", [box_in(tasks[1], 20, 20)])
    finish(tasks[2], other_mapper, validator, [box_in(tasks[2], 20, 20)])
    return tasks


def test_it_takes_the_work_out_and_undo_puts_back_what_was_not_redone(
    project, done, mapper, other_mapper, validator, organiser
):
    withdrawal = withdraw(project, mapper, organiser)
    assert (project.labels.count(), project.tasks.filter(state="open").count()) == (1, 11)
    with pytest.raises(NotAllowed, match="withdrawn"):
        claim(project, mapper, "map")
    again = finish(done[0], other_mapper, validator)

    undo(withdrawal, organiser)

    assert (project.labels.count(), project.tasks.get(pk=done[0].pk).accepted) == (2, again)
    assert claim(project, mapper, "map")


def test_what_a_withdrawn_validator_passed_goes_to_an_expert(project, done, validator, expert, organiser):
    withdraw(project, validator, organiser)
    assert (project.labels.count(), waiting_for(project, expert, "audit").count()) == (0, 3)
    judge(done[0], expert, "confirm")
    assert project.labels.count() == 1


def test_it_outlasts_the_persons_account(project, done, mapper, organiser):
    withdraw(project, mapper, organiser)
    mapper.delete()
    states.rebuild(project)
    assert project.labels.count() == 1


def test_models_that_learned_from_it_are_replaced_and_releases_flagged(
    project, done, mapper, organiser, client
):
    add_champion(project)
    project.trained.update(submission_ids=[done[0].accepted_id], pinned=True)
    model, release = champion_of(project), publish(project, public=True)
    collection = f"/stac/collections/{release}_labels"
    withdrawal = withdraw(project, mapper, organiser)

    scheduling.schedule()

    assert (tainted(project), champion_of(project)) == ({model.pk}, None)
    assert project.jobs.filter(kind="train", state="queued").exists()
    with pytest.raises(Conflict, match="withdrawn"):
        champions.pin(project, model.version)
    work, learned = client.get(collection).json()["trainathon:flags"]
    assert (f"{done[0].accepted_id}, {done[1].accepted_id}." in work, "Its model" in learned) == (True, True)
    assert "Holds withdrawn work" in client.get("/releases/").text
    undo(withdrawal, organiser)
    assert "trainathon:flags" not in client.get(collection).json()


def test_an_organiser_does_it_in_one_step_on_the_quality_page(open_page, project, done, organiser):
    page = open_page(organiser, "/projects/town/quality/")
    row = page.get_by_role("listitem").filter(has=page.get_by_text("mapper", exact=True))
    expect(row).to_contain_text("Tasks mapped: 2. Trust:")
    row.get_by_role("button", name="Withdraw their work").click()
    expect(row).to_contain_text("Withdrawn")
    assert (project.labels.count(), serious_findings(page)) == (1, [])
    row.get_by_role("button", name="Undo the withdrawal").click()
    expect(page.get_by_text("The work counts again")).to_be_visible()
    assert project.labels.count() == 3
