import pytest

from hub.errors import Conflict
from hub.footprints.importing import import_footprints
from hub.progress import silent
from labeling.reviews.completeness import mark_complete
from labeling.tasks.claims import claim, in_serving_order
from labeling.tasks.finished import truth
from tests.play import judge, osm_file, owned_by


def test_footprints_marked_complete_are_validated_labels(project, roofs, validator, expert, client, tmp_path):
    import_footprints(project, osm_file(tmp_path / "a.osm.pbf", roofs), silent)
    task, following = in_serving_order(project.tasks.all())[:2]
    client.force_login(validator)
    assert "The footprints are complete" in client.get(task.get_absolute_url()).text
    assert client.post(task.get_absolute_url() + "complete/").url == following.get_absolute_url()

    task.refresh_from_db()
    assert (task.state, task.level) == ("accepted", "validated")
    assert len(truth(project, ["train"]).labels) == len(owned_by(task, roofs))
    assert set(project.labels.values_list("origin", "licence")) == {("imported", "ODbL-1.0")}
    judge(task, expert, "overturn")
    assert not project.labels.exists()


def test_only_an_untouched_task_with_footprints(project, mapper, validator):
    with pytest.raises(Conflict, match="is mapping it"):
        mark_complete(claim(project, mapper, "map").task, validator)
    with pytest.raises(Conflict, match="no footprints"):
        mark_complete(project.tasks.filter(leases=None).first(), validator)
