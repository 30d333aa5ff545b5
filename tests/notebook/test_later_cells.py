"""What one %%objc cell passes on to the next."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt.compiling.snippets.items import split
from pyobjrt.compiling.snippets.snippet import Snippet
from pyobjrt.compiling.snippets.tokens import tokenize
from pyobjrt.notebook.magic import ObjCMagic

# The first cell's options and text, the second's options, and an expression there that is 3.
CASES = {
    "macro call": (
        "",
        "#define F(n) int n(void);\nF(x)\nint f(void) { return 3; }\nF(y)",
        "",
        "f()",
    ),
    "inline": ("", "NS_INLINE int f(void) { return 3; }", "", "f()"),
    "overloads": ("--cxx", "int f(int) { return 3; } int f(double) { return 4; }", "--cxx", "f(1)"),
    "skipped import": ("", "#ifdef __APPLE__\n#import <UIKit/UIKit.h>\n#endif", "", "3"),
    "taken branch": ("", "#if 1\n#define N 3\n#else\n#define N 2\n#endif", "", "N"),
    "skipped main": ("", "#if 0\nint main(void) {}\n#endif\nint three = 3;", "", "three"),
    "undef": ("", "#define count 5\n#undef count", "", "@[@1, @2, @3].count"),
    "crlf": ("", "#define T(x) \\\r\n (3 * (x))\r\n", "", "T(1)"),
    "nonnull": (
        "",
        "NS_ASSUME_NONNULL_BEGIN\ntypedef int Three;\nNS_ASSUME_NONNULL_END\nThree three = 3;",
        "",
        "three",
    ),
    "forward": (
        "",
        "@class Later; @protocol Soon;\nint f(Later *a, id<Soon> b) { return 3; }",
        "",
        "f(nil, nil)",
    ),
    "tag and typedef": (
        "",
        "typedef struct N N; struct Link { N *to; }; struct N { struct Link link; int v; };",
        "",
        "({ struct Link link = {&(N){.v = 3}}; link.to->v; })",
    ),
    "generics": (
        "",
        "NSDictionary<id, id> *names, *others; NSDictionary<NSString *, NSArray<id> *> *scores;",
        "",
        "names.count + others.count + scores.count + 3",
    ),
    "declarators": (
        "",
        "int a = 1, b[] = {2, 3}; int (*pick(void))(int) { return abs; } "
        "void (^(^maker)(int))(void);",
        "",
        "pick()(-a) + sizeof b / sizeof *b + !!maker",
    ),
    "constants": (
        "",
        'NSString *const Key = @"a;b"; static const int Zero = 0;',
        "",
        "Key.length + Zero",
    ),
    "enum": (
        "",
        "typedef NS_ENUM(long, Way) { Up = 1, Down };\nenum { Still };",
        "",
        "(Way)Up + Down + Still",
    ),
    "made by a macro": ("", "#define F(n) int n(void) { return 3; }\nF(made)\n", "", "made()"),
    "attributes": (
        "",
        "API_AVAILABLE(ios(9.0))\n@interface Late : NSObject + (int)n; @end\n"
        "@implementation Late + (int)n { return 3; } @end\n"
        "__attribute__((noinline)) int f(void) { return 0; }",
        "",
        "[Late n] + f()",
    ),
    "guarded linkage": (
        "",
        '#ifdef __cplusplus\nextern "C" {\n#endif\nint f(void) { return 3; }\n'
        "#ifdef __cplusplus\n}\n#endif",
        "",
        "f()",
    ),
    "operators": (
        "--cxx",
        "struct V { int n; V(int n) : n{n} {} };\n"
        "V operator+(V a, V b) { return a.n + b.n; }\nconst int one = 1; auto two = 2;",
        "--cxx",
        "(V(one) + V(two)).n",
    ),
    "implemented only": (
        "",
        "@implementation NSString (Own) - (int)three { return 3; } @end",
        "",
        '[@"" three]',
    ),
    "chinese": ("", "// 注释\nint 计数(void) { return 3; }", "", "计数()"),
    "c after c++": ("--cxx", "#include <string>\nusing namespace std;", "", "3"),
    "c++ after c": ("", "int f(void) { return 3; }", "--cxx", "f()"),
    "using": ("--cxx", "#include <string>\nusing namespace std;", "--cxx", 'string("abc").size()'),
    "c++ items": (
        "--cxx",
        """template <class T> T twice(T x) { return x + x; }
        class Box { public: int get() const; };
        int Box::get() const { return 1; }
        namespace geo { int origin = 1; }
        extern "C" { int zero() { return 0; } }""",
        "--cxx",
        "twice(geo::origin) + Box().get() + zero()",
    ),
}


@pytest.fixture
def run():
    """Runs a cell in a notebook of its own, and gives the names defined so far."""
    names = {}
    magic = ObjCMagic(names, print)
    with rt.scope():
        yield lambda line, cell: magic(line, cell + "\n") or names


def value_of(run, line, expression):
    methods = f"@implementation Asker + (long)ask {{ return {expression}; }} @end"
    return run(line, f"@interface Asker : NSObject @end {methods}")["Asker"].ask()


@pytest.mark.parametrize("name", CASES)
def test_a_later_cell_gets_the_right_declarations(run, name):
    line, cell, later_line, expression = CASES[name]
    run(line, cell)
    assert value_of(run, later_line, expression) == 3


def test_a_header_does_not_spoil_cells_that_include_it_again_or_cannot_find_it(run, tmp_path):
    (tmp_path / "unguarded.h").write_text("struct Once { int x; };")
    for _ in range(2):
        run(f"-I{tmp_path}", '#include "unguarded.h"')
    assert value_of(run, "", "3") == 3


@pytest.mark.parametrize("cell", ["\nint f(void)", "#if 1\n#error no\n#endif"])
def test_a_broken_cell_gets_the_compilers_error(run, cell):
    with pytest.raises(rt.CompileError, match=r"cell:3:\d+: error"):
        run("", cell)


def test_the_same_name_in_two_cells_of_generic_variables(run):
    run("", "NSDictionary<id, id> *names;")
    run("", "NSDictionary<id, id> *scores;")
    assert value_of(run, "", "names.count + scores.count + 3") == 3


def test_a_cell_replaces_what_it_declares_again_and_keeps_its_statics(run):
    for kind in ("int", "double"):
        run(
            "",
            f"static int hidden; typedef {kind} A, B; "
            f"enum {{ One = 1, Two }}; B f(B x) {{ return x; }}",
        )
    assert value_of(run, "", "f(1.5) * Two") == 3
    with pytest.raises(rt.CompileError, match="hidden"):
        value_of(run, "", "hidden")


def test_an_interface_may_be_in_a_header_and_its_implementation_in_a_cell(run, tmp_path):
    header = "@interface Apart : NSObject + (int)n; @end\n"
    header += "#define CLASS(x) @interface x : Apart @end @implementation x @end"
    (tmp_path / "Apart.h").write_text(header)
    cell = '#import "Apart.h"\n@implementation Apart + (int)n { return 3; } @end\nCLASS(Made);'
    assert run(f"-I{tmp_path}", cell)["Made"].n() == 3


WORDS = (
    "int f F ( ) { } [ ] < > ; = , * ^ - @end @interface @implementation @class @try if else do "
    'namespace extern struct #if #else #define :: " /* \n self'
)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), min_size=3).map(" ".join))
def test_any_text_is_arranged_with_nothing_lost(source):
    items = split(source)
    kept = "".join(token.text for item in items for token in item.tokens)
    assert kept.replace(";", "") == "".join(t.text for t in tokenize(source)).replace(";", "")
    assert isinstance(Snippet(items, "cell", 1, (), bool).arranged(marked=True), str)


def test_a_message_to_an_id_finds_an_earlier_cells_selector(shell):
    first = """%%objc
    @protocol Humming - (int)hum; @end
    @interface Finch : NSObject - (int)flap; @end
    @implementation Finch - (int)flap { return 1; } - (int)hum { return 2; } @end
    id anyBird = [Finch new];"""
    shell.run_cell(first).raise_error()
    assert shell.run_cell("%%objc\n[anyBird hum] + [anyBird flap]").result == 3


def test_an_implied_implementation_follows_its_interface(shell):
    cell = "%%objc\n@interface Implied : NSObject @property int {0}; @end\n[Implied new].{0}"
    assert [shell.run_cell(cell.format(name)).result for name in ("one", "other")] == [0, 0]
