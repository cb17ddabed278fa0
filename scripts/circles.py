#!/usr/bin/env python3
"""Finds circles among the modules of a crate, and among the files of one module. Exits with 1 if there is one.

A file depends on the file that defines each name that it imports or spells out as a path. Re-exports are followed, and
tests are left out. A call of a method that another file adds to a type is not seen.
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A path from the root of the crate: ("tables", "scale").
Name = tuple[str, ...]
# For each part of a module, the names that it takes from each other part.
Graph = dict[str, dict[str, set[str]]]

NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|\bb?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)
# rustfmt ends a module with the first brace in the first column.
TESTS = re.compile(r"^#\[cfg\(test\)\]\n(?:[^\n]*;$|.*?^\}$)", re.DOTALL | re.MULTILINE)
USE = re.compile(r"(\bpub(?:\([^)]*\))?\s+)?\buse\s+([^;<]+);")
DEFINITION = re.compile(r"\b(?:struct|enum|trait|type|const(?!\s+fn\b)|static|fn)\s+(\w+)")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


def flatten(tree: str) -> Iterator[tuple[str, Name]]:
    """The local name and the path of each import: `a::{b as c, self}` gives c for a::b, and a for a."""
    groups: list[list[str]] = [[]]
    path: list[str] = []
    for word, alias, mark in re.findall(r"([\w*]+)(?:\s+as\s+(\w+))?(?!\w|::)|(\w+::|[{},])", tree):
        if word:
            full = [*groups[-1], *path, word]
            full = full[:-1] if word == "self" else full
            yield alias or full[-1], tuple(full)
        elif mark == "{":
            groups.append([*groups[-1], *path])
        elif mark == "}":
            groups.pop()
        path = [*path, mark[:-2]] if mark.endswith("::") else []


class File:
    def __init__(self, path: Path) -> None:
        code = TESTS.sub("", NOT_CODE.sub("", path.read_text()))
        body = USE.sub("", code)
        uses = [(public, name, path) for public, tree in USE.findall(code) for name, path in flatten(tree)]
        words = set(re.findall(r"\w+", body))
        self.defines = set(DEFINITION.findall(body))
        self.imports = {name: path for _, name, path in uses if name != "*"}
        self.globs = [path[:-1] for _, name, path in uses if name == "*"]
        # Passing a name on is not depending on it.
        self.needs = [path for public, name, path in uses if not public or name in words]
        self.needs += [tuple(path.split("::")) for path in PATH.findall(body)]


class Crate:
    def __init__(self, source: Path) -> None:
        self.files: dict[Name, File] = {}
        for path in sorted(source.rglob("*.rs")):
            module = path.relative_to(source).with_suffix("").parts
            if "tests" not in module and module != ("main",):
                self.files[module[:-1] if module[-1] == "mod" or module == ("lib",) else module] = File(path)

    def home(self, module: Name, path: Name, seen: frozenset[tuple[Name, Name]] = frozenset()) -> Name | None:
        """The module that defines what a path means in `module`; None when it lies outside the crate."""
        if not path or path == ("*",):
            return module
        if module not in self.files or (module, path) in seen:
            return None
        file, first, rest, seen = self.files[module], path[0], path[1:], seen | {(module, path)}
        if first in ("crate", "super", "self"):
            return self.home({"crate": (), "super": module[:-1], "self": module}[first], rest, seen)
        if (*module, first) in self.files:
            return self.home((*module, first), rest, seen)
        # `use extract::extract` from another crate would otherwise be followed for ever.
        if first in file.imports and file.imports[first][0] != first:
            return self.home(module, file.imports[first] + rest, seen)
        if first in file.defines:
            return module
        sources = (self.home(module, glob, seen) for glob in file.globs if glob[0] != first)
        homes = (self.home(source, path, seen) for source in sources if source is not None)
        return next((home for home in homes if home is not None), None)

    def graphs(self) -> dict[Name, Graph]:
        """How the parts of each module depend on each other. Its own file is the part `mod`."""
        graphs: dict[Name, Graph] = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
        for module, file in self.files.items():
            for path in file.needs:
                if (home := self.home(module, path)) is not None and home != module:
                    user, used = (*module, "mod"), (*home, "mod")
                    depth = next(at for at, (a, b) in enumerate(zip(user, used, strict=False)) if a != b)
                    graphs[module[:depth]][user[depth]][used[depth]].add(path[-1])
        return graphs


def reachable(graph: Graph, start: str) -> set[str]:
    found: set[str] = set()
    waiting = [start]
    while waiting:
        new = graph.get(waiting.pop(), {}).keys() - found
        found |= new
        waiting += new
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="*", type=Path, help="the `src` folders of crates; the workspace's by default")
    sources = parser.parse_args().sources or [ROOT / "src", *sorted(ROOT.glob("crates/*/src"))]
    found = False
    for source in sources:
        if not (crate := Crate(source)).files:
            parser.error(f"{source} holds no Rust module")
        for module, graph in sorted(crate.graphs().items()):
            edges = [(user, used) for user in graph for used in graph[user] if user in reachable(graph, used)]
            if edges:
                found = True
                print(f"A circle in {source.joinpath(*module)}:")
            for user, used in sorted(edges):
                print(f"  {user} -> {used}: {', '.join(sorted(graph[user][used]))}")
    return found


if __name__ == "__main__":
    sys.exit(main())
