"""A release's page: its pictures, and the code that it offers."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from hub.accounts.people import create_key
from hub.imagery.describing import describe_imagery
from labeling.tasks.models import Task
from tests.play import box_in, task_at
from tests.stac_export.releasing import ReleasedChip, publish


def tile_of(client, release, task):
    reply = client.get(f"/releases/{release}/tiles/source/{task.zoom}/{task.x}/{task.y}.webp")
    return (
        np.asarray(Image.open(io.BytesIO(reply.content)).convert("RGBA"), int)
        if reply.status_code == 200
        else None
    )


def test_tiles_show_the_released_ground_with_its_labels_and_nothing_else(worked, client):
    describe_imagery(worked, licence="")
    release, task = publish(worked), task_at(worked, 0, 0)
    picture, chip = tile_of(client, release, task), ReleasedChip(release, task)

    assert not tile_of(client, release, task_at(worked, 0, 1))[3:, :, 3].any()
    inner = picture[20:-20, 20:-20]
    drawn = np.abs(inner - inner[0, 0]).sum(axis=2) > 90
    around = chip.inside(box_in(task, 19.2, 29.2, 9.6, 9.6) - box_in(task, 20.8, 30.8, 6.4, 6.4))
    around = np.asarray(Image.fromarray(around).resize((512, 512)))[20:-20, 20:-20]
    # The imagery was left out, so all else is plain.
    assert (drawn.sum() > 200, (drawn & ~around).any()) == (True, False)


def test_a_private_release_has_tiles_only_for_its_readers(private, client, mapper, organiser):
    task = task_at(private.project, 0, 0)
    for user, sees in [(organiser, True), (mapper, False)]:
        client.force_login(user)
        assert (tile_of(client, private, task) is not None) == sees


@pytest.mark.parametrize("public", [True, False])
def test_the_snippets_download_a_release_and_train_on_it(
    public, worked, open_page, live_server, organiser, monkeypatch, tmp_path, capsys
):
    Task.objects.update(split="train")
    publish(worked, public)
    page = open_page(None if public else organiser, "/releases/town_v1/")
    expect(page.get_by_role("img", name="A chip with its labels")).to_have_count(3)
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRAINATHON_KEY", create_key(organiser))
    for name in ("download", "train"):
        exec(re.sub(r"http://[^/]+", live_server.url, page.locator(f"#snippet-{name}").text_content()), {})
    losses = [float(each) for each in re.findall(r"loss ([\d.]+)", capsys.readouterr().out)]
    assert losses[-1] < losses[0] / 2


def test_an_organiser_schedules_and_withdraws(worked, open_page, organiser):
    publish(worked)
    page = open_page(organiser, worked.get_absolute_url())
    page.get_by_label("Repeat").select_option(label="Every week")
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("button", name="Stop the schedule").click()
    expect(page.get_by_text("The next release is made")).to_have_count(0)

    page.get_by_role("link", name="Town, version 1").click()
    page.get_by_text("Withdraw this release").click()
    page.get_by_label("Why?").fill("The imagery is shifted.")
    page.get_by_role("button", name="Withdraw").click()
    expect(page.get_by_text("The imagery is shifted.")).to_be_visible()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("link", name="Download all of it")).to_be_visible()
