"""Every notebook of the course runs, and runs again in the same kernel."""

import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import pyobjrt

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9]*.ipynb"))

# What a notebook cannot assert for itself, because a child process prints it.
PRINTED = {
    "06": ["Cannot form weak reference", "SIGABRT"],
    "12": ["before\n", "dispatch_sync", "SIGABRT"],
}


def test_the_course_is_whole():
    assert [int(path.name[:2]) for path in NOTEBOOKS] == list(range(1, 14))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_runs_twice(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    length = len(notebook.cells)
    notebook.cells += nbformat.read(path, as_version=4).cells
    environment = {
        "PYTHONPATH": str(Path(pyobjrt.__file__).parents[1]),
        "IPYTHONDIR": str(tmp_path),
    }
    client = NotebookClient(notebook, timeout=300, shutdown_kernel="immediate")
    client.execute(env=os.environ | environment, cwd=tmp_path)

    for cells in (notebook.cells[:length], notebook.cells[length:]):
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert any("<svg" in output.get("data", {}).get("text/html", "") for output in outputs)
        printed = "".join(output.get("text", "") for output in outputs)
        for text in PRINTED.get(path.name[:2], []):
            assert text in printed
