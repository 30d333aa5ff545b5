"""Runs the course's notebooks, and saves them with outputs that are fit to commit.

python notebooks/make.py [NOTEBOOK...]
"""

import json
import os
import re
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import pyobjrt
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

HERE = Path(__file__).resolve().parent
COURSE = sorted(HERE.glob("[0-9]*.ipynb"))
PACKAGE = Path(pyobjrt.__file__).parent

NOISE = {
    r"(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+ \S+\[\d+:\w+\] ": "",  # what NSLog puts first
    r"\r(?=\n)|[^\r\n]*\r(?!\n)": "",  # lines of progress, which a terminal writes over
    r"\x1b\[[\d;]*[mK]": "",  # colours
    re.escape(f"{HERE.parent}{os.sep}"): "",
}


def run(notebook: Any) -> None:
    """Runs it in this Python's Objective-C kernel, whether or not Jupyter has been told of that."""
    spec = json.loads((PACKAGE / "notebook" / "kernelspec" / "kernel.json").read_bytes())
    spec["argv"][0] = sys.executable
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "objc")).mkdir()
        (folder / "kernel.json").write_text(json.dumps(spec))
        kernels = KernelSpecManager(kernel_dirs=[scratch])
        manager = AsyncKernelManager(
            kernel_name="objc", kernel_spec_manager=kernels, transport="ipc", ip=f"{scratch}/kernel"
        )
        client = NotebookClient(
            notebook,
            manager,
            timeout=300,
            record_timing=False,
            shutdown_kernel="immediate",
        )
        environment = {
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
            "PYTHONPATH": str(PACKAGE.parent),
            "IPYTHONDIR": scratch,
            "PYTEST_ADDOPTS": "",  # these would change what `pyobjrt test` prints
        }
        client.execute(env=os.environ | environment, cwd=HERE, cleanup_kc=True)


def without_noise(text: str) -> str:
    for pattern, replacement in NOISE.items():
        text = re.sub(pattern, replacement, text)
    return text


def portable_forms(forms: dict[str, str]) -> dict[str, str]:
    """A git host prefers HTML and then strips its pictures, but it shows SVG as an image. What
    needs a script or a style sheet to work is left as its text."""
    html = forms.get("text/html", "")
    pictures = re.findall(r"<svg .*?</svg>", html, re.DOTALL)
    is_still = len(pictures) == 1 and "<script" not in html and "<input" not in html
    text = {"text/plain": without_noise(forms["text/plain"])}
    return text | {"image/svg+xml": pictures[0]} if is_still else text


def tidy(notebook: Any) -> None:
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        outputs: list[Any] = []
        for output in cell.outputs:
            if "text" in output and outputs and outputs[-1].get("name") == output.name:
                outputs[-1].text += output.text
            else:
                outputs.append(output)
        for output in outputs:
            if "text" in output:
                output.text = without_noise(output.text)
            else:
                output.data = portable_forms(output.data)
        cell.outputs, cell.metadata = outputs, {}


def made(path: Path) -> Any:
    notebook = nbformat.read(path, as_version=4)
    run(notebook)
    tidy(notebook)
    return notebook


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or COURSE:
        nbformat.write(made(path), path)
        print(path.name)
