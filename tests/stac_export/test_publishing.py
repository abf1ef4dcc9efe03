import json
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection
from safetensors import safe_open

from hub.errors import Conflict, HubError
from hub.imagery.describing import describe_imagery
from hub.jobs.runner import Cancelled
from hub.progress import silent
from hub.projects.lifecycle import change_project
from hub.storage.files import stored_path
from stac_export.building import chipping
from stac_export.building.publishing import publish_release
from stac_export.models import Collection, Item, Release
from tests.play import box_in, finish, judge, run_jobs, task_at
from tests.stac_export.releasing import add_champion, all_labels, publish, stored_files

STAGES = ["Cutting chips", "Listing the release"]


def folders(project):
    return list(stored_path(f"{project.folder}/releases").glob("*"))


def test_the_command_publishes_privately_unless_told_otherwise(worked, capsys):
    call_command("publish", "town")
    call_command("publish", "town", "--public")

    assert list(Release.objects.values_list("name", "is_public")) == [("town_v2", True), ("town_v1", False)]
    said = capsys.readouterr().out
    assert "Published town_v1 as a private release: 2 labels on 3 chips." in said
    assert "No model had been trained yet" in said
    assert not Collection.objects.filter(kind="model").exists()


def test_the_api_publishes_for_organisers_only(worked, api, organiser, expert):
    path = "/api/projects/town/releases/"
    assert api(expert).post(path, {}).status_code == 403
    assert api(organiser).post(path, {"public": "perhaps"}).status_code == 400
    assert api(organiser).post(path, {}).status_code == 202
    run_jobs()

    (release,) = api(organiser).get(path).json()
    assert (release["id"], release["public"]) == ("town_v1", False)
    assert release["collections"] == ["town_v1_source", "town_v1_labels"]
    assert api(expert).get(path).json() == []


def test_a_project_with_no_accepted_work_is_refused(project, api, organiser):
    with pytest.raises(Conflict, match="nothing to publish yet"):
        publish(project)
    response = api(organiser).post("/api/projects/town/releases/", {})
    assert (response.status_code, response.json()["code"]) == (409, "conflict")
    assert folders(project) == []


def test_a_release_never_changes(public, worked, mapper, validator, expert, anyone):
    def served():
        paths = [
            "search?collections=town_v1_labels,town_v1_source",
            "collections/town_v1_source",
            "datasets/town_v1",
        ]
        return stored_files(public), [anyone.get(f"/stac/{path}").content for path in paths]

    before = served()
    judge(task_at(worked, 0, 0), expert, "overturn")
    finish(task_at(worked, 0, 1), mapper, validator)
    change_project(worked, name="Renamed", description="Changed")
    describe_imagery(worked, licence="CC0-1.0")
    second = publish(worked)

    assert served() == before
    assert (second.name, len(all_labels(second)), len(all_labels(public))) == ("town_v2", 1, 2)
    with pytest.raises(TypeError, match="never changed"):
        public.save()


@pytest.mark.parametrize("stage", STAGES)
def test_a_cancelled_build_leaves_nothing(stage, worked):
    def cancel(share, message):
        if message.startswith(stage):
            raise Cancelled("Cancelled.")

    with pytest.raises(Cancelled):
        publish(worked, watch=cancel)
    assert (Release.objects.count(), Item.objects.count(), folders(worked)) == (0, 0, [])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_killed_build_serves_nothing_and_the_next_clears_it_away(transactional_db, worked, anyone):
    for stage in STAGES:

        def die(share, message, stage=stage):
            if message.startswith(stage):
                os.kill(os.getpid(), signal.SIGKILL)

        connection.close()
        builder = multiprocessing.get_context("fork").Process(
            target=publish_release, args=(worked, die, True)
        )
        builder.start()
        builder.join()
        assert builder.exitcode == -signal.SIGKILL
        assert len(folders(worked)) == (stage == STAGES[-1])
        assert anyone.get("/stac/search").json()["numberMatched"] == 0
        assert anyone.get("/stac/datasets").json() == []
        assert anyone.get("/stac/files/town_v1_labels/all_labels.geojson").status_code == 404

    release = publish(worked)
    assert (release.name, folders(worked)) == ("town_v1", [stored_path(release.folder)])
    assert Item.objects.count() == 6


def test_people_work_on_during_a_build_and_do_not_change_it(
    transactional_db, worked, mapper, validator, expert, monkeypatch
):
    def work():
        task = task_at(worked, 3, 0)
        finish(task, mapper, validator, [box_in(task, 20, 30), box_in(task, 40, 30)])
        judge(task_at(worked, 1, 0), expert, "overturn")
        connection.close()

    def interrupted(draft, cut_chips=chipping.cut_chips):
        chips = cut_chips(draft)
        yield next(chips)
        with ThreadPoolExecutor(1) as pool:
            pool.submit(work).result()
        yield from chips

    before = sorted(worked.labels.values_list("pk", flat=True))
    monkeypatch.setattr(chipping, "cut_chips", interrupted)
    release = publish_release(worked, silent, public=True)

    assert worked.labels.count() == 3
    assert [label["id"] for label in all_labels(release)] == before
    assert (release.summary["chips"], release.summary["empty_chips"]) == (3, 1)


def test_no_name_path_or_host_is_stored(worked, mapper, tmp_path):
    type(mapper).objects.filter(pk=mapper.pk).update(username="Wanjiru")
    add_champion(worked, encoder=str(tmp_path / "encoders" / "dino"))
    release = publish(worked)

    documents = [row.document for table in (Collection, Item) for row in table.objects.all()]
    rest = json.dumps([release.summary, release.notes])
    everything = b"".join([*stored_files(release).values(), *map(str.encode, [*documents, rest])])
    for secret in ["Wanjiru", str(tmp_path), "encoders", worked.salt]:
        assert secret.encode() not in everything
    for document in map(json.loads, documents):
        assert all(
            each["href"][0] == "." for each in [*document["links"], *document.get("assets", {}).values()]
        )
    with safe_open(next(stored_path(release.folder).rglob("*.safetensors")), "np") as weights:
        assert weights.get_tensor("head").tolist() == [0, 1, 2, 3, 4, 5]
        assert json.loads(weights.metadata()["settings"]) == {"encoder_source": "local", "cutoff": 0.5}


def test_lost_weights_are_named_as_the_cause(worked):
    stored_path(add_champion(worked).weights).unlink()
    with pytest.raises(HubError, match="weights of Model 1 are missing"):
        publish(worked)
