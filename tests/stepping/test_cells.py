"""`%%objc --step`: the steps, their events and their pictures."""

import re
from collections import Counter

import pytest

import pyobjrt as rt

DOG = """
@interface Dog : NSObject
@property (copy) NSString *name;
@property (copy) void (^trick)(void);
@end
@implementation Dog
+ (Dog *)puppy {
    return [Dog new];
}
- (void)dealloc {
    printf("gone\\n");
}
@end
"""
LIFE = """
Dog *rex = [Dog puppy];
rex.name = @"Rex";
__weak Dog *seen = rex;
NSLog(@"%@", rex.name);
rex = nil;
[seen setName:@"late"];
"""


@pytest.mark.parametrize("compiler", ["", "ziglang"], ids=["default", "ziglang"])
def test_an_objects_life(notebook, monkeypatch, compiler):
    monkeypatch.setenv("PYOBJRT_CC", compiler) if compiler else None
    page = notebook.step(DOG + LIFE)
    assert [page.code(step)[:12] for step in page.steps if step["marked"]] == [
        *("Dog *rex = [", "+ (Dog *)pup", "return [Dog ", "Dog *rex = [", "rex.name = @"),
        *("__weak Dog *", 'NSLog(@"%@",', "rex = nil;", "- (void)deal", 'printf("gone', "}"),
        "[seen setNam",
    ]
    assert page.outline(page.at("Dog *rex"))[-4:] == [
        "  +[Dog puppy] runs",
        "  rex (Dog) is offered to the caller",
        "objc_retainAutoreleasedReturnValue()",
        "  rex (Dog) is claimed, and skips the pool",
    ]
    assert page.outline(page.at("rex = nil")) == [
        "objc_storeStrong()",
        "  rex (Dog) is released, to 0",
        "  rex (Dog) starts to deallocate",
        "    [rex dealloc]",
        "      -[Dog dealloc] is not in the cache",
        "        Dog has a method for dealloc",
        "        -[Dog dealloc] goes into the cache",
        "      -[Dog dealloc] runs",
    ]
    assert "[nil setName:] does nothing" in page.outline(page.at("[seen"))
    names = {event["text"]: event["name"] for event in page.events()}
    assert names["rex (Dog) is cleared from the weak variable seen"] == "weak_clear_no_lock"

    weak = page.pictures(page.at("__weak"))
    assert {"weak_entry_t", "seen"} <= set(weak["Weak entry of rex (Dog)"])
    assert "weakly_referenced = 1" in weak["isa of rex (Dog)"]
    assert "@&quot;Rex&quot;" in weak["Objects"]
    assert page.pictures(page.at("}"))["Objects"] == ["rex (Dog)", "freed"]
    assert page.variables(page.at("__weak")) == {"rex": "rex (Dog)", "seen": "rex (Dog)"}
    assert page.variables(page.at("[seen")) == {"rex": "nil", "seen": "nil"}
    assert (page.at("printf")["output"], page.output) == ("gone\n", "Rex\ngone\n")


def test_stepping_changes_nothing_that_the_runtime_does(notebook):
    kinds = {kind for kind in rt.EventKind if kind.group in ("handshake", "weak", "counts")}
    cell = DOG + "{" + LIFE + "}"
    notebook.run(cell, "--trace")
    traced = Counter(
        e.kind for e in notebook.shown[-1] if e.class_name == "Dog" and e.kind in kinds
    )
    events = [each for each in notebook.step(cell).events() if each["text"].startswith("rex")]
    assert Counter(each["event"] for each in events if each["event"] in kinds) == traced
    assert traced["handshake_claim"] == 1


def test_foundation_is_folded_but_not_what_it_does_to_the_programs_objects(notebook):
    page = notebook.step(DOG + 'Dog *rex = [Dog new];\nid all = @{@"one": @[rex]};')
    step = page.at("id all")
    assert any(line.startswith("  rex (Dog) is retained") for line in page.outline(step))
    assert not any("is allocated" in line and "all" not in line[:6] for line in page.outline(step))
    assert any(
        re.search(r"NSArray #\d is allocated", each) for each in page.outline(step, folded=True)
    )
    assert "[@&quot;one&quot;]" in page.pictures(step)["Objects"]


def test_values(notebook):
    page = notebook.step("""
        static int total = 7;
        NSRange range = NSMakeRange(1, 2);
        char word[] = "hi"; const char *text = "there"; double pair[2] = {0.5, -1};
        BOOL flag = YES; SEL name = @selector(a:b:); Class kind = [NSObject class];
        NSNumber *number = @3; int *place = &total; union { int a; } either = {1};
        {
            __block short inner = -3;
            ^{
                inner--;
            }();
        }
        total++;
    """)
    assert page.variables(page.at("inner--"))["inner"] == "-4"
    assert page.variables(page.at("NSRange")).keys() == {"total", "range"}
    assert page.variables(page.at("total++")) == {
        "total": "8", "range": "{location = 1, length = 2}", "word": '"hi"', "text": '"there"',
        "pair": "{0.5, -1}", "flag": "YES", "name": "@selector(a:b:)", "kind": "NSObject",
        "number": "@3", "place": "&total", "either": "…",
    }  # fmt: skip


