"""A released model, as someone with only the release would run it."""

import json
import sys

import numpy as np
import pytest
import rasterio
import requests
import shapely
from PIL import Image
from rasterio.enums import ColorInterp

from hub.accounts.people import create_key
from hub.geo.plane import to_plane
from hub.imagery.layer import layer_of
from hub.progress import silent
from hub.storage.files import stored_path
from labeling.tasks.importing import import_labels
from tests.play import finish, geojson_file, new_project, task_at
from tests.stac_export.releasing import (
    ReleasedChip,
    add_untrained_champion,
    all_labels,
    model_file,
    properties_of,
    publish,
    run_snippet,
    stored_files,
)
from training import borrowing
from training.models import champion_of
from training.rounds import train_round

pytestmark = pytest.mark.learns


def assert_gives_the_hubs_outlines(release, region):
    from tests.training.learners.onnx_field import OnnxField
    from training import workshop
    from training.learners.outlining import find_candidates
    from training.learners.pixel import PixelModel

    shop, fitted = workshop.Workshop(release.project), workshop.load(champion_of(release.project))
    ours = list(shop.outlines(fitted, region, silent))
    released = PixelModel.load(model_file(release, "weights.safetensors"))
    assert list(shop.outlines(released, region, silent)) == ours
    assert properties_of(release)["trainathon:preprocessing"]["resolution"] == fitted.resolution

    field = OnnxField(model_file(release, "model.onnx"), released, shop.layer)
    theirs = list(find_candidates(field, region, lambda evidence: True, silent))
    sure = [outline for outline in ours if outline.confidence > 0.5]
    assert sure
    for outline in sure:
        twin = max(theirs, key=lambda each: (each.shape & outline.shape).area)
        assert (twin.shape & outline.shape).area > 0.9 * (twin.shape | outline.shape).area
        assert released.calibration.confidence(twin.evidence) == pytest.approx(outline.confidence, abs=0.05)


def test_a_trained_or_borrowed_model_finds_the_same_roofs_outside_the_hub(
    transactional_db, project, town, roofs, hurried, live_server, mapper, validator, tmp_path, monkeypatch
):
    tasks = project.tasks.filter(split="train")
    busiest = max(tasks, key=lambda task: shapely.contains(task.geometry, roofs).sum())
    ground = geojson_file(tmp_path / "ground.geojson", [busiest.geometry])
    import_labels(project, town / "labels.geojson", ground, silent)
    train_round(project, silent)
    release, region = publish(project), to_plane(busiest.geometry).buffer(-22)
    assert_gives_the_hubs_outlines(release, region)

    run_snippet(release, live_server, tmp_path)
    found, mask = np.array(Image.open(next(tmp_path.glob("*.png")))), ReleasedChip(release, busiest).mask
    assert (found & (mask == 1)).sum() > 0.75 * ((found & (mask == 0)) | (mask == 1)).sum()

    monkeypatch.setattr("training.predicting.only_polygons", lambda shape: busiest.geometry)
    guessed = publish(project, predictions=True)
    found = json.loads(model_file(guessed, "predictions.geojson").read_text())["features"]
    assert len(found) == guessed.summary["predictions"] > 0
    assert {each["properties"]["origin"] for each in found} == {"model"}
    assert all_labels(guessed) == all_labels(release)
    assert "predictions" not in requests.get(f"{live_server.url}/stac/datasets/{guessed}").text

    other = new_project("other", town / "image.tif")
    borrowing.borrow(other, "town", silent)
    other.trained.update(is_champion=True)
    finish(task_at(other, 0, 0), mapper, validator)
    borrowed = publish(other)
    assert_gives_the_hubs_outlines(borrowed, region)
    everything = b"".join(stored_files(borrowed).values())
    for secret in (layer_of(project).key, str(tmp_path), sys.prefix, "training/learners"):
        assert secret.encode() not in everything


