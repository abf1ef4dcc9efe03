from hub.files import scratch_folder


def test_scratch_that_a_killed_process_left_is_removed_and_none_that_is_in_use(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    (left := tmp_path / "scratch" / "left").mkdir(parents=True)
    (left / "half.tif").touch()
    with scratch_folder() as first, scratch_folder() as second:
        assert [each.exists() for each in (left, first, second)] == [False, True, True]
    assert list(left.parent.iterdir()) == []
