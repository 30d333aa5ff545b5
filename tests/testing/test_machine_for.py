import ctypes
import subprocess
import sys
from collections.abc import Callable

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule, run_state_machine_as_test
from native_runner import ROOT

import pyobjrt as rt
from pyobjrt.compiling import outlines, syntax_tree
from pyobjrt.fuzzing.catalog import Catalog
from pyobjrt.fuzzing.catalog_file import encode
from pyobjrt.fuzzing.interfaces import Interfaces
from pyobjrt.fuzzing.public_api import PublicAPI
from pyobjrt.testing import LeakError, machine_for

PLANTED = ROOT / "bench" / "planted"

HEADER = """
#import <Foundation/Foundation.h>
NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, Mood) { MoodCalm = -4, MoodWild = 1 << 3 };
typedef struct { short low; double high; } Span;
@class Strict;
@protocol StrictDelegate <NSObject>
- (NSString *)titleFor:(Strict *)strict;
@end
@interface Part : NSObject
+ (instancetype)partNamed:(NSString *)name;
- (void)neverCalled;
@end
@interface Strict : NSObject
@property (nonatomic, weak, nullable) id<StrictDelegate> delegate;
@property (nonatomic, strong, nullable) Strict *next;
@property (nonatomic, strong, nullable) Part *part;
@property (class, readonly) Strict *shared;
- (instancetype)initWithName:(NSString *)name;
- (instancetype)init NS_UNAVAILABLE;
+ (instancetype)new NS_UNAVAILABLE;
- (void)take:(NSDictionary<NSString *, NSArray<NSNumber *> *> *)table maybe:(nullable NSData *)data;
- (void)mood:(Mood)mood span:(Span)span for:(SEL)action target:(Class)target;
- (BOOL)bytes:(const void *)bytes length:(NSUInteger)length error:(NSError **)error;
- (void)ask:(NSNumber * (^)(NSString *question))block;
- (void)throwHalfway;
- (void)takeFile:(FILE *)file;
@end
NS_ASSUME_NONNULL_END
"""
SOURCE = """
#import "Strict.h"
int complaints, seen;
#define IS(value, cls) [value isKindOfClass:cls.class]
#define NEED(condition) (complaints += !(condition))
@implementation Part
+ (instancetype)partNamed:(NSString *)name { return [self new]; }
- (void)neverCalled { NEED(0); }
@end
@interface Strict (Private)
- (void)hidden;
@end
@implementation Strict { id _half; }
+ (Strict *)shared {
    static Strict *shared;
    return shared ?: (shared = [[self alloc] initWithName:@""]);
}
- (instancetype)init { NEED(0); return nil; }
- (instancetype)initWithName:(NSString *)name { NEED(IS(name, NSString)); return self; }
- (void)hidden { NEED(0); }
- (void)take:(NSDictionary *)table maybe:(NSData *)data {
    NEED(table && (!data || IS(data, NSData)));
    seen |= data ? 1 : 2;
    for (id key in table)
        for (id number in table[key])
            seen |= 4, NEED(IS(key, NSString) && IS(number, NSNumber));
}
- (void)mood:(Mood)mood span:(Span)span for:(SEL)action target:(Class)target {
    seen |= 8, NEED((mood == MoodCalm || mood == MoodWild) && action && target);
}
- (BOOL)bytes:(const void *)bytes length:(NSUInteger)length error:(NSError **)error {
    seen |= 16, NEED(strlen(bytes) == length);
    if (error) *error = [NSError errorWithDomain:@"Strict" code:1 userInfo:nil];
    return NO;
}
- (void)ask:(NSNumber * (^)(NSString *))block {
    seen |= 32, NEED(IS(block(@"?"), NSNumber));
    id<StrictDelegate> delegate = self.delegate;
    if (delegate) seen |= 64, NEED(IS([delegate titleFor:self], NSString));
}
- (void)throwHalfway { _half = self; [NSException raise:@"No" format:@"no"]; _half = nil; }
- (void)takeFile:(FILE *)file { NEED(0); }
@end
"""


def run(machine, examples=40, **options):
    chosen = settings(machine.TestCase.settings, derandomize=False, print_blob=False)
    chosen = settings(chosen, max_examples=examples, database=None, **options)
    run_state_machine_as_test(seed(0)(lambda: machine()), settings=chosen)


def steps_of(error):
    return [note for note in error.value.__notes__ if "state." in note]


def compile_planted(name, is_planted):
    source = (PLANTED / f"{name}.m").read_text()
    return rt.compile(source, arc="--no-arc" not in source, flags=[f"-DPLANTED={is_planted:d}"])


