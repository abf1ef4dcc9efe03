import shapely

from hub.footprints.importing import import_footprints
from hub.geo.plane import to_plane
from hub.progress import silent
from labeling.tasks.answers import Drawn
from labeling.tasks.importing import import_labels
from labeling.tasks.surroundings import Surroundings
from tests.play import finish, osm_file, owned_by
from training import examples


def ground_of(project, split):
    return to_plane(shapely.union_all([task.geometry for task in project.tasks.filter(split=split)]))


def test_few_tasks_are_validated_on_windows_and_more_on_the_split(project, town, monkeypatch):
    import_labels(project, town / "labels.geojson", town / "train.geojson", silent)
    early = examples.lesson(project)
    assert early.basis == "windows"
    assert (early.training.known & ground_of(project, "validation")).area > 0

    monkeypatch.setattr(examples, "FEWEST_VALIDATION_LABELS", 3)
    later = examples.lesson(project)
    assert later.basis == "split"
    assert (later.validation.known - ground_of(project, "validation")).area < 1

    held_out = set(
        to_plane([label.geometry for label in project.labels.filter(submission__task__split="test")])
    )
    assert held_out
    for lesson in (early, later):
        assert (lesson.training.known & lesson.validation.known).area < 1
        for part in (lesson.training, lesson.validation):
            assert (part.known & ground_of(project, "test")).area < 1
            assert not held_out & set(part.shapes)


def test_roofs_with_footprints_are_taught_as_buildings(project, roofs, mapper, validator, tmp_path):
    project.tasks.update(split="train")
    import_footprints(project, osm_file(tmp_path / "half.osm", roofs[::2]), silent)
    for task in project.tasks.all():
        kept = [Drawn(each.geometry, footprint=each.pk) for each in Surroundings(task).own_footprints]
        finish(task, mapper, validator, kept + owned_by(task, roofs[1::2]))
    lesson = examples.lesson(project)
    taught = shapely.union_all(lesson.training.shapes + lesson.validation.shapes)
    assert taught.contains(shapely.point_on_surface(to_plane(roofs))).all()
