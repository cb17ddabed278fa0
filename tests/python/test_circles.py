"""`scripts/circles.py` finds the circles in a crate, and only those."""

import subprocess
import sys

import pytest
from support import ROOT


def circles(folder, files):
    for name, code in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(code)
    command = [sys.executable, ROOT / "scripts/circles.py", folder]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (bool(result.stdout), "")
    return [line.strip() for line in result.stdout.splitlines()[1:]]


def test_a_circle_through_three_modules_is_found_however_they_are_named(tmp_path):
    files = {
        "lib.rs": "mod a; mod b; mod c; mod outside;",
        "a.rs": "use crate::{b::{self, B as Other}, outside::Leaf};\npub struct A;",
        "b/mod.rs": "mod inner;\npub use inner::*;",
        "b/inner.rs": "pub struct B;\nfn f() { crate::c::run(); }",
        "c.rs": "use super::a::A;\npub fn run() {}",
        "outside.rs": "pub struct Leaf;",
    }
    assert circles(tmp_path, files) == ["a -> b: B, b", "b -> c: run", "c -> a: A"]


def test_a_file_and_the_root_of_its_module_make_a_circle(tmp_path):
    files = {"m/mod.rs": "pub struct Shared;\nfn f() { part::run() }", "m/part.rs": "use super::Shared;\nfn run() {}"}
    assert circles(tmp_path, files) == ["mod -> part: run", "part -> mod: Shared"]


@pytest.mark.parametrize(
    "code",
    [
        "// crate::a::A\n",
        'const TEXT: &str = "crate::a::A";',
        "#[cfg(test)]\nmod tests {\n    use crate::a::A;\n}\n",
        "use other_crate::a::A;",
    ],
)
def test_comments_strings_tests_and_other_crates_make_no_circle(tmp_path, code):
    files = {"lib.rs": "pub use b::B;", "a.rs": "use crate::B;\npub struct A;", "b.rs": "pub struct B;\n" + code}
    assert circles(tmp_path, files) == []
