import json
import shutil

import pytest
import torch
from django.core.management import call_command
from safetensors import safe_open
from safetensors.torch import load_file, save

from hub.errors import HubError
from hub.geo.polygons import joined
from hub.progress import silent
from hub.storage.files import stored_path
from stac_export.harvesting.as_model import import_as_model
from stac_export.harvesting.models import Dataset
from stac_export.harvesting.sources import add_source
from stac_export.static_catalog import export_catalog
from tests.play import finish, new_project
from tests.stac_export.harvesting.catalogs import editing, resealed
from tests.stac_export.releasing import add_untrained_champion, publish
from training.borrowing import lenders
from training.champions import pin
from training.models import BaseModel

pytestmark = pytest.mark.learns


@pytest.fixture
def item(worked, tmp_path, monkeypatch):
    """The model's item in an exported release, without the ONNX file, which is slow to make."""
    monkeypatch.setattr("stac_export.building.model.write_onnx", lambda *arguments: False)
    add_untrained_champion(worked)
    worked.trained.update(object_size=9)
    export_catalog(publish(worked), tmp_path / "catalog")
    add_source(str(tmp_path / "catalog"), by_operator=True)
    return next(tmp_path.glob("catalog/*_model/*/*_model_1.json"))


def test_a_model_keeps_its_weights_terms_and_ground(item, worked, town, mapper, validator):
    with editing(item) as document:
        document["properties"]["trainathon:licenses"] = ["CC-BY-SA-4.0", "LicenseRef-ours"]
    call_command("source", "import", "catalog", "town_v1", "--model", "roofs")
    base, original = BaseModel.objects.get(), load_file(stored_path(worked.trained.get().weights))
    assert all(
        torch.equal(original[name], each) for name, each in load_file(stored_path(base.weights)).items()
    )
    assert base.object_size == 9

    other = new_project("other", town / "image.tif")
    assert "roofs" in dict(lenders(other))
    call_command("train", "other", "--from", "roofs")
    learned = joined([task.geometry for task in worked.tasks.filter(state="accepted").exclude(split="test")])
    assert other.trained.get().seen.symmetric_difference(learned).area < 1e-6 * learned.area
    pin(other, 1)
    finish(other.tasks.first(), mapper, validator)
    private = publish(other, public=False)
    assert private.summary["model"]["licences"] == ["CC-BY-SA-4.0", "LicenseRef-ours"]
    assert worked.releases.get().summary["citation"] in private.collections.get(kind="model").document
    assert publish(other).summary["model"] is None


def test_weights_are_not_trusted(item, tmp_path):
    dataset = Dataset.objects.get()
    path = shutil.copyfile(item.with_name("weights.safetensors"), tmp_path / "intact")
    tensors = load_file(path)
    with safe_open(path, "pt") as file:
        stated = json.loads(file.metadata()["settings"])

    def changed(part, tensors=tensors, **values):
        return save(tensors, {"settings": json.dumps(stated | {part: stated[part] | values})})

    for content, cause in [
        (b"\x80\x04not safetensors", "not a model"),
        (changed("head", feature_count=20_000), "not a model"),
        (changed("head", tensors | {"head.answer.bias": tensors["head.answer.bias"] / 0}), "not a model"),
        (changed("model", resolution=1e-9), "does not fit its weights"),
        (changed("model", encoder_key="other"), "another encoder"),
    ]:
        resealed(item, "weights", content)
        with pytest.raises(HubError, match=cause):
            import_as_model(dataset, "roofs", silent)
    assert (BaseModel.objects.count(), stored_path("bases").exists()) == (0, False)
