import io

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from playwright.sync_api import expect

from hub.errors import HubError
from hub.projects.examples import add_example


def photo():
    """As a phone saves it: on its side, with a note of which way is up."""
    buffer, exif = io.BytesIO(), Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Phone maker"
    Image.new("RGB", (3000, 2000), "red").save(buffer, "JPEG", exif=exif)
    return buffer.getvalue()


def test_an_organisers_instructions_and_picture_stand_beside_the_editor(
    open_page, project, organiser, mapper
):
    page = open_page(organiser, "/projects/town/manage/")
    page.get_by_label("Picture").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo()}
    )
    page.get_by_label("Caption").fill("A <b>tank</b>")
    page.get_by_label("It shows a mistake").check()
    page.get_by_role("button", name="Add picture").click()
    page.get_by_label("Instructions").fill("Skip <i>sheds</i>.")
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_text("The settings are saved")).to_be_visible()

    editor = open_page(mapper, f"/projects/town/map/?task={project.tasks.first().pk}")

    expect(editor.get_by_text("Skip <i>sheds</i>.")).to_be_visible()
    expect(editor.get_by_role("figure")).to_have_text("✗ Wrong: A <b>tank</b>")
    expect(editor.get_by_role("figure").get_by_role("img")).to_have_js_property("naturalHeight", 640)
    stored = project.examples.get().file
    assert not Image.open(default_storage.open(stored)).getexif()
    page.goto("/projects/town/manage/")
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("figure")).to_have_count(0)
    assert not default_storage.exists(stored)


@pytest.mark.parametrize("content", [b"<svg onload='x()'/>", photo()[:5000]], ids=["svg", "cut short"])
def test_what_is_no_picture_is_refused(project, content):
    with pytest.raises(HubError, match=r"a\.jpg is damaged, or is not"):
        add_example(project, SimpleUploadedFile("a.jpg", content), "Roof")
    assert not project.examples.exists()
