#!/usr/bin/env python3
"""Checks the library's includes against the table of layers in docs/architecture.md."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ROOT / "include" / "sinter"


def read_table():
    rows = re.findall(r"^\| `([\w/]+)/` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M)
    return {layer: re.findall(r"[\w/]+", uses) for layer, uses in rows}


def reachable(table, layer):
    return {layer}.union(*(reachable(table, below) for below in table[layer]))


def folder_of(include: str) -> str:
    return include.removeprefix("sinter/").rpartition("/")[0]


def faults(table, header):
    layer = header.relative_to(LIBRARY).as_posix().rpartition("/")[0]
    text = header.read_text()
    if layer != "simd" and re.search(r"xsimd::|<xsimd/", text):
        yield "only simd/ may name xsimd"
    if layer != "runtime/jit" and re.search(r"Xbyak::|<xbyak/", text):
        yield "only runtime/jit/ may name Xbyak"
    if layer != "accurate" and re.search(r"\bmpfr_\w", text):
        yield "only accurate/ may name MPFR"
    if "simd::" in text and "inline SINTER_ISA" not in text:
        yield "it depends on the instruction set, so its namespace must; see core/isa.hpp"
    if not layer:
        return
    if layer not in table:
        yield f"{layer}/ is not in the table"
        return
    for bracket, path in re.findall(r'^\s*#\s*include\s*([<"])([^>"]*)', text, re.M):
        if bracket == '"':
            yield f"{path} must be included as <sinter/...>"
        elif path.startswith("sinter/") and folder_of(path) not in reachable(table, layer):
            yield f"{layer}/ may not include {path}"


def main():
    table = read_table()
    headers = sorted(LIBRARY.rglob("*.hpp"))
    found = [f"{h.relative_to(ROOT)}: {fault}" for h in headers for fault in faults(table, h)]
    print("\n".join(found) or f"layers: {len(headers)} headers keep to the table")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
