"""Compiling the source ahead, as an install does."""

import compileall
from pathlib import Path

import signoff


def compile_source():
    package = Path(signoff.__file__).parent
    # In an editable install its folders are links, which `compile_dir` does not enter.
    for folder in (package, *package.iterdir()):
        compileall.compile_dir(folder, quiet=2)
