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

    editor.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    editor.shows("1 suggestion to check")
