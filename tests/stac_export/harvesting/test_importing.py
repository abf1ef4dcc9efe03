import datetime

import pytest
import shapely

from hub.errors import Conflict, HubError
from hub.geo.lines import metres_long
from hub.geo.polygons import joined
from hub.jobs.runner import Cancelled
from hub.progress import silent
from hub.projects.models import Project
from hub.storage.files import stored_path
from labeling.tasks.finished import truth
from labeling.tasks.importing import import_labels
from stac_export.harvesting.as_labels import HELD_BACK, import_as_labels
from stac_export.harvesting.as_project import import_as_project
from stac_export.harvesting.models import Harvest
from stac_export.harvesting.sources import add_source
from stac_export.static_catalog import export_catalog
from tests.play import add_footprint, box_in, geojson_file, line_in, small_project, task_at
from tests.stac_export.harvesting.catalogs import editing, resealed
from tests.stac_export.releasing import publish


def listed(folder):
    return add_source(str(folder), by_operator=True).datasets.get()


@pytest.mark.parametrize("recipe", ["buildings", "roads", "damage"])
def test_a_sources_test_labels_are_learned_from_only_if_that_is_asked_for(project, town, tmp_path, recipe):
    corner = task_at(project, 0, 0)
    ours, theirs = corner.geometry, corner.geometry | task_at(project, 1, 0).geometry
    shapes = [box_in(corner, east, 30) for east in (20, 100, 180)]
    if recipe == "roads":
        shapes = [line_in(corner, (5, 30), (220, 30))]
    source = small_project("source", town, recipe, test_area=theirs)
    rows = [{"class": source.recipe.class_names[0]}] * len(shapes)
    import_labels(source, geojson_file(tmp_path / "a.geojson", shapes, rows), town / "train.geojson", silent)
    export_catalog(publish(source), tmp_path / "catalog")
    dataset, target = listed(tmp_path / "catalog"), small_project("target", town, recipe, test_area=ours)

    def learned():
        found = truth(target, ["train", "validation"])
        return joined([found.ground, *(label.geometry for label in found.labels)]).intersects(
            theirs.buffer(-1e-7)
        )

    assert f"1 shape {HELD_BACK}." in import_as_labels(dataset, target, silent)
    assert (learned(), target.labels.count(), len(truth(target, ["test"]).labels)) == (False, 2, 1)
    assert task_at(target, 1, 0).accepted is None
    assert any("will be learned from" in line for line in import_as_labels(dataset, target, silent, True))
    assert (learned(), target.labels.count()) == (True, 3)
    assert source.releases.get().summary["citation"] in publish(target).summary["label_credits"]


def test_a_test_grade_does_not_slip_into_training_by_its_footprint(project, town, tmp_path):
    corner = task_at(project, 0, 0)
    width = metres_long(shapely.LineString(corner.geometry.envelope.exterior.coords[:2]))
    source, target = (small_project(slug, town, "damage", test_area=corner.geometry) for slug in "ab")
    grades = geojson_file(tmp_path / "a.geojson", [box_in(corner, width - 5, 9)], [{"class": "destroyed"}])
    import_labels(source, grades, town / "train.geojson", silent)
    export_catalog(publish(source), tmp_path / "catalog")
    add_footprint(target, box_in(corner, width - 3, 9))
    assert task_at(target, 1, 0).has_work
    import_as_labels(listed(tmp_path / "catalog"), target, silent)
    assert target.labels.get().submission.task.split == "test"


def test_labels_that_do_not_fit_change_nothing(dataset, town):
    with pytest.raises(Conflict, match="different shapes"):
        import_as_labels(dataset, small_project("roads", town, "roads"), silent)
    camp = small_project("camp", town, "shelters")
    with pytest.raises(HubError, match="it has 'building', and the recipe shelter and facility"):
        import_as_labels(dataset, camp, silent)
    assert not Harvest.objects.exists()
    import_as_labels(dataset, camp, silent, train_on_test=True, as_class="shelter")
    assert list(camp.labels.values_list("class_name", flat=True)) == ["shelter"] * 2


