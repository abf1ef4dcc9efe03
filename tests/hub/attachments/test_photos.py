import io
import shutil

import pytest
from PIL import Image

from hub.accounts.models import User
from hub.attachments.attaching import attach, remove
from hub.attachments.photos import photo_paths, photo_urls
from hub.errors import HubError
from hub.progress import silent
from hub.projects.lifecycle import change_project
from tests.hub.attachments.files import beside, photo_file, written
from tests.play import add_footprint, box_in, task_at


def shades(project):
    """The grey of each photo of each house, in tens."""
    paths, ids = photo_paths(project), project.footprints.order_by("pk").values_list("pk", flat=True)
    return [[round(Image.open(each).getpixel((0, 0))[0] / 10) for each in paths.get(key, [])] for key in ids]


def grey(tens):
    return (10 * tens,) * 3


def test_photos_go_to_the_house_that_the_camera_faces(street, tmp_path, client, mapper):
    folder = tmp_path / "walk"
    photo_file(folder / "1.jpg", grey(1), beside(street, 0, 0, -10), size=(2000, 1500), orientation=6)
    # These stand nearer to the first house.
    photo_file(folder / "2.png", grey(2), beside(street, 0, 6, -10), heading=55)
    photo_file(folder / "deep/3.webp", grey(3), beside(street, 0, 6, 0), heading=90)
    photo_file(folder / "4.jpg", grey(4), beside(street, 0, 0, -10), heading=180)
    photo_file(folder / "5.jpg", grey(5))
    shutil.copy(folder / "1.jpg", folder / "1 copy.jpg")
    for name in ("notes.txt", ".DS_Store"):
        written(folder / name, "text")
    archive = tmp_path / shutil.make_archive(str(folder), "zip", folder)
    report = attach(street, "photos", archive, silent)
    assert shades(street) == [[1], [2, 3], []]
    assert [line.rpartition(":")[2] for line in report[1:]] == [
        " 1 (5.jpg).",
        " 1 (notes.txt).",
        " 4.",
        " 1 (4.jpg).",
    ]
    add_footprint(street, box_in(task_at(street, 1, 1), 10, 2))
    assert shades(street)[3] == [4]

    first = street.footprints.order_by("pk")[0].pk
    (address,) = photo_urls([first])[first]
    assert client.get(address).status_code == 401
    client.force_login(mapper)
    data = client.get(address).getvalue()
    shown = Image.open(io.BytesIO(data))
    assert (shown.size, dict(shown.getexif()), b"surveyor" in data) == ((960, 1280), {}, False)
    change_project(street, is_open=False)
    client.force_login(User.objects.create(username="outsider"))
    assert client.get(address).status_code == 404


def test_a_column_names_photos(street, tmp_path):
    folder = tmp_path / "photos"
    for tens, name in enumerate(
        ["Front A.JPG", "back.jpg", "day1/x.jpg", "day2/x.jpg", "7.jpg", "9/side.jpg"], 1
    ):
        photo_file(folder / name, grey(tens))
    for path, key, cause in [
        (folder, "", "only a key can match them"),
        (folder, "photo", "No footprint has photo"),
        (written(tmp_path / "cut.zip", "PK"), "ref", "not a zip file"),
    ]:
        with pytest.raises(HubError, match=cause):
            attach(street, "photos", path, silent, key=key)
    attach(street, "photos", folder, silent, key="ref")
    assert shades(street) == [[5], [], [6]]

    table = tmp_path / "survey.csv"
    attach(
        street,
        "table",
        written(table, "ref,photo\n007,front a.jpg; back\n8,C:\\day2\\x.jpg\n9,x.jpg\n"),
        silent,
    )
    attach(street, "photos", folder, silent, key="photo")
    assert shades(street) == [[1, 2], [4], []]
    attach(street, "table", written(table, "ref,photo\n9,back.jpg\n"), silent)
    assert shades(street) == [[], [], [2]]
    remove(street, "photos")
    assert photo_paths(street) == {}
