#!/usr/bin/env python3
"""Runs clang-tidy on every source that a build compiles, and so on the headers they include.

usage: tidy.py BUILD_FOLDER JOBS

clang-tidy spends half a minute on the system headers of any file. So the files of test cases are
checked together, each in a namespace of its own, in one unit for each job.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def joined(sources):
    includes = {line for s in sources for line in re.findall(r"^#include .*", s.read_text(), re.M)}
    bodies = (f'namespace unit{i} {{\n#include "{s}" // NOLINT\n}} // namespace unit{i}' for i, s in enumerate(sources))
    return "\n".join([*sorted(includes), *bodies, ""])


def main(build, jobs, folder):
    # Macros and comments are not checked in a precompiled header, so the plain ones are read.
    commands = {
        Path(entry["file"]): {**entry, "command": re.sub(r"-Xclang \S+", "", entry["command"])}
        for entry in json.loads((build / "compile_commands.json").read_text())
        if build not in Path(entry["file"]).parents
    }
    count = len(commands)
    cases = sorted(source for source in commands if "TEST_CASE" in source.read_text())
    units = {}
    for job in range(min(jobs, len(cases))):
        unit, model = folder / f"cases{job}.cpp", commands[cases[job]]
        unit.write_text(joined(cases[job::jobs]))
        units[unit] = {**model, "file": str(unit), "command": model["command"].replace(model["file"], str(unit))}
    units.update((source, entry) for source, entry in commands.items() if source not in cases)
    (folder / "compile_commands.json").write_text(json.dumps(list(units.values())))
    shutil.copy(ROOT / ".clang-tidy", folder)

    def is_clean(source):
        result = subprocess.run(["clang-tidy-19", "--quiet", "-p", folder, source], capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(jobs) as pool:
        clean = all(list(pool.map(is_clean, units))) and count > 0
    print(f"clang-tidy: {count} files, " + ("clean" if clean else "with findings"))
    return 0 if clean else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), Path(scratch)))
