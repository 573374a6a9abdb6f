"""A real, throwaway Neo4j with Browser and OpenGDS, from Maven Central, for tests and benchmarks.

`python tests/neo4j_server.py` keeps one running, so that repeated test runs need not start their own.
"""

import hashlib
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
from contextlib import contextmanager
from pathlib import Path

import neo4j
from filelock import FileLock
from platformdirs import user_cache_path

POM = Path(__file__).with_name("neo4j-pom.xml")
VARIABLE = "SIMGRAPH_TEST_NEO4J"
START_SECONDS = 600
OPENED = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")]
QUICK_START = ["-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
FULL_SPEED = ["-Xms4g", "-Xmx4g", "-XX:+UseG1GC"]
# Found now, since tests may point the cache folder elsewhere.
JARS = user_cache_path("simgraph-tests") / hashlib.sha256(POM.read_bytes()).hexdigest()[:12]


def missing_tools():
    return [tool for tool in (["java"] if JARS.is_dir() else ["java", "mvn"]) if not shutil.which(tool)]


def fetch_jars():
    JARS.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(JARS.with_suffix(".lock")):
        if JARS.is_dir():
            return
        partial = JARS.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        options = ["-DincludeScope=runtime", "-Dmdep.prependGroupId=true", f"-DoutputDirectory={partial}"]
        subprocess.run(["mvn", "-q", "-B", "-f", POM, "dependency:copy-dependencies", *options], check=True)
        partial.rename(JARS)


class Neo4jServer:
    """The server whose files are in `home`."""

    def __init__(self, home):
        self.home = Path(home)
        self.process = None
        described = json.loads((self.home / "server.json").read_text())
        self.bolt_port, self.password = described["bolt"], described["password"]
        self.bolt_url = f"bolt://127.0.0.1:{self.bolt_port}"
        self.http_url = f"http://127.0.0.1:{described['http']}"
        self._flags = described["flags"]
        self.driver = self._connect(self.password)

    @property
    def environment(self):
        return {"NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": self.password}

    def run(self, cypher, **parameters):
        """Runs any Cypher, as a user would, and returns the rows as tuples."""
        with self.driver.session(database="neo4j") as session:
            return [tuple(record) for record in session.run(cypher, parameters)]

    def empty(self, schema_too=False):
        self.run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS")
        self.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 50000 ROWS")
        # By default simgraph's stay, since every change to them makes the server plan its queries anew.
        for kind, listed in (("CONSTRAINT", "CONSTRAINTS YIELD name"), ("INDEX", "RANGE INDEXES YIELD name")):
            for (name,) in self.run(f"SHOW {listed}"):
                if schema_too or not name.startswith("simgraph_"):
                    self.run(f"DROP {kind} $name", name=name)

    def start(self):
        is_new = not (self.home / "data").exists()
        main = ["-cp", f"{JARS}/*", "org.neo4j.server.CommunityEntryPoint", "--console-mode"]
        folders = [f"--home-dir={self.home}", f"--config-dir={self.home}"]
        with (self.home / "console.log").open("w") as log:
            command = ["java", *self._flags, *OPENED, *main, *folders]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.home)
        deadline = time.monotonic() + START_SECONDS
        while " Started." not in (output := (self.home / "console.log").read_text()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Neo4j did not start:\n{output[-4000:]}")
            time.sleep(0.2)
        if is_new:
            with self._connect("neo4j") as driver, driver.session(database="system") as session:
                change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password"
                session.run(change, password=self.password).consume()
        self.driver.close()
        self.driver = self._connect(self.password)

    def kill(self):
        if self.process is not None:
            self.process.kill()
            self.process.wait()

    def _connect(self, password):
        return neo4j.GraphDatabase.driver(
            self.bolt_url, auth=("neo4j", password), notifications_min_severity="OFF"
        )


def _prepare(home, full_speed):
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        bolt, http = first.getsockname()[1], second.getsockname()[1]
    settings = {
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f"127.0.0.1:{bolt}",
        "server.bolt.advertised_address": f"127.0.0.1:{bolt}",
        "server.http.listen_address": f"127.0.0.1:{http}",
        "server.http.advertised_address": f"127.0.0.1:{http}",
        "server.memory.pagecache.size": "2g" if full_speed else "256m",
        "db.tx_log.preallocate": "false",
        "dbms.security.auth_enabled": "true",
        "dbms.security.auth_max_failed_attempts": 1000,
        "dbms.security.procedures.unrestricted": "gds.*",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
    }
    (home / "neo4j.conf").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    (home / "plugins").mkdir()
    for jar in JARS.glob("org.neo4j.gds.*.jar"):
        shutil.copy(jar, home / "plugins")
    flags = FULL_SPEED if full_speed else QUICK_START
    described = {"bolt": bolt, "http": http, "password": secrets.token_hex(12), "flags": flags}
    (home / "server.json").write_text(json.dumps(described))


@contextmanager
def running_server(full_speed=False):
    """A new server on free loopback ports. `full_speed` gives it the whole JIT and more memory."""
    fetch_jars()
    with tempfile.TemporaryDirectory(prefix="simgraph-neo4j-") as home:
        _prepare(Path(home), full_speed)
        server = Neo4jServer(home)
        try:
            server.start()
            yield server
        finally:
            server.driver.close()
            server.kill()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with running_server(full_speed="--full-speed" in sys.argv) as started:
        print(f"export {VARIABLE}={started.home}  # {started.bolt_url}, process {os.getpid()}", flush=True)
        started.process.wait()
