import pytest
from PIL import Image
from playwright.sync_api import expect

from hub.imagery.importing import import_imagery
from hub.progress import silent
from hub.storage.files import stored_path
from labeling.tasks.answers import Drawn
from tests.axe import serious_findings
from tests.labeling.editor.screen import PHONE, MapScreen
from tests.play import add_footprint, box_in, map_task, small_project, suggest_grades, task_at
from tests.surveys import survey_file, table_project


@pytest.fixture
def project(db, town):
    project = small_project("town", town, "damage")
    import_imagery(project, [town / "image.tif"], silent, role="before")
    return project


@pytest.fixture
def task(project):
    project.tasks.update(split="train")
    return task_at(project, 1, 1)


@pytest.fixture
def buildings(project, task):
    """From north to south, which is the order that they are shown in."""
    return [add_footprint(project, box_in(task, 30, north)) for north in (62, 34, 4)]


def is_centred_on(editor, place):
    box = editor.map.bounding_box()
    return editor.pixel(place) == pytest.approx(
        (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), abs=2
    )


def test_one_key_grades_each_and_undo_goes_back(open_editor, mapper, task, buildings):
    editor = open_editor(mapper)
    assert is_centred_on(editor, (34, 66))
    editor.keys("4", "2", "Control+z")
    editor.shows("2 of 3")
    assert is_centred_on(editor, (34, 38))
    editor.press("Submit")
    editor.shows("2 are still to be graded")
    editor.keys("0", "1")
    assert serious_findings(editor.page) == []

    labels = editor.submit()

    assert [(each.footprint, each.class_name) for each in labels] == [
        (buildings[0], "destroyed"),
        (buildings[2], "no-damage"),
    ]
    assert labels[0].geometry.equals(buildings[0].geometry)
    assert task.latest.unsure == [buildings[1].pk]


def test_before_and_after_zoom_together_and_can_be_wiped(open_editor, mapper, buildings):
    editor = open_editor(mapper)
    before, after = editor.page.locator("#before-map"), editor.page.locator("#editor-map")
    assert before.bounding_box()["x"] + before.bounding_box()["width"] <= after.bounding_box()["x"]
    extent = editor.map.get_attribute("data-extent")
    before.hover()
    editor.page.mouse.wheel(0, 300)
    expect(editor.map).not_to_have_attribute("data-extent", extent)

    editor.press("Swipe")
    editor.page.get_by_label("Wipe from before to after").fill("30")

    assert before.bounding_box() == after.bounding_box()
    expect(editor.page.locator(".after")).to_have_css("clip-path", "inset(0px 0px 0px 30%)")


def test_a_thumb_reaches_every_answer_on_a_phone(open_editor, mapper, buildings):
    editor = open_editor(mapper, **PHONE)
    for name in ("Minor damage", "Undo", "Major damage", "Can't tell", "No damage"):
        box = editor.button(name).bounding_box()
        assert (box["y"] > 760 * 0.55, box["height"] >= 40) == (True, True), name
        editor.button(name).tap()
    assert serious_findings(editor.page) == []

    assert [label.class_name for label in editor.submit()] == ["major-damage", "no-damage"]


def test_a_double_click_grades_only_one(open_editor, mapper, buildings):
    editor = open_editor(mapper)
    editor.button("Destroyed").dblclick()
    editor.shows("1 of 3 graded")


def test_grades_survive_a_reload(open_editor, mapper, buildings):
    editor = open_editor(mapper)
    editor.keys("3")
    editor.shows("1 of 3 graded")

    editor.page.reload()

    editor.shows("2 of 3")
    editor.keys("1", "1")
    assert editor.submit()[0].class_name == "major-damage"


def test_a_validator_changes_one_grade(open_editor, mapper, validator, task, buildings):
    map_task(task, mapper, [Drawn(class_name="no-damage", footprint=each.pk) for each in buildings])
    editor = open_editor(validator, "review")
    expect(editor.button("No damage")).to_have_attribute("aria-pressed", "true")
    editor.keys("1", "4", "n")
    editor.shows("1 changed")

    editor.press("Save fix")

    editor.shows("Fix saved")
    assert list(task.project.labels.order_by("footprint").values_list("class_name", flat=True)) == [
        "no-damage",
        "destroyed",
        "no-damage",
    ]