def write_unusual(path, town, kind):
    with rasterio.open(town / "image.tif") as raster:
        rgb, grid = (
            raster.read(window=((0, 384), (0, 384))),
            {"crs": raster.crs, "transform": raster.transform},
        )
    opaque = np.full_like(rgb[:1], 255)
    values = {"16 bits": rgb.astype(np.uint16) * 9 + 300, "palette": rgb[:1], "alpha first": [*opaque, *rgb]}
    bands = np.array(values[kind])
    profile = {"width": 384, "height": 384, "count": len(bands), "dtype": bands.dtype, **grid}
    with rasterio.open(path, "w", driver="GTiff", **profile) as raster:
        if kind == "alpha first":
            raster.colorinterp = [ColorInterp.alpha, ColorInterp.red, ColorInterp.green, ColorInterp.blue]
        raster.write(bands)
        if kind == "palette":
            raster.write_colormap(1, {value: (value, 255 - value, value // 2) for value in range(256)})
    return path


@pytest.mark.parametrize("kind", ["16 bits", "palette", "alpha first"])
def test_the_item_says_how_any_chip_becomes_the_colours_that_the_hub_sees(
    kind, transactional_db, town, live_server, mapper, validator, organiser, tmp_path
):
    project = new_project("unusual", write_unusual(tmp_path / "unusual.tif", town, kind))
    task = task_at(project, 0, 0)
    finish(task, mapper, validator)
    add_untrained_champion(project, resolution=0.7)
    release = publish(project, public=False)

    then = "\nnp.save('colours.npy', colours)"
    run_snippet(release, live_server, tmp_path, then, TRAINATHON_KEY=create_key(organiser))
    colours = np.load(tmp_path / "colours.npy")
    seen = layer_of(project).render(to_plane(task.geometry).bounds, *colours.shape[1:])[:3]
    assert colours.std() > 10
    assert np.abs(colours.astype(int) - seen).max() <= 1


def test_the_item_describes_the_graph_exactly(worked):
    import onnx

    add_untrained_champion(worked)
    release = publish(worked)
    properties, graph = properties_of(release), onnx.load(model_file(release, "model.onnx")).graph
    (taken,), (given,) = properties["mlm:input"], properties["mlm:output"]
    for (port,), name, said in [
        (graph.input, taken["name"], taken["input"]),
        (graph.output, given["name"], given["result"]),
    ]:
        tensor = port.type.tensor_type
        assert port.name == name
        assert [size.dim_value or -1 for size in tensor.shape.dim] == said["shape"]
        assert onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type) == said["data_type"]
    assert len(properties["trainathon:maps"]) == given["result"]["shape"][1]
    assert all(each["description"] for each in properties["trainathon:maps"])
    assert None not in properties["trainathon:postprocessing"].values()


@pytest.mark.parametrize("mishap", ["lost", "replaced"])
def test_without_its_encoder_a_model_is_released_with_a_note_and_no_onnx(mishap, worked, settings, tmp_path):
    model = add_untrained_champion(worked)
    if mishap == "lost":
        settings.ENCODER = str(tmp_path)
    else:
        from training import workshop

        fitted = workshop.load(model)
        fitted.encoder_key = "another"
        fitted.save(stored_path(model.weights))
    release = publish(worked)
    assert "has no ONNX file" in " ".join(release.notes)
    assert {path.suffix for path in stored_files(release)} & {".onnx", ".safetensors"} == {".safetensors"}


def test_a_deep_model_takes_its_own_encoder_along(worked, settings, tmp_path):
    import onnxruntime
    import torch

    from training import workshop
    from training.learners.embeddings import FEATURE_STEP, shrink
    from training.learners.encoder import load_encoder
    from training.learners.pixel import PixelModel

    model = add_untrained_champion(worked)
    fitted = workshop.load(model)
    fitted.tuned = load_encoder()
    fitted.tuned.network.patches.weight.neg_()
    fitted.save(stored_path(model.weights))
    settings.ENCODER = str(tmp_path)
    release = publish(worked)

    released = PixelModel.load(model_file(release, "weights.safetensors"))
    assert released.tuned.key == workshop.load(model).tuned.key
    image = ReleasedChip(release, task_at(worked, 0, 0)).image().data[:, :224, :224].copy()
    (found,) = onnxruntime.InferenceSession(model_file(release, "model.onnx")).run(
        None, {"image": image[None]}
    )
    window = torch.from_numpy(image).flip(1).permute(1, 2, 0)
    features = (released.tuned.embed(window[None]).float() / FEATURE_STEP).round() * FEATURE_STEP
    expected = (
        released.head(features, shrink(window)[None].to(features.device)).flip(2).detach().cpu().numpy()
    )
    assert np.abs(found - expected)[0, -1].mean() < 0.05 * expected[0, -1].std()
