"""What docker-compose.yml promises. Running it takes a Docker engine, which the tests do without."""

import os
import re
import subprocess
from pathlib import Path

import yaml

FILE = Path(__file__).parents[2] / "docker-compose.yml"
COMPOSE = yaml.safe_load(FILE.read_text())
SERVICE = COMPOSE["services"]["neo4j"]


def test_it_is_neo4j_5_26_on_loopback_with_a_volume_and_a_health_check():
    assert SERVICE["image"].startswith("neo4j:5.26")
    assert SERVICE["ports"] == ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    assert SERVICE["volumes"] == [f"{name}:/data" for name in COMPOSE["volumes"]]
    assert SERVICE["healthcheck"]["test"][:2] == ["CMD", "wget"]


def test_the_password_must_come_from_the_environment():
    assert re.fullmatch(r"neo4j/\$\{NEO4J_PASSWORD:\?[^}]+\}", SERVICE["environment"]["NEO4J_AUTH"])
    assert "env_file" not in SERVICE


def test_the_server_knows_every_setting(neo4j_server):
    variables = SERVICE["environment"].keys() - {"NEO4J_AUTH"}
    settings = {name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_") for name in variables}
    assert "dbms.usage_report.enabled" in settings
    assert settings <= {name for (name,) in neo4j_server.run("SHOW SETTINGS YIELD name")}


def test_compose_accepts_it_only_with_a_password(docker_compose):
    for password, is_valid in (("made-up-password", True), ("", False)):
        environment = {**os.environ, "NEO4J_PASSWORD": password}
        checked = subprocess.run([docker_compose, "-f", FILE, "config"], env=environment, capture_output=True)
        assert (checked.returncode == 0) == is_valid, checked.stderr
