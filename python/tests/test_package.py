"""The package as users install it: from a wheel or a git URL, with no extra, away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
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
with Client(sim=1) as client, client.reset(tier="t4") as episode:
    print(cartproof.__file__, episode.step({"action_type": "status", "goal_status": "complete"}).outcome)
try:
    cartproof.load_environment
except ImportError as error:
    print(error)
"""


def run(*command, cwd, **variables):
    env = os.environ | variables
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=4 * PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout


def link_dependencies(site):
    for dependency in ("urllib3", "websockets"):
        (site / dependency).symlink_to(Path(find_spec(dependency).origin).parent)


def wheel(folder):
    """Built where there is no Go."""
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, PROJECT, cwd=folder, PATH=str(folder))
    (built,) = folder.glob("*-py3-none-any.whl")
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
    link_dependencies(site)
    # -S hides every other installed package.
    used, refused = run(sys.executable, "-S", "-c", USE, cwd=site).splitlines()
    assert used == f"{site}/cartproof/__init__.py undecided"
    assert "python[verifiers]" in refused


def test_a_platform_wheel_works_in_a_fresh_venv_without_go(tmp_path):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, PROJECT, cwd=tmp_path)
    (built,) = tmp_path.glob("*.whl")
    assert built.name.endswith(f"_{os.uname().machine}.whl")
    fresh = tmp_path / "fresh"
    venv.create(fresh, symlinks=True)
    python, bare = fresh / "bin" / "python", {"cwd": tmp_path, "PATH": str(tmp_path), "PYTHONPATH": ""}
    run(sys.executable, "-m", "pip", "--python", python, "install", *OFFLINE, built, **bare)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": fresh}))
    link_dependencies(site)
    commit = run("git", "rev-parse", "HEAD", cwd=PROJECT).strip()
    assert f"commit {commit}" in run(fresh / "bin" / "cartproof", "--version", **bare)
    assert run(python, "-c", USE, **bare).startswith(f"{site}/cartproof/__init__.py undecided")


def test_an_editable_install_builds_no_binary(tmp_path):
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        *OFFLINE,
        "--prefix",
        tmp_path,
        "-I",
        "-e",
        PROJECT,
        cwd=tmp_path,
    )
    assert list(tmp_path.rglob("*.pth"))
    assert not list(tmp_path.rglob("bin/cartproof"))


@pytest.mark.parametrize(
    ("module", "missing", "extra"),
    [
        ("aio", "aiohttp", "async"),
        ("gym.env", "PIL", "gym"),
        ("gym", "gymnasium", "gym"),
        ("ray", "ray", "ray"),
        ("trl", "trl", "trl"),
        ("verl", "verl", "verl"),
        ("verifiers", "verifiers", "verifiers"),
    ],
)
def test_a_missing_extra_names_itself(module, missing, extra):
    code = f"import sys; sys.modules[{missing!r}] = None; import cartproof.{module}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=PATIENCE)
    assert f"the extra cartproof[{extra}]" in done.stderr.splitlines()[-1]
