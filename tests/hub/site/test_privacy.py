"""Every route is tried on closed projects and private releases, with their real names and numbers."""

import re

from django.test import Client

from hub.accounts.models import Role, User
from hub.projects.models import Project
from tests.hub.site.busy import Busy
from tests.hub.site.test_permissions import routes
from tests.play import new_project

SECRET = "Hidden"
# Each of these names something that belongs to a project, an event or a source.
OWNED = re.compile(r":(slug|(?!key_)\w+_id|release|collection|item|token)>|releases/<")
FILES = [
    "tiles/<slug:key>",
    "tiles/<slug:kind>",
    "photos/",
    "examples/<int",
    "stac/files/",
    "jobs/<",
    "stac/archive/",
]


def client_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def test_nothing_of_a_closed_project_reaches_anyone_outside_it(db, town, tmp_path):
    hub = Busy(town, tmp_path, SECRET, public=False)
    Project.objects.update(is_open=False)
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(username=f"person-{user.pk}")
    # One mapper holds leases from while the projects were open.
    former = hub.people["mapper"]
    User.objects.filter(pk=former.pk).update(in_team=False)
    for rows in (former.memberships, former.participations):
        rows.all().delete()
    new_project("open", town / "image.tif")
    organiser = client_of(hub.people["organiser"])
    stranger = client_of(User.objects.create(username="stranger", role=Role.EXPERT))
    outsiders = [client_of(None), client_of(former), stranger]

    # A join code is its own key, and signing out would end the test's sessions.
    tried = [route for route in routes() if not route.startswith(("join/<", "sign-out/"))]
    addresses = {hub.address(route, slug): route for route in tried for slug in ("town", "storm")}
    for address, route in addresses.items():
        for client in outsiders:
            for reply in (client.get(address), *([client.post(address)] if OWNED.search(route) else [])):
                is_refused = reply.status_code in (401, 403, 404, 405) or "/sign-in/" in reply.get(
                    "Location", ""
                )
                assert is_refused or not OWNED.search(route), address
                # People may take their own data with them.
                assert SECRET.encode() not in reply.getvalue() or route == "api/me/export/", address

    # The name of an open project is no way to another's things.
    for route in tried:
        if re.search(r":slug>.*:(\w+_id|key)>", route):
            for address in {
                hub.address(route, slug).replace(f"/{slug}/", "/open/") for slug in ("town", "storm")
            }:
                for reply in (stranger.get(address), stranger.post(address)):
                    assert reply.status_code >= 400, address

    # The refusals above were for want of access, and not because nothing was there.
    for part in FILES:
        assert any(
            organiser.get(each).status_code == 200 for each, route in addresses.items() if part in route
        ), part