def test_a_built_image_is_called_as_its_header_declares(tmp_path):
    (tmp_path / "Strict.h").write_text(HEADER)
    (tmp_path / "Strict.m").write_text(SOURCE)
    build = [sys.executable, "-m", "pyobjrt", "build", "--shared", "-w", "-o", "a.so", "Strict.m"]
    subprocess.run(build, cwd=tmp_path, check=True)
    (tmp_path / "Strict.h").unlink()
    image = rt.load(tmp_path / "a.so")
    assert str(tmp_path) not in "".join(text for text, _ in outlines.read(image._outlines))

    machine = machine_for(image.Strict)
    run(machine, 25)
    assert ctypes.c_int.in_dll(image.library, "complaints").value == 0
    assert ctypes.c_int.in_dll(image.library, "seen").value == 127
    assert list(machine.left_out) == ["-[Strict takeFile:]"]
    assert machine.situations["Strict_throwHalfway was rejected"]
    assert machine.situations["a callback called back in"] and machine.rules_run["Strict_setNext_"]
    assert not hasattr(machine_for(image.Strict, skip=["throw*"]), "Strict_throwHalfway")


@pytest.mark.parametrize(
    ("name", "error", "steps"),
    [
        ("search_screen", LeakError, 4),
        ("header_list", LeakError, 4),
        ("inbox_poller", LeakError, 3),
        ("data_cursor", LeakError, 3),
        ("outline_item", rt.ZombieError, 5),
        ("color_factory", rt.ZombieError, 2),
        ("settings_store", rt.RuntimeFault, 4),
    ],
)
def test_a_planted_bug_is_found_and_its_twin_passes(name, error, steps):
    run(machine_for(compile_planted(name, False)), 8)
    with pytest.raises(error) as found:
        run(machine_for(compile_planted(name, True)), 1000, stateful_step_count=25)
    assert steps <= len(steps_of(found)) <= steps + 2  # each is needed, but there are other ways


def test_protocols_and_bytes_are_passed():
    image = rt.compile("""
        #import <Foundation/Foundation.h>
        int protocols, binaries;
        @protocol Served
        @end
        @interface Locator : NSObject <Served>
        - (void)find:(Protocol *)protocol in:(NSData *)data title:(NSAttributedString *)title;
        @end
        @implementation Locator
        - (void)find:(Protocol *)protocol in:(NSData *)data title:(NSAttributedString *)title {
            protocols += protocol == @protocol(Served);
            binaries += data.length && memchr(data.bytes, 0xff, data.length);
        }
        @end
    """)
    run(machine_for(image))
    assert all(ctypes.c_int.in_dll(image.library, name).value for name in ("protocols", "binaries"))


def test_what_an_assign_property_is_given_stays_alive_without_arc():
    source = """
        #import <Foundation/Foundation.h>
        @interface Classic : NSObject
        @property (assign) id delegate;
        - (void)adopt:(Classic *)other;
        @end
        @implementation Classic { id _child; }
        - (void)adopt:(Classic *)other { [_child autorelease]; _child = [other retain]; }
        - (void)dealloc { [_child release]; [super dealloc]; }
        @end
    """
    machine = machine_for(rt.compile(source, arc=False).Classic)
    run(machine, 15)
    assert machine.rules_run["Classic_delegate"] and machine.rules_run["Classic_adopt_"]


def test_delayed_work_fails_in_the_example_that_queued_it():
    source = (PLANTED / "feed_controller.m").read_text().replace("200 * NSEC", "20 * NSEC")
    machine = machine_for(rt.compile(source, flags=["-DPLANTED=1"]).FeedController)
    machine.patience = 30
    with pytest.raises(rt.ZombieError) as error:
        run(machine, stateful_step_count=6)
    assert steps_of(error) == [
        "objects_0 = state.FeedController_init()",
        "state.FeedController_loadPage_(receiver=objects_0, page=0)",
        "state.teardown()",
    ]


class Watcher(rt.Protocol):
    def shelfDidChange_(self, shelf) -> None: ...


class Book(rt.NSObject):
    def __init__(self, title: str):
        self.title = str(title)


class Shelf(rt.NSObject):
    watcher = rt.objc_property(weak=True)
    given = set()

    @rt.objc_method
    def add_tags_(self, book: Book, tags: list[str] | None) -> None:
        self.given.add((type(book), tags is None or all(isinstance(str(t), str) for t in tags)))
        self.books = [*getattr(self, "books", []), book.title]

    @rt.objc_method
    def tell_then_(self, watcher: Watcher, then: Callable[[], None]) -> None:
        watcher.shelfDidChange_(self)
        then()

    @rt.objc_method
    def visit_wanted_(self, block: rt.Block, wanted: bool) -> None:
        block()

    @rt.objc_method
    def _forbidden(self) -> None:
        self.given.add("forbidden")


def test_a_python_class_is_called_as_its_annotations_say():
    machine = machine_for(Shelf)
    run(machine, 10)
    assert Shelf.given == {(Book, True)} and not machine.left_out
    rejected = [each for each in machine.situations if each.endswith("rejected")]
    assert machine.rules_run["Shelf_tell_then_"] and machine.rules_run["Shelf_visit_wanted_"]
    assert machine.situations["a callback called back in"], rejected