def test_a_leaked_cycle_stays_in_sight(notebook):
    page = notebook.step(DOG + "Dog *rex = [Dog new];\nrex.trick = ^{ (void)rex; };\nrex = nil;")
    assert "+32 rex" in page.pictures(page.at("rex.trick"))["heap block #1"]
    objects = page.pictures(page.at("rex = nil"))["Objects"]
    assert {"rex (Dog)", "heap block #1", "trick", "strong cycle"} <= set(objects)


def test_the_other_structures(notebook):
    page = notebook.step(
        DOG
        + """
        @interface Dog (Loud) @end
        @implementation Dog (Loud) - (void)bark {} @end
        Dog *rex = [Dog new];
        for (int i = 0; i < 300; i++) [rex retain];
        objc_setAssociatedObject(rex, @selector(tag), @"good", OBJC_ASSOCIATION_RETAIN);
        [rex autorelease];
        [rex addObserver:rex forKeyPath:@"name" options:0 context:NULL];
        class_addMethod([Dog class], @selector(sit), (IMP)puts, "v@:");
        SHOW(layout, rex);
        """,
        "--no-arc",
    )
    assert "Cache of Dog (meta)" in page.pictures(page.at("Dog *rex"))
    assert "Side table of rex (Dog)" in page.pictures(page.at("for ("))
    assert "tag" in page.pictures(page.at("objc_setAss"))["Associations of rex (Dog)"]
    assert "rex (Dog)" in page.pictures(page.at("[rex autor"))["Autorelease pages of this thread"]
    assert "Hierarchy of NSKVONotifying_Dog" in page.pictures(page.at("[rex addO"))
    assert "-sit" in page.pictures(page.at("class_addM"))["Methods of Dog"]
    assert any(title.startswith("Layout of rex") for title in page.pictures(page.at("SHOW")))
    names = {event["text"]: event["name"] for event in page.events()}
    assert names["Dog(Loud) is attached"] == "attachCategories"


def test_keys_and_built_in_methods_go_by_their_names(notebook):
    page = notebook.step(
        DOG + "static char collarKey;\nDog *rex = [Dog new];\n[rex isProxy];\n"
        "objc_setAssociatedObject(rex, &collarKey, [Dog new], OBJC_ASSOCIATION_RETAIN);"
    )
    assert "-[NSObject isProxy]" in page.pictures(page.at("[rex isProxy"))["Cache of Dog"]
    pictures = page.pictures(page.at("objc_setAss"))
    assert "association &amp;collarKey" in pictures["Objects"]
    assert "&amp;collarKey" in pictures["Associations of rex (Dog)"]


def test_variables_come_from_earlier_cells_and_go_on_to_later_ones(notebook):
    notebook.run(DOG + "Dog *rex = [Dog new]; int walks = 1;")
    page = notebook.step("walks++;\nDog *same = rex;")
    assert page.variables(page.at("Dog *same")) == {
        "walks": "2",
        "rex": "rex (Dog)",
        "same": "rex (Dog)",
    }
    assert notebook.run("same == rex ? walks : 0") == 2


def test_running_a_cell_again_does_not_show_the_end_of_its_old_variables(notebook):
    first, again = (notebook.step(DOG + "Dog *rex = [Dog new];") for _ in range(2))
    assert [step["title"] for step in again.steps] == [step["title"] for step in first.steps]


def test_long_loops_and_many_objects_are_bounded_and_say_so(notebook):
    page = notebook.step("""
        NSMutableArray *all = [NSMutableArray array];
        for (int i = 0; i < 50000; i++) {
            [all addObject:[NSObject new]];
            if (i == 40000)
                puts("late");
        }
        __block long sum = 0;
        [all enumerateObjectsUsingBlock:^(id each, NSUInteger index, BOOL *stop) {
            sum += index;
        }];
        for (int i = 0; i < 50000; i++) [all count];
        printf("%ld\\n", sum);
    """)
    assert len(page.steps) < 110
    assert page.variables(page.at("puts"))["i"] == "40000"
    assert page.output == "late\n1249975000\n"
    notes = [note for step in page.steps for note in step["notes"]]
    assert any(re.search(r"first 10 times.* 1\d\d,\d+ runs of lines", note) for note in notes)
    assert re.match(
        r"Left out: 4\d,\d+ events more", page.at("for (int i = 0; i < 50000; i++) [")["notes"][0]
    )
    assert "… 49,995 more" in page.pictures(page.steps[-1])["Objects"]


