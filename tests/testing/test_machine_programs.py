"""How every machine chooses its steps, ends its examples and reports its failures."""

import itertools

import pytest
from hypothesis import Phase, assume, note, seed, settings
from hypothesis import strategies as st
from hypothesis.database import InMemoryExampleDatabase
from hypothesis.stateful import (
    Bundle,
    RuleBasedStateMachine,
    consumes,
    initialize,
    invariant,
    multiple,
    precondition,
    rule,
    run_state_machine_as_test,
)

import pyobjrt as rt
from pyobjrt.testing import DispatchMachine, LeakError, LifetimeMachine, fuzz
from pyobjrt.testing._campaigns import campaign_for

objects = LifetimeMachine.objects


class Door(rt.NSObject):
    latch = rt.objc_ivar()
    is_open = rt.objc_ivar(bool)


def run(machine, examples=100, with_seed=0, database=None, **options):
    def factory():
        return machine()

    chosen = settings(machine.TestCase.settings, derandomize=False, print_blob=False)
    chosen = settings(chosen, max_examples=examples, database=database, **options)
    run_state_machine_as_test(factory if database else seed(with_seed)(factory), settings=chosen)


def script_of(error):
    notes = error.value.__notes__
    start = next(i for i, line in enumerate(notes) if line.startswith("state = "))
    return notes[start + 1 : notes.index("state.teardown()")]


class Doors(LifetimeMachine):
    """It leaks a door that is locked while it is open."""

    classes = [Door]

    @rule(door=objects)
    def open(self, door):
        self[door].is_open = True

    @rule(door=objects)
    def close(self, door):
        self[door].is_open, self[door].latch = False, None

    @rule(door=objects)
    def lock(self, door):
        self[door].latch = self[door] if self[door].is_open else None


def test_a_users_rules_get_most_of_the_steps():
    class Machine(LifetimeMachine):
        @rule(obj=objects)
        def only(self, obj): ...

    run(Machine, 20)
    assert 0.5 < Machine.rules_run["only"] / Machine.rules_run.total() < 0.8


@pytest.mark.parametrize("with_seed", range(20))
def test_a_leak_that_takes_two_calls_is_found(with_seed):
    with pytest.raises(LeakError):
        run(Doors, 100, with_seed, phases=[Phase.generate])


def test_a_script_has_only_the_lines_that_matter():
    with pytest.raises(LeakError) as error:
        run(Doors, stateful_step_count=12)
    assert script_of(error) == [
        "objects_0 = state.create()",
        "state.open(door=objects_0)",
        "state.lock(door=objects_0)",
    ]


def test_a_failure_is_replayed_from_the_database():
    database = InMemoryExampleDatabase()
    for phases in ([Phase.generate], [Phase.reuse]):
        with pytest.raises(LeakError):
            run(Doors, database=database, phases=phases)


def test_rules_may_use_all_of_hypothesis():
    class Machine(DispatchMachine):
        words = Bundle("words")

        @initialize(target=words)
        def start(self):
            self.total = 0
            return multiple(("short",), ("longer",))

        @rule(word=consumes(words).filter(lambda word: word == ("longer",)), data=st.data())
        def use(self, word, data):
            amount = data.draw(st.integers(0, 1000))
            assume(amount != 100)
            note("used")
            self.total += amount

        @precondition(lambda self: self.total >= 100)
        @rule(some=st.lists(words, min_size=1, max_size=2))
        def spoil(self, some):
            some.clear()
            self.total = -1

        @invariant()
        def is_positive(self):
            assert self.total >= 0

    with pytest.raises(AssertionError) as error:
        run(Machine, 2000, stateful_step_count=6)
    assert [line for line in script_of(error) if "define_roots" not in line] == [
        "[words_1, words_0] = state.start()",
        "state.use(word=words_0, data=data(...))",
        "# Draw 1: 101",
        "# used",
        "state.spoil(some=[words_1])",
        "state.is_positive()",
    ]


class Tidy:
    def teardown(self):
        self.ended.append("mixin")


