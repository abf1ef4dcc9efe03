"""Every route has a rule, and every role is tried against it."""

import re
import uuid

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from hub.accounts.models import Role, User
from hub.jobs.queue import enqueue
from hub.projects.lifecycle import change_project
from training import jobs

ANYONE, MAPPER, VALIDATOR, EXPERT, ORGANISER = None, *Role
# Label Studio has a password of its own, and no role stands in for it.
NOBODY = "nobody"
P = "projects/<slug:slug>/"
E = "events/<int:event_id>/"
STAC = [
    *("", "api", "conformance", "search", "collections", "datasets", "models", "models/<slug:item>"),
    *(f"collections/<slug:collection>{part}" for part in ("", "/items", "/items/<slug:item>")),
    *(
        f"{root}{part}"
        for root in ("catalog/<slug:release>", "archive/<slug:collection>")
        for part in ("", "/info")
    ),
    "datasets/<slug:release>",
    "files/<re:collection>/<re:name>",
]
TILE = "<int:z>/<int:x>/<int:y>.png"
# The least role that may GET each route and, where it differs, that may change anything there.
RULES = {
    **dict.fromkeys(
        [
            "sign-in/",
            "sign-up/",
            "healthz",
            "language/",
            "language/catalog.js",
            "api/schema/",
            "api/<path:rest>",
        ],
        ANYONE,
    ),
    **dict.fromkeys(
        ["", "account/", "account/keys/", "account/keys/<int:key_id>/revoke/", "api/me/"], MAPPER
    ),
    **dict.fromkeys([P, f"{P}map/", f"{P}tasks/<int:task_id>/", f"api/{P}claim/", f"api/{P}status/"], MAPPER),
    **dict.fromkeys(
        [f"api/{P}tasks/<int:task_id>/", f"api/{P}tiles/<slug:key>/<int:z>/<int:x>/<int:y>"], MAPPER
    ),
    **{
        f"api/leases/<uuid:lease_id>/{action}/": MAPPER
        for action in ("start", "renew", "release", "submit", "review", "ask")
    },
    **{f"{root}{P}tasks/<int:task_id>/complete/": VALIDATOR for root in ("", "api/")},
    **{f"{root}{P}priority/": ORGANISER for root in ("", "api/")},
    **{f"{root}{P}{part}/": ORGANISER for root in ("", "api/") for part in ("seed", "footprints/detect")},
    **{f"{root}recipes/{part}": ORGANISER for root in ("", "api/") for part in ("", "<slug:name>/")},
    **{f"recipes/<slug:name>{part}": ORGANISER for part in (".toml", "/copy/", "/delete/")},
    "new-recipe/": ORGANISER,
    **{f"{P}imagery/{part}": ORGANISER for part in ("", "add/", "request/")},
    **{
        f"{P}imagery/requests/<int:number>{part}": ORGANISER for part in (".geojson", "/deliver/", "/remove/")
    },
    **{
        f"api/{P}imagery/{part}": ORGANISER for part in ("requests/", "requests/<int:number>/", "deliveries/")
    },
    "api/imagery/search/": ORGANISER,
    **{
        f"{P}{page}/": ORGANISER
        for page in ("set-up/preview", "set-up/other-imagery", "earlier-imagery", "fetch-osm")
    },
    **dict.fromkeys(["api/uploads/", "api/uploads/<slug:key>/"], ORGANISER),
    "api/leases/<uuid:lease_id>/trace/": MAPPER,
    f"api/{P}questions/": MAPPER,
    **dict.fromkeys(
        ["my-work/", f"{P}my-work/", "account/delete/", "api/me/export/", "api/me/delete/"], MAPPER
    ),
    **{
        f"{root}{P}{part}/": EXPERT
        for root in ("", "api/")
        for part in ("quality", "tasks/<int:task_id>/gold")
    },
    **{f"{root}{P}submissions/<int:submission_id>/dispute/": MAPPER for root in ("", "api/")},
    **{f"{root}{P}withdrawals/<int:withdrawal_id>/undo/": ORGANISER for root in ("", "api/")},
    **dict.fromkeys([f"api/{P}withdrawals/", f"{P}people/<int:user_id>/withdraw/"], ORGANISER),
    **{f"{root}{P}questions/<int:question_id>/answer/": VALIDATOR for root in ("", "api/")},
    f"api/{P}offset/": (MAPPER, ORGANISER),
    f"api/{P}photos/<int:photo_id>.jpg": MAPPER,
    **dict.fromkeys([f"{P}attach/<slug:kind>/", f"{P}attachments/<str:name>/remove/"], ORGANISER),
    **{f"api/{P}attachments/{part}": ORGANISER for part in ("", "<str:name>/")},
    **dict.fromkeys([f"{P}offset/", f"{P}examples/<int:example_id>/remove/"], ORGANISER),
    **dict.fromkeys([f"{P}practice/", f"{P}examples/<int:example_id>.webp"], MAPPER),
    **dict.fromkeys(
        ["practice/tiles/<slug:when>/<int:z>/<int:x>/<int:y>.webp", "practice/examples/<slug:name>.webp"],
        MAPPER,
    ),
    f"api/{P}trace/": ORGANISER,
    f"api/{P}labels/unmatched/": ORGANISER,
    f"api/{P}table/": ORGANISER,
    f"{P}review/": VALIDATOR,
    f"{P}model/": MAPPER,
    **{f"{P}model/{page}/": ORGANISER for page in ("champion", "borrow", "tune", "evaluate")},
    f"{P}model/<int:version>/mistakes/<int:index>.webp": ORGANISER,
    **{f"api/{P}{part}/": ORGANISER for part in ("champion", "borrow", "trials")},
    f"api/{P}report/": MAPPER,
    f"{P}audit/": EXPERT,
    **dict.fromkeys(
        ["people/", "people/<int:user_id>/link/", "new-project/", "jobs/<int:job_id>/"], ORGANISER
    ),
    **{
        f"{P}{page}/": ORGANISER
        for page in ("set-up", "discard", "manage", "open", "jobs", "train", "publish")
    },
    **{f"api/{P}{part}/": ORGANISER for part in ("imagery", "footprints", "footprints/osm", "jobs")},
    **{f"api/jobs/<int:job_id>/{action}": ORGANISER for action in ("", "cancel/", "retry/")},
    **{f"api/{P}{part}": (MAPPER, ORGANISER) for part in ("", "tasks/", "labels/", "models/", "releases/")},
    **dict.fromkeys(
        [
            f"{P}publish/stop/",
            f"api/{P}releases/schedule/",
            "releases/<slug:name>/withdraw/",
            "api/releases/<slug:name>/withdrawal/",
        ],
        ORGANISER,
    ),
    **{
        f"{root}{page}": ORGANISER
        for root in ("", "api/")
        for page in ("audit-log/", "people/<int:user_id>/reset/")
    },
    **dict.fromkeys(["api/people/", "api/people/<int:user_id>/"], ORGANISER),
    "api/datasets/": MAPPER,
    **dict.fromkeys(["sources/<slug:name>/remove/", "api/sources/<slug:name>/"], ORGANISER),
    **{f"{root}sources/{part}": ORGANISER for root in ("", "api/") for part in ("", "<slug:name>/refresh/")},
    "datasets/<int:dataset_id>/": ORGANISER,
    **{f"api/datasets/<int:dataset_id>/{way}/": ORGANISER for way in ("labels", "project", "model")},
    "api/projects/": (MAPPER, ORGANISER),
    **{f"{root}{P}counts/": MAPPER for root in ("", "api/")},
    **{f"{root}{P}counts/refresh/": ORGANISER for root in ("", "api/")},
    **{
        f"{P}explorer/{part}": ORGANISER
        for part in (
            "",
            "print/",
            "districts/remove/",
            "zones/",
            "footprint/",
            "<int:z>/<int:x>/<int:y>.json",
        )
    },
    **{
        f"api/{P}{part}": ORGANISER
        for part in ("totals/", "districts/", "scores/", "totals.csv", "footprints.csv", "grades.gpkg")
    },
    **{f"api/{P}label-studio/{action}": ORGANISER for action in ("", "send/", "fetch/")},
    **dict.fromkeys([f"{P}label-studio/", f"{P}osm/offer/"], ORGANISER),
    **{
        f"bridges/label-studio/<int:studio_id>/{call}": NOBODY
        for call in ("health", "setup", "predict", "webhook")
    },
    **dict.fromkeys(
        [f"{P}josm/", f"{P}josm/<uuid:lease_id>/", f"{P}osm/", f"api/{P}osm/lacking.osm"], MAPPER
    ),
    **{f"api/leases/<uuid:lease_id>/josm/{action}": MAPPER for action in ("", "submit/")},
    f"api/{P}osm/": (MAPPER, ORGANISER),
    # The token in each of these is its key. The bridges' own tests try wrong and spent ones.
    "bridges/pictures/<str:token>.webp": ANYONE,
    **{f"bridges/josm/<str:token>/{file}": ANYONE for file in ("task-<int:task_id>.osm", TILE)},
    **{f"bridges/osm/<slug:token>/{file}": ANYONE for file in ("lacking.osm", "lacking.geojson", TILE)},
    **dict.fromkeys(["join/", "join/<str:code>/"], ANYONE),
    **dict.fromkeys(["events/", "events/new/", "api/events/"], ORGANISER),
    **{f"{root}{E}{part}": ORGANISER for root in ("", "api/") for part in ("", "code/", "announcements/")},
    **{f"{E}{part}": ORGANISER for part in ("edit/", "roles/", "report/", "report.csv")},
    **dict.fromkeys([f"{E}announcements/<int:announcement_id>/remove/", f"api/{E}standings/"], ORGANISER),
    f"{E}projector/": MAPPER,
    # Anyone may ask, and is given only the releases that are open to them.
    **dict.fromkeys(
        ["releases/", "releases/<slug:name>/tiles/<slug:kind>/<int:z>/<int:x>/<int:y>.webp"], ANYONE
    ),
    **{f"stac/{part}": ANYONE for part in STAC},
}
# These go by a token or by a release's grants, or end the session. They have their own tests.
ELSEWHERE = {"sign-out/", "set-up/<slug:token>/", "enter/<slug:token>/", "releases/<slug:name>/"}


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        # A regular expression's groups are written as a path's parameters are.
        route = prefix + re.sub(r"\(\?P<(\w+)>.*?\)(?=/\(|\$)", r"<re:\1>", str(entry.pattern)).strip("^$")
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


