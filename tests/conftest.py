import secrets
from pathlib import Path

import pytest
from django.utils import translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright
from rest_framework.test import APIClient

from hub.accounts.models import Role
from hub.accounts.people import create_key, create_team_member
from hub.geo.vectors import read_polygons
from hub.site.demo.town import write_town
from hub.storage.files import bucket
from tests.browsing import LAUNCH, ROOM_HOST, sign_in
from tests.play import new_project
from tests.services import S3

SHARED = Path(__file__).parents[2] / "shared"
# These start first, so that no worker is left alone with one at the end.
LONGEST = [
    "test_loop.py",
    "test_cluster.py",
    "test_fuzzing.py",
    "test_serve.py",
    "test_prepare.py",
    "test_packaging.py",
    "test_model.py",
]
# These are about files, pictures, wording or sums. Other tests repeat the queries that lead up to them.
ALIKE_ON_ANY_DATABASE = [
    "hub/imagery/",
    "hub/storage/",
    "hub/uploads/",
    "hub/pages/test_languages.py",
    "hub/site/test_markup.py",
    "hub/site/test_prepare.py",
    "hub/site/test_privacy.py",
    "hub/site/test_schema.py",
    "stac_export/test_chips.py",
    "stac_export/test_formats.py",
    "stac_export/test_shapes.py",
    "stac_export/test_terms.py",
    "training/counts/test_estimating.py",
    # The organiser, who reaches every view, is repeated.
    *(f"test_each_role_gets_what_the_rules_say[{role}]" for role in (None, "mapper", "validator", "expert")),
]

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Mark what the PostGIS run repeats. Sort last, or pytest-django puts the longest tests at the end."""
    for item in items:
        fixtures = set(item.fixturenames)
        slow = "browser" in fixtures or item.get_closest_marker("learns")
        alike = any(part in item.nodeid for part in ALIKE_ON_ANY_DATABASE)
        if fixtures & {"db", "transactional_db"} and not slow and not alike:
            item.add_marker(pytest.mark.database)
    yield
    items.sort(key=lambda item: LONGEST.index(item.path.name) if item.path.name in LONGEST else len(LONGEST))


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.CACHE_DIR = tmp_path / "cache"


@pytest.fixture(scope="session")
def s3():
    with S3() as server:
        yield server


@pytest.fixture
def in_bucket(s3, settings, monkeypatch):
    """Files go to a new bucket on a real server."""
    for name, value in s3.environment.items():
        monkeypatch.setenv(name, value)
    settings.S3_BUCKET, settings.S3_ENDPOINT = secrets.token_hex(8), s3.environment["TRAINATHON_S3_ENDPOINT"]
    bucket().client.create_bucket(Bucket=settings.S3_BUCKET)


@pytest.fixture(params=["disk", "bucket"])
def either_storage(request):
    if request.param == "bucket":
        request.getfixturevalue("in_bucket")


@pytest.fixture(autouse=True)
def back_to_english():
    """A request leaves its language active in the thread, which the next test shares."""
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def no_chance(monkeypatch):
    """Nothing is drawn at random for a review or an audit, unless a test asks for it."""
    monkeypatch.setattr("labeling.reviews.policy.RANDOM_SHARE", 0)
    monkeypatch.setattr("labeling.reviews.policy.AUDITED_SHARES", (0, 0))


@pytest.fixture(autouse=True)
def no_waiting_for_busy_servers(monkeypatch):
    monkeypatch.setattr("hub.fetching.WAITS", (0, 0, 0))


@pytest.fixture(autouse=True)
def no_heartbeat_in_a_transaction(request, monkeypatch):
    """A job's other thread would wait a minute for the write lock that the test holds."""
    if not {"transactional_db", "live_server"} & set(request.fixturenames):
        monkeypatch.setattr("hub.jobs.runner.HEARTBEAT_SECONDS", 3600)


@pytest.fixture
def shared():
    """The folder of public sample data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the sample data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """A generated scene of 4 x 3 tasks: image.tif, labels.geojson, and train.geojson around it all."""
    folder = tmp_path_factory.mktemp("town")
    write_town(folder, columns=4, rows=3)
    return folder


@pytest.fixture(scope="session")
def hamlet(tmp_path_factory):
    """The same with only two tasks, for tests that run a real model over all of it."""
    folder = tmp_path_factory.mktemp("hamlet")
    write_town(folder, columns=2, rows=1)
    return folder


@pytest.fixture(scope="session")
def roofs(town):
    """The town's true outlines."""
    return read_polygons(town / "labels.geojson").shapes


@pytest.fixture
def project(db, town):
    """An open buildings project on the town, in which everything is reviewed."""
    return new_project("town", town / "image.tif")


@pytest.fixture
def mapper(db):
    return create_team_member("mapper", Role.MAPPER)


@pytest.fixture
def other_mapper(db):
    return create_team_member("other-mapper", Role.MAPPER)


@pytest.fixture
def validator(db):
    return create_team_member("validator", Role.VALIDATOR)


@pytest.fixture
def expert(db):
    return create_team_member("expert", Role.EXPERT)


@pytest.fixture
def organiser(db):
    return create_team_member("organiser", Role.ORGANISER)


@pytest.fixture
def api(db):
    """api(user) is a client with that user's API key."""

    def client_for(user):
        client = APIClient()
        client.default_format = "json"
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {create_key(user)}")
        return client

    return client_for


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(**LAUNCH)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """new_page() is a tab in a fresh browser. A script error or a blocked resource in it fails the test."""
    contexts, errors = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def tab(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", note)
        return page

    yield tab
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def room_url(transactional_db, live_server, settings):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, ROOM_HOST]
    return live_server.url.replace("localhost", ROOM_HOST)


@pytest.fixture
def open_page(room_url, new_page):
    """open_page(user, path) is a tab on a live server, signed in unless the user is None."""

    def visit(user, path, **options):
        page = new_page(base_url=room_url, **options)
        if user:
            sign_in(page.context, user, room_url)
        page.goto(path)
        return page

    return visit


@pytest.fixture
def hurried(monkeypatch):
    """The real learner, with little effort."""
    from training.learners.fitting import Effort

    monkeypatch.setattr(Effort, "for_shapes", lambda *counts: Effort(24, 100, pace=1))
