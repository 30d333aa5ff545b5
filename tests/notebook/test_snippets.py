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
    "a weak self on the main queue",
    "a class that the article never declares",
    "an extension with bare methods",
    "a whole program that imports what it pastes",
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
        ("static double CACurrentMediaTime(void) { return 1; }\nCACurrentMediaTime()", "1\n"),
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
        ("putchar(\u2018a\u2019);", "Type them again."),
        ('- (void)viewDidLoad { self.nickname = @"a"; }', "Declare the property"),
        ("int total = 0; ^{ total++; }();", "make it static"),
        ("[Helper doIt];", "Nothing declares Helper"),
        ("@[Foo, @1];", "undeclared identifier 'Foo'"),
        ("[AFSession new];", "undeclared identifier 'AFSession'"),
    ],
)
def test_a_usual_failure_comes_with_advice(shell, tmp_path, text, advice):
    assert advice in str(shell.run_cell(f"%%objc\n{text}").error_in_exec)
    assert advice in run_file(tmp_path / "a.m", text)


def test_a_files_controller_dies_once_its_queued_work_has_run(tmp_path):
    text = SNIPPETS["a weak self on the main queue"][1] + '- (void)dealloc { puts("gone"); }'
    assert run_file(tmp_path / "a.m", text) == "alive\ngone\n"


def test_a_file_of_definitions_runs_its_load_methods(tmp_path):
    text = '@interface A : NSObject @end @implementation A + (void)load { puts("load"); } @end'
    assert run_file(tmp_path / "a.m", text).endswith("so only +load methods run.\nload\n")


def test_a_repeating_timer_that_gets_no_time_is_explained(tmp_path):
    text = '[NSTimer scheduledTimerWithTimeInterval:1 repeats:YES block:^(id t) { puts("tick"); }];'
    line = run_file(tmp_path / "a.m", text).partition("add the line: ")[2]
    assert run_file(tmp_path / "a.m", text + line).startswith("tick\n")


def test_an_observer_sees_the_wait_for_queued_work_as_one_run(tmp_path):
    text = """
    CFRunLoopAddObserver(CFRunLoopGetMain(), CFRunLoopObserverCreateWithHandler(
        NULL, kCFRunLoopAllActivities, YES, 0, ^(CFRunLoopObserverRef o, CFRunLoopActivity a) {
            printf("%lu ", a);
        }), kCFRunLoopDefaultMode);
    dispatch_after(dispatch_time(0, NSEC_PER_SEC / 2), dispatch_get_main_queue(), ^{
        printf("! ");
    });
    """
    assert re.fullmatch(r"1 (2 4 (32 64 )?(! )?){1,3}128 ", run_file(tmp_path / "a.m", text))


def test_swizzling_an_arrays_insertion_guards_its_additions_too(tmp_path):
    text = """
    NSMutableArray *array = [NSMutableArray array];
    id nothing = nil;
    @try { [array addObject:nothing]; } @catch (NSException *e) { puts(e.reason.UTF8String); }
    @implementation NSMutableArray (Safe)
    - (void)safeInsert:(id)object at:(NSUInteger)index {
        if (object) [self safeInsert:object at:index];
    }
    @end
    [array addObject:@1];
    method_exchangeImplementations(
        class_getInstanceMethod(array.class, @selector(insertObject:atIndex:)),
        class_getInstanceMethod(array.class, @selector(safeInsert:at:)));
    [array addObject:nothing];
    [array addObject:@2];
    [array componentsJoinedByString:@" "]
    """
    refusal = "*** -[__NSArrayM insertObject:atIndex:]: object cannot be nil"
    assert run_file(tmp_path / "a.m", text) == f"{refusal}\n1 2\n"


def test_a_macro_may_use_a_new_self_or_an_earlier_one(shell, capsys):
    text = '#define WEAK(name) __weak id name = self;\nWEAK(me)\nputs(me ? "set" : "nil");'
    for _ in range(2):
        shell.run_cell(f"%%objc\n{text}").raise_error()
    assert capsys.readouterr().out == "set\nset\n"


def test_a_cell_leaves_later_ones_no_errors_or_warnings(shell, capsys):
    first = """@interface LoginController ()
    @property (nonatomic) NSString *name;
    @end
    @implementation LoginController
    - (void)viewDidLoad {}
    @end"""
    for cell in (first, "- (void)viewDidLoad {}\n- (void)tapped:(UISwitch *)sender {}"):
        shell.run_cell(f"%%objc\n{cell}").raise_error()
        shell.run_cell("%%objc\n(void)self;").raise_error()
    assert capsys.readouterr() == ("", "")


def test_show_draws_text_under_run(tmp_path):
    printed = run_file(
        tmp_path / "a.m", 'id o = [NSObject new];\nputs("before");\nSHOW(isa, o);\nputs("after");'
    )
    assert re.fullmatch(r"before\n.*extra_rc.*after\n", printed, re.DOTALL)
