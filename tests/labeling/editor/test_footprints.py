from playwright.sync_api import expect


def test_each_footprint_is_kept_fixed_or_marked_gone(open_editor, mapper, task, add_footprints):
    kept, fixed, gone = add_footprints((10, 30), (30, 30), (50, 30))
    editor = open_editor(mapper)
    editor.press("Submit")
    expect(editor.page.get_by_role("alert")).to_contain_text("3 footprints still to check")

    editor.click((34, 34))
    editor.drag((38, 38), (42, 44))
    editor.click((54, 34))
    editor.press("Mark as gone", "Keep all")
    first, second = editor.submit()

    assert [(each.origin, each.footprint) for each in (first, second)] == [
        ("imported", kept),
        ("imported", fixed),
    ]
    assert first.geometry.equals(kept.geometry)
    assert editor.has_corners(second.geometry, (30, 30), (38, 30), (42, 44), (30, 38))
    assert task.latest.gone == [gone.pk]


def test_corners_are_added_and_removed_and_the_shape_moved(open_editor, mapper, add_footprints):
    add_footprints((30, 30))
    editor = open_editor(mapper)
    editor.click((34, 34))
    editor.drag((34, 38), (34, 44))
    editor.click((30, 30))
    editor.press("Remove corner")
    editor.drag((36, 37), (46, 42))

    (label,) = editor.submit()

    assert editor.has_corners(label.geometry, (48, 35), (48, 43), (44, 49), (40, 43))


def test_shapes_hide_while_the_key_is_held(open_editor, mapper, add_footprints):
    add_footprints((30, 30))
    editor = open_editor(mapper)

    editor.page.keyboard.down("h")
    editor.shows("Shapes are hidden")
    editor.page.keyboard.up("h")

    expect(editor.button("Hide")).to_have_attribute("aria-pressed", "false")
