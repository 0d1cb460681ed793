"""Every relative link in the Markdown leads to a file, and every anchor to a heading."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{link} leads nowhere"
    if page == ROOT / "docs/README.md":
        for other in page.parent.glob("*.md"):
            if other != page and f"({other.name})" not in prose(page):
                yield f"{other.name} is not in the contents"


def main():
    pages = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("tests/**/*.md")])
    print(f"1..{len(pages)}")
    for number, page in enumerate(pages, 1):
        found = list(broken_links(page))
        print(f"{'not ok' if found else 'ok'} {number} /links/{page.relative_to(ROOT)}")
        for line in found:
            print(f"# {line}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
