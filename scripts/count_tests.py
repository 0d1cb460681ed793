"""Sums up Meson's log, which itself counts programs: the checks that were left out and why, then
"N passed, N failed" for the test cases."""

import json
import re
import sys
from collections import Counter, defaultdict

SKIP = re.compile(r"^(?:ok \d+|1\.\.0) ?(\S*) ?# SKIP ?(.*)", re.MULTILINE)
MOST_NAMES = 3


def count_program(result: str, output: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in output.splitlines():
        if line.startswith("not ok "):
            counts["failed"] += 1
        elif line.startswith("ok "):
            counts["skipped" if "# SKIP" in line else "passed"] += 1
    if result not in ("OK", "SKIP"):
        counts["failed"] = max(counts["failed"], 1)  # A crash prints no "not ok".
    elif result == "OK" and not counts:
        counts["passed"] = 1
    return counts


def print_left_out(tests_by_reason: dict[str, list[str]]) -> None:
    total = sum(len(tests) for tests in tests_by_reason.values())
    print(f"\n{'=' * 80}\nWARNING: CHECKS LEFT OUT: {total}")
    for reason, tests in sorted(tests_by_reason.items()):
        more = ", ..." if len(tests) > MOST_NAMES else ""
        print(f"{len(tests):5}  {reason}\n       {', '.join(tests[:MOST_NAMES])}{more}")
    print("=" * 80)


def main(log_path: str) -> int:
    counts: Counter[str] = Counter()
    left_out: dict[str, list[str]] = defaultdict(list)
    with open(log_path, encoding="utf-8") as log:
        for line in log:
            program = json.loads(line)
            result, output = program["result"], program.get("stdout", "")
            counts += count_program(result, output)
            for test, reason in SKIP.findall(output) or ([("", "")] if result == "SKIP" else []):
                left_out[reason or "no reason is given"].append(test or program["name"])
    if left_out:
        print_left_out(left_out)
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return 0 if counts["passed"] and not counts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
