"""Puts graft's Go source into the sdist, and its binary into the wheel."""

import json
import os
import re
import shutil
import struct
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The folder of the Go module in an sdist. In the repository, the module is this package's parent.
MODULE_IN_SDIST = "go"

# The binary links no C library, and uses only the instructions that every processor of its kind has.
PORTABLE = {"CGO_ENABLED": "0", "GOAMD64": "v1", "GOARM64": "v8.0"}

# Python's names for Go's architectures, on each system.
MACHINES = {
    "linux": {"amd64": "x86_64", "arm64": "aarch64", "ppc64le": "ppc64le", "s390x": "s390x"},
    "darwin": {"amd64": "x86_64", "arm64": "arm64"},
    "windows": {"amd64": "amd64", "arm64": "arm64"},
}


class GoBuild(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = Path(self.root).resolve()
        module = find_module(package)
        if self.target_name == "sdist":
            for file in source_files(module):
                place = f"{MODULE_IN_SDIST}/{file.relative_to(module).as_posix()}"
                build_data["force_include"][str(file)] = place
        elif version == "editable":
            compile_into(package / "src" / "graft" / "bin", module)
        else:
            self.scratch = tempfile.TemporaryDirectory()  # it lasts until the wheel is written
            binary = compile_into(Path(self.scratch.name), module)
            build_data["force_include"][str(binary)] = f"graft/bin/{binary.name}"
            build_data.update(pure_python=False, tag=f"py3-none-{platform_tag(binary, module)}")


def find_module(package: Path) -> Path:
    for folder in (package / MODULE_IN_SDIST, package.parent):
        if shutil.which("go") and (folder / "go.mod").exists():
            return folder
    raise RuntimeError(
        "building graft needs Go, and the whole repository or an sdist; "
        "installing a built wheel needs neither"
    )


def go(module: Path, *arguments: str) -> str:
    environment = {**os.environ, **PORTABLE}
    return subprocess.check_output(["go", *arguments], cwd=module, env=environment, text=True)


def source_files(module: Path) -> list[Path]:
    """Lists what a build may need on any platform."""
    template = "".join(
        "{{range ." + kind + "}}{{$.Dir}}/{{.}}\n{{end}}"
        for kind in ("GoFiles", "IgnoredGoFiles", "SFiles", "IgnoredOtherFiles", "EmbedFiles")
    )
    listed = go(module, "list", "-f", template, "./...").splitlines()
    return [module / "go.mod", module / "go.sum", *map(Path, filter(None, listed))]


def compile_into(folder: Path, module: Path) -> Path:
    binary = folder / ("graft" + go(module, "env", "GOEXE").strip())
    go(module, "build", "-trimpath", "-ldflags=-s -w", "-o", str(binary), "./cmd/graft")
    return binary


def platform_tag(binary: Path, module: Path) -> str:
    """Names the platform that Go built for, which need not be this interpreter's."""
    settings = json.loads(go(module, "env", "-json"))
    system, architecture = settings["GOOS"], settings["GOARCH"]
    machine = MACHINES.get(system, {}).get(architecture)
    if machine is None:
        if (system, architecture) != (settings["GOHOSTOS"], settings["GOHOSTARCH"]):
            raise RuntimeError(f"a wheel for {system}/{architecture} must be built there")
        return re.sub(r"[-.]", "_", sysconfig.get_platform())
    if system == "linux":
        return f"manylinux_2_17_{machine}.musllinux_1_1_{machine}"
    if system == "darwin":
        return f"macosx_{oldest_macos(binary)}_0_{machine}"
    return f"win_{machine}"


def oldest_macos(binary: Path) -> int:
    """Reads the oldest major version that a Mach-O file runs on, which each release of Go sets."""
    header_size, build_version = 32, 0x32
    data = binary.read_bytes()
    offset = header_size
    while True:
        command, size, _, version = struct.unpack_from("<4I", data, offset)
        if command == build_version:
            return int(version >> 16)
        offset += size
