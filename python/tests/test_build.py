"""The distribution builds as `python -m build` does it: an sdist, and from that alone a wheel."""

import os
import re
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from packaging.tags import sys_tags
from packaging.utils import parse_wheel_filename

PACKAGE = Path(__file__).resolve().parent.parent


def test_a_wheel_from_the_sdist_runs_here():
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", PACKAGE]
    subprocess.run(build, check=True)
    [wheel] = Path("dist").glob("*.whl")
    name, _, _, tags = parse_wheel_filename(wheel.name)
    assert name == "graft-datalog"
    assert tags & set(sys_tags())
    assert sum(file.startswith("graft/bin/") for file in zipfile.ZipFile(wheel).namelist()) == 1

    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        "site",
    ]
    subprocess.run([*install, wheel], check=True)
    script = "import graft; print(graft.__file__, graft.score(['f(a)'], ['f(a)'])['exact_match'])"
    environment = {**os.environ, "PYTHONPATH": os.path.abspath("site")}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed == f"{os.path.abspath('site/graft/__init__.py')} 1.0\n"


@pytest.mark.parametrize(
    ("target", "tag"),
    [
        ("linux/arm64", r"manylinux_2_17_aarch64\.musllinux_1_1_aarch64"),
        ("darwin/arm64", r"macosx_(1[2-9]|[2-9]\d)_0_arm64"),
        ("windows/amd64", "win_amd64"),
    ],
)
def test_the_tag_is_that_of_the_binary(target, tag, monkeypatch, tmp_path):
    for variable, value in zip(["GOOS", "GOARCH"], target.split("/"), strict=True):
        monkeypatch.setenv(variable, value)
    Path("go.mod").write_text("module stand.in\n\ngo 1.26\n")
    Path("cmd/graft").mkdir(parents=True)
    Path("cmd/graft/main.go").write_text("package main\n\nfunc main() {}\n")
    hook = runpy.run_path(str(PACKAGE / "hatch_build.py"))
    binary = hook["compile_into"](tmp_path, tmp_path)
    assert binary.name == ("graft.exe" if target.startswith("windows") else "graft")
    assert re.fullmatch(tag, hook["platform_tag"](binary, tmp_path))
