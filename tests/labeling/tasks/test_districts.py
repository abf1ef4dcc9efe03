import shapely

from hub.footprints.importing import import_footprints
from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.batches import ask_about, askable, footprints_by_split
from labeling.tasks.importing import import_labels
from labeling.tasks.totals import totals
from tests.play import box_in, geojson_file, map_task, small_project, task_at
from tests.stac_export.releasing import ReleasedChip, publish


def test_districts_far_larger_than_a_tile_are_graded_in_batches(db, town, tmp_path, mapper):
    project = small_project("districts", town, "poverty", policy="solo")
    project.tasks.update(split="train")
    corner = task_at(project, 0, 2)
    # Each reaches far beyond the imagery, to the north or the south.
    west, east = box_in(corner, 0, -4000, 150, 4100), box_in(corner, 150, 0, 150, 4000)
    import_footprints(project, geojson_file(tmp_path / "districts.geojson", [west, east]), silent)
    assert (totals(project).possible, project.tasks.get(state="open").members.count()) == (1, 2)

    rates = geojson_file(tmp_path / "rates.geojson", [west], [{"poverty": 31.5}])
    import_labels(project, rates, geojson_file(tmp_path / "in.geojson", [shapely.union(west, east)]), silent)
    assert (totals(project).accepted, totals(project).possible) == (1, 2)
    ask_about(project, [askable(project)])
    ask_about(project, [])
    batch = project.tasks.get(state="open")
    map_task(batch, mapper, [Drawn(footprint=batch.members.get().pk, value=12)])

    assert sorted(project.labels.values_list("value", flat=True)) == [12, 31.5]
    assert (totals(project).percent_accepted, len(footprints_by_split(project)["train"])) == (100, 2)
    chip = ReleasedChip(publish(project), corner)
    assert chip.values_in(box_in(corner, 10, 10)) == {31.5}
