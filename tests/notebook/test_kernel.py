"""The Objective-C kernel, installed and driven as Jupyter does it."""

import subprocess
import sys
from pathlib import Path

import pytest
from jupyter_client.manager import start_new_kernel

import pyobjrt


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("jupyter")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(prefix / "share" / "jupyter"))
        patch.setenv("IPYTHONDIR", str(prefix))
        patch.setenv("PYTHONPATH", str(Path(pyobjrt.__file__).parents[1]))
        install = ["-m", "pyobjrt.notebook.kernel", "install", f"--prefix={prefix}"]
        subprocess.run([sys.executable, *install], check=True)
        manager, client = start_new_kernel(kernel_name="objc", startup_timeout=300)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def outputs(client, code):
    """Each output's kind and text, with a stream's pieces joined."""
    found = []

    def note(message):
        kind, content = message["msg_type"], message["content"]
        if kind == "stream" and found and found[-1][0] == content["name"]:
            found[-1] = (content["name"], found[-1][1] + content["text"])
        elif kind == "stream":
            found.append((content["name"], content["text"]))
        elif kind == "error":
            found.append((kind, "\n".join(content["traceback"])))
        elif "data" in content:
            found.append((kind, content["data"].get("text/html") or content["data"]["text/plain"]))

    client.execute_interactive(code, output_hook=note, timeout=300)
    return found


def test_cells_are_objective_c_unless_they_say_python(client):
    assert client.kernel_info(reply=True)["content"]["language_info"]["name"] == "objective-c"
    [(stream, text), result] = outputs(
        client, 'int n = 6; puts("a"); NSLog(@"b"); puts("c"); n * 7'
    )
    assert (stream, [line[-1] for line in text.splitlines()]) == ("stdout", ["a", "b", "c"])
    assert result == ("execute_result", "42")
    assert outputs(client, "%%python\nn + 1") == [("execute_result", "7")]


def test_a_crash_has_the_editors_line_and_the_kernel_lives_on(client):
    [(kind, text)] = outputs(client, "int *p = 0;\n*p = 1;")
    assert kind == "error" and text.endswith("line 2: *p = 1;")
    assert outputs(client, "1 + 1") == [("execute_result", "2")]


@pytest.mark.parametrize("text", ["{}", "int main(void) {{ {} }}"], ids=["statements", "main"])
def test_a_picture_comes_between_the_lines_around_it(client, text):
    found = outputs(client, text.format('puts("a"); SHOW(isa, [NSObject new]); puts("b");'))
    assert [kind for kind, _ in found] == ["stdout", "display_data", "stdout"]
    assert "<svg" in found[1][1]


@pytest.mark.parametrize(
    ("code", "wanted", "unwanted"),
    [
        ("[list add", "addObject:", "addObserver:selector:name:object:"),
        ("[NSString stringWithF", "stringWithFormat:", "stringWithString:"),
        ("NSString *s; s.upper", "uppercaseString", "length"),
        ("[[NSData alloc] initWithB", "initWithBytes:length:", "initWithBool:"),
        ("NSMutableD", "NSMutableDictionary", "NSMutableArray"),
        ("%%python\nlist.count; zi", "zip", "NSZone"),
    ],
)
def test_selectors_and_names_complete(client, code, wanted, unwanted):
    assert outputs(client, "NSMutableArray *list = [NSMutableArray new];") == []
    matches = client.complete(code, reply=True, timeout=300)["content"]["matches"]
    assert wanted in matches and unwanted not in matches
