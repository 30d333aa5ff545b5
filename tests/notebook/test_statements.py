"""Cells with statements: their variables, values, crashes and options."""

import os
import re
import subprocess
import sys

import pytest

import pyobjrt as rt
from pyobjrt.notebook.crashes import RESTART

PET = """%%objc
@interface Pet : NSObject
@property (copy) NSString *name;
@end
@implementation Pet
- (void)dealloc { printf("%s died\\n", _name.UTF8String); }
- (int)crash { return *(volatile int *)8; }
- (void)forever { [self forever]; }
@end
Pet *pet = [Pet new];
pet.name = @"Rex";
__weak Pet *seen = pet;
"""


@pytest.fixture
def run(shell):
    def run(cell):
        result = shell.run_cell(cell, store_history=True)
        result.raise_error()
        return result.result

    return run


@pytest.fixture
def pet(run, capsys):
    run(PET)
    capsys.readouterr()


def test_variables_live_on_for_later_cells_and_for_python(run, pet, capsys):
    assert run("str(pet.name), seen() is pet") == ("Rex", True)
    capsys.readouterr()
    run('%%objc\nputs("a"); pet = nil; printf("%d\\n", seen == nil);')
    assert capsys.readouterr().out == "a\nRex died\n1\n"
    assert run("pet, seen()") == (None, None)


def test_del_and_running_again_both_free_the_object(run, pet, capsys):
    run(PET)
    assert capsys.readouterr().out == "Rex died\n"
    run("del pet")
    assert capsys.readouterr().out == "Rex died\n"
    assert run("%%objc\npet == nil") == 1


def test_a_name_that_python_assigns_to_is_left_alone(run, pet):
    run("pet = 5")
    run("%%objc\nint unrelated = 1; unrelated++;")
    assert run("pet") == 5


def test_each_kind_of_variable_keeps_its_value(run):
    run("""%%objc
    __block int shared = 1;
    void (^bump)(void) = ^{ shared++; };
    const double ratio = 0.5;
    int numbers[3] = {1, 2, 3}, *second = numbers + 1, index = 2;
    struct { int a; } unnamed = {4};
    struct Named { char c; } named = {'x'};
    NSRange range = NSMakeRange(5, 6);
    BOOL yes = YES; const char *text = "héllo", *stray = (char *)8; SEL selector = @selector(init);
    bump();""")
    total = (
        "bump(); *second = 7; struct Named n = named; shared + numbers[1] + unnamed.a + n.c + index"
    )
    assert run(f"%%objc\n{total}") == 3 + 7 + 4 + ord("x") + 2
    values = run("shared, ratio, list(numbers), range.length, yes, text, stray, str(selector)")
    assert values == (3, 0.5, [1, 7, 3], 6, True, "héllo", None, "init")
    run("del range")


def test_cxx_objects_and_blocks_without_arc_live_on(run):
    run('%%objc --cxx\n#include <string>\nstd::string brief = "ab"; brief += "c";')
    assert run("%%objc --cxx\nbrief.size() + brief[2]") == 3 + ord("c")
    run("%%objc --no-arc\nint four = 4; int (^get)(void) = ^{ return four; }; get();")
    assert run("%%objc\nget()") == 4


def test_a_variable_may_be_declared_again_with_another_type(run):
    run("%%objc\nint first = 1, twice = 2; first++;")
    run("%%objc\ndouble other = 1, twice = 2.5;")
    assert run("%%objc\ntwice") == 2.5


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("6 * 7", "42"),
        ("pet.name.length;", "3"),
        ("[pet isKindOfClass:[Pet class]]", "True"),
        ("(id)nil", "nil"),
        ("[pet name];", "None"),
        ('[pet setName:@"Rex"]', "None"),
        ("MAX(1, 2)", "2"),
    ],
)
def test_a_last_expression_is_the_cells_value(run, pet, capsys, text, shown):
    assert repr(run(f"%%objc\n{text}")) == shown
    assert not capsys.readouterr().err


def test_bare_methods_serve_later_cells(run):
    run("%%objc\n@property int n;\n- (int)next { return ++_n; }\n[self next];")
    assert run("%%objc\n[self next]") == 2


def test_an_assertion_needs_no_method_around_it(run):
    with pytest.raises(rt.ObjCException, match="not so"):
        run('%%objc\nNSAssert(1 == 2, @"not so");')


def test_a_failed_cell_leaves_no_half_made_variable(run):
    with pytest.raises(rt.ObjCException):
        run("%%objc\nid halfMade = [NSObject new]; [@[] objectAtIndex:1];")
    with pytest.raises(rt.CompileError, match="undeclared identifier 'halfMade'"):
        run("%%objc\n[halfMade self];")


