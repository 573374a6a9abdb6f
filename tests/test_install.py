"""The wheel and a git URL work outside the checkout."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("cli", "graph", "loaders")
pytestmark = pytest.mark.skipif(not (shutil.which("uv") and shutil.which("git")), reason="needs uv and git")


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy, since building leaves files behind."""
    folder = tmp_path / "source"
    for name in PACKAGES:
        shutil.copytree(
            ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def test_the_wheel_holds_every_file_under_one_name(source, tmp_path):
    files = {path.relative_to(source) for name in PACKAGES for path in (source / name).rglob("*.*")}
    run("uv", "build", "--wheel", "--out-dir", tmp_path, source)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {f"simgraph/{path.as_posix()}" for path in files}


def test_the_demo_runs_from_a_git_url(source, tmp_path):
    run("git", "init", "-q", cwd=source)
    run("git", "add", ".", cwd=source)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-qm",
        "Test",
        cwd=source,
    )
    run("uv", "venv", "--python", sys.executable, "elsewhere")
    run("uv", "pip", "install", "--python", "elsewhere", f"git+{source.as_uri()}")
    assert "Cryptography" in run(tmp_path / "elsewhere" / "bin" / "simgraph", "demo")
    assert (tmp_path / "simgraph-demo.html").is_file()
