"""Taking one's data, and deleting one's account."""

import json

import pytest
import shapely
from django.db import models
from django.test import Client

from hub.accounts.links import create_link
from hub.accounts.models import Role, User
from hub.accounts.people import create_team_member
from labeling.reviews.models import Question, Review
from labeling.tasks import states
from labeling.tasks.claims import claim
from labeling.tasks.models import Label, Lease, Submission
from labeling.volunteers.exporting import relations
from labeling.volunteers.leaving import delete_account
from tests import play


def export(client):
    reply = client.get("/api/me/export/")
    assert reply["Content-Disposition"].startswith("attachment")
    return b"".join(reply.streaming_content).decode()


def derived(project):
    columns = ("state", "level", "latest", "accepted", "awaits_audit")
    return list(project.tasks.order_by("pk").values_list(*columns)), set(project.labels.values_list("pk"))


def test_the_export_has_their_labels_and_every_row_that_points_at_them(api, worked, mapper):
    data = json.loads(export(api(mapper)))
    assert data["account"]["username"] == "mapper"
    assert data["labels"]["type"] == "FeatureCollection"
    assert len(data["labels"]["features"]) == 8
    first = shapely.geometry.shape(data["labels"]["features"][0]["geometry"])
    assert worked[0].geometry.contains(first)
    assert "One is a car." in [each["comment"] for each in data["feedback"]]
    assert data["records"]["reviews.question.author"][0]["answer"] == "Yes, map it."
    sizes = {name: len(rows) for name, rows in data["records"].items()}
    assert sizes["tasks.submission.author"] == sizes["tasks.lease.holder"] == 4
    assert sizes["accounts.apikey.user"] == 1
    assert len(sizes) == len(relations()) > len(User._meta.related_objects)


def test_the_export_has_no_secrets_and_nothing_of_others(api, worked, mapper, validator):
    create_link(mapper)
    text = export(api(mapper))
    secrets = [mapper.password, mapper.keys.get().digest, mapper.signinlink_set.get().digest]
    for hidden in [*secrets, "validator", "other-mapper", "For another", "A shed?", '"answered_by"']:
        assert hidden not in text
    answers = export(api(validator))
    assert "Yes, map it." in answers
    assert "A tent?" not in answers


def test_no_table_keeps_an_account_from_being_deleted():
    assert {each.on_delete for each in relations()} <= {models.CASCADE, models.SET_NULL}


def test_deleting_leaves_the_history_anonymous_and_the_states_alone(
    worked, project, mapper, validator, expert
):
    play.judge(worked[0], expert, "confirm")
    before, rows = derived(project), [each.objects.count() for each in (Submission, Label, Review, Question)]
    for user in list(User.objects.all()):
        delete_account(user, user.username)
    assert [each.objects.count() for each in (Submission, Label, Review, Question)] == rows
    assert not Submission.objects.exclude(author=None).exists()
    assert derived(project) == before
    states.rebuild(project)
    assert derived(project) == before
    assert {str(each).rpartition(" by ")[2] for each in Review.objects.all()} == {"a former member"}


def test_others_carry_on_with_their_tasks(client, worked, project, mapper, other_mapper, validator):
    claim(project, mapper, Lease.Purpose.MAP, worked[6].pk)
    delete_account(mapper, "mapper")
    for task in (worked[6], worked[2]):
        play.map_task(task, other_mapper)
    play.judge(worked[3], validator, "accept")
    assert [worked[n].state for n in (6, 2, 3)] == ["submitted", "submitted", "accepted"]
    client.force_login(validator)
    assert client.get(worked[0].get_absolute_url()).status_code == 200


def test_the_page_asks_for_the_name_and_ends_every_session(client, mapper):
    elsewhere = Client()
    for each in (client, elsewhere):
        each.force_login(mapper)
    assert "Nothing was deleted" in client.post("/account/delete/", {"name": "yes"}).text
    assert "Your account is deleted" in client.post("/account/delete/", {"name": "Mapper"}, follow=True).text
    assert not User.objects.exists()
    assert elsewhere.get("/api/me/").status_code == 401


@pytest.mark.parametrize("body", [{}, {"name": "other"}, {"name": ["mapper"]}, []])
def test_the_api_asks_for_the_name_too(api, mapper, body):
    client = api(mapper)
    assert client.post("/api/me/delete/", body).status_code == 400
    assert client.post("/api/me/delete/", {"name": "mapper"}).status_code == 204
    assert client.get("/api/me/").status_code == 401


def test_the_last_organiser_stays(api, organiser):
    client, body = api(organiser), {"name": "organiser"}
    assert "needs an organiser" in client.post("/api/me/delete/", body).json()["detail"]
    create_team_member("next", Role.ORGANISER)
    assert client.post("/api/me/delete/", body).status_code == 204
