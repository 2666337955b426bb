import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

IGNORED = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "runs", "fonts")


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def sources(root, tmp_path_factory):
    return shutil.copytree(root, tmp_path_factory.mktemp("copy") / "project", ignore=IGNORED)


def title_read_after_installing(requirement, folder, example):
    """Installs the project alone into `folder`; its dependencies are this environment's."""
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, requirement)
    options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder)}}
    where = run(sys.executable, "-c", "from vizextract.networks import Models; print(Models().folder)", **options)
    assert where.strip() == str(folder / "vizextract_models")
    return json.loads(run(folder / "bin" / "vizextract", "infer", example, "--json", **options))["charts"][0]["title"]


def test_the_wheel_holds_the_product_alone_and_works(sources, tmp_path, example):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, sources)
    (wheel,) = tmp_path.glob("*.whl")
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name}
    assert {name.split("/")[0] for name in names} == {"vizextract", "vizextract_models"}
    assert {path.relative_to(sources).as_posix() for path in (sources / "vizextract").rglob("*.py")} <= names
    assert not any(name.endswith(".pt") for name in names)
    assert title_read_after_installing(wheel, tmp_path / "site", example) == "Seedling growth"


@pytest.mark.skipif(not shutil.which("git"), reason="the program git is not installed")
def test_installing_from_a_git_url_works(sources, tmp_path, example):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        run("git", *arguments, cwd=sources)
    assert title_read_after_installing(f"git+{sources.as_uri()}", tmp_path / "site", example) == "Seedling growth"
