"""Adds up the logs that the latest `make test` left in build/."""

import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def count_cmocka(folder):
    """A program that fails leaves NAME.log.part; each test it began and did not pass has failed."""
    counts = Counter()
    for log in Path(folder).rglob("*.log*"):
        marks = Counter(re.findall(r"^\[ *(RUN|OK) *\]", log.read_text(errors="replace"), re.M))
        counts["passed"] += marks["OK"]
        counts["failed"] += max(marks["RUN"] - marks["OK"], log.suffix == ".part")
    return counts


def count_pytest(report):
    counts = Counter()
    for suite in ElementTree.parse(report).iter("testsuite") if Path(report).exists() else ():
        counts["failed"] += int(suite.get("failures")) + int(suite.get("errors"))
        counts["skipped"] += int(suite.get("skipped"))
        counts["passed"] += int(suite.get("tests")) - counts["failed"] - counts["skipped"]
    return counts


def main():
    suites = {
        "core": count_cmocka("build/checked/tests/core"),
        "library": count_cmocka("build/checked/tests/library"),
        "pd": count_pytest("build/test-pd.xml"),
    }
    suites["total"] = sum(suites.values(), Counter())
    for name, counts in suites.items():
        print(f"{name}: {counts['passed']} passed, {counts['failed']} failed, "
              f"{counts['skipped']} skipped")


if __name__ == "__main__":
    main()
