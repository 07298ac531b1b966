"""The manual's links lead somewhere, and so do the paths that it and the source name."""

import re
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
PAGES = [
    path
    for pattern in ("*.md", "docs/*.md", "protocol/*.md", "models/*/*.md", "tests/*/*.md")
    for path in sorted(CHECKOUT.glob(pattern))
]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_links_and_source_paths_exist(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    for path in re.findall(r"`(src/[a-z_/.]+)`", prose(page)):
        assert (CHECKOUT / path).exists(), path


def test_the_pages_that_the_source_names_exist():
    search = ["grep", "-rhoE", r"docs/[a-z-]+\.md", "src", "scripts/hosts"]
    named = set(subprocess.check_output(search, cwd=CHECKOUT, text=True).split())
    assert [page for page in named if not (CHECKOUT / page).exists()] == []
