"""Remembers the checks that have passed, by a digest of all that they read.

No key has the checkout's path in it, so every clone shares the one cache.
"""

import functools
import hashlib
import os
import shlex
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sinter-lint"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def files_read_by(command: list[str]) -> list[Path]:
    """The source and the headers of a compiler's command, which must have no -o."""
    rule = output_of(*command, "-M", "-MT", "all").replace("\\\n", " ")
    return [Path(word) for word in shlex.split(rule)[1:]]


@functools.cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def key_of(facts: Iterable[str], files: Iterable[Path]) -> str:
    lines = [*facts, *(f"{file} {digest_of(file)}" for file in files)]
    return hashlib.sha256("\n".join(lines).replace(str(ROOT), "").encode()).hexdigest()


def has_passed(key: str) -> bool:
    return (FOLDER / key).exists()


def passes(key: str, check: Callable[[], bool]) -> bool:
    """Runs the check, unless it has passed with this key."""
    if not has_passed(key):
        if not check():
            return False
        FOLDER.mkdir(parents=True, exist_ok=True)
        (FOLDER / key).touch()
    return True
