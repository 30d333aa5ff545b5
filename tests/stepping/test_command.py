"""`pyobjrt run --step OUT.html`."""

import re
import signal
import subprocess
import sys

import pytest

FILES = {
    "Cat.h": "#import <Foundation/Foundation.h>\n@interface Cat : NSObject\n- (void)purr;\n@end\n",
    "Cat.m": '#import "Cat.h"\n@implementation Cat\n+ (void)load {\nputs("load");\n}\n'
    '- (void)purr {\nNSLog(@"purr");\n}\n@end\n',
    "main é.m": '\ufeff#import "Cat.h"\r\nint main(int argc, char **argv) {\r\n'
    'printf("%s %c\\n", argv[1], getchar());\r\n[[Cat new] purr];\r\nreturn 3;\r\n}\r\n',
}
STEP = ("--step", "page.html")


def test_a_program_of_several_files(command):
    done = command(FILES, *STEP, "-O2", "Cat.m", "main é.m", "--", "word", stdin="x")
    page = done.page
    assert done.returncode == 3
    assert re.fullmatch(r"load\nword x\n.* purr\n", done.stdout)
    assert page.output == "load\nword x\npurr\n"
    assert [source["name"] for source in page.data["sources"]] == ["Cat.m", "main é.m"]
    assert [frame[1:] for frame in page.at("NSLog")["stack"]] == [[4, "main"], [7, "-[Cat purr]"]]
    assert page.notes == ["The program exited with status 3."]
    assert not re.search(r"\b(src|href)=[\"']|url\(|@import", page.html)


def test_a_snippet_ends_with_its_variables_and_its_pool(command):
    text = "id kept = [NSObject new];\n__autoreleasing id pooled = [NSObject new];\nkept != nil"
    done = command({"a.m": text}, *STEP, "a.m", PYOBJRT_CC="ziglang")
    scope, pool = done.page.steps[-2:]
    assert (done.stdout, done.returncode) == ("1\n", 0)
    assert "    kept (NSObject) is freed" in done.page.outline(scope)
    assert "    pooled (NSObject) is freed" in done.page.outline(pool)


def test_a_deadlock_on_a_queue_ends_the_program(command):
    text = """dispatch_queue_t queue = dispatch_queue_create("own", NULL);
        dispatch_async(queue, ^{ dispatch_sync(queue, ^{}); });"""
    done = command({"a.m": text}, *STEP, "a.m")
    assert done.returncode == 128 + signal.SIGABRT and "deadlock" in done.stdout


def test_a_crash_on_another_thread(command):
    text = """#import <Foundation/Foundation.h>
        #include <pthread.h>
        void *work(void *nothing) {
            return *(void **)nothing;
        }
        int main(void) {
            pthread_t thread;
            pthread_create(&thread, NULL, work, NULL);
            pthread_join(thread, NULL);
        }"""
    done = command({"a.m": text}, *STEP, "a.m")
    assert done.returncode == 128 + signal.SIGSEGV
    assert "ended while" in done.page.at("return *")["notes"][0]
    assert "SIGSEGV" in done.stderr


def test_an_interrupt_still_writes_the_page(tmp_path):
    (tmp_path / "a.m").write_text('puts("ready");\nwhile (1) pause();')
    command = [sys.executable, "-m", "pyobjrt", "run", *STEP, "a.m"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.terminate()
    assert "The program was interrupted." in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--step", "a.m"], "--step needs the HTML file to write"),
        ([*STEP, "--trace", "a.m"], "cannot be combined with --trace"),
        (["--step", "missing/page.html", "a.m"], "folder does not exist"),
        ([*STEP, "."], "not a project's folder"),
        ([*STEP, "a.m"], "undeclared identifier"),
    ],
)
def test_mistakes(command, tmp_path, words, message):
    done = command({"a.m": "int a = b;"}, *words)
    assert message in done.stderr
    assert (done.page, (tmp_path / "a.m").read_text()) == (None, "int a = b;")
