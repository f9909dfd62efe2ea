"""The package as users install it: from a wheel or a git URL, with no extra, away from the checkout."""

import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import PATIENCE

PROJECT = Path(__file__).parents[1]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--quiet"]
USE = """
import cartproof
from cartproof import *
with Client(sim=1) as client, client.reset(tier="t1") as episode:
    print(cartproof.__file__, episode.step({"action_type": "answer", "text": "7"}).outcome)
try:
    cartproof.load_environment
except ImportError as error:
    print(error)
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, PROJECT, cwd=folder)
    (built,) = folder.glob("*.whl")
    names = [name for name in zipfile.ZipFile(built).namelist() if ".dist-info/" not in name]
    # Code alone, so no task, seed or held-out split can be in it.
    assert [name for name in names if not name.endswith(".py")] == ["cartproof/py.typed"]
    assert all(name.startswith("cartproof/") for name in names)
    return built


def git_url(folder):
    clone = folder / "clone"
    shutil.copytree(PROJECT, clone / "python", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
        run("git", *step, cwd=clone)
    return f"git+{clone.as_uri()}#subdirectory=python"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_installs_and_works_with_only_its_core_dependencies(source, tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", *OFFLINE, "--target", site, source(tmp_path), cwd=tmp_path)
    for dependency in ("urllib3", "websockets"):
        (site / dependency).symlink_to(Path(find_spec(dependency).origin).parent)
    # -S hides every other installed package.
    used, refused = run(sys.executable, "-S", "-c", USE, cwd=site).splitlines()
    assert used == f"{site}/cartproof/__init__.py undecided"
    assert "python[verifiers]" in refused
