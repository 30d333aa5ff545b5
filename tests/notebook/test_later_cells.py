"""What one %%objc cell passes on to the next."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyobjrt as rt
from pyobjrt.notebook.declarations import defines_main, find_declarations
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
    magic = ObjCMagic(names.update)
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


WORDS = 'int f ( ) { } [ ] ; = , @end @interface @class namespace extern struct # :: " /* \n X'


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), min_size=3).map(" ".join))
def test_any_text_can_be_searched_for_declarations(source):
    assert all(each.key and each.text for each in find_declarations(source))


@pytest.mark.parametrize(
    ("source", "names", "text"),
    [
        ("int f(int x) { if (x) { return 1; } return '}'; }", {"f"}, "int f(int x) ;"),
        ("int a = 1, b[] = {2, 3};", {"a", "b"}, "extern int a , b[] ;"),
        ('NSString *const Key = @"a;b";', {"Key"}, "extern NSString *const Key ;"),
        ("typedef void (^Done)(int code);", {"Done"}, None),
        ("typedef NS_ENUM(long, Way) { Up, Down = 2 };", {"Way", "Up", "Down"}, None),
        ("struct Pair { int a, b; };", {"Pair"}, None),
        ("static inline int g(void) { return 1; }", {"g"}, None),
        ("#define TWICE(x) \\\n (2 * (x))", {"TWICE"}, None),
        ("@interface A (B)\n- (void)go:(int)x; // @end\n@end", {"go", "setGo"}, None),
    ],
)
def test_declarations_for_later_cells(source, names, text):
    (found,) = find_declarations(f"static int hidden; {chr(10)}{source}")
    assert (found.names, found.text) == (names, text or source)


def test_main_is_found_only_where_it_is_defined():
    assert defines_main("int main(int argc, char **argv)\n{ return 0; }")
    assert not defines_main('// int main() {}\nvoid f() { puts("main() {"); [thread main]; }')
