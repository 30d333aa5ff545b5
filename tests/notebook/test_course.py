"""Every notebook of the course runs, and shows the answers that its prose states."""

import re
import runpy
from pathlib import Path

import nbformat
import pytest

make = runpy.run_path(str(Path(__file__).parents[2] / "notebooks" / "make.py"))
each_notebook = pytest.mark.parametrize("path", make["COURSE"], ids=lambda path: path.stem)


def answers_for(path):
    """The lines that each cell must show, by its id."""
    text = Path(__file__).with_name("course_answers.txt").read_text(encoding="utf-8")
    found = re.findall(rf"^== {path.name[:2]} (\S+)\n((?:.+\n)+)", text, re.MULTILINE)
    return {cell: lines.splitlines() for cell, lines in found}


def pattern_of(lines):
    pattern = re.escape(" ... ".join(lines)).replace(r"\ \.\.\.\ ", ".*")
    return re.sub(r"\\\$$", "$", re.sub(r"^\\\^", "^", pattern))


def check_answers(notebook, answers):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.id for cell in cells] == list(answers)
    for cell in cells:
        shown = "\n".join(each.get("text") or each.data["text/plain"] for each in cell.outputs)
        words = " ".join(shown.split())
        wanted = [line for line in answers[cell.id] if not line.startswith("!")]
        unwanted = [line[1:] for line in answers[cell.id] if line.startswith("!")]
        assert re.search(pattern_of(wanted), words), f"{cell.id} shows:\n{shown}"
        for text in [*unwanted, "warning:", "SHOW("]:
            assert text not in words, f"{cell.id} shows:\n{shown}"


@each_notebook
def test_a_notebook_gives_its_answers(path):
    check_answers(make["made"](path), answers_for(path))


@each_notebook
def test_a_notebook_is_saved_with_its_answers_and_no_noise(path):
    """If this fails, run `python notebooks/make.py`."""
    notebook = nbformat.read(path, as_version=4)
    check_answers(notebook, answers_for(path))
    text = path.read_text(encoding="utf-8")
    assert not re.search(r"(?<![\w:/.<])/\w+/\w+/|\\u001b|text/html", text)
    assert len(text) < 100_000
