"""The usual STAC server, stac-fastapi on pgSTAC, holding the same items as a hub."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import requests

from tests.hubs import wait_for
from tests.services import PostGIS, free_port

PACKAGES = ["stac-fastapi.pgstac[server]==7.2.0", "pypgstac[psycopg]==0.10.0", "uvloop", "httptools"]
VENV = Path(sys.prefix) / "pgstac"
# Its fastest settings. By default it does not count the matches either, as the hub does.
FASTEST = {"ENABLE_DIRECT_RESPONSE": "true", "ENABLE_RESPONSE_MODELS": "false", "USE_API_HYDRATE": "true"}


@contextlib.contextmanager
def serving_copy(root: str, reader: requests.Session, folder: Path) -> Iterator[str]:
    """Yields its search address. `reader` copies all that it can see under the hub's `root`."""
    if not (VENV / "bin/pypgstac").exists():
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
        subprocess.run([VENV / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
    with PostGIS(durable=False) as server:
        url = server.url
        subprocess.run([VENV / "bin/pypgstac", "migrate", "--dsn", url], check=True, capture_output=True)
        collections = reader.get(f"{root}collections").json()["collections"]
        for kind, documents in [("collections", collections), ("items", _items(root, reader))]:
            with (path := folder / f"{kind}.ndjson").open("w") as file:
                file.writelines(json.dumps(each | {"links": []}) + "\n" for each in documents)
            subprocess.run([VENV / "bin/pypgstac", "load", kind, path, "--dsn", url], check=True)
        with psycopg.connect(url, autocommit=True) as database:
            database.execute("VACUUM ANALYZE")
        with _served(url) as address:
            yield address


def _items(root: str, reader: requests.Session) -> Iterator[dict]:
    address = f"{root}search?limit=1000"
    while address:
        page = reader.get(address).json()
        yield from page["features"]
        address = next((link["href"] for link in page["links"] if link["rel"] == "next"), "")


@contextlib.contextmanager
def _served(database: str) -> Iterator[str]:
    url, port = urlsplit(database), free_port()
    login = {
        "PGHOST": url.hostname,
        "PGPORT": str(url.port),
        "PGUSER": url.username,
        "PGPASSWORD": url.password,
    }
    server = subprocess.Popen(
        [
            VENV / "bin/uvicorn",
            "stac_fastapi.pgstac.app:create_app",
            "--factory",
            f"--port={port}",
            "--log-level=error",
        ],
        env={**os.environ, **FASTEST, **login, "PGDATABASE": "postgres"},
    )

    def is_up() -> bool:
        assert server.poll() is None, "the peer's server stopped"
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"http://127.0.0.1:{port}/collections", timeout=60).ok
        return False

    try:
        wait_for(is_up)
        yield f"http://127.0.0.1:{port}/search"
    finally:
        server.terminate()
        server.wait()