def test_a_large_pool_is_not_drawn(notebook):
    page = notebook.step(
        "for (int i = 0; i < 3000; i++) [[NSObject new] autorelease];\n"
        "[[NSObject new] autorelease];",
        "--no-arc",
    )
    assert page.at("[[NSObject")["notes"] == ["The pool has too many pages to draw."]


def test_a_long_program_is_cut_off_and_runs_on(notebook):
    page = notebook.step(
        "int n = 0;\nfor (int i = 0; i < 9; i++) {\n" + "n++;\n" * 150 + '}\nputs("end");'
    )
    assert 900 < len(page.steps) <= 1001
    assert "stops after about 1,000 steps" in page.notes[0]
    assert (notebook.names["n"], page.output) == (1350, "end\n")


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("*(volatile int *)8 = 1;", "SIGSEGV"),
        ('[NSException raise:@"Oops" format:@"no"];', "Oops"),
        ("[(id)[NSObject new] performSelector:@selector(fly)];", "unrecognized selector"),
    ],
)
def test_a_failure_still_gives_the_page(notebook, line, ending):
    with pytest.raises(rt.ObjCError):
        notebook.step(f'puts("before");\n{line}\nputs("after");')
    page = notebook.page
    assert (page.output, page.code(page.steps[-1])) == ("before\n", line)
    assert ending in page.notes[0]
    assert notebook.step('puts("next");').output == "next\n"


def test_a_caught_exception_goes_on_at_the_catch(notebook):
    page = notebook.step("""
        void fail(void) {
            @throw [NSException exceptionWithName:@"Oops" reason:nil userInfo:nil];
        }
        @try {
            fail();
        } @catch (NSException *error) {
            puts(error.name.UTF8String);
        }
    """)
    step = page.at("puts")
    assert (len(step["stack"]), step["output"]) == (1, "Oops\n")
    assert page.variables(step) == {"error": "error (NSException)"}


def test_threads(notebook):
    page = notebook.step("""
        NSMutableSet *all = [NSMutableSet set];
        dispatch_group_t group = dispatch_group_create();
        for (int i = 0; i < 4; i++)
            dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{
                @synchronized (all) { [all addObject:[NSObject new]]; }
            });
        dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
        printf("%d\\n", (int)all.count);
    """)
    workers = [step for step in page.steps if page.code(step).startswith("@synchronized")]
    assert len(workers) == 4
    assert page.at("printf")["thread"] not in {step["thread"] for step in workers}
    assert page.output == "4\n"


def test_the_standard_librarys_templates_are_not_stepped(notebook):
    page = notebook.step("#include <vector>\nstd::vector<int> v{1, 2};\nv.pop_back();", "--cxx")
    assert [step["title"] for step in page.steps] == ["Line 3", "Line 4"]


def test_code_that_runs_under_the_runtimes_locks(notebook):
    page = notebook.step(
        """
        @interface Odd : NSObject <NSCopying> @property (retain) id other; @end
        @implementation Odd
        - (id)retain { return [super retain]; }
        - (NSUInteger)hash { return 1; }
        - (id)copyWithZone:(NSZone *)zone { return [self retain]; }
        @end
        Odd *odd = [Odd new]; odd.other = odd;
        NSMutableDictionary *table = [NSMutableDictionary new];
        table[odd.other] = @1;
        printf("%d\\n", (int)table.count);
    """,
        "--no-arc",
    )
    assert page.output == "1\n"


def test_a_cell_with_main_uses_earlier_classes_and_may_crash(notebook):
    notebook.run(DOG)
    page = notebook.step("int main(void) {\n(void)[Dog puppy];\nabort();\n}")
    assert page.output == "gone\n"
    assert page.code(page.steps[-1]) == "abort();"
    assert "SIGABRT" in page.notes[0]


def test_users_text_stays_text(notebook):
    nasty = "</script><img src=x onerror=alert(1)><!--"
    page = notebook.step(
        DOG + f'Dog *rex = [Dog new];\nrex.name = @"<b>$&";\nputs("{nasty}"); // \x1b'
    )
    assert page.output == f"{nasty}\n"
    assert page.html.count("</script>") == 1
    assert not re.search(r"<img|<b>|<!--|\x1b", page.html)
    assert not any("<b>" in svg for svg in page.data["pictures"])


def test_without_scripts_the_steps_are_text(notebook):
    page = notebook.step(DOG + LIFE)
    told = "rex (Dog) gains the weak variable seen  (weak_register_no_lock)"
    assert told in repr(notebook.shown[-1])
    assert told in re.sub(r"<script>.*</script>", "", page.html, flags=re.DOTALL)


def test_options_that_do_not_go_with_it(notebook):
    with pytest.raises(rt.CompileError, match="--step cannot be combined with --leaks"):
        notebook.step("int a;", "--leaks")