@pytest.fixture
def address(project):
    values = {
        "slug": project.slug,
        "task_id": project.tasks.first().pk,
        "job_id": enqueue(jobs.train, project).pk,
        "user_id": User.objects.create(username="someone").pk,
        "lease_id": uuid.uuid4(),
        "key": project.layers.get().key,
    }
    return lambda route: "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(values.get(match[1], 0)), route)


def signed_in(role, **fields):
    client = Client()
    if role:
        client.force_login(User.objects.create(username=role, role=role, **fields))
    return client


def test_every_route_has_a_rule():
    assert set(routes()) == set(RULES) | ELSEWHERE


@pytest.mark.parametrize("role", [None, *Role])
def test_each_role_gets_what_the_rules_say(address, role):
    client, order = signed_in(role), [None, *Role, NOBODY]
    for route, rule in RULES.items():
        reading, writing = rule if isinstance(rule, tuple) else (rule, rule)
        for method in ("get", "post", "put", "patch", "delete"):
            reply = getattr(client, method)(address(route))
            refused = reply.status_code in (401, 403) or reply.get("Location", "").startswith("/sign-in/?")
            assert reply.status_code < 500
            if reply.status_code != 405:
                allowed = order.index(role) >= order.index(reading if method == "get" else writing)
                assert refused != allowed, (method, route)


