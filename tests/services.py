"""Real PostGIS, Redis and S3 servers on loopback. `python -m tests.services` runs them until Ctrl-C."""

import contextlib
import os
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

# Where tests/install-services.sh puts what the system's packages do not have.
OWN = Path(__file__).parents[1] / ".venv/services/bin"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(*names):
    path = os.pathsep.join([str(OWN), *os.get_exec_path()])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)


def kill_tree(process):
    """kill -9 a process that we started, and all that it started."""
    with contextlib.suppress(psutil.NoSuchProcess):
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        for each in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


class Service:
    """Its data lasts from one start to the next, until its block ends."""

    user = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"trainathon-{type(self).__name__.lower()}-"))
        self.port, self.password, self.process = free_port(), secrets.token_hex(), None
        if self.user:
            shutil.chown(self.folder, self.user)
        try:
            self.set_up()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *failure):
        if self.process:
            self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def set_up(self):
        pass

    def start(self):
        command, environment = self.command()
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                command,
                cwd=self.folder,
                user=self.user,
                env=os.environ | environment,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        deadline = time.monotonic() + 120
        while not self.answers():
            is_coming = self.process.poll() is None and time.monotonic() < deadline
            assert is_coming, (self.folder / "log").read_text()[-2000:]
            time.sleep(0.05)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.kill()

    def kill(self):
        if self.process.poll() is None:
            kill_tree(self.process)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class PostGIS(Service):
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None

    def __init__(self, durable=True):
        self.durable = durable

    @staticmethod
    def find():
        """The folder of a PostgreSQL installation that has PostGIS."""
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        for folder in [OWN, *debians, *map(Path, os.get_exec_path())]:
            if (folder / "pg_config").exists() and (folder / "initdb").exists():
                share = subprocess.check_output([folder / "pg_config", "--sharedir"], text=True).strip()
                if Path(share, "extension/postgis.control").exists():
                    return folder
        return None

    def set_up(self):
        self.programs = self.find()
        (self.folder / "password").write_text(self.password)
        options = ["--username=hub", "--auth=scram-sha-256", "--pwfile=password", "--encoding=UTF8"]
        command = [self.programs / "initdb", "--pgdata=data", "--no-sync", *options]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)

    def command(self):
        where = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder]
        return [self.programs / "postgres", *where, "-c", f"fsync={self.durable}"], {}

    def answers(self):
        command = [self.programs / "pg_isready", "--quiet", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.call(command) == 0

    @property
    def url(self):
        return f"postgres://hub:{self.password}@127.0.0.1:{self.port}/postgres"

    @property
    def environment(self):
        return {"DATABASE_URL": self.url}


class Redis(Service):
    @staticmethod
    def find():
        return program("redis-server", "valkey-server")

    def command(self):
        where = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [self.find(), *where, "--requirepass", self.password, "--save", ""], {}

    @property
    def environment(self):
        return {"REDIS_URL": f"redis://:{self.password}@127.0.0.1:{self.port}/0"}


class S3(Service):
    BUCKET = "trainathon"

    @staticmethod
    def find():
        return program("minio")

    def set_up(self):
        (self.folder / "data" / self.BUCKET).mkdir(parents=True)

    def command(self):
        account = {"MINIO_ROOT_USER": "hub", "MINIO_ROOT_PASSWORD": self.password}
        alone = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": str(self.folder)}
        return [self.find(), "server", "--address", f"127.0.0.1:{self.port}", "data"], account | alone

    def answers(self):
        import requests

        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"http://127.0.0.1:{self.port}/minio/health/cluster", timeout=30).ok
        return False

    @property
    def environment(self):
        return {
            "TRAINATHON_S3_BUCKET": self.BUCKET,
            "TRAINATHON_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "hub",
            "AWS_SECRET_ACCESS_KEY": self.password,
        }


class Services(contextlib.ExitStack):
    """All three, and the environment of a hub that runs on them."""

    def __init__(self, durable=True):
        super().__init__()
        self.postgis, self.redis, self.s3 = PostGIS(durable), Redis(), S3()

    def __enter__(self):
        self.environment = {"TRAINATHON_SECRET_KEY": secrets.token_urlsafe(50)}
        with contextlib.ExitStack() as starting:
            for service in (self.postgis, self.redis, self.s3):
                self.environment |= starting.enter_context(service).environment
            self.push(starting.pop_all())
        return self


if __name__ == "__main__":
    if sys.argv[1:2] == ["--has"]:
        sys.exit({"postgis": PostGIS, "redis": Redis, "s3": S3}[sys.argv[2]].find() is None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), Services() as services:
        print("# PostGIS, Redis and S3 are up. Ctrl-C stops them, and deletes their data. To use them:")
        for name, value in services.environment.items():
            print(f"export {name}={shlex.quote(value)}", flush=True)
        signal.pause()
