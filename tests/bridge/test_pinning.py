"""Whatever Python is using stays, though another thread gives it up."""

import pytest

RACE = """
    import ctypes, random, weakref
    from pyobjrt import foundation, runtime
    sys.setswitchinterval(1e-5)
    {setup}

    def work(seed):
        chooser = random.Random(seed)
        for _ in range({steps}):
            try:
                chooser.choice(operations)()
            except {allowed}:
                pass

    threads = [threading.Thread(target=work, args=[seed]) for seed in range(4)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    print("survived")
"""


def test_uses_race_with_a_release(run_script):
    setup = """class Thing(NSObject):
        value = objc_property()
        text = objc_property(ctypes.c_char_p)
    slot = [Thing()]
    operations = [
        lambda: slot[0].release(), lambda: slot.__setitem__(0, Thing()),
        lambda: slot[0].autorelease(), lambda: foundation.ns_from_py([slot[0]]),
        lambda: setattr(slot[0], "value", "y" * 30), lambda: slot[0].value,
        lambda: setattr(slot[0], "text", "y" * 300), lambda: slot[0].text,
        lambda: foundation.observe(slot[0], "value", id), lambda: rt.inspect.isa(slot[0]),
        lambda: rt.Weak(slot[0])(), lambda: weakref.ref(slot[0])(),
        lambda: runtime._objc_rootRetainCount(slot[0]), lambda: slot[0].valueForKey("value"),
    ]"""
    allowed = "(rt.ZombieError, rt.OverReleaseError)"
    assert run_script(RACE.format(setup=setup, steps=6000, allowed=allowed)) == "survived"


def test_a_change_of_class_races_with_a_release(run_script):
    setup = """class Thing(NSObject):
        value = objc_property()
    slot = [Thing()]
    operations = [
        lambda: slot[0].release(), lambda: slot.__setitem__(0, Thing()),
        lambda: foundation.observe(slot[0], "value", id),
    ]"""
    allowed = "(rt.ZombieError, rt.OverReleaseError)"
    assert run_script(RACE.format(setup=setup, steps=20000, allowed=allowed)) == "survived"


def test_class_lookups_race_with_a_scopes_exit(run_script):
    setup = """def define():
        with rt.scope():
            class Passing(NSObject): ...
            Passing()
    operations = [
        define, lambda: runtime.objc_getClass("Passing"), lambda: rt.ObjCClass("Passing")(),
        lambda: foundation.NSClassFromString("Passing"), lambda: rt.ObjCClass("Passing").new(),
        lambda: runtime.class_copyMethodList(runtime.objc_getClass("Passing")),
    ]"""
    allowed = "(NameError, rt.RuntimeFault)"
    assert run_script(RACE.format(setup=setup, steps=1500, allowed=allowed)) == "survived"


@pytest.mark.parametrize("clause", ["...", "id error"])
def test_a_daemon_thread_may_be_inside_a_catch_at_exit(run_script, clause):
    run_script(f"""
        image = rt.compile('''
            #import <objc/NSObject.h>
            @interface Runner : NSObject @end
            @implementation Runner
            - (void)run:(void (^)(void))job {{ @try {{ job(); }} @catch ({clause}) {{}} }}
            @end''')
        started = threading.Event()
        def spin():
            started.set()
            while True:
                time.sleep(0.001)
        threading.Thread(target=image.Runner().run, args=[spin], daemon=True).start()
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.1)
        slow = Slow()
        assert started.wait(60)
    """)
