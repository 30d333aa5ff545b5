import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def script_of(page):
    """The page's Python blocks, each on the lines that it has in the page."""
    text, script = page.read_text(encoding="utf-8"), ""
    for block in PYTHON_BLOCK.finditer(text):
        script += "\n" * (text.count("\n", 0, block.start(1)) - script.count("\n")) + block[1]
    return script


def run_script(script, folder):
    done = subprocess.run(
        [sys.executable, script], cwd=folder, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", list(filter(script_of, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path):
    script = tmp_path / f"{page.stem}_page.py"
    script.write_text(script_of(page), encoding="utf-8")
    run_script(script, tmp_path)


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_runs(script, tmp_path):
    run_script(script, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_manual_lists_every_environment_option():
    listed = subprocess.run(
        [sys.executable, "-c", "import pyobjrt"],
        env=os.environ | {"OBJC_HELP": "YES"},
        capture_output=True,
        text=True,
    ).stderr
    page = (ROOT / "docs" / "environment.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\| `(OBJC_\w+)`", page, re.MULTILINE)
    assert sorted(documented) == sorted(re.findall(r"(OBJC_\w+):", listed))


def test_the_page_on_headers_names_each_and_its_program_runs(tmp_path):
    page = (ROOT / "docs" / "headers.md").read_text(encoding="utf-8")
    headers = {path.name for path in (ROOT / "csrc" / "include" / "objcrt").glob("*.h")}
    assert set(re.findall(r"`(\w+\.h)`", page)) == headers
    program = tmp_path / "main.m"
    program.write_text(page.split("```")[1].removeprefix("objc"), encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "-m", "pyobjrt", "run", program], text=True)
    assert printed == "next is strong\nparent is weak\n"
