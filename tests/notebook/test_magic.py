"""%load_ext pyobjrt and %%objc, in an IPython shell."""

import re

import pytest

import pyobjrt as rt

COUNTER = """%%objc
typedef struct { long low, high; } CellSpan;
enum CellMode { CellModeUp = 1, CellModeDown };
long cellTotal = 40;
long cellTwice(long x) { return 2 * x; }
@protocol CellCounting
- (long)next;
@end
@interface CellCounter : NSObject <CellCounting>
@property long count;
@end
@implementation CellCounter { long padding[3]; }
- (long)next { return self.count += STEP; }
- (void)shout { printf("printf 计数\\n"); NSLog(@"logged %ld", self.count); }
@end
"""


@pytest.fixture
def run(shell):
    def run(cell):
        result = shell.run_cell(cell, store_history=True)
        result.raise_error()
        return result.result

    run(COUNTER.replace("STEP", "1"))
    return run


def test_a_cell_defines_names_and_can_run_again(run):
    assert run("old = CellCounter(); old.next(), isinstance(old, CellCounting)") == (1, True)
    run(COUNTER.replace("STEP", "10"))
    assert run("CellCounter().next(), old.next()") == (10, 2)


def test_a_later_cell_uses_and_subclasses_earlier_cells_and_python(run):
    run(
        "class CellHelper(rt.NSObject):\n"
        "    bonus = rt.objc_property(int)\n"
        "    @rt.objc_method\n"
        "    def add_to_(self, a: int, b: float) -> int: return int(a + b) + self.bonus"
    )
    run("""%%objc --no-arc
@interface CellCounter (Peek)
- (long)peek;
@end
@implementation CellCounter (Peek)
- (long)peek { return self.count; }
@end""")
    run("""%%objc
@interface CellFast : CellCounter { long own; } @end
@implementation CellFast
- (long)next {
    CellHelper *helper = [CellHelper new];
    helper.bonus = 1000;
    CellSpan span = {[super next], CellModeDown};
    own = cellTwice(span.high) + cellTotal + [self peek];
    return [helper add:own to:100.0];
}
@end""")
    assert run("CellFast().next()") == 1145


def test_a_class_defined_again_leaves_its_old_categories_behind(run):
    run("%%objc\n@interface CellCounter (Old) <NSCopying> - (void)shout; @end")
    run(COUNTER.replace("STEP", "2"))
    assert run("CellCounter().next()") == 2


def test_native_output_lands_in_the_cell_in_order(run, capsys):
    run("print('before'); CellCounter().shout(); print('after')")
    output = capsys.readouterr()
    assert re.fullmatch(r"before\nprintf 计数\n.* logged 0\nafter\n", output.out)
    assert not output.err


def test_errors_carry_the_lines_that_the_editor_shows(run):
    with pytest.raises(rt.CompileError, match=r"cell:3:\d+: error: .*nonsense"):
        run("%%objc\nCellCounter *fine;\nint wrong = nonsense;")


def test_main_runs_in_a_child_with_earlier_cells_and_may_crash(run, capsys):
    run("""%%objc
int main(void) {
    printf("next %ld", [[CellCounter new] next]);
    abort();
}""")
    output = capsys.readouterr()
    assert output.out == "next 1"
    assert "SIGABRT" in output.err


def test_main_says_that_python_classes_stay_behind(run):
    run("class CellOnlyHere(rt.NSObject): pass")
    with pytest.raises(rt.CompileError, match="has no class CellOnlyHere"):
        run("%%objc\nint main() { [CellOnlyHere new]; }")


def test_lowered_lists_the_calls_under_their_lines(run, capsys):
    run("""%%objc --lowered
void cellLowered(CellCounter *counter) {
    __weak id weak = counter;
    [weak next];
}""")
    listing = [line.split() for line in capsys.readouterr().out.splitlines()]
    third = listing.index(["3", "__weak", "id", "weak", "=", "counter;"])
    assert [words[1] for words in listing[third + 1 : third + 6]] == [
        "objc_initWeak",
        "[weak",
        "objc_loadWeakRetained",
        "objc_msgSend(next)",
        "objc_release",
    ]


@pytest.mark.parametrize(
    "cell",
    [
        "p",
        "{'nested': [(p,)]}",
        "p.next",
        "def fail(x): raise ValueError('no')\nfail(p)",
        "p.noSuchMethod()",
        "raise KeyError(p)",
        "def fail(x): x.__class__.__mro__[99]\ntry: fail(p)\nfinally: 1 / 0",
    ],
)
def test_del_frees_whatever_was_shown_or_raised(shell, run, cell):
    run("p = CellCounter(); w = rt.Weak(p)")
    shell.run_cell(cell, store_history=True)
    assert run("del p\nw() is None")


@pytest.mark.filterwarnings("ignore:`Completer.complete`")
@pytest.mark.parametrize("cell", ["p?", "get_ipython().complete('p.ne')"])
def test_del_frees_what_help_and_completion_looked_at(shell, run, cell):
    run("import gc; gc.disable(); p = CellCounter(); w = rt.Weak(p)")
    shell.run_cell(cell).raise_error()
    assert run("del p; gc.enable()\nw() is None")


def test_other_results_and_tracebacks_are_kept(shell, run):
    run("[1, 2]")
    assert run("_") == [1, 2]
    shell.run_cell("def fail(x): raise ValueError\nfail(7)")
    assert run("import sys; sys.last_traceback.tb_next.tb_next.tb_frame.f_locals['x']") == 7
