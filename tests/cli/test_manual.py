"""Runs the manual's `console` examples. Each must print what it shows, with … for any text."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def examples(page):
    """Each command with its output. `echo $?` gives the status of the command before it."""
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            yield command, shown


def rounded(text):
    """Versions of lavapipe round a few rays differently, which moves the large counts a little."""
    return re.sub(r"(\d,\d{3}),\d{3}\b(?!,\d)", r"\1,000", text)


def mismatches(page, folder, environment):
    status = 0
    for command, shown in examples(page):
        run = subprocess.run(command.replace("$?", str(status)), shell=True, cwd=folder,
                             env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                             encoding="utf-8", check=False)
        status = run.returncode
        parts = re.split(r"(?m)^…\n|…", rounded(shown))
        if not re.fullmatch(".*?".join(map(re.escape, parts)), rounded(run.stdout), re.S):
            yield from [f"{command} printed:", *run.stdout.splitlines()]


def main(*programs):
    driver = os.environ.get("RL_TEST_VULKAN_DRIVER", "")
    if "lavapipe" not in driver:
        print("1..1\nok 1 /manual/examples # SKIP the manual shows the output of lavapipe")
        return 0
    path = [str(Path(program).resolve().parent) for program in programs] + [os.environ["PATH"]]
    environment = dict(os.environ, VK_DRIVER_FILES=driver, PATH=os.pathsep.join(path))
    # The other pages use the captures that the tutorial makes.
    pages = sorted((page for page in DOCS.glob("*.md") if any(examples(page))),
                   key=lambda page: (page.name != "tutorial.md", page.name))
    print(f"1..{len(pages)}")
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(pages, 1):
            found = list(mismatches(page, folder, environment))
            print(f"{'not ok' if found else 'ok'} {number} /manual/{page.stem}")
            for line in found:
                print(f"# {line}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
