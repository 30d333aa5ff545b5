import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from pyobjrt import CompileError
from pyobjrt.swift.magic import SwiftMagic

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "swift.ipynb"
DOG = """class Dog { var age = 3
    func speak() -> Int { age }
    final func sit() -> Int { 40 + 2 } }
func call(_ dog: Dog) -> Int { dog.speak() }  // <b>
"""


@pytest.mark.parametrize(("chosen", "advice"), [("", "apt install"), ("nothing", "not a command")])
def test_without_a_compiler_one_line_says_what_to_do(monkeypatch, tmp_path, chosen, advice):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PYOBJRT_SWIFTC", chosen)
    with pytest.raises(CompileError, match=advice) as caught:
        SwiftMagic(print)("", "print(1)")
    assert caught.value._render_traceback_() == str(caught.value).splitlines()[:1]


def test_the_notebook_is_committed_with_its_outputs():
    cells = [cell for cell in nbformat.read(NOTEBOOK, 4).cells if cell.source.startswith("%%")]
    assert cells and all(cell.outputs for cell in cells)
    assert "/tmp/" not in NOTEBOOK.read_text(encoding="utf-8")


@pytest.mark.needs_swift
def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(NOTEBOOK, 4)
    client = NotebookClient(notebook, timeout=300, shutdown_kernel="immediate")
    client.execute(env=os.environ | {"IPYTHONDIR": str(tmp_path)}, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


@pytest.mark.needs_swift
def test_an_error_gives_the_editors_line(swift):
    with pytest.raises(CompileError, match=r"^cell:3:14: error: cannot convert"):
        swift('let a = 1\r\nlet b: Int = "b"\r\n')


@pytest.mark.needs_swift
def test_output_before_a_trap_is_kept(swift_magic, capsys):
    swift_magic[0]("", 'print("before")\nprint(Int("x")!)')
    printed = capsys.readouterr()
    assert printed.out.startswith("before\nCell/main.swift:3: Fatal error")
    assert "The program was ended by SIG" in printed.err


@pytest.mark.needs_swift
def test_stages_show_the_cells_own_lines_demangled(swift):
    (tree, sil, ir), printed = swift(DOG + "print(call(Dog()))", "--ast --sil --ir")
    assert printed == ["3"]
    assert 'func_decl line=5 "call(_:)"' in repr(tree) and "accessor_decl" not in repr(tree)
    raw, optimized = sil.texts.values()
    assert "// line 5: func call" in raw and "#Dog.speak" in raw and "sil_vtable Dog" in raw
    assert "Builtin.Int64, 42" in optimized and "42" not in raw.replace("%42", "")
    assert '@"call(Dog) -> Int"(ptr' in repr(ir) and '@"full type metadata for Dog" =' in repr(ir)
    for text in (raw, optimized, repr(ir)):
        headings = [line for line in text.splitlines() if line.startswith(("sil ", "define "))]
        assert len(headings) == 4 and "$s" not in text
    assert "// &lt;b&gt;" in sil._repr_html_()


@pytest.mark.needs_swift
def test_interoperation_shows_the_objc4_class(swift):
    (ir,), _ = swift(DOG, "-Xfrontend -enable-objc-interop -emit-ir")
    assert "@_DATA__TtC4Cell3Dog =" in repr(ir) and "_objc_empty_cache" in repr(ir)
