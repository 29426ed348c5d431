#!/usr/bin/env python3
"""Runs clang-tidy on every source that a build compiles, and so on the headers they include.

usage: tidy.py BUILD_FOLDER JOBS
"""

import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

build, jobs = Path(sys.argv[1]).resolve(), int(sys.argv[2])

# clang-tidy sees no macros or comments in a precompiled header, so it reads the plain ones.
commands = {
    entry["file"]: {**entry, "command": re.sub(r"-Xclang \S+", "", entry["command"])}
    for entry in json.loads((build / "compile_commands.json").read_text())
    if build not in Path(entry["file"]).parents
}

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "compile_commands.json").write_text(json.dumps(list(commands.values())))

    def tidy(source):
        result = subprocess.run(["clang-tidy-19", "--quiet", "-p", folder, source],
                                capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(jobs) as pool:
        clean = sum(pool.map(tidy, commands))

print(f"clang-tidy: {clean} of {len(commands)} files are clean")
sys.exit(0 if commands and clean == len(commands) else 1)