def test_a_project_that_is_not_open_does_not_exist_outside_the_team(project, address):
    change_project(project, is_open=False, name="Secret camp")
    outsider, member = signed_in(EXPERT), signed_in(MAPPER, in_team=True)
    for route in RULES:
        for method in ("get", "post"):
            reply = getattr(outsider, method)(address(route))
            assert b"Secret" not in reply.getvalue()
            assert "<slug:slug>" not in route or reply.status_code in (403, 404, 405), route
    assert "Secret camp" in member.get("/").text


def test_a_session_cannot_be_used_from_another_site(address, organiser):
    client = Client(enforce_csrf_checks=True)
    client.force_login(organiser)
    for route in routes():
        # These change nothing, or go by a password of their own and no cookie.
        if not route.startswith(("stac/", "api/<path:rest>", "bridges/label-studio/")):
            reply = client.post(address(route))
            assert reply.status_code == 403, route
            assert "html" in reply["Content-Type"] or "CSRF" in reply.text, route


@pytest.mark.parametrize("path", ["/people/?name=a%00", "/api/recipes/a%00/", "/stac/datasets?text=%00"])
def test_an_address_with_nul_is_refused_before_it_reaches_the_database(db, path):
    reply = signed_in(ORGANISER).get(path)
    assert (reply.status_code, "cannot be stored" in reply.text) == (400, True)
    assert ("html" in reply["Content-Type"]) == path.startswith("/people/")
