#!/usr/bin/env python3
"""Runs clang-tidy on every source that a build compiles, and so on the headers they include.

usage: tidy.py BUILD_FOLDER JOBS

clang-tidy goes through all the headers of each file, which takes most of its time. So files are
checked together: the tests as the build combines them, all programs of one file in one unit, and
the other files with those of their folder that are compiled alike.
"""

import json
import re
import shlex
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from passed import ROOT, files_read_by, key_of, output_of, passes

TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]


@dataclass
class Unit:
    sources: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    def add(self, source: Path, flags: list[str]) -> None:
        self.sources.append(source)
        self.flags += [flag for flag in (f"-iquote{source.parent}", *flags) if flag not in self.flags]

    def text(self) -> str:
        """Each program gets a namespace of its own, after all the includes."""
        programs = [source for source in self.sources if is_program(source)]
        lines = [line for each in programs for line in re.findall(r"^#include .*", each.read_text(), re.M)]
        lines = list(dict.fromkeys(lines))
        for index, source in enumerate(self.sources):
            line = f'#include "{source}" // NOLINT'
            wrapped = [f"namespace program{index} {{", '#include "main.hpp" // NOLINT', line, "} // NOLINT"]
            lines += wrapped if source in programs else [line]
        return "\n".join([*lines, ""])


def is_program(source: Path) -> bool:
    """Whether it has `main`, and defines nothing that a header of its own declares."""
    text = source.read_text()
    return "int main(" in text and not re.search(r"^(namespace \w|\w[^=(]* \w+::\w+\(.*\{$)", text, re.M)


def flags_of(command: str) -> list[str]:
    words = shlex.split(re.sub(r" -o .*", "", command).replace("-isystem ", "-isystem"))
    return words[1:]


def units_in(build: Path) -> list[Unit]:
    commands = {Path(entry["file"]): flags_of(entry["command"])
                for entry in json.loads((build / "compile_commands.json").read_text())}
    units: dict[object, Unit] = defaultdict(Unit)
    for source, flags in sorted(commands.items()):
        if source.name == "snippets.cpp":
            continue  # The manual's snippets are fragments.
        if build in source.parents:
            key: object = source
        else:
            key = "programs" if is_program(source) else (source.parent, *flags)
        units[key].add(source, flags + ["-Wno-return-type"] * (key == "programs"))
    return list(units.values())


def main(build: Path, jobs: int) -> int:
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    # In a namespace `main` is a function like any other, which is expected to have a declaration.
    (folder / "main.hpp").write_text("int main();\nint main(int, char**); // NOLINT\n")
    version = output_of(TIDY[0], "--version").partition("Host CPU")[0]

    def prepare(index: int, unit: Unit) -> tuple[list[str], list[Path], str]:
        source = folder / f"{index}_{unit.sources[0].parent.name}_{unit.sources[0].name}"
        source.write_text(unit.text())
        files = files_read_by(["clang++-19", *unit.flags, str(source)])[1:]
        key = key_of([version, unit.text(), *unit.flags], [ROOT / ".clang-tidy", *files])
        return [*TIDY, str(source), "--", *unit.flags], files, key

    def is_clean(command: list[str]) -> bool:
        start = time.monotonic()
        result = subprocess.run(command, capture_output=True, text=True)
        print(f"clang-tidy: {Path(command[len(TIDY)]).name} took {time.monotonic() - start:.0f} s", flush=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
        return result.returncode == 0

    def own_bytes(files: list[Path]) -> int:
        return sum(file.stat().st_size for file in files if ROOT in file.parents and file.suffix == ".cpp")

    with ThreadPoolExecutor(jobs) as pool:
        units = units_in(build)
        checks = sorted(pool.map(prepare, range(len(units)), units), key=lambda check: -own_bytes(check[1]))
        clean = all(list(pool.map(lambda check: passes(check[2], lambda: is_clean(check[0])), checks)))

    # A file that no target compiles would escape. windows.cpp cannot be compiled here.
    seen = {file.resolve() for _, files, _ in checks for file in files}
    missed = [file for part in ("src", "tests", "examples", "benchmarks") for file in (ROOT / part).rglob("*.cpp")
              if file not in seen and file.parent.name not in ("compile_fail", "package")
              and file not in (ROOT / "tests/support/main.cpp", ROOT / "tests/windows.cpp")]
    for file in missed:
        print(f"clang-tidy: no target compiles {file.relative_to(ROOT)}")
    print(f"clang-tidy: {len(checks)} units, " + ("clean" if clean else "with findings"))
    return 0 if clean and not missed else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2])))
