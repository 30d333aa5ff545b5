"""Text that is pasted from an article runs as it stands."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pyobjrt as rt

LOG_PREFIX = re.compile(r"^[\d-]+ [\d:.]+ \S+\[\d+:\d+\] ", re.MULTILINE)
ENTRY = re.compile(r"^==== (.*?)( --\S+)?\n((?s:.*?))^----\n((?s:.*?))(?=^====|\Z)", re.MULTILINE)
SNIPPETS = {
    name: (option.strip(), text, printed)
    for name, option, text, printed in ENTRY.findall(
        Path(__file__).with_name("snippets.txt").read_text(encoding="utf-8")
    )
}
ALSO_AS_FILES = [
    "what prints first on the main queue",
    "a whole view controller",
    "three files pasted as one",
    "a global that a class uses, made by a send",
    "a whole program with no imports",
    "Objective-C++",
    "an interface with nothing to implement",
    "a main with a class that has nothing to implement",
    "a method that nothing calls",
]
ALSO_STEPPED = [
    "the three kinds of block",
    "a stack variable used as an object",
    "a cleanup attribute",
    "the three appearances of a view controller",
    "full forwarding with an NSProxy",
    "a barrier",
]


def test_there_are_forty_at_least():
    assert len(SNIPPETS) >= 40


@pytest.mark.parametrize("name", SNIPPETS)
def test_in_one_notebook(shell, capsys, name):
    """They share the notebook, so each meets the names that those before it have left."""
    option, text, printed = SNIPPETS[name]
    with rt.scope():
        shell.run_cell(f"%%objc -w {option}\n{text}").raise_error()
    assert LOG_PREFIX.sub("", capsys.readouterr().out) == printed


@pytest.mark.parametrize("name", ALSO_STEPPED)
def test_stepped(shell, capsys, name):
    option, text, printed = SNIPPETS[name]
    with rt.scope():
        shell.run_cell(f"%%objc --step -w {option}\n{text}").raise_error()
    assert LOG_PREFIX.sub("", capsys.readouterr().out.partition("\nOutput:\n")[2]) == printed


def run_file(path, text, *options):
    path.write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "pyobjrt", "run", *options, path]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return LOG_PREFIX.sub("", done.stdout)


@pytest.mark.parametrize("name", ALSO_AS_FILES)
def test_as_a_file(tmp_path, name):
    option, text, printed = SNIPPETS[name]
    assert run_file(tmp_path / ("a.mm" if option == "--cxx" else "a.m"), text) == printed


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("\ufeffint a = 6;\r\na * 7\r\n", "42\n"),
        ('[@"x" uppercaseString]', "X\n"),
        ("NSMakeRange(1, 2)", "NSRange: {1, 2}\n"),
    ],
)
def test_a_files_last_expression_is_printed(tmp_path, text, printed):
    assert run_file(tmp_path / "a.m", text) == printed


def test_a_files_errors_have_its_own_name_and_lines(tmp_path):
    assert "a.m:2:14: error" in run_file(
        tmp_path / "a.m", 'int a = 1;\nNSLog(@"%d", b);\nvoid f(void) {}'
    )


def test_a_program_with_no_imports_gets_its_real_error(tmp_path):
    printed = run_file(tmp_path / "a.m", 'int main(void) { NSLog(@"%d", typo); }')
    assert "undeclared identifier 'typo'" in printed
    assert "1 error generated" in printed


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("[[NSObject new] release];", "Give the option --no-arc."),
        ("- (void)viewDidLoad { self.view.alpha = 1; }", "There is no UIKit here"),
        ("NSLog(@\u201chello\u201d);", "Type them again."),
    ],
)
def test_a_usual_failure_comes_with_advice(shell, text, advice):
    assert advice in str(shell.run_cell(f"%%objc\n{text}").error_in_exec)


def test_show_draws_text_under_run(tmp_path):
    printed = run_file(
        tmp_path / "a.m", 'id o = [NSObject new];\nputs("before");\nSHOW(isa, o);\nputs("after");'
    )
    assert re.fullmatch(r"before\n.*extra_rc.*after\n", printed, re.DOTALL)
