"""What Python learns of the holders that no layout records."""

import re
import subprocess
import sys

import pytest

import pyobjrt as rt
from pyobjrt import inspect, testing

SOURCE = """
#import <Foundation/Foundation.h>
@interface LeakyThing : NSObject { void *_context; }
@property id other;
@end
static LeakyThing *kept;
static __weak NSTimer *timer;
@implementation LeakyThing
- (void)makeSingleton { static id shared; if (!shared) shared = @[[LeakyThing new]]; }
- (void)post { dispatch_async(dispatch_get_main_queue(), ^{ [self self]; }); }
- (void)holdUntyped:(id)value { CFBridgingRelease(_context); _context = (void *)CFBridgingRetain(value); }
- (void)captureSelf { self.other = ^{ [self self]; }; }
- (void)tick:(id)sender {}
- (void)startTimer {
    timer = [NSTimer scheduledTimerWithTimeInterval:100 target:self selector:@selector(tick:) userInfo:nil repeats:YES];
}
- (void)keep { kept = [LeakyThing new]; kept.other = self; }
- (void)keepByKey { kept = [LeakyThing new]; kept.other = @{@"a": self, @"b": @0}; }
- (void)overRetain { CFBridgingRetain(self); }
- (void)balance { CFRelease((__bridge void *)self); }
- (void)leakAnother { LeakyThing *made = [LeakyThing new]; made.other = made; }
+ (void)reset { [timer invalidate]; kept = nil; }
@end
"""  # noqa: E501


@pytest.fixture(scope="module")
def Thing():
    return rt.compile(SOURCE, flags=["-g", "-w"]).LeakyThing


def line_of(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1


def test_a_singleton_and_queued_work_are_no_leaks(Thing):
    from pyobjrt.foundation import NSDate, NSRunLoop

    with testing.no_leaks() as world:
        Thing().makeSingleton()
        Thing().post()
    assert sum(isinstance(each, Thing) for each in world.leaked) == 2
    NSRunLoop.currentRunLoop.runUntilDate(NSDate.date())


def test_a_leak_names_the_timer_that_holds_it(Thing):
    pattern = r"held by a repeating timer: <\w*Timer: \w+> --target--> <LeakyThing"
    with pytest.raises(testing.LeakError, match=pattern), testing.no_leaks():
        Thing().startTimer()
    Thing.reset()


def test_cycles_pass_through_retained_pointers_and_name_captures(Thing):
    thing = Thing()
    thing.holdUntyped(thing)
    [cycle] = rt.find_cycles(thing)
    assert [edge.name for edge in cycle] == ["_context (conservative scan)"]
    thing.holdUntyped(None)
    thing.captureSelf()
    [cycle] = rt.find_cycles(thing)
    assert cycle.edges[1].name.startswith("self, captured at ")
    assert cycle.edges[1].name.endswith(f":{line_of('captureSelf')}")
    thing.other = None


def test_why_alive_names_a_value_by_its_key(Thing):
    thing = Thing()
    with rt.scope():
        thing.keepByKey()
    assert [edge.name for edge in inspect.why_alive(thing)[1].edges] == ["other", '[@"a"]']
    Thing.reset()


def test_why_alive_shows_a_retain_that_python_does_not_explain(Thing):
    thing = Thing()
    thing.overRetain()
    roots = [each.root for each in inspect.why_alive(thing)]
    assert roots[1:] == ["a reference that nothing accounts for"]
    thing.balance()
    assert len(inspect.why_alive(thing)) == 1


def test_why_alive_gives_paths_from_roots_and_the_cycle(Thing):
    thing = Thing()
    with rt.scope():
        thing.keep()
        thing.startTimer()
        thing.captureSelf()
    why = inspect.why_alive(thing)
    paths = {each.root.partition(" in ")[0]: [edge.name for edge in each.edges] for each in why}
    assert paths == {
        "Python's thing": [],
        "the static variable kept": ["other"],
        "a repeating timer": ["target"],
        "a retain cycle": [],
    }
    assert len(why.cycle) == 2
    for form in (repr(why), why._repr_html_()):
        assert "the static variable kept" in form and "target" in form
    Thing.reset()
    thing.other = None
    assert len(inspect.why_alive(thing)) == 1


def test_a_leak_and_a_history_have_compiled_lines(Thing):
    made = rf"\S+:{line_of('leakAnother')} in -\[LeakyThing leakAnother\]"
    with testing.record_history():
        with pytest.raises(testing.LeakError, match=f"1 LeakyThing made at {made}"):  # noqa: SIM117
            with testing.no_leaks() as world:
                Thing().leakAnother()
        [leaked] = world.leaked
        history = testing.history(leaked)
        leaked.other = None
        assert testing.history(Thing())[0].compiled_line is None
    assert history[0].filename == __file__
    assert re.match(rf"  alloc +1  {made}, from {re.escape(__file__)}:\d+\n", repr(history))


MANY_DELAYS = """
import pyobjrt as rt
from pyobjrt import testing

Later = rt.compile('''
#import <Foundation/Foundation.h>
@interface Later : NSObject @end
@implementation Later
- (void)post {
    dispatch_time_t when = dispatch_time(DISPATCH_TIME_NOW, 999 * NSEC_PER_SEC);
    dispatch_after(when, dispatch_get_main_queue(), ^{ [self self]; });
}
@end''').Later
with testing.no_leaks() as world:
    for _ in range(1000):
        Later().post()
print(len(world.leaked))
"""


def test_much_delayed_work_is_no_leak():
    """In a process of its own, since the work stays pending."""
    assert subprocess.check_output([sys.executable, "-c", MANY_DELAYS], text=True) == "2000\n"
