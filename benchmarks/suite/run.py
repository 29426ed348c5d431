"""Measures the suite and prints its tables. `./dev bench` builds the contestants, and runs this."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable
from statistics import geometric_mean

from chart import chart
from measure import HERE, LARGE, SMALL, Kernel, kernels, machine, python_times, race, versions

SETTINGS = [(dtype, size) for size in (SMALL, LARGE) for dtype in ("float", "double")]
HEADS = [f"{dtype}, {size:,}" for dtype, size in SETTINGS]
PATHS = {"stable": "`fuse`, `stable`", "fast": "`fuse`, `fast`", "graph": "runtime graph, `stable`"}
# Each other way to run a formula, with its label and the path of `fuse` that it is compared with.
VARIANTS = {"graph": ("runtime graph, `stable`", "stable"), "graph_fast": ("runtime graph, `fast`", "fast"),
            "interpreted": ("runtime graph, interpreted", "stable"),
            "native": ("runtime graph as native code", "stable"),
            "clang": ("`fuse`, built by Clang", "fast"), "fast_O2": ("`fuse`, built at `-O2`", "fast")}

Ratios = dict[str, float]


def measure(kernel: Kernel) -> list[Ratios]:
    """In each setting, the best peer's time, and ratios of times that are larger where Sinter wins."""
    print(f"bench: {kernel.name}", file=sys.stderr, flush=True)
    variants = list(VARIANTS) if kernel.in_suite else []
    pythons = python_times(kernel, SETTINGS) if kernel.in_suite else [{}] * len(SETTINGS)
    settings = []
    for (dtype, size), python in zip(SETTINGS, pythons):
        times = race(kernel, dtype, size, ["fast_math", "eigen", *dict.fromkeys([*PATHS, *variants])],
                     60 if size == SMALL else 15)
        best = min(times["fast_math"], times["eigen"])
        ratios = {"peer": best} | {name: best / times[name] for name in PATHS}
        ratios |= {f"fuse over {name}": times[VARIANTS[name][1]] / times[name] for name in variants}
        ratios |= {name: time / times["graph"] for name, time in python.items()}
        if size == LARGE:
            ratios["bandwidth"] = min(times["memcpy"], times["stream"]) / times["fast"]
        if kernel.in_suite:
            slow = race(kernel, dtype, size, ["graph", "plain", "xtensor", "exprtk"],
                        15 if size == SMALL else 2)
            ratios |= {name: slow[name] / slow["graph"] for name in ("plain", "xtensor", "exprtk")}
        settings.append(ratios)
    return settings


def short_calls(kernel: Kernel) -> list[str]:
    cells = []
    for size, fused in ((16, "stable"), (1, "numbers")):
        for dtype in ("float", "double"):
            times = race(kernel, dtype, size, ["plain", fused, "graph"], 40)
            cells.append(" / ".join(f"{times[name] * size:.0f}" for name in ("plain", fused, "graph")))
    return cells


def table(title: str, heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (heads, *rows)]
    return "\n".join([title, "", lines[0], "|---" * len(heads) + "|", *lines[1:], ""])


def report(results: dict[str, list[Ratios]], chosen: list[Kernel]) -> list[str]:
    """The machine, three tables of means, and then those of single kernels."""
    suite = [each for each in chosen if each.in_suite]
    others = [each for each in chosen if not each.in_suite]

    def summary(label: str, key: str, group: list[Kernel] = suite) -> list[str]:
        columns = [[results[each.name][i][key] for each in group if key in results[each.name][i]]
                   for i in range(len(SETTINGS))]
        return [label, *(f"**{geometric_mean(all):.2f}** ({min(all):.2f})" if all else "" for all in columns)]

    def by_kernel(group: Iterable[Kernel], cell: Callable[[Ratios], str], first: int = 0) -> list[list[str]]:
        return [[each.name, *map(cell, results[each.name][first:])] for each in group]

    return [
        f"{machine()}; {versions()}.\n",
        table("The best peer's time divided by Sinter's. Each cell has the geometric mean, and in brackets the worst kernel.",
              ["path", *HEADS],
              [*(summary(label, key) for key, label in PATHS.items()),
               *(summary(f"other kernels, `{key}`", key, others) for key in ("stable", "fast"))]),
        table("The time of `fuse`, built by GCC at `-O3`, divided by that of other ways to run the same formula.",
              ["", *HEADS], [summary(label, f"fuse over {key}") for key, (label, _) in VARIANTS.items()]),
        table("The time of other peers, divided by that of the runtime graph under `stable`.", ["peer", *HEADS],
              [summary("ExprTk", "exprtk"), summary("NumExpr", "numexpr"), summary("JAX", "jax"),
               summary("xtensor", "xtensor"), summary("plain loop", "plain")]),
        table("Each kernel: the best peer's nanoseconds per element, and that over the time of `stable` / `fast` / "
              "the runtime graph.", ["kernel", *HEADS],
              by_kernel(chosen, lambda r: f"{r['peer']:.2f}: " + " / ".join(f"{r[name]:.2f}" for name in PATHS))),
        table("The bandwidth of `fast` over that of a streaming copy of as many bytes.",
              ["kernel", *HEADS[2:]],
              by_kernel((each for each in chosen if each.is_arithmetic), lambda r: f"{r['bandwidth']:.2f}", 2)),
        table("Nanoseconds for a short call: a plain loop / `fuse` under `stable` / the runtime graph.",
              ["kernel", "16 floats", "16 doubles", "one float", "one double"],
              [[each.name, *short_calls(each)] for each in suite])]


def main() -> None:
    everything = kernels()
    parser = argparse.ArgumentParser(prog="./dev bench")
    parser.add_argument("--write", action="store_true", help="rewrite the tables and the chart of docs/speed.md")
    parser.add_argument("names", nargs="*", metavar="KERNEL", help=", ".join(each.name for each in everything))
    asked = parser.parse_args()
    if unknown := set(asked.names) - {each.name for each in everything}:
        parser.error(f"there is no kernel {min(unknown)}")
    if asked.write and asked.names:
        parser.error("--write takes all the kernels")

    chosen = [each for each in everything if each.name in asked.names or not asked.names]
    results = {each.name: measure(each) for each in chosen}
    parts = report(results, chosen)
    print("\n".join(parts))
    if asked.write:
        tables = "\n".join(parts[:4])
        page = HERE.parent.parent / "docs/speed.md"
        page.write_text(re.sub(r"(?s)(<!-- measured -->\n).*(<!-- end -->)",
                               lambda found: f"{found[1]}\n{tables}\n{found[2]}", page.read_text()))
        page.with_suffix(".svg").write_text(chart(
            "The best peer's time over Sinter's, as a geometric mean of four settings. Above 1, Sinter is faster.",
            [label.replace("`", "") for label in PATHS.values()],
            {each.name: [geometric_mean(r[path] for r in results[each.name]) for path in PATHS]
             for each in chosen if each.in_suite}))


if __name__ == "__main__":
    main()