def test_errors_in_statements_have_their_line_and_column(run):
    with pytest.raises(rt.CompileError, match=r"cell:3:21: error: .*nonsense"):
        run('%%objc\nputs("");\nvoid f(void) {} abs(nonsense);')


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("int *p = 0;\n*p = 1;", r"SIGSEGV \(a bad access at 0x0\)\n  line 3: \*p = 1;$"),
        ("[pet crash];", r"line 7, in -\[Pet crash\]: .*volatile.*\n  line 2: \[pet crash\];$"),
        ("[pet forever];", r"endless recursion"),
        ("void (^none)(void) = nil;\nnone();", r"at 0x10\)\n  line 3: none\(\);$"),
        ("void (*none)(void) = 0;\nnone();", r"line 3: none\(\);$"),
        ("[(__bridge id)(void *)16 self];", r"line 2: .*self\];$"),
        ("@try { assert(!pet); } @catch (id e) {}", r"SIGABRT.*\n  line 2: .*{}$"),
        (
            "[@[@1] enumerateObjectsUsingBlock:^(id o, NSUInteger i, BOOL *s) { [pet crash]; }];",
            RESTART,
        ),
    ],
)
def test_a_crash_is_reported_with_its_line_and_the_notebook_goes_on(run, pet, text, told):
    with pytest.raises(rt.RuntimeFault, match=told):
        run(f"%%objc\n{text}")
    assert run("%%objc\npet.name.length") == 3


def test_so_is_a_crash_in_a_method_that_python_calls(run, pet):
    with pytest.raises(rt.RuntimeFault, match=r"line 7, in -\[Pet crash\]"):
        run("pet.crash()")


def test_zombies_are_on_unless_turned_off(run, capsys):
    dead = "__unsafe_unretained id u; { id o = [NSObject new]; u = o; }"
    with pytest.raises(rt.ZombieError):
        run(f"%%objc\n{dead} [u description];")
    reuse = (
        "uintptr_t a = (uintptr_t)[NSObject new]; uintptr_t b = (uintptr_t)[NSObject new]; a == b"
    )
    assert run(f"%%objc\n{reuse}") == 0
    assert run(f"%%objc --no-zombies\n{reuse}") == 1


def test_a_child_process_may_deadlock_or_leak_but_has_no_earlier_variables(run, pet, capsys):
    run('%%objc --child\nputs("a"); dispatch_sync(dispatch_get_main_queue(), ^{});')
    output = capsys.readouterr()
    assert re.match(r"a\n.*dispatch_sync", output.out) and "SIGABRT" in output.err
    run("%%objc --leaks\nCFBridgingRetain([Pet new]);")
    assert re.search(r"Pet 0x\w+, made at cell:2\n(?! +from)", capsys.readouterr().out)
    with pytest.raises(rt.CompileError, match="has no variable pet"):
        run("%%objc --child\n[pet self];")


def test_explore_watches_the_code_of_earlier_cells(run, capsys):
    run("%%objc\nstatic int visits;\nvoid visit(void) { visits++; }")
    twice = "dispatch_apply(2, dispatch_get_global_queue(0, 0), ^(size_t i) { visit(); });"
    run(f"%%objc --explore\n{twice}")
    report = capsys.readouterr().out
    assert "Data race on visits" in report
    assert "cell:3 in visit\n" in report and "statements" not in report


def test_explore_works_with_ziglang_and_takes_the_latest_definition():
    script = """if True:
        from pyobjrt.notebook.magic import ObjCMagic
        magic = ObjCMagic({}, print)
        magic("", "int one(void) { return 0; }\\nint two(void) { return 2; }\\ntwo();")
        magic("--explore", "int one(void) { return 1; }\\nassert(one() + two() == 3);")
    """
    environment = os.environ | {"PYOBJRT_CC": "ziglang"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert done.stdout.startswith(b"No findings"), done


def test_explore_quotes_the_lines_of_its_cell(run, capsys):
    twice = "dispatch_apply(2, dispatch_get_global_queue(0, 0), ^(size_t i) { n++; });"
    run(f"%%objc --explore\n__block int n;\n{twice}")
    assert f"cell:3 in a block: {twice}" in capsys.readouterr().out


@pytest.mark.parametrize("text", ["{}", "int main(void) {{ {} }}"], ids=["statements", "main"])
def test_show_and_trace_work_in_every_cell(run, pet, capsys, text):
    body = 'Pet *p = [Pet new]; puts("before"); SHOW(isa, p); puts("after");'
    body += " SHOW(nonsense, p); SHOW(pool);"
    run(f"%%objc\n{text.format(body)}")
    printed = capsys.readouterr().out
    assert re.search(
        r"before\n.*extra_rc\D+1\b.*after\nSHOW\(nonsense, p\): .*choose from", printed, re.DOTALL
    )
    run(f"%%objc --trace\n{text.format('(void)[Pet new];')}")
    assert re.search(r"dealloc.*Pet|Pet.*dealloc", capsys.readouterr().out)


def test_rewrite_objc_shows_clangs_cxx_or_says_that_there_is_none(run, capsys):
    run("%%objc -rewrite-objc\n__block int n = 0; void (^b)(void) = ^{ n++; }; b();")
    printed = capsys.readouterr().out
    assert "__forwarding" in printed or "built without -rewrite-objc" in printed
    assert len(printed) < 10_000


@pytest.mark.parametrize(
    "line",
    [
        "(void)@[][3];",
        "[pet performSelector:@selector(fly)];",
        "id __unsafe_unretained p = pet; pet = nil; [p name];",
    ],
)
def test_an_exception_gives_its_line(shell, pet, capsys, line):
    caught = "@try { @throw @1; } @catch (id thrown) {}"
    error = shell.run_cell(f"%%objc -w\n{caught}\n{line}\n").error_in_exec
    assert error.__notes__ == [f"  line 3: {line}"]
    assert f"line 3: {line}" in capsys.readouterr().out
