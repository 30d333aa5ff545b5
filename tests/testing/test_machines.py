import subprocess
import sys

import pytest
from faults.faults import FAULTS
from hypothesis import Phase, settings
from hypothesis.stateful import rule, run_state_machine_as_test
from native_runner import ROOT

import pyobjrt as rt
from pyobjrt.testing import DispatchMachine, LeakError, LifetimeMachine, ThreadMachine, fuzz

MANUAL = """
#import <Foundation/Foundation.h>
@interface Careful : NSObject
@property(retain) id child;
@property(copy) NSString *title;
@property(weak) Careful *parent;
@property int age;
@end
@implementation Careful { NSMutableArray *log; }
- (id)init {
    static id shared;
    shared = shared ?: [NSObject new];
    log = [NSMutableArray new];
    return self;
}
- (void)remember:(id)other { [log addObject:other]; }
- (void)dealloc { [log release]; [_child release]; [_title release]; [super dealloc]; }
@end

@interface Forgetful : NSObject
@property(retain) id child;
@end
@implementation Forgetful @end

@interface Wrapper : NSObject @end
@implementation Wrapper
- (id)forwardingTargetForSelector:(SEL)selector { return @"wrapped"; }
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    IMP imp = [self instanceMethodForSelector:@selector(self)];
    return selector == @selector(me) && class_addMethod(self, selector, imp, "@@:");
}
@end

@interface Stingy : NSObject
@property(nonatomic, retain) id child;
@end
@implementation Stingy
- (void)setChild:(id)child { _child = child; }
@end
"""


@pytest.fixture(scope="module")
def manual():
    return rt.compile(MANUAL, arc=False)


def run(machine, examples, **options):
    quick = settings(
        machine.TestCase.settings,
        max_examples=examples,
        derandomize=True,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        **options,
    )
    run_state_machine_as_test(machine, settings=quick)


@pytest.mark.parametrize(
    ("machine", "examples", "steps"),
    [(LifetimeMachine, 40, 30), (DispatchMachine, 15, 30), (ThreadMachine, 5, 4)],
)
def test_the_shipped_machines_find_nothing(machine, examples, steps):
    run(machine, examples, stateful_step_count=steps)
    assert machine.rules_run.total() > examples * steps / 2


def test_a_sound_class_with_hidden_references_passes(manual):
    class Machine(LifetimeMachine):
        classes = [manual.Careful]

        @rule(a=LifetimeMachine.objects, b=LifetimeMachine.objects)
        def meddle(self, a, b):
            self[a].child = None
            self[b].remember_(rt.NSObject())

    run(Machine, 30)
    assert Machine.rules_run["meddle"] and Machine.rules_run["set_property"]


@pytest.mark.parametrize(("name", "error"), [("Forgetful", LeakError), ("Stingy", AssertionError)])
def test_declared_properties_enter_the_model(manual, name, error):
    class Machine(LifetimeMachine):
        def make(self):
            return getattr(manual, name)()

    with pytest.raises(error, match="leaked" if error is LeakError else "references are held"):
        run(Machine, 300)


def test_objects_that_never_die_are_no_failure():
    class Machine(LifetimeMachine):
        classes = [rt.foundation.NSArray, rt.foundation.NSString]

    run(Machine, 30)
    assert Machine.rules_run["drop"]


def test_a_users_class_still_resolves_and_forwards_its_own_selectors(manual):
    class Machine(DispatchMachine):
        classes = [manual.Wrapper]

        @rule(obj=DispatchMachine.objects)
        def use(self, obj):
            assert rt.send(self[obj], "length") == len("wrapped")
            assert rt.send(self[obj], "me") is self[obj]

    run(Machine, 10)
    assert Machine.rules_run["use"]


def test_dispatch_below_a_users_class(manual):
    class Machine(DispatchMachine):
        def make(self):
            return manual.Careful()

    run(Machine, 15)
    assert Machine.rules_run["observe"]


@pytest.mark.parametrize("base", [LifetimeMachine, DispatchMachine])
@pytest.mark.parametrize("classes", [rt.NSObject, ["NSObject"], [dict]])
def test_a_mistake_in_classes_is_named_and_leaves_no_scope_open(base, classes):
    machine = type("Machine", (base,), {"classes": classes})
    with rt.scope(), pytest.raises(TypeError, match="classes must be a list"):
        machine()


def test_fuzz_prints_a_short_script_that_fails_by_itself(tmp_path):
    (tmp_path / "mine.py").write_text("""
import pyobjrt as rt
from hypothesis.stateful import rule
from pyobjrt.testing import LifetimeMachine

class Mine(LifetimeMachine):
    classes = [rt.NSObject]

    @rule(obj=LifetimeMachine.objects)
    def hoard(self, obj):
        self[obj].retain()
""")
    command = [sys.executable, "-m", "pyobjrt", "fuzz", "mine.py", "--steps", "4", "--seed", "0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    script = done.stdout.partition("# This script repeats it:")[2]
    assert done.returncode == 1 and "Mine: FAILED" in done.stdout
    steps = [line for line in script.splitlines() if "state." in line and "check" not in line]
    assert "state.hoard(obj=objects_0)" in steps and len(steps) <= 4
    again = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "LeakError: leaked 1 NSObject" in again.stderr


def test_fuzz_summarizes_a_clean_campaign(tmp_path):
    command = [sys.executable, "-m", "pyobjrt", "fuzz", "lifetime", "--time", "0.5"]
    summary = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert summary.startswith("LifetimeMachine: no failure in") and "examples" in summary


@pytest.mark.parametrize("argv", [["missing.py"], ["missing"], ["json"], ["--time", "0"]])
def test_fuzz_refuses_bad_arguments(argv, capsys):
    with pytest.raises(SystemExit) as stop:
        fuzz.main(argv)
    assert stop.value.code == 2 and "error:" in capsys.readouterr().err


def test_every_fault_can_still_be_planted():
    sources = ROOT / "csrc" / "runtime"
    assert [f.name for f in FAULTS if (sources / f.file).read_text().count(f.correct) != 1] == []
