"""The round trip through a real Label Studio server, and its page in Chromium.

`make test-label-studio` runs this. Its name keeps it out of other runs.
"""

import contextlib
import os
import secrets
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest
import requests
import shapely
from label_studio_sdk import LabelStudio

from hub.geo.plane import to_plane
from hub.progress import silent
from labeling.bridges.handouts import pieces_of
from labeling.bridges.jobs import label_studio
from labeling.bridges.studio.connecting import connect
from labeling.bridges.studio.frames import Frame
from labeling.bridges.studio.regions import read_regions
from tests import play
from tests.hubs import wait_for
from tests.labeling.bridges.steps import courtyard, suggest
from tests.services import free_port

EMAIL = "annotator@example.org"
# It would look for Redis on this computer's usual port. Its last settings read the ones before them.
SETTINGS = """
import label_studio
from core.settings.base import *
RQ_QUEUES.update({name: {"UNIX_SOCKET_PATH": BASE_DATA_DIR + "/no-redis", "DB": 0} for name in RQ_QUEUES})
SENTRY_DSN = ""
from label_studio.core.settings.label_studio import *
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A throwaway server on loopback, which can reach nothing else."""
    folder, port = tmp_path_factory.mktemp("label-studio"), free_port()
    (folder / "throwaway.py").write_text(SETTINGS)
    it = SimpleNamespace(
        url=f"http://127.0.0.1:{port}", token=secrets.token_hex(20), password=secrets.token_hex()
    )
    with socket.socket() as dead_end, (folder / "log").open("w") as log:
        dead_end.bind(("127.0.0.1", 0))
        off = ["COLLECT_ANALYTICS", "LATEST_VERSION_CHECK", "SSRF_PROTECTION_ENABLED", "ML_BLOCK_LOCAL_IP"]
        environment = {
            **dict.fromkeys(off, "false"),
            **dict.fromkeys(["SENTRY_DSN", "FRONTEND_SENTRY_DSN"], ""),
            **dict.fromkeys(["http_proxy", "https_proxy"], f"http://127.0.0.1:{dead_end.getsockname()[1]}"),
            **dict.fromkeys(["HOME", "PYTHONPATH", "LABEL_STUDIO_BASE_DATA_DIR"], str(folder)),
            "no_proxy": "127.0.0.1,localhost",
            "DJANGO_SETTINGS_MODULE": "throwaway",
            "PATH": os.environ["PATH"],
        }
        command = [Path(os.environ["LABEL_STUDIO"]).resolve(), "start", "--no-browser", "--port", str(port)]
        command += ["--internal-host", "127.0.0.1", "--username", EMAIL, "--password", it.password]
        command += ["--user-token", it.token, "--enable-legacy-api-token"]
        process = subprocess.Popen(command, env=environment, cwd=folder, stdout=log, stderr=log)

        def is_ready():
            assert process.poll() is None, (folder / "log").read_text()
            with contextlib.suppress(requests.ConnectionError):
                return requests.get(f"{it.url}/health", timeout=60).ok

        try:
            wait_for(is_ready, 600)
            it.client = LabelStudio(base_url=it.url, api_key=it.token)
            yield it
        finally:
            process.terminate()
            process.wait(30)


@pytest.fixture
def annotator(server, browser, live_server):
    context = browser.new_context(viewport={"width": 1920, "height": 1500})
    ours = {urlsplit(each.url).netloc for each in (server, live_server)}
    context.route(lambda url: urlsplit(url).netloc not in ours, lambda route: route.abort())
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.goto(f"{server.url}/user/login/")
    page.fill("#email", EMAIL)
    page.fill("#password", server.password)
    page.get_by_role("button", name="Log In").click()
    page.wait_for_url(lambda url: "login" not in url)
    yield page
    context.close()


def open_next(page, studio):
    """Where the picture is on the screen."""
    page.goto(f"{studio}data?labeling=1")
    page.get_by_text("For a courtyard").wait_for()
    page.keyboard.press("Escape")
    page.wait_for_function("document.querySelector('img[alt=image]')?.naturalWidth > 0")
    page.wait_for_timeout(2000)
    return page.locator("img[alt=image]").bounding_box()


def hand_in(page):
    with page.expect_response(lambda reply: "/annotations" in reply.url and reply.request.method != "GET"):
        page.get_by_role("button", name="Submit current annotation").click()


def pixels_apart(one, other, frame):
    """The furthest that a corner of either is from the nearest corner of the other."""
    corners = [shapely.multipoints(shapely.get_coordinates(to_plane(each))) for each in (one, other)]
    return shapely.hausdorff_distance(*corners) / frame.pixel


