#!/usr/bin/env python3
"""Checks that docs/api.md lists the public headers and names, and no others. Each is a promise."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def declared(headers):
    flags = subprocess.run(["mpicc", "--showme:compile"], check=True, capture_output=True, text=True).stdout
    command = ["clang++-19", "-std=c++20", "-DSINTER_PRECOMPILED", f"-I{ROOT}/include", *flags.split(),
               f"-isystem{ROOT}/build/conda/include/eigen3"]
    source = "".join(f"#include <sinter/{header}>\n" for header in headers)
    listing = subprocess.run([*command, "-fsyntax-only", "-Xclang", "-ast-list", "-xc++", "-"],
                             input=source, check=True, stdout=subprocess.PIPE, text=True).stdout
    names = re.findall(r"^sinter::((?:typing::|patterns::)?[a-z]\w*)$", listing, re.M)
    return {name for name in names if not re.fullmatch(r"detail|isa_\w+|with(out)?_openmp|typing|patterns", name)}


def main():
    headers = sorted(header.name for header in (ROOT / "include/sinter").glob("*.hpp"))
    section = (ROOT / "docs/api.md").read_text().partition("## Names")[2].partition("\n## ")[0]
    listed = set(re.findall(r"`(?:<sinter/)?([\w:.]+)>?`", section))
    found = declared(headers) | set(headers)
    faults = [f"{name} is public, and not in docs/api.md" for name in sorted(found - listed)]
    faults += [f"{name} is in docs/api.md, and not public" for name in sorted(listed - found)]
    print("\n".join(faults) or f"names: {len(found)} are public, as listed")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