def test_cells_are_swiped_on_a_phone(open_page, town, mapper):
    task = task_at(small_project("cells", town, "presence"), 1, 1)
    editor = MapScreen(open_page(mapper, f"/projects/cells/map/?task={task.pk}", **PHONE), task)
    editor.press("Zoom in")
    editor.swipe((100, 400), (280, 400))
    editor.press("Zoom out")
    editor.shows("0 of 4 graded")
    for start, end in [(100, 280), (280, 100), (200, 215), (280, 100), (100, 280)]:
        editor.swipe((start, 400), (end, 410))
    editor.shows("4 of 4 graded")

    north_first = sorted(editor.submit(), key=lambda label: -round(label.geometry.centroid.y, 6))

    assert [sorted(label.class_name for label in pair) for pair in (north_first[:2], north_first[2:])] == [
        ["no", "yes"]
    ] * 2
    assert sum(editor.in_metres(label.geometry).area for label in north_first) == pytest.approx(
        76.4**2, rel=0.01
    )


def test_suggested_grades_arrive_and_count_only_when_chosen(open_editor, mapper, task, buildings):
    editor = open_editor(mapper)
    editor.keys("Enter", "1")
    suggest_grades(task, buildings, "major-damage", 0.87)
    editor.page.evaluate("dispatchEvent(new Event('online'))")

    editor.shows("2 of 3 · The model suggests: Major damage")
    expect(editor.page.locator("[data-mark='Model: 87%']")).to_contain_text("Major damage")
    editor.press("Submit")
    editor.shows("2 are still to be graded")
    assert serious_findings(editor.page) == []
    editor.keys("Enter", "4")

    assert [(each.class_name, each.origin) for each in editor.submit()] == [
        ("no-damage", "drawn"),
        ("major-damage", "suggested"),
        ("destroyed", "edited"),
    ]


def test_numbers_are_typed_beside_columns_and_photos(open_page, town, mapper, validator):
    project = small_project("rates", town, "poverty")
    task = project.tasks.filter(split="train").first()
    districts = [add_footprint(project, box_in(task, 30, north)) for north in (62, 34, 4)]
    suggest_grades(task, districts[1:2], "poverty", value=41.2345)
    project.footprints.update(columns={"name": "<b>Hill</b>", "rain": 1234.56789})
    photo = project.attachments.create(kind="photos", name="street").photos.create(file="street.jpg")
    Image.new("RGB", (400, 300), "teal").save(stored_path(photo.file))
    photo.footprints.add(districts[0])
    editor = MapScreen(open_page(mapper, f"/projects/rates/map/?task={task.pk}", **PHONE), task)

    editor.shows("<b>Hill</b>")
    editor.shows("1234.6")
    editor.press("Photo 1 of 1")
    expect(editor.page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 400)
    assert serious_findings(editor.page) == []
    editor.press("Close", "1", "2", "5", "Save")
    editor.shows("out of range. From 0 to 100")
    editor.press("Erase a digit", ".", "5", "Submit")
    editor.shows("Save or erase the number")
    assert serious_findings(editor.page) == []
    editor.press("Save", "Accept 41.2 % Model", "Can't tell")
    assert [(each.value, each.origin) for each in editor.submit()] == [(12.5, "drawn"), (41.2, "suggested")]

    editor = MapScreen(open_page(validator, f"/projects/rates/review/?task={task.pk}"), task)
    expect(editor.page.get_by_label("Poverty rate")).to_have_value("12.5")
    editor.keys("Enter", *"7,259", "Backspace", "Enter")
    editor.press("Save fix")
    editor.shows("Fix saved")
    assert sorted(project.labels.values_list("value", "origin")) == [(7.25, "edited"), (12.5, "drawn")]


def test_a_tables_rows_are_graded_with_no_map(open_page, mapper, tmp_path):
    project = table_project(survey_file(tmp_path / "survey.csv"))
    page = open_page(mapper, "/projects/survey/map/", **PHONE)
    expect(page.get_by_role("term").first).to_be_visible()
    first, count = (
        page.locator("#details h2").inner_text(),
        int(page.locator("#progress").get_attribute("max")),
    )
    assert "Asha" not in page.content()
    assert serious_findings(page) == []

    for _ in range(count):
        page.keyboard.press("1")
    page.get_by_role("button", name=f"{first}: Low damage").tap()
    page.get_by_role("button", name="Medium damage", exact=True).tap()
    page.get_by_role("button", name="Submit").tap()

    expect(page.get_by_text("Submitted and accepted")).to_be_visible()
    graded = project.labels.filter(origin="drawn")
    assert (graded.count(), graded.get(class_name="medium").footprint.source_id) == (count, first)
