import numpy as np
import pytest
import rasterio
import shapely
from rio_cogeo import cog_validate

from hub.footprints.importing import import_footprints
from hub.geo.plane import tile_bounds, to_lonlat, to_plane, units_per_metre
from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.importing import import_labels
from labeling.tasks.models import Suggestion
from labeling.tasks.suggestions import replace_suggestions
from tests.play import box_in, finish, geojson_file, map_task, new_project, osm_file, owned_by, task_at
from tests.stac_export.releasing import ReleasedChip, add_champion, all_labels, publish


def width_of(task):
    west, _, east, _ = to_plane(task.geometry).bounds
    return (east - west) / units_per_metre(task.geometry)


def test_image_mask_and_labels_line_up(project, town, tmp_path, roofs):
    project.tasks.update(split="train")
    task = task_at(project, 1, 1)
    import_labels(
        project, town / "labels.geojson", geojson_file(tmp_path / "in.geojson", [task.geometry]), silent
    )
    chip = ReleasedChip(publish(project), task)

    assert chip.shapes
    assert np.array_equal(chip.mask, chip.inside(shapely.union_all(roofs)))
    assert np.array_equal(chip.mask, chip.inside(shapely.union_all(chip.shapes)))
    with rasterio.open(chip.image_path) as image, rasterio.open(town / "image.tif") as scene:
        assert image.crs == scene.crs
        assert image.transform == chip.transform
        assert list(image.transform)[:6] == chip.item["properties"]["proj:transform"]
        window = scene.window(*image.bounds).round_offsets().round_lengths()
        assert np.array_equal(image.read(), scene.read(window=window))
    assert all(cog_validate(path, quiet=True)[0] for path in (chip.image_path, chip.mask_path))


def test_only_accepted_work_is_released_and_an_empty_task_is_a_negative(worked, mapper):
    waiting = task_at(worked, 2, 1)
    map_task(waiting, mapper, [box_in(waiting, 20, 30)])
    release = publish(worked)

    assert (release.summary["chips"], release.summary["empty_chips"], len(all_labels(release))) == (3, 1, 2)
    empty = task_at(worked, 2, 0)
    chip = ReleasedChip(release, empty)
    assert chip.features == []
    assert chip.item["properties"]["label:overviews"][0]["counts"] == [{"name": "building", "count": 0}]
    assert chip.values_in(box_in(empty, 20, 20, 30, 30)) == {0}
    # A roof of the unfinished task to the south may reach in this far.
    assert chip.values_in(box_in(empty, 20, 0, 30, 7)) == {255}


def test_an_object_on_a_border_is_clipped_in_chips_and_whole_once_in_the_collection(
    project, mapper, validator
):
    project.tasks.update(split="train")
    west, east = task_at(project, 0, 0), task_at(project, 1, 0)
    roof = box_in(east, -7, 30, 10, 10)
    finish(west, mapper, validator, [roof])
    finish(east, mapper, validator)
    release = publish(project)

    (whole,) = all_labels(release)
    assert shapely.geometry.shape(whole["geometry"]).equals(roof)
    for task, share in [(west, 0.7), (east, 0.3)]:
        chip = ReleasedChip(release, task)
        assert [(each["id"], each["properties"]["clipped"]) for each in chip.features] == [
            (whole["id"], True)
        ]
        assert chip.shapes[0].area / roof.area == pytest.approx(share, abs=0.01)
        assert chip.values_in(roof) == {1}


def test_a_tile_cut_by_the_test_area_gives_train_no_test_pixel_or_label(project, town, mapper, validator):
    tile = task_at(project, 1, 1)
    test_area = box_in(tile, 40, -5, width_of(tile), width_of(tile) + 10)
    cut = new_project("cut", town / "image.tif", area=tile.geometry, test_area=test_area)
    train, test = cut.tasks.get(split="train"), cut.tasks.get(split="test")
    own, straddling = box_in(tile, 10, 10), box_in(tile, 37, 30, 12, 8)
    finish(train, mapper, validator, [own])
    finish(test, mapper, validator, [straddling])
    release = publish(cut)
    taught, held_out = ReleasedChip(release, train), ReleasedChip(release, test)

    assert [shape.equals(own) for shape in taught.shapes] == [True]
    assert taught.values_in(test_area) == taught.values_in(straddling) == {255}
    assert held_out.values_in(straddling & test_area) == {1}
    assert np.array_equal(taught.image().mask[0], taught.inside(test_area))
    assert not taught.image().data[:, taught.inside(test_area)].any()
    assert np.array_equal(held_out.image().mask, ~taught.image().mask)
    assert held_out.item["properties"]["ml-aoi:split"] == "test"


