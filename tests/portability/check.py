#!/usr/bin/env python3
"""Builds a user's files with the flags that users have.

usage: check.py CHECK COMPILER FLAG...
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
SKIPPED = 77


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(complaint)


class Build:
    def __init__(self, compiler: list[str], folder: Path) -> None:
        self.compiler, self.folder = [*compiler, "-std=c++20"], folder

    def object(self, name: str, *flags: str) -> Path:
        run(*self.compiler, *WARNINGS, *flags, "-c", HERE / f"{name}.cpp", "-o", self.folder / f"{name}.o")
        return self.folder / f"{name}.o"

    def output_of(self, *objects: Path) -> str:
        run(*self.compiler, *objects, "-o", self.folder / "program")
        return run(self.folder / "program")

    def refuses(self, flags: str, first_lines: str = "") -> bool:
        """The prologue is what every public header starts with, and the rest is slow to compile."""
        source = first_lines + "\n#include <sinter/core/prologue.hpp>\n#include <sinter/core/epilogue.hpp>\n"
        command = [*self.compiler, "-O2", *flags.split(), "-c", "-xc++", "-", "-o", self.folder / "refused.o"]
        result = subprocess.run(command, input=source, capture_output=True, text=True)
        return result.returncode != 0 and bool(re.search("error.*without -ffast-math", result.stderr))


def references_in(binary: Path) -> dict[str, str]:
    """For each function, the symbols that it refers to."""
    sections = re.split(r"^RELOCATION RECORDS FOR ", run("objdump", "-r", binary), flags=re.M)
    return {match[1]: text for text in sections if (match := re.match(r"\[\.text\.(_Z\w+)\]", text))}


def instruction_sets(build: Build) -> None:
    """At -O0 nothing is inlined, so each function that the files share is the linker's choice."""
    main = build.object("main", "-O0", "-ffunction-sections", "-march=x86-64")
    other = build.object("other", "-O0", "-ffunction-sections", "-march=x86-64-v3")
    low, high = references_in(main), references_in(other)
    shared = [name for name in low.keys() & high.keys() if "sinter" in name]
    clashes = [name for name in shared if re.search("isa_|xsimd", low[name])]
    require(shared and any("isa_avx2" in name for name in high), "objdump has listed too little")
    require(not clashes, "these differ between the files:\n" + run("c++filt", *clashes, "."))
    if " avx2 " not in Path("/proc/cpuinfo").read_text():
        sys.exit(SKIPPED)
    for order in ([main, other], [other, main]):
        said = build.output_of(*order)
        require(said == "right, not fused; right, fused; ", f"with {order[0].name} first: {said}")


def fast_math(build: Build) -> None:
    """Each floating-point flag leaves every bit as it is, or stops the build with the reason."""
    unsafe = ["-funsafe-math-optimizations", "-freciprocal-math", "-fno-signed-zeros"]
    refused = ["-ffast-math", "-Ofast -Wno-deprecated", "-ffinite-math-only"]
    harmless = "-fno-math-errno -fno-trapping-math -ffp-contract=fast"
    if "clang" in run(*build.compiler, "--version"):
        refused += ["-fno-honor-nans", "-fno-honor-infinities", "-ffp-model=fast", "-ffast-math -fhonor-nans"]
        accepted = ["-O2 -funsafe-math-optimizations", "-O2 -ffast-math -fno-finite-math-only",
                    "-O0 -funsafe-math-optimizations -fno-honor-nans", "-O2 -ffp-model=strict"]
        after = [(flag, "#include <xmmintrin.h>") for flag in unsafe]
    else:
        refused += [*unsafe, "-fsingle-precision-constant", "-mfpmath=387",
                    "-funsafe-math-optimizations -fno-associative-math -fno-reciprocal-math -fsigned-zeros"]
        harmless += " -fcx-limited-range"
        accepted = ["-O2 -frounding-math -fsignaling-nans -ffloat-store -ffp-contract=off -mrecip"]
        after = [("", f'#pragma GCC optimize("{option}")') for option in ("Ofast", "no-signed-zeros")]
    for flags, first_lines in [*((flags, "") for flags in refused), *after]:
        require(build.refuses(flags, first_lines), f"{flags} {first_lines} is not refused")
    require(not build.refuses(harmless, "#include <xmmintrin.h>"), "harmless flags are refused")

    said = build.output_of(build.object("main", "-O2", *harmless.split()), build.object("other", "-Os"))
    require(said.count("right") == 2, said)
    wanted = build.output_of(build.object("functions", "-O2"))
    require(wanted.startswith("3ff5e81807b39c5"), f"exp(0.3142) is wrong:\n{wanted}")
    for flags in accepted:
        got = build.output_of(build.object("functions", *flags.split(), "-w"))
        require(got == wanted, f"under {flags}:\n{got}and not:\n{wanted}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"instruction_sets": instruction_sets, "fast_math": fast_math}[sys.argv[1]](Build(sys.argv[2:], Path(scratch)))
