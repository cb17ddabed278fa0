"""Each way to install gives a binary that works.

Packing is the same for any profile, so these are debug builds that reuse the workspace's compiled dependencies.
"""

import shutil
import subprocess
import sysconfig
import tarfile
import venv
from pathlib import Path

from support import ROOT, query


def run(*command, cwd=ROOT):
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def cargo_install(root, *arguments):
    run("cargo", "install", "--locked", "--debug", "--target-dir", ROOT / "target", "--root", root, *arguments)


def assert_extracts(root):
    run(root / "bin/edgarmill", "run", ROOT / "fixtures/sample", "--out", root / "dataset")
    assert query(root / "dataset", "facts", "count(*) > 0") == [(True,)]


def test_from_the_wheel(tmp_path):
    run(Path(sysconfig.get_path("scripts")) / "maturin", "build", "--out", tmp_path)
    venv.create(tmp_path / "venv", with_pip=True)
    run(tmp_path / "venv/bin/pip", "install", "--no-index", *tmp_path.glob("*.whl"))
    assert_extracts(tmp_path / "venv")


def test_from_the_packaged_crates(tmp_path):
    run("cargo", "package", "--locked", "--no-verify", "--allow-dirty", "--target-dir", tmp_path)
    folders = {}
    for crate in tmp_path.glob("package/*.crate"):
        with tarfile.open(crate) as archive:
            archive.extractall(tmp_path / "crates")
        folders[crate.stem.rpartition("-")[0]] = tmp_path / "crates" / crate.stem
    application = folders.pop("edgarmill")
    # The packaged libraries stand in for those that a registry would serve.
    patches = [f"--config=patch.crates-io.{name}.path='{folder}'" for name, folder in folders.items()]
    run("cargo", "update", "--workspace", *patches, cwd=application)
    cargo_install(tmp_path, "--path", application, *patches)
    assert_extracts(tmp_path)


def test_from_a_git_url(tmp_path):
    repository = shutil.copytree(ROOT, tmp_path / "repository", ignore=shutil.ignore_patterns("target", ".git"))
    run("git", "init", "--quiet", cwd=repository)
    run("git", "add", "--all", cwd=repository)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Test", cwd=repository)
    cargo_install(tmp_path, "--git", repository.as_uri())
    assert_extracts(tmp_path)
