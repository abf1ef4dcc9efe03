import pytest
from django.core.management import call_command
from django.utils import timezone

from hub.accounts.audit.reading import DETAILS
from hub.accounts.links import create_link
from hub.accounts.models import AuditEntry, Role
from hub.accounts.people import create_team_member
from labeling.events.joining import join
from labeling.volunteers.leaving import delete_account
from stac_export.models import Schedule
from stac_export.schedules import ask_for_due_releases
from tests import play
from tests.hub.accounts.test_accounts import form
from tests.labeling.events.conftest import event  # noqa: F401
from tests.stac_export.conftest import worked  # noqa: F401

ROOT = "/api/projects/town"


@pytest.fixture
def news(api, organiser, mapper, validator, client):
    """news() is what the API has logged since the last call, oldest first. `client` is the organiser's."""
    client.force_login(organiser)
    reader, seen = api(organiser), [AuditEntry.objects.first().pk]

    def since_last():
        rows = [row for row in reversed(reader.get("/api/audit-log/").json()) if row["id"] > max(seen)]
        seen.extend(row["id"] for row in rows)
        words = ([r["actor"] or r["agent"], r["act"], r["person"], r["subject"], *r["details"]] for r in rows)
        assert client.get("/audit-log/").status_code == 200
        return [" ".join(filter(None, each)) for each in words]

    return since_last


def test_roles_and_ways_in(event, project, news, client, api, organiser, mapper):  # noqa: F811
    for _ in range(2):
        client.post("/people/", {"user": mapper.pk, "role": "validator"})
    api(organiser).patch(f"/api/people/{mapper.pk}/", {"in_team": True})
    call_command("user", "role", "mapper", "--role", "mapper")
    call_command("user", "create", "new", "--role", "expert")
    join(event, mapper)
    client.post(
        f"/events/{event.pk}/roles/", {"person": mapper.pk, "projects": [project.pk], "role": "expert"}
    )
    for action in ("link", "reset"):
        client.post(f"/people/{mapper.pk}/{action}/")
        call_command("user", action, "new")
    assert news() == [
        "organiser role_given mapper validator",
        "organiser role_given mapper validator team",
        "command role_given mapper mapper team",
        "command role_given new expert team",
        "organiser role_given mapper town expert",
        "organiser link_made mapper",
        "command link_made new",
        "organiser password_reset mapper",
        "command password_reset new",
    ]


def test_the_first_organiser(db, client):
    client.post(create_link(None), form("first"))
    entry = AuditEntry.objects.get()
    assert (str(entry), entry.details) == ("role_given by first", ["organiser", "team"])


def test_publishing_and_withdrawing(worked, news, client, api, organiser, mapper):  # noqa: F811
    hub = api(organiser)
    client.post("/projects/town/publish/", {"every": "day"})
    assert news() == ["organiser schedule_set town day private"]
    play.run_jobs()
    for extra in ({}, {}, {"remove": ""}):
        client.post("/releases/town_v1/", {"name": "mapper", **extra})
    hub.put("/api/releases/town_v1/withdrawal/", {"reason": "It shows Asha's house."})
    call_command("release", "restore", "town_v1")
    call_command("publish", "town", "--every", "hour", "--public")
    Schedule.objects.update(due_at=timezone.now())
    ask_for_due_releases()
    play.run_jobs()
    client.post("/projects/town/publish/stop/")
    hub.put(f"{ROOT}/osm/", {"permission": "Its owner's letter"})
    hub.delete(f"{ROOT}/osm/")
    withdrawal = hub.post(f"{ROOT}/withdrawals/", {"person": mapper.pk}).json()["id"]
    hub.post(f"{ROOT}/withdrawals/{withdrawal}/undo/")
    assert news() == [
        "organiser release_published town_v1 private",
        "organiser access_granted mapper town_v1",
        "organiser access_revoked mapper town_v1",
        "organiser release_withdrawn town_v1",
        "command release_restored town_v1",
        "command schedule_set town hour public",
        "schedule release_published town_v2 public",
        "organiser schedule_ended town",
        "organiser offer_made town",
        "organiser offer_ended town",
        "organiser work_withdrawn mapper town",
        "organiser work_restored mapper town",
    ]
    assert set(Schedule.Period.values) <= set(DETAILS)


def test_opening_a_project_and_marking_it_as_sensitive(worked, news, client, api, organiser):  # noqa: F811
    call_command("publish", "town")
    hub = api(organiser)
    hub.patch(f"{ROOT}/", {"is_open": False, "is_sensitive": False})
    for _ in range(2):
        client.post("/projects/town/open/")
    hub.patch(f"{ROOT}/", {"is_sensitive": True})
    hub.post("/api/projects/", {"name": "New", "recipe": "roads", "is_open": True})
    assert news() == [
        "command release_published town_v1 private",
        "organiser project_closed town",
        "organiser project_opened town",
        "organiser sensitive_marked town",
        "organiser release_withdrawn town_v1",
        "organiser project_opened new",
    ]


def test_entries_outlast_an_account_but_no_longer_name_it(news, client, api, mapper):
    leaver = create_team_member("Asha", Role.ORGANISER)
    api(leaver).post(f"/api/people/{mapper.pk}/reset/")
    assert "by Asha" in client.get("/audit-log/").text
    delete_account(leaver, "Asha")
    assert news() == ["command role_given organiser team", "person password_reset mapper"]
    assert client.get("/audit-log/").text.count("a former member") == 2
    assert "Asha" not in str(list(AuditEntry.objects.values()))


def test_entries_are_found_by_name_and_act_and_in_pages(news, client, mapper, monkeypatch):
    client.post(f"/people/{mapper.pk}/reset/")
    for query, count in {"name=MAPP": 2, "act=role_given": 3, "name=organiser&act=password_reset": 1}.items():
        assert len(client.get(f"/api/audit-log/?{query}").json()) == count
        assert len(client.get(f"/audit-log/?{query}").context["entries"]) == count
    monkeypatch.setattr("hub.accounts.audit.api.LISTED", 3)
    last = client.get("/api/audit-log/").json()[-1]["id"]
    assert [each["person"] for each in client.get(f"/api/audit-log/?before={last}").json()] == ["organiser"]


def test_entries_cannot_be_changed_or_removed(mapper):
    entry, all_of_them = AuditEntry.objects.get(), AuditEntry.objects.all()
    for change in (entry.save, entry.delete, all_of_them.delete, lambda: all_of_them.update(subject="x")):
        with pytest.raises(TypeError, match="never"):
            change()
