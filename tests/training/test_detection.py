import pytest
import shapely
from django.core.management import call_command

from hub.errors import HubError
from hub.geo.plane import shifted
from hub.imagery.importing import import_imagery
from hub.imagery.layer import open_layer
from hub.jobs.models import Job
from hub.progress import silent
from tests.play import add_footprint, run_jobs, small_project
from training.detection.detecting import detect_footprints
from training.rounds import train_round


def test_a_model_outlines_what_is_not_mapped_yet(
    project, labelled, learner, town, roofs, organiser, api, client, monkeypatch
):
    damage = small_project("damage", town, "damage")
    with pytest.raises(HubError, match="There are: none yet"):
        detect_footprints(damage, "town", silent)
    learner.skills.append(1)
    train_round(project, silent)
    project.layers.update(licence="CC-BY-NC-4.0")
    with pytest.raises(HubError, match="Only a project that grades"):
        detect_footprints(project, "town", silent)

    import_imagery(damage, [town / "image.tif"], silent, role="before")
    damage.layers.filter(role="before").update(key="earlier")
    opened, current = [], open_layer(project.layers.get().key)
    monkeypatch.setattr("training.detection.detecting.open_layer", lambda key: opened.append(key) or current)
    known = add_footprint(damage, shifted(roofs[0], 1, 1))
    client.force_login(organiser)
    assert '<option value="town">' in client.get("/projects/damage/manage/").text
    client.post("/projects/damage/footprints/detect/", {"source": "town"})
    assert Job.objects.get(kind="detect").queue == "prediction"
    run_jobs()

    found = damage.footprints.exclude(pk=known.pk)
    assert opened == ["earlier"]
    assert found.count() == len(roofs) - 1
    assert {(each.licence, each.attributes["outlined_by"]) for each in found} == {
        ("CC-BY-NC-4.0", "model 1 of town")
    }
    assert shapely.equals(damage.footprints.get(pk=known.pk).geometry, known.geometry)
    assert damage.tasks.filter(state="open").exists()

    assert (
        api(organiser).post("/api/projects/damage/footprints/detect/", {"source": "town"}).status_code == 202
    )
    run_jobs()
    call_command("footprints", "detect", "damage", "--from", "town")
    assert damage.footprints.count() == len(roofs)
