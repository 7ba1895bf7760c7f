"""Postgres, Redis and biaswatch's own services, as processes on free loopback ports."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.request import Request, urlopen

import psutil
import pytest
import redis

from biaswatch.platform.base.home import open_home

ROOT = Path(__file__).parents[2]
SETTINGS = ROOT / "deploy" / "dagster.yaml"
PATIENCE = 300
# Postgres refuses to run as root.
NOT_ROOT = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}


def program(name):
    """Debian keeps Postgres's servers off the PATH."""
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return found or pytest.fail(f"{name} is missing. On Debian: apt-get install postgresql redis-server")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Service:
    def __init__(self, command, log, **options):
        self.log, self.killed = log, False
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **options,
            )

    def says(self, words):
        return words in self.log.read_text(errors="replace")

    def kill(self):
        """With all that it started, as when its machine loses power."""
        if self.killed:
            return
        self.killed, started = True, []
        with suppress(psutil.NoSuchProcess):
            started = psutil.Process(self.process.pid).children(recursive=True)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        # Some lead a process group of their own.
        for each in started:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        self.process.wait()


class Cluster:
    """A home with the documented settings. Only `environment` knows the servers and the vendor's key."""

    def __init__(self, folder, stack):
        self.folder, self._stack, self._services = folder, stack, []
        self.home = open_home(folder / "home")
        shutil.copy(SETTINGS, self.home.dagster)
        self.secrets = {name: secrets.token_hex(12) for name in ("postgres", "redis", "vendor")}
        self._ports = {"postgres": free_port()}
        self.environment = os.environ | {
            "BIASWATCH_HOME": str(self.home.root),
            "BIASWATCH_POSTGRES_URL": f"postgresql+psycopg2://{self._database}",
            "VENDOR_KEY": self.secrets["vendor"],
            "OMP_NUM_THREADS": "1",
            # For what killed processes leave. pytest's folder has too long a path for a socket.
            "TMPDIR": stack.enter_context(tempfile.TemporaryDirectory()),
        }
        self._start_postgres()
        self._ports["redis"] = free_port()
        address = f"redis://:{self.secrets['redis']}@127.0.0.1:{self._ports['redis']}"
        self.environment["BIASWATCH_REDIS_URL"] = address
        self.redis = stack.enter_context(redis.Redis.from_url(address))
        self._redis_server = self._start_redis()

    def until(self, what, reached):
        """The times are shown by `pytest -s`."""
        began = time.monotonic()
        while not (result := reached()):
            for each in self._services:
                assert each.killed or each.process.poll() is None, each.log.read_text()
            assert time.monotonic() - began < PATIENCE, f"never {what}. The logs are in {self.folder}"
            time.sleep(0.5)
        print(f"{time.monotonic() - began:.0f} s until {what}")
        return result

    def command(self, *arguments, without=()):
        """One of biaswatch's, run to its end."""
        environment = {name: value for name, value in self.environment.items() if name not in without}
        command = [sys.executable, "-m", "biaswatch", *map(str, arguments)]
        return subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True)

    def start_ui(self):
        self._ports["ui"] = free_port()
        self._biaswatch("ui", "--port", self._ports["ui"])
        self.until("the UI answered", self._ui_answers)

    @contextmanager
    def worker(self, queue, *options):
        worker = self._biaswatch("worker", queue, *options)
        worker.name = f"{queue}-{worker.process.pid}@{socket.gethostname()}"
        try:
            yield worker
        finally:
            worker.kill()

    def restart_redis(self):
        """It comes back empty."""
        self._redis_server.kill()
        self._redis_server = self._start_redis()

    def graphql(self, query, **variables):
        body = json.dumps({"query": query, "variables": variables}).encode()
        address = f"http://127.0.0.1:{self._ports['ui']}/graphql"
        with urlopen(Request(address, body, {"content-type": "application/json"})) as reply:
            return json.load(reply)["data"]

    def database_dump(self):
        command = [program("pg_dump"), f"postgresql://{self._database}"]
        return subprocess.run(command, capture_output=True, check=True).stdout

    @property
    def _database(self):
        return f"biaswatch:{self.secrets['postgres']}@127.0.0.1:{self._ports['postgres']}/postgres"

    def _start(self, name, command, **options):
        service = Service(command, self.folder / f"{len(self._services)}-{name}.log", **options)
        self._services.append(service)
        self._stack.callback(service.kill)
        return service

    def _biaswatch(self, name, *arguments):
        command = [sys.executable, "-m", "biaswatch", name, *arguments]
        return self._start(name, command, env=self.environment, cwd=self.folder)

    def _start_postgres(self):
        # Not under pytest's folder, which another user cannot enter.
        own = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        (own / "password").write_text(self.secrets["postgres"])
        if NOT_ROOT:
            for path in (own, own / "password"):
                shutil.chown(path, NOT_ROOT["user"])
        setup = ["--username=biaswatch", "--pwfile=password", "--auth=md5", "--encoding=UTF8", "--no-locale"]
        initdb = [program("initdb"), *setup, "--no-sync", "data"]
        subprocess.run(initdb, cwd=own, check=True, stdout=subprocess.DEVNULL, **NOT_ROOT)
        listen = ["-h", "127.0.0.1", "-p", self._ports["postgres"], "-k", ""]
        command = [program("postgres"), "-D", "data", "-F", *listen]
        server = self._start("postgres", command, cwd=own, **NOT_ROOT)
        # If killed, it would leave its shared memory behind.
        self._stack.callback(server.process.wait)
        self._stack.callback(server.process.send_signal, signal.SIGQUIT)
        self.until("Postgres was up", lambda: server.says("ready to accept connections"))

    def _start_redis(self):
        listen = ["--bind", "127.0.0.1", "--port", self._ports["redis"]]
        command = [program("redis-server"), *listen, "--save", "", "--requirepass", self.secrets["redis"]]
        server = self._start("redis", command, cwd=self.folder)
        self.until("Redis was up", lambda: server.says("Ready to accept connections"))
        return server

    def _ui_answers(self):
        with suppress(OSError):
            return self.graphql("{ version }")


@contextmanager
def running_cluster(folder):
    with ExitStack() as stack:
        yield Cluster(folder, stack)
