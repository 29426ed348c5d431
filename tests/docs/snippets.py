#!/usr/bin/env python3
"""Makes a program of the manual's C++ snippets, and checks its links.

usage: snippets.py OUTPUT [PAGE...]   writes the program, without the snippets of these pages
       snippets.py --gallery FOLDER   runs the gallery's commands, with the programs in that folder
       snippets.py                    checks the links, and the excerpts

A snippet sees the earlier ones of its page, and what given.hpp has for that page. Its paragraphs that
declare go into a namespace, and the others run. A comment before a fence says what else it is:

    <!-- from PATH -->   an excerpt of a file that is compiled anyway
    <!-- prints -->      what the snippet before it writes to std::cout
"""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(?:<!-- (prints|from \S+) -->\n)? *```(\S*)\n(.*?)^ *```$", re.M | re.S)
DECLARATION = re.compile(r"(//.*\n)*(constexpr|inline|namespace|static_assert|struct|template|using|int main)\b")


@dataclass
class Block:
    mark: str
    language: str
    text: str
    line: int


def blocks_in(page):
    text = page.read_text()
    return [Block(m[1] or "", m[2], m[3], text.count("\n", 0, m.start(3)) + 1) for m in FENCE.finditer(text)]


def paragraphs_of(block):
    """Each with its line. One that is indented, or closes a brace, goes on with the one before."""
    line = block.line
    for paragraph in re.split(r"\n\n(?=[^ }\n])", block.text):
        yield line, paragraph
        line += paragraph.count("\n") + 2


def program_for(page):
    """Its includes, and its namespace."""
    name = page.stem.lower()
    includes, declarations, statements, depth = [], [], [], 0
    for block in blocks_in(page):
        if block.mark == "prints":
            statements.append(f'expect(R"text({block.text})text");')
        elif block.language == "cpp" and not block.mark:
            depth += 1
            statements.append("forget_output(); {")
            for line, text in paragraphs_of(block):
                placed = f'#line {line} "{page.relative_to(ROOT)}"\n' + text.replace("int main()", "void program()")
                kept = includes if text.startswith("#include") else declarations if DECLARATION.match(text) else statements
                kept.append(placed)
                statements += ["program();"] * text.startswith("int main")
    if depth == 0:
        return [], []
    runner = [f"struct page : given::{name} {{ void run() {{", *statements, "}" * depth + "} };"]
    entry = f'const bool is_listed = docs::list("{name}", [] {{ page().run(); }}, page::runs);'
    return includes, [f"namespace {name}_page {{", *declarations, *runner, entry, "}"]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def unindented(text):
    return re.sub(r"^ +", "", text, flags=re.M)


def faults_in(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            yield f"the link to {path}#{anchor} leads nowhere"
    for block in blocks_in(page):
        if block.mark.startswith("from ") and unindented(block.text) not in unindented((ROOT / block.mark[5:]).read_text()):
            yield f"line {block.line} is not {block.mark}"
        if block.language not in ("cpp", "cmake", "console", "sh", "text"):
            yield f"the fence above line {block.line} must name its language: cpp, cmake, console, sh or text"


def wrong_outputs(programs: Path) -> Iterator[str]:
    """A console block is a command, and then the first lines that it prints."""
    for block in blocks_in(ROOT / "docs/gallery.md"):
        if block.language == "console":
            command, shown = block.text.split("\n", 1)
            _, program, *arguments = shlex.split(command)
            printed = subprocess.check_output([programs / Path(program).name, *arguments], cwd=ROOT, text=True)
            if not printed.startswith(shown):
                yield f"line {block.line} shows\n{shown}and its command prints\n{printed}"


if __name__ == "__main__":
    if len(sys.argv) == 1:
        sys.exit("\n".join(f"{page.name}: {fault}" for page in PAGES for fault in faults_in(page)) or 0)
    if sys.argv[1] == "--gallery":
        sys.exit("\n".join(wrong_outputs(Path(sys.argv[2]))) or 0)
    parts = [program_for(page) for page in PAGES if page.stem not in sys.argv[2:]]
    lines = ['#include "docs/given.hpp"', *(line for part in (0, 1) for each in parts for line in each[part])]
    Path(sys.argv[1]).write_text("\n".join(lines) + "\n")
