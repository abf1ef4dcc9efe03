import os

import huggingface_hub
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import Dinov2Model

from hub.shelves import Shelf
from tests.training.learners.village import SOUTH, WEST
from training.learners.embeddings import Embeddings
from training.learners.encoder import DEFAULT_SOURCE, load_encoder
from training.learners.errors import WeightsUnavailable
from training.learners.published import WEIGHTS_FILE
from training.learners.transformer import MEAN, STD, TAPS, from_published
from training.learners.windows import Window


@pytest.fixture
def weights(encoder):
    return huggingface_hub.try_to_load_from_cache(DEFAULT_SOURCE, WEIGHTS_FILE)


@pytest.fixture
def offline(monkeypatch):
    def refuse(*arguments):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)


@torch.no_grad()
def test_features_are_those_of_the_reference_implementation(weights):
    images = torch.randint(256, (1, 112, 112, 3), generator=torch.manual_seed(0), dtype=torch.uint8)
    normalised = ((images / 255 - torch.tensor(MEAN)) / torch.tensor(STD)).permute(0, 3, 1, 2)
    states = Dinov2Model.from_pretrained(DEFAULT_SOURCE)(normalised, output_hidden_states=True).hidden_states
    expected = torch.cat([torch.layer_norm(states[tap][:, 1:], [384]) for tap in TAPS], dim=-1)
    assert torch.allclose(from_published(load_file(weights))(images).flatten(1, 2), expected, atol=1e-2)


def test_downloaded_weights_load_quietly_with_no_network(encoder, offline, capfd):
    assert load_encoder(DEFAULT_SOURCE).key == encoder.key
    assert capfd.readouterr() == ("", "")


def test_a_folder_holds_the_same_encoder(encoder, weights, tmp_path):
    (tmp_path / WEIGHTS_FILE).symlink_to(weights)
    assert load_encoder(str(tmp_path)).key == encoder.key


@pytest.mark.parametrize("source", ["example/never-downloaded", "/no/such/folder"])
def test_missing_weights_name_the_remedy(offline, source):
    with pytest.raises(WeightsUnavailable, match="choose a folder"):
        load_encoder(source)


def test_other_weights_are_refused(tmp_path):
    save_file({"weight": torch.zeros(1)}, tmp_path / WEIGHTS_FILE)
    with pytest.raises(WeightsUnavailable, match="no readable DINOv2"):
        load_encoder(str(tmp_path))


def test_a_window_is_embedded_once_and_again_if_its_file_is_lost(village, encoder, tmp_path):
    embeddings, window = Embeddings(village, encoder, Shelf(tmp_path)), Window(WEST + 30, SOUTH + 30, 40)
    first = embeddings[window].features
    [file] = tmp_path.iterdir()
    os.utime(file, (0, 0))
    renders = village.renders

    assert embeddings[window].features.equal(first)
    assert village.renders == renders
    assert file.stat().st_mtime > 0

    file.write_bytes(b"cut short")
    assert embeddings[window].features.equal(first)
    file.unlink()
    tmp_path.rmdir()
    assert embeddings[window].features.equal(first)
