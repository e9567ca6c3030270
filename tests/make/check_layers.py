"""Checks that each source folder includes only itself and those above it in the manual's table."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = "help/manual/architecture.md"


def folder_ranks():
    """The row of each folder in the table. Folders that share a row may not include each other."""
    rows = re.findall(r"^\| (`src/.*?) \|", (ROOT / PAGE).read_text(encoding="utf-8"), re.MULTILINE)
    return {folder: rank for rank, row in enumerate(rows)
            for folder in re.findall(r"`src/(.*?)`", row)}


def faults_in(path, ranks):
    folder = path.parent.relative_to(ROOT / "src").as_posix()
    if folder not in ranks:
        return [f"its folder is not in {PAGE}"]
    included = re.findall(r'^#include "([^"]*)/', path.read_text(encoding="utf-8"), re.MULTILINE)
    return [f"it includes {other}, which is not above {folder} in {PAGE}" for other in included
            if other != folder and ranks.get(other, len(ranks)) >= ranks[folder]]


def main():
    ranks = folder_ranks()
    faults = [f"{path.relative_to(ROOT)}: {fault}" for path in sorted(ROOT.glob("src/**/*.[ch]"))
              for fault in faults_in(path, ranks)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
