"""A wheel built from the tracked files works outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import requests

from tests.hubs import Hub

ROOT = Path(__file__).parents[3]


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_an_installed_hub_serves_its_front_end(tmp_path):
    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listed.splitlines():
        if (ROOT / name).exists():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "source" / name)
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", tmp_path, tmp_path / "source"],
        check=True,
        capture_output=True,
    )

    # It borrows this environment's packages but not its .pth files, so the checkout is out of sight.
    venv.create(tmp_path / "venv")
    (packages,) = (tmp_path / "venv/lib").glob("*/site-packages")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python", "install", "--no-deps"]
    subprocess.run([*pip, *tmp_path.glob("*.whl")], check=True, capture_output=True)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(tmp_path / "source")

    with Hub(tmp_path, [tmp_path / "venv/bin/trainathon"]).serving("demo") as hub:
        session = requests.Session()
        assert "generated" in session.get(hub.link("mapper")).text
        assert "editor.js" in session.get(f"{hub.url}/projects/practice-town/map/").text
        for name in ("editor/editor.js", "editor/project-map.js", "editor/map.css", "hub.css"):
            assert len(session.get(f"{hub.url}/static/{name}").content) > 500
        assert "Se connecter" in requests.get(f"{hub.url}/sign-in/", headers={"Accept-Language": "fr"}).text