@pytest.mark.parametrize("calls_super", [False, True])
def test_an_override_of_teardown_runs_once_and_leaks_are_still_found(calls_super):
    machines = []

    class Parent(Tidy, Doors):
        def __init__(self):
            super().__init__()
            self.ended = []
            machines.append(self)

    class Child(Parent):
        def teardown(self):
            self.ended.append("child")
            if calls_super:
                super().teardown()

    with pytest.raises(LeakError):
        run(Child, phases=[Phase.generate])
    assert {tuple(each.ended) for each in machines} == {("child", "mixin")[: 1 + calls_super]}
    for _ in range(130):  # more than may be open at once
        Child().teardown()


def test_an_override_may_let_go_of_objects_or_raise():
    class Machine(LifetimeMachine):
        error = None

        @rule()
        def keep(self):
            self.kept = rt.NSObject()

        def teardown(self):
            self.kept = None
            if self.error:
                raise self.error

    run(Machine, 5)
    Machine.error = KeyError
    with pytest.raises(KeyError):
        run(Machine, 5, stateful_step_count=1)


@pytest.mark.parametrize("failing_calls", [{0}, {40}, {40, 41, 45}, set(range(30, 3000, 7))])
def test_a_failure_that_depends_on_earlier_examples_is_not_called_flaky(failing_calls):
    calls = itertools.count()

    class Machine(LifetimeMachine):
        @rule(amount=st.booleans())
        def count(self, amount):
            if next(calls) in failing_calls:
                raise KeyError("now")

    with pytest.raises(KeyError) as error:
        run(Machine, stateful_step_count=5)
    assert any(line.startswith("state.count(") for line in script_of(error))
    if len(failing_calls) == 1:
        assert "did not fail when it ran again" in script_of(error)[0]


def test_a_dealloc_that_always_fails_shrinks_to_one_object():
    class Grumpy(rt.NSObject):
        def dealloc(self):
            raise KeyError("always")

    class Machine(LifetimeMachine):
        classes = [Grumpy]

    with pytest.raises(KeyError) as error:
        run(Machine, stateful_step_count=5)
    assert script_of(error) == ["state.create()"]


def test_what_a_rule_keeps_only_on_first_use_is_no_leak():
    kept = {}

    class Machine(LifetimeMachine):
        @rule(key=st.integers(0, 2))
        def cache(self, key):
            kept[key] = kept.get(key) or rt.NSObject()

    run(Machine, 10)
    assert len(kept) == 3


def campaign(machine, folder, *arguments):
    options = fuzz.make_parser().parse_args(["--database", str(folder), *arguments])
    return campaign_for(machine, options.time, options)


def test_a_shipped_machine_shrinks_and_saves_a_failure_without_hypothesis(monkeypatch, tmp_path):
    def repeat_at_most_200(self, handle, selector, times):
        repeat(self, handle, selector, min(times, 200))

    repeat = LifetimeMachine._repeat
    monkeypatch.setattr(LifetimeMachine, "_repeat", repeat_at_most_200)
    first = campaign(LifetimeMachine, tmp_path)
    first.seeds.seed(1)  # --seed would turn the database off
    report = fuzz.failure_report(first.run())
    *_, creation, retain, check = report.splitlines()
    assert report.splitlines()[-4] == "state = LifetimeMachine()" and "state.create" in creation
    assert retain.endswith("_0, times=255)") and check == "state.check_model()"

    again = campaign(LifetimeMachine, tmp_path, "--steps", "1", "--no-shrink")
    assert isinstance(again.run(), AssertionError) and again.examples == 1
    monkeypatch.undo()
    assert campaign(LifetimeMachine, tmp_path, "--time", "0.01").run() is None


def test_a_campaign_takes_a_plain_machine_of_hypothesis(tmp_path):
    class Plain(RuleBasedStateMachine):
        limit = 10**100

        @rule(number=st.integers(0, 100))
        def step(self, number):
            assert number < self.limit

    assert campaign(Plain, tmp_path, "--time", "0.05").run() is None
    Plain.limit = 5
    report = fuzz.failure_report(campaign(Plain, tmp_path, "--seed", "0").run())
    assert report.endswith("state = Plain()\nstate.step(number=5)")