def test_rules_and_invariants_can_be_added():
    base = machine_for(Shelf, Book)

    class Machine(base):
        @rule(targets=(base.objects_of(Book), base.objects), pages=st.integers(0, 500))
        def write(self, pages):
            return self.track(Book("x" * pages))

        @invariant()
        def books_are_short(self):
            shelves = self.instances(Shelf)
            assert all(len(title) < 77 for s in shelves for title in getattr(s, "books", []))

    with pytest.raises(AssertionError) as error:
        run(Machine, 1000)
    assert sorted(steps_of(error)[:2]) == [
        "book_0 = state.write(pages=77)",
        "shelf_0 = state.Shelf_init()",
    ]
    assert len(steps_of(error)) == 5


def test_a_script_with_described_arguments_runs_by_itself(tmp_path):
    (tmp_path / "mine.py").write_text("""
import pyobjrt as rt
from pyobjrt.testing import machine_for

class Task(rt.NSObject):
    _owner = rt.objc_ivar()

    @rt.objc_method
    def run_(self, callback: rt.Block) -> None:
        self.is_running = True
        callback()
        self.is_running = False

    @rt.objc_method
    def cancel(self) -> None:
        self._owner = self if getattr(self, "is_running", False) else self._owner

Tasks = machine_for(Task)
""")
    command = [sys.executable, "-m", "pyobjrt", "fuzz", "mine.py", "--seed", "0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    script = done.stdout.partition("# This script repeats it:")[2]
    assert script.splitlines()[3:] == [
        "objects_0 = state.Task_init()",
        "state.save_next_call_for_a_callback()",
        "state.Task_cancel(receiver=objects_0)",
        "state.Task_run_(receiver=objects_0, callback=state.block())",
        "state.teardown()",
    ]
    again = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "LeakError: leaked 1 Task" in again.stderr


@pytest.mark.parametrize("given", [(), ("Shelf",), (dict,), ([Shelf],)])
def test_only_classes_and_images_are_taken(given):
    with pytest.raises(TypeError, match="takes Objective-C classes or images"):
        machine_for(*given)


def test_a_class_that_cannot_be_tested_says_why():
    with pytest.raises(rt.ObjCError, match="NSArray is not defined in Python or by an image"):
        machine_for(rt.foundation.NSArray)
    image = rt.compile("""
        #import <Foundation/Foundation.h>
        @interface Sealed : NSObject
        - (instancetype)init NS_UNAVAILABLE;
        - (void)poke;
        @end
        @implementation Sealed
        - (void)poke {}
        @end
    """)
    with pytest.warns(UserWarning, match="nothing public makes a Sealed"):
        machine_for(image.Sealed)
    with pytest.raises(rt.ObjCError, match="no public method"):
        machine_for(image.Sealed, skip="poke")


def test_without_shrinking_the_script_has_every_step():
    with pytest.raises(LeakError) as error:
        run(machine_for(compile_planted("data_cursor", True)), phases=[Phase.generate])
    assert len(steps_of(error)) > 20


@pytest.mark.parametrize("name", ["request_tagger", "sample_window", "upload_task"])
def test_an_outline_gives_the_catalog_that_the_whole_dump_gives(name):
    dump = syntax_tree.dump_of(str(PLANTED / f"{name}.m"), ["-DPLANTED=1"], arc=True)
    catalogs = []
    for text in (dump, outlines.outline_of(dump, str(ROOT / "pyobjrt"))):
        interfaces = Interfaces()
        interfaces.read(text)
        catalogs.append(encode(Catalog(PublicAPI(interfaces, lambda path: path.endswith(".m")))))
    assert catalogs[0] == catalogs[1] and len(catalogs[0]) > 500


def test_an_outline_says_which_arguments_are_stored_unretained():
    dump = syntax_tree.dump_of(str(ROOT / "tests" / "fuzzing" / "manual.m"), [], arc=False)
    interfaces = Interfaces()
    interfaces.read(outlines.outline_of(dump, str(ROOT / "pyobjrt"), False), has_arc=False)
    calls = Catalog(PublicAPI(interfaces, lambda path: path.endswith(".m"))).calls
    assert {call.name for call in calls if call.kept_parameters} == {
        "+[Action actionWithTarget:]",
        "-[Action setTarget:]",
        "-[Action setFallback:]",
    }


def test_a_static_list_of_the_last_few_objects_is_no_leak():
    image = rt.compile("""
        #import <Foundation/Foundation.h>
        @interface Recents : NSObject
        + (void)note;
        @end
        @implementation Recents
        + (void)note {
            static NSMutableArray *recent;
            [recent ?: (recent = [NSMutableArray new]) addObject:[NSObject new]];
            if (recent.count > 10) [recent removeObjectAtIndex:0];
        }
        @end""")
    machine = machine_for(image.Recents)
    run(machine, 6, stateful_step_count=8)
    assert machine.rules_run["Recents_note"]