def test_a_catalog_in_mlhubs_layout_becomes_a_project(mlhub, site, roofs):
    dataset = add_source(f"{site.url}/mlhub/catalog.json").datasets.get()
    assert (dataset.name, dataset.title, dataset.credits) == (
        "ref_roofs",
        "Roofs",
        ["Survey of labels", "Survey of source"],
    )
    with pytest.raises(HubError, match="has no recipe"):
        import_as_project(dataset, "roofs", silent)
    report = import_as_project(dataset, "roofs", silent, recipe="buildings")
    assert report[-1] == "Files that could not be checked, for want of a checksum: 6 of 6."
    project = Project.objects.get()
    labels = sorted(project.labels.all(), key=lambda label: label.geometry.centroid.x)
    splits = [label.submission.task.split for label in labels]
    assert (splits, len(set(splits))) == (sorted(splits, key=["train", "validation", "test"].index), 3)
    assert max(shapely.hausdorff_distance(each.geometry, roofs).min() for each in labels) < 1e-10
    assert set(project.tasks.values_list("state", flat=True)) == {"accepted"}
    summary = publish(project).summary
    assert (summary["label_licences"], summary["label_credits"]) == (["CC-BY-SA-4.0"], ["Survey of labels"])
    assert project.layers.values_list("credit", "date").get() == (
        "Survey of source",
        datetime.date(2020, 5, 1),
    )


def test_foreign_terms_that_cannot_be_read_keep_labels_out_of_public_releases(mlhub, project):
    with editing(mlhub / "ref_roofs_labels/collection.json") as collection:
        collection["license"], collection["deprecated"] = "various", True
    # As MLHub's own archives unpack: collections side by side.
    (mlhub / "catalog.json").unlink()
    report = import_as_labels(listed(mlhub), project, silent)
    assert report[-1] == "Its source warns: Its publisher has marked it as deprecated."
    with pytest.raises(HubError, match="LicenseRef-proprietary"):
        publish(project)


def test_a_spoilt_release_leaves_nothing_behind(dataset, folder, town, settings):
    labels, image = folder / "town_v1_labels/collection.json", max(folder.glob("*_source/*/*.json"))
    chip, ground = image.with_name("image.tif"), labels.with_name("ground.geojson").read_bytes()
    band = f"<SimpleSource><SourceFilename>{town / 'image.tif'}</SourceFilename></SimpleSource>"
    vrt = f'<VRTDataset rasterXSize="9" rasterYSize="9"><VRTRasterBand>{band}</VRTRasterBand></VRTDataset>'
    intact = {path: path.read_bytes() for path in folder.rglob("*.*")}
    for spoil, cause in [
        (lambda: chip.write_bytes(chip.read_bytes()[::-1]), "does not match its checksum"),
        (chip.unlink, "missing from the catalog's folder"),
        (lambda: resealed(image, "image", vrt.encode()), "could not be read as imagery"),
        (lambda: resealed(image, "image", chip.read_bytes()[:-5000]), "could not be read as imagery"),
        (
            lambda: resealed(labels, "all_labels", b'{"type": "Feature", "geometry": 5}'),
            "not readable GeoJSON",
        ),
        (lambda: resealed(labels, "ground", ground.replace(b'"train"', b'"test"')), "do not fit"),
        (lambda: resealed(labels, "ground", ground.replace(b'"part": ""', b'"part": "/"')), "no proper part"),
    ]:
        spoil()
        with pytest.raises(HubError, match=cause):
            import_as_project(dataset, "copy", silent)
        for path, content in intact.items():
            path.write_bytes(content)
    assert (Project.objects.count(), len(list(stored_path("projects").iterdir()))) == (1, 1)
    assert (Harvest.objects.count(), list(settings.DATA_DIR.glob("scratch/*"))) == (0, [])


def test_an_import_that_was_cut_off_can_be_made_again(dataset, monkeypatch):
    def cancel(share, message):
        if message.startswith("Storing"):
            raise Cancelled("Cancelled.")

    with pytest.raises(Cancelled):
        import_as_project(dataset, "copy", cancel)
    assert Project.objects.count() == 1
    with monkeypatch.context() as killed:
        killed.setattr("hub.projects.lifecycle._remove", lambda project: None)
        with pytest.raises(Cancelled):
            import_as_project(dataset, "copy", cancel)
    assert Project.objects.count() == 2
    import_as_project(dataset, "copy", silent)
    assert Harvest.objects.get().project.labels.count() == 2
    with pytest.raises(HubError, match="already has this name"):
        import_as_project(dataset, "copy", silent)
