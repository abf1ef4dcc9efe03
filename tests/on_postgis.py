"""Run pytest on a throwaway PostGIS server: python -m tests.on_postgis [PYTEST ARGUMENTS]"""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path


def find_server():
    """The folder of a PostgreSQL installation that has PostGIS."""
    folders = [
        Path(".venv/postgis/bin").resolve(),
        *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True),
    ]
    for folder in [*folders, *map(Path, os.get_exec_path())]:
        if (folder / "pg_config").exists() and (folder / "initdb").exists():
            share = subprocess.check_output([folder / "pg_config", "--sharedir"], text=True).strip()
            if Path(share, "extension/postgis.control").exists():
                return folder
    return None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def postgis():
    """Yields the URL of a new server on loopback."""
    programs, port, password = find_server(), free_port(), secrets.token_hex()
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="trainathon-postgis-") as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(password)

        def run(program, *arguments):
            command = [programs / program, "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "--username=hub",
            "--auth=scram-sha-256",
            "--pwfile=password",
            "--encoding=UTF8",
            "--no-sync",
        )
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off"
        run("pg_ctl", "--wait", "--log=log", f"--options={options}", "start")
        try:
            yield f"postgres://hub:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "--mode=immediate", "stop")


if __name__ == "__main__":
    if sys.argv[1:] == ["--find"]:
        sys.exit(find_server() is None)
    with postgis() as url:
        code = subprocess.call(
            [sys.executable, "-m", "pytest", *sys.argv[1:]], env={**os.environ, "DATABASE_URL": url}
        )
    sys.exit(code)
