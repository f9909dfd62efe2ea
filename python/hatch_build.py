"""Puts the `cartproof` binary in the wheel, where Go can build it."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The oldest that Go supports.
MACOS = "12"
# Only auditwheel can tell which manylinux tag a binary has earned.
PLATFORMS = {
    ("linux", "amd64"): "linux_x86_64",
    ("linux", "arm64"): "linux_aarch64",
    ("darwin", "amd64"): f"macosx_{MACOS}_0_x86_64",
    ("darwin", "arm64"): f"macosx_{MACOS}_0_arm64",
}


def go(*args: str, module: Path) -> str:
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{MACOS}.0"}
    done = subprocess.run(["go", *args], cwd=module, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{done.stderr}go {args[0]} failed; CARTPROOF_CLIENT_ONLY=1 leaves out the binary")
    return done.stdout


def platform(module: Path) -> str | None:
    """The tag of the binary that can be built here, if one can."""
    if not shutil.which("go") or not (module / "cmd" / "cartproof").is_dir():
        return None
    system, machine, cgo = go("env", "GOOS", "GOARCH", "CGO_ENABLED", module=module).split()
    # SQLite needs a C compiler, without which Go turns cgo off.
    return PLATFORMS.get((system, machine)) if cgo == "1" else None


class BinaryHook(BuildHookInterface):
    scratch: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or os.environ.get("CARTPROOF_CLIENT_ONLY") == "1":
            return
        module = Path(self.root).parent
        tag = platform(module)
        if tag is None:
            self.app.display_warning("No binary in this wheel: it takes a clone, Go and a C compiler.")
            return
        self.scratch = tempfile.TemporaryDirectory()
        binary = os.path.join(self.scratch.name, "cartproof")
        flags = ["-trimpath", "-buildvcs=auto", "-ldflags=-s -w"]
        go("build", *flags, "-o", binary, "./cmd/cartproof", module=module)
        build_data["shared_scripts"][binary] = "cartproof"
        build_data.update(tag=f"py3-none-{tag}", pure_python=False)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            self.scratch.cleanup()
