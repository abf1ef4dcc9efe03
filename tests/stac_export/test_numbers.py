"""Releases of grades that are numbers."""

import json

import numpy as np
import pytest

from hub.projects.lifecycle import change_project
from labeling.tasks.answers import Drawn
from tests.play import add_footprint, box_in, map_task, small_project, task_at
from tests.stac_export.harvesting.catalogs import copy_of
from tests.stac_export.releasing import ReleasedChip, publish, stored_files


def test_a_release_holds_numbers_and_no_classes_of_pixel(db, town, mapper, client, tmp_path):
    project = small_project("rates", town, "poverty", policy="solo")
    task, values = task_at(project, 1, 1), [0, *[20.5] * 9, 100]
    cells = [add_footprint(project, box_in(task, 2 + 6 * n, 20, 5, 5)) for n in range(len(values))]
    map_task(task, mapper, [Drawn(footprint=e.pk, value=v) for e, v in zip(cells, values, strict=True)])

    release = publish(project)

    chip, files = ReleasedChip(release, task), {k.name: v for k, v in stored_files(release).items()}
    said = chip.item["properties"]
    assert (said["label:tasks"], said["label:properties"]) == (["regression"], ["poverty"])
    assert "classification:" not in json.dumps(chip.item)
    assert [chip.values_in(each.geometry) for each in cells] == [{value} for value in values]
    assert np.isnan(chip.mask[chip.inside(box_in(task, 5, 40))]).all()
    assert "coco.zip" not in files
    assert "| all | 11 | 0 | 20.5 | 20.5 | 20.5 | 100 | 25.8636 |" in files["datasheet.md"].decode()
    assert "20.50 %" in client.get(release.get_absolute_url()).text
    assert sorted(copy_of(release, tmp_path).labels.values_list("value", flat=True)) == pytest.approx(values)

    change_project(project, is_sensitive=True)
    files = {path.name: body for path, body in stored_files(publish(project)).items()}
    (cell,) = json.loads(files["totals.geojson"])["features"]
    assert (cell["properties"]["total_graded"], cell["properties"]["mean"]) == (10, 26)
    assert b"20.5" not in files["datasheet.md"]
