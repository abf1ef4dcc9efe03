def test_suggestions_are_answered_by_keyboard(open_editor, mapper, task, add_suggestions):
    top, middle, _ = add_suggestions((30, 62), (30, 34), (30, 4))
    editor = open_editor(mapper)
    editor.keys("n", "y", "x", "Control+Enter")
    editor.shows("1 suggestion not answered")
    editor.press("Submit without them")
    editor.shows("Submitted for review")

    (label,) = editor.stored_labels()

    assert (label.origin, label.suggestion) == ("suggested", top)
    assert task.latest.rejected == [middle.pk]


def test_editing_a_suggestion_accepts_it(open_editor, mapper, add_suggestions):
    add_suggestions((10, 30), (30, 30))
    editor = open_editor(mapper)
    editor.click((14, 34))
    editor.drag((18, 38), (21, 41))
    editor.shows("1 suggestion to check")
    editor.press("Accept all")

    assert [label.origin for label in editor.submit()] == ["edited", "suggested"]


def test_suggestions_appear_on_a_task_that_is_open(open_editor, mapper, add_suggestions):
    editor = open_editor(mapper)
    add_suggestions((30, 30))

    # Coming back to the tab asks at once, unless a request is under way.
    editor.page.evaluate("setInterval(() => document.dispatchEvent(new Event('visibilitychange')), 200)")

    editor.shows("1 suggestion to check")


def test_a_suggestion_is_edited_by_keyboard(open_editor, mapper, add_suggestions):
    add_suggestions((30, 30))
    editor = open_editor(mapper)
    editor.keys("n", "e", *["Shift+ArrowRight"] * 15)

    (label,) = editor.submit()

    assert label.origin == "edited"
    assert editor.has_corners(label.geometry, (30, 30), (40.9, 30), (38, 38), (30, 38))


def test_a_box_accepts_the_suggestions_that_the_slider_leaves(open_editor, mapper, task, add_suggestions):
    first, doubtful, third, _ = add_suggestions((10, 30), (22, 30), (34, 30), (60, 30))
    task.suggestions.filter(pk=doubtful.pk).update(confidence=0.4)
    editor = open_editor(mapper)
    editor.page.get_by_label("Least confidence").fill("50")
    editor.shows("3 suggestions to check")
    editor.press("Accept in a box")
    editor.drag((5, 25), (45, 45))
    editor.press("Reject all")

    assert [label.suggestion for label in editor.submit()] == [first, third]
    assert doubtful.pk not in task.latest.rejected
