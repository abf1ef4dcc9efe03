"""`trainathon serve`, as real processes."""

import re

import psutil
import requests

from tests.hubs import NO_TRACER, Hub, wait_for


def alive(processes):
    return [each for each in processes if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]


def test_a_first_start_is_closed_to_the_network_prints_a_set_up_link_and_ends_on_sigterm(tmp_path):
    with Hub(tmp_path).serving("serve") as hub:
        assert (
            "Create the organiser"
            in requests.get(re.search(r"http\S+/set-up/\S+", hub.log.read_text())[0]).text
        )
        assert requests.get(f"{hub.url}/healthz", headers={"Host": "laptop.example"}).status_code == 400
        children = hub.children()
        sockets = [each for child in children for each in child.net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        assert "already running" in hub.attempt("serve", "--port", "0").stderr
        assert "already in use" in hub.attempt("serve", "--port", hub.url.rpartition(":")[2]).stderr
        hub.process.terminate()
        assert (hub.process.wait(30), len(children) >= 5, alive(children)) == (0, True, [])
    assert "Traceback" not in hub.log.read_text().rpartition("ALLOWED_HOSTS")[2]


def test_a_job_killed_halfway_runs_again_and_a_killed_hub_leaves_no_process(tmp_path, hamlet):
    hub = Hub(tmp_path, **NO_TRACER)
    hub.run("project", "create", "town", "--recipe", "buildings", "--imagery", hamlet / "image.tif")
    hub.run("labels", "import", "town", hamlet / "labels.geojson", "--complete-in", hamlet / "train.geojson")
    organiser = hub.session("boss", "organiser")
    with hub.serving("serve"):

        def training():
            jobs = organiser.get(f"{hub.url}/api/projects/town/jobs/").json()
            return next((job for job in jobs if job["kind"] == "train" and job["progress"] > 0), None)

        first = wait_for(training)
        (worker,) = [child for child in hub.children() if "training" in " ".join(child.cmdline()[4:])]
        worker.kill()
        again = wait_for(lambda: (job := training()) and job["attempt"] == 2 and job)
        assert (again["id"], again["state"]) == (first["id"], "running")

        organiser.post(f"{hub.url}/api/jobs/{again['id']}/cancel/")
        wait_for(lambda: training()["state"] == "cancelled")
        assert organiser.get(f"{hub.url}/api/projects/town/models/").json() == []

        children = hub.children()
        hub.process.kill()
        wait_for(lambda: not alive(children), 30)
