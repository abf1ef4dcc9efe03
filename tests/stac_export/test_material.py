import json

from hub.progress import silent
from labeling.tasks.importing import import_labels
from stac_export.material import material_of_release
from tests.play import geojson_file
from tests.stac_export.releasing import add_champion, publish
from training.bases import material_of


def test_a_release_teaches_what_its_project_did_then(project, town, roofs, tmp_path):
    import_labels(project, town / "labels.geojson", town / "train.geojson", silent)
    release, then = publish(project), material_of(project).place.examples
    import_labels(
        project, geojson_file(tmp_path / "fewer.geojson", roofs[:5]), town / "train.geojson", silent
    )

    frozen = material_of_release(release).place.examples
    assert sorted(round(shape.area, 3) for shape in frozen.shapes) == sorted(
        round(shape.area, 3) for shape in then.shapes
    )
    assert frozen.known.symmetric_difference(then.known).area < 0.002 * then.known.area


def test_a_borrowed_model_keeps_its_sources_terms_but_not_their_names(project, town):
    import_labels(project, town / "labels.geojson", town / "train.geojson", silent)
    add_champion(project)
    project.trained.update(
        is_borrowed=True, ancestry=[{"name": "secret-camp", "licences": ["CC-BY-NC-SA-4.0", "ODbL-1.0"]}]
    )
    project.attachments.create(kind="raster", name="rain", licence="CC-BY-NC-4.0", credit="A weather office")
    document = publish(project).collections.get(kind="model").items.get().document
    assert json.loads(document)["properties"]["trainathon:licenses"] == [
        "CC-BY-NC-4.0",
        "CC-BY-NC-SA-4.0",
        "ODbL-1.0",
    ]
    assert "A weather office (CC-BY-NC-4.0)" in document
    assert "secret-camp" not in document
