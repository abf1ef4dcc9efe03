import re

import huggingface_hub
import pytest
from django.core.management import call_command

from hub.errors import HubError
from hub.geo.plane import WORLD, to_plane
from hub.imagery import tiles
from hub.imagery.layer import Layer
from hub.imagery.stock import Batch, Stock
from hub.progress import silent
from hub.projects.lifecycle import change_project, setting_up
from hub.storage.files import stored_path
from labeling.tasks.importing import import_labels
from tests.hubs import HURRIED, Hub
from tests.play import new_project, small_project
from training.learners.embeddings import Embeddings
from training.models import champion_of
from training.predicting import Predictor
from training.rounds import train_round
from training.tracing.setups import setup_of
from training.workshop import Workshop


def by_hand(slug, town):
    project = small_project(slug, town, "roads")
    change_project(project, recipe_source=re.sub("learner = .*", "", project.recipe_source))
    return project


@pytest.fixture
def roads(db, town, settings, tmp_path):
    """A project with no learner, on a hub with no weights."""
    settings.ENCODER = settings.TRACER = str(tmp_path / "no-weights")
    return by_hand("roads", town)


def cached(settings):
    return {path: path.stat().st_size for path in settings.CACHE_DIR.rglob("*") if path.is_file()}


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"{name} was called"))


def test_checking_reports_and_makes_nothing(roads, settings, capsys):
    with pytest.raises(HubError, match="not ready"):
        call_command("prepare", "--check")
    assert "map tiles are not made" in capsys.readouterr().out
    assert cached(settings) == {}


def test_an_editors_tiles_are_rendered_once(roads, monkeypatch, capsys):
    call_command("prepare")
    forbid(monkeypatch, Layer, "render")
    call_command("prepare", "roads")
    call_command("prepare", "--check")
    assert capsys.readouterr().out.count("The hub is ready to go offline") == 3
    imagery = roads.layers.get()
    for task in roads.tasks.all():
        middle = to_plane(task.geometry).centroid
        for zoom in range(task.zoom - 1, tiles.native_zoom(imagery.resolution) + 1):
            x, y = (int((0.5 + offset / WORLD) * 2**zoom) for offset in (middle.x, -middle.y))
            assert len(tiles.tile(imagery.key, zoom, x, y)) > 500


def test_it_stays_within_the_cache_limit(roads, settings, capsys):
    settings.CACHE_BYTES = 100_000
    call_command("prepare")
    first = cached(settings)
    assert 0 < sum(first.values()) <= settings.CACHE_BYTES
    assert "do not fit in the cache" in capsys.readouterr().out
    call_command("prepare", "--check")
    call_command("prepare")
    assert cached(settings) == first


def test_a_piece_that_could_not_be_written_is_not_ready(tmp_path):
    batch = Batch("things", ["a", "b"], lambda name: [tmp_path / name], lambda group: None, 10)
    (tmp_path / "a").touch()
    count = Stock(100, fills=True).take(batch, silent)
    assert (count.ready, count.waiting) == (1, 1)


@pytest.mark.parametrize("kept", [None, 0, 0.5])
def test_lost_or_damaged_imagery_is_named_and_other_projects_go_on(roads, town, capsys, kept):
    by_hand("other", town)
    file = stored_path(roads.layers.get().rasters.get().file)
    if kept is None:
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    with pytest.raises(HubError, match="not ready"):
        call_command("prepare")
    out = capsys.readouterr().out
    assert "Not ready: roads: Its imagery" in out
    assert "Not ready: other" not in out


def test_a_learner_needs_its_weights_and_a_project_its_tasks(roads, project, capsys):
    with setting_up(name="Begun", recipe="roads"), pytest.raises(HubError, match="not ready"):
        call_command("prepare")
    out = capsys.readouterr().out
    for problem in ("The encoder's weights", "The tracer's weights", "begun: Begun has no tasks"):
        assert f"Not ready: {problem}" in out
    with pytest.raises(HubError, match="no project nowhere"):
        call_command("prepare", "nowhere")


def test_checking_downloads_nothing(db, settings, monkeypatch, capsys):
    settings.ENCODER, settings.TRACER = "trainathon/not-fetched", "/no/such/folder"
    forbid(monkeypatch, huggingface_hub, "hf_hub_download")
    with pytest.raises(HubError, match="not ready"):
        call_command("prepare", "--check")
    out = capsys.readouterr().out
    assert "trainathon/not-fetched is not downloaded" in out
    assert "Not ready: The tracer's weights: /no/such/folder is" in out


@pytest.mark.learns
def test_what_is_embedded_ahead_is_what_gets_read(transactional_db, hamlet, hurried, monkeypatch):
    project = new_project("hamlet", hamlet / "image.tif")
    project.tasks.update(split="train")
    call_command("prepare")
    with monkeypatch.context() as patch:
        forbid(patch, Embeddings, "_embed")
        setup = setup_of(project)
        for task in project.tasks.all():
            assert setup.unready(setup.grid.places_for(to_plane(task.geometry))) == []
            assert Workshop(project).appearance(to_plane(task.geometry)).any()
    import_labels(project, hamlet / "labels.geojson", hamlet / "train.geojson", silent)
    call_command("prepare")
    train_round(project, silent)
    forbid(monkeypatch, Embeddings, "_embed")
    call_command("prepare")
    assert list(Predictor(champion_of(project)).find(project.area, silent))


@pytest.mark.learns
def test_a_prepared_hub_trains_with_no_network(tmp_path, hamlet):
    online, offline = Hub(tmp_path), Hub(tmp_path, HF_HUB_OFFLINE="1", **HURRIED)
    assert online.run("prepare").endswith("The hub is ready to go offline.\n")
    offline.run("project", "create", "hamlet", "--recipe", "buildings", "--imagery", hamlet / "image.tif")
    bare = Hub(tmp_path, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "empty")).attempt("prepare")
    assert (bare.returncode, bare.stdout.count("could not be downloaded")) == (1, 2)
    assert bare.stderr.endswith("The hub is not ready to go offline.\n")

    labels = ("labels", "import", "hamlet", hamlet / "labels.geojson")
    offline.run(*labels, "--complete-in", hamlet / "train.geojson")
    assert "Model 1 learned" in offline.run("train", "hamlet")
