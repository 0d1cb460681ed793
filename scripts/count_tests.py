"""Prints "N passed, N failed" for the test cases in Meson's log, which itself counts programs."""

import json
import sys
from collections import Counter


def count_program(result: str, output: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in output.splitlines():
        if line.startswith("not ok "):
            counts["failed"] += 1
        elif line.startswith("ok "):
            counts["skipped" if "# SKIP" in line else "passed"] += 1
    if result not in ("OK", "SKIP"):
        counts["failed"] = max(counts["failed"], 1)  # A crash prints no "not ok".
    elif not counts:
        counts["passed" if result == "OK" else "skipped"] = 1
    return counts


def main(log_path: str) -> int:
    counts: Counter[str] = Counter()
    with open(log_path, encoding="utf-8") as log:
        for line in log:
            program = json.loads(line)
            counts += count_program(program["result"], program.get("stdout", ""))
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 0 if counts["passed"] and not counts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