@pytest.mark.parametrize("how", ["kept by a mapper", "the other half imported"])
def test_roofs_with_footprints_are_released_as_buildings(how, project, roofs, mapper, validator, tmp_path):
    task = task_at(project, 1, 1)
    own = owned_by(task, roofs)
    mapped, rest = own[::2], own[1::2]
    import_footprints(project, osm_file(tmp_path / "half.osm", mapped), silent)
    if how == "kept by a mapper":
        kept = [Drawn(each.geometry, footprint=each.pk) for each in project.footprints.all()]
        finish(task, mapper, validator, kept + rest)
    else:
        complete = geojson_file(tmp_path / "in.geojson", [task.geometry])
        import_labels(project, geojson_file(tmp_path / "rest.geojson", rest), complete, silent)
    release = publish(project)
    chip = ReleasedChip(release, task)

    assert mapped
    # OpenStreetMap rounds corners to a centimetre, so the outermost pixels may differ.
    cores = to_lonlat(shapely.buffer(to_plane(own), -0.05))
    assert chip.values_in(shapely.union_all(cores)) == {1}
    from_osm = [each["properties"] for each in chip.features if each["properties"]["footprint"]]
    assert [(each["origin"], each["license"]) for each in from_osm] == [("imported", "ODbL-1.0")] * len(
        mapped
    )
    assert chip.item["properties"]["license"] == "ODbL-1.0"
    assert chip.item["properties"]["providers"][0]["name"] == "© OpenStreetMap contributors"


@pytest.mark.parametrize(("dtype", "nodata"), [("uint16", 65535), ("float32", np.nan)])
def test_bands_values_and_nodata_are_kept(dtype, nodata, project, tmp_path, mapper, validator):
    tile = task_at(project, 0, 0)
    values = np.random.default_rng(0).integers(1, 4000, (4, 128, 128)).astype(dtype)
    values[:, 40:43, 40:43] = nodata
    transform = rasterio.transform.from_bounds(*tile_bounds(tile.zoom, tile.x, tile.y), 128, 128)
    profile = {"width": 128, "height": 128, "count": 4, "dtype": dtype, "nodata": nodata}
    with rasterio.open(tmp_path / "deep.tif", "w", crs="EPSG:3857", transform=transform, **profile) as raster:
        raster.write(values)
        raster.descriptions = ("blue", "green", "red", "nir")
    deep = new_project("deep", tmp_path / "deep.tif")
    finish(deep.tasks.get(), mapper, validator)
    chip = ReleasedChip(publish(deep), deep.tasks.get())

    with rasterio.open(chip.image_path) as image:
        assert np.array_equal(image.nodata, nodata, equal_nan=True)
        assert image.descriptions == ("blue", "green", "red", "nir")
        assert np.array_equal(image.read(), values, equal_nan=True)
    assert np.array_equal(chip.mask == 255, chip.image().mask[0])
    assert (chip.mask == 255).sum() == 9


def test_a_label_is_traced_to_its_submission_review_and_model(project, mapper, validator, anyone):
    task, model = project.tasks.filter(split="train").first(), add_champion(project)
    suggestion = Suggestion(
        model_id=model.pk, geometry=box_in(task, 20, 30), class_name="building", confidence=0.9
    )
    replace_suggestions(task, model.pk, [suggestion])
    submission = finish(task, mapper, validator, [Drawn(suggestion.geometry, suggestion=suggestion.pk)])
    release = publish(project)

    (label,) = [each["properties"] for each in ReleasedChip(release, task).features]
    (item,) = anyone.get("/stac/models").json()
    assert (label["origin"], label["level"]) == ("suggested", "validated")
    assert (label["submission"], label["reviews"]) == (submission.pk, [submission.reviews.get().pk])
    assert label["author"] == project.pseudonym(mapper.pk)
    assert label["model"] == item["properties"]["trainathon:model"] == model.pk
    assert "Model 1 was trained before the last changes to these labels." in release.notes