def test_corners_stay_within_half_a_pixel(
    server, annotator, transactional_db, live_server, project, roofs, validator, tmp_path
):
    task = max(project.tasks.filter(split="train"), key=lambda each: len(play.owned_by(each, roofs)))
    # Few corners, far enough apart that no click is taken for closing the shape.
    by_hand, known, *others = sorted(
        play.owned_by(task, roofs), key=lambda each: (len(each.exterior.coords), -each.area)
    )
    play.add_footprint(project, courtyard(known))
    studio = connect(project, server.url, server.token, live_server.url, is_operators=True)
    assert studio.is_backend
    label_studio.handler(project, silent, tasks=[task.pk])
    # These come after the task was sent, so only the ML backend can bring them.
    suggest(task, others)
    handout = studio.handouts.get()
    frame = Frame(**handout.frame)

    box = open_next(annotator, studio)
    corners = frame.pixels(by_hand.exterior)[:-1] * box["width"] / frame.width + (box["x"], box["y"])
    annotator.keyboard.press("1")
    for x, y in np.round([*corners, corners[0]]):
        annotator.mouse.move(x, y)
        annotator.wait_for_timeout(400)
        annotator.mouse.click(x, y)
    annotator.wait_for_timeout(500)
    annotator.screenshot(path=tmp_path / "label-studio.png")
    hand_in(annotator)
    first = wait_for(task.submissions.first, 30)

    (remote,) = server.client.projects.exports.as_json(studio.remote_id)
    (annotation,) = remote["annotations"]
    handout.refresh_from_db()
    sent = {piece.name: piece.geometry for piece in pieces_of(handout)}
    # As Label Studio stored them, before the hub puts back the shapes that were not touched.
    back = read_regions(annotation["result"], frame).shapes
    moved = [pixels_apart(each.geometry, sent[each.name], frame) for each in back if each.name in sent]
    missed = pixels_apart(first.labels.get(origin="drawn").geometry, by_hand, frame)
    print(f"\n{len(moved)} shapes sent and returned: corners moved {max(moved):.1e} px at most")
    print(
        f"A roof clicked at {box['width'] / frame.width:.2f} screen px each: {missed:.2f} px from the truth"
    )
    print(f"The page: {tmp_path / 'label-studio.png'}")
    assert len(moved) == len(others) + 1
    assert max(*moved, missed) < 0.5
    assert sorted(each.origin for each in first.labels.all()) == [
        "drawn",
        "imported",
        *["suggested"] * len(others),
    ]
    assert first.labels.get(origin="imported").geometry.equals_exact(project.footprints.get().geometry, 0)
    assert (first.kind, first.needs_review, first.gone) == ("mapped", True, [])

    assert label_studio.handler(project, silent) == "Fetched 0 new submissions."
    fewer = [each for each in annotation["result"] if not each["id"].startswith("footprint")]
    server.client.annotations.update(annotation["id"], result=fewer)
    wait_for(lambda: task.submissions.count() == 2, 30)
    assert task.submissions.latest("pk").gone == [project.footprints.get().pk]
    assert label_studio.handler(project, silent) == "Fetched 0 new submissions."
    play.judge(task, validator, "accept")
    assert project.labels.count() == len(others) + 1

    assert (
        connect(project, server.url, server.token, live_server.url, is_operators=True).remote_id
        == studio.remote_id
    )
    assert len(server.client.ml.list(project=studio.remote_id)) == 1
    assert len(server.client.webhooks.list(project=str(studio.remote_id))) == 1
    label_studio.handler(project, silent, count=3)
    assert "3 tasks taken back" in label_studio.handler(project, silent, take_back=True)
    assert len(server.client.projects.exports.as_json(studio.remote_id)) == 1


def test_with_a_personal_access_token_and_no_backend(
    server, annotator, transactional_db, live_server, project, roofs
):
    task = max(project.tasks.filter(split="train"), key=lambda each: len(play.owned_by(each, roofs)))
    suggested = suggest(task, play.owned_by(task, roofs))
    studio = connect(
        project,
        server.url,
        server.client.tokens.create().token,
        f"{live_server.url}/nowhere",
        is_operators=True,
    )
    assert not studio.is_backend
    studio.hub_url = live_server.url
    studio.save()
    label_studio.handler(project, silent, tasks=[task.pk])
    open_next(annotator, studio)
    hand_in(annotator)
    assert label_studio.handler(project, silent) == "Fetched 1 new submission."
    assert task.submissions.get().labels.filter(origin="suggested").count() == len(suggested)
