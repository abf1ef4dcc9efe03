"""The manual's examples run."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from django.core.management import call_command

from hub.accounts.people import create_key
from tests.play import osm_file

DOCS = Path(__file__).parents[1] / "docs"


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


@pytest.mark.learns
def test_the_organisers_commands(transactional_db, town, roofs, tmp_path, monkeypatch, capsys, hurried):
    monkeypatch.chdir(shutil.copytree(town, tmp_path / "work"))
    osm_file(Path("town.osm.pbf"), roofs[::2])
    for line in example("organisers.md", "sh").splitlines():
        call_command(*shlex.split(line)[1:])
    status = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (status["labels"], status["releases"]) == (len(roofs), 1)
    assert status["champion"]["metrics"]["test"]["f1"] > 0.5
    assert len(json.loads(Path("predicted.geojson").read_text())["features"]) == pytest.approx(
        len(roofs), rel=0.3
    )


def test_the_api_example(transactional_db, live_server, project, mapper, capsys):
    exec(example("api.md", "python"), {"URL": live_server.url, "KEY": create_key(mapper)})
    assert capsys.readouterr().out == "submitted\n"


def test_links_between_pages_lead_somewhere():
    for page in [DOCS.parent / "README.md", *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
