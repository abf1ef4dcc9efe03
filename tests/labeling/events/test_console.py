import uuid

import pytest

from hub.accounts.models import Role
from hub.projects.roles import has_role
from labeling.events.announcements import announce, for_mapper
from labeling.events.joining import join
from labeling.events.organising import save_event
from labeling.reviews.questions import answer, ask
from labeling.tasks.claims import claim
from labeling.tasks.models import Lease
from tests.labeling.events.steps import ago, prove
from tests.play import finish, judge, map_task, new_project


@pytest.fixture
def console(event, organiser, signed_in):
    return lambda: signed_in(organiser).get(f"/events/{event.pk}/")


@pytest.fixture
def troubles(console):
    return lambda: {
        person.username: [each.text for each in found] for person, found in console().context["troubles"]
    }


def test_a_mapper_who_submits_nothing_is_noticed(event, tasks, mapper, validator, troubles):
    join(event, mapper)
    join(event, validator)
    assert troubles() == {}
    event.participants.update(joined_at=ago(20))
    assert troubles() == {"mapper": ["Nothing submitted after 20 minutes."]}
    map_task(tasks[0], mapper)
    assert troubles() == {}


def test_a_long_hold_and_a_question_are_noticed(event, project, mapper, validator, troubles, console):
    join(event, mapper)
    question = ask(claim(project, mapper, Lease.Purpose.MAP), uuid.uuid4(), "<b>Tent?")
    Lease.objects.update(started_at=ago(16))
    assert troubles() == {"mapper": ["Asks: <b>Tent?", "Has been on one task for 16 minutes."]}
    assert "<b>" not in console().text
    answer(question, validator, "Yes")
    Lease.objects.update(is_ahead=True)
    assert troubles() == {}


def test_returns_low_trust_and_the_backlog_are_noticed(tasks, mapper, validator, troubles, console):
    for task in tasks[:2]:
        assert "returned" not in str(troubles())
        sent = map_task(task, mapper)
        judge(task, validator, "return")
    prove(sent, False, times=5)
    assert troubles()["mapper"] == [
        "Most of their checked work had mistakes.",
        "Work returned 2 times in half an hour.",
    ]
    map_task(tasks[2], mapper)
    (desk,) = console().context["desks"]
    assert (desk.to_map, desk.to_review) == (len(tasks) - 1, 1)


def test_a_good_mapper_is_made_a_validator_here_only(
    event, project, tasks, mapper, validator, console, client
):
    sent = finish(tasks[0], mapper, validator)
    assert console().context["ready"] == []
    prove(sent, True, times=12)
    assert console().context["ready"] == [(mapper, [project])]

    choice = {"person": mapper.pk, "projects": project.pk}
    assert client.post(f"/events/{event.pk}/roles/", choice | {"role": "organiser"}).context["form"].errors
    client.post(f"/events/{event.pk}/roles/", choice | {"role": "validator"})

    mapper.refresh_from_db()
    assert (has_role(mapper, project, Role.VALIDATOR), mapper.role) == (True, Role.MAPPER)
    assert console().context["ready"] == []


def test_a_mapper_gets_the_latest_announcements_of_their_running_events(
    event, project, town, mapper, other_mapper, django_assert_num_queries
):
    join(event, mapper)
    for number in range(5):
        announce(event, str(number))
    with django_assert_num_queries(1):
        assert [each.text for each in for_mapper(mapper, project)] == ["4", "3", "2"]
    assert for_mapper(other_mapper, project) == []
    assert for_mapper(mapper, new_project("other", town / "image.tif")) == []
    save_event(event, ends_at=ago(1))
    assert for_mapper(mapper, project) == []


def test_an_announcement_is_made_and_removed(event, organiser, signed_in):
    client, under = signed_in(organiser), f"/events/{event.pk}/announcements/"
    assert client.post(under, {"text": " "}).status_code == 400
    client.post(under, {"text": "Tea"})
    client.post(f"{under}{event.announcements.get(text='Tea').pk}/remove/")
    assert not event.announcements.exists()
