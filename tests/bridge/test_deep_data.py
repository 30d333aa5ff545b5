"""Data of any depth raises an error before the C stack runs out, whatever the recursion limit."""

SCRIPT = """
    from pyobjrt.foundation import NSJSONSerialization, NSSet, ns_from_py, py_from_ns

    def nested(wrap):
        value = ()
        for _ in range(3000):
            value = wrap(value)
        return value

    def arrays(): return nested(lambda inner: ns_from_py((inner,)))
    def sets(): return nested(NSSet.setWithObject_)
    def dictionaries(): return nested(lambda inner: ns_from_py({"key": inner}))

    jobs = [
        lambda: py_from_ns(arrays()),
        lambda: py_from_ns(sets()),
        lambda: py_from_ns(dictionaries()),
        lambda: ns_from_py(nested(lambda inner: [inner])),
        lambda: hash(arrays()),
        lambda: hash(sets()),
        lambda: repr(nested(rt.Ref)),
        lambda: arrays() == arrays(),
        lambda: str(dictionaries()),
        lambda: arrays().valueForKey_("name"),
        lambda: NSJSONSerialization.isValidJSONObject_(arrays()),
    ]

    def run():
        for job in jobs:
            try:
                job()
            except (RecursionError, rt.ObjCException) as error:
                print(type(error).__name__)

    sys.setrecursionlimit(1_000_000)
    threading.stack_size(256 * 1024)
    threading.Thread(target=run).start()
"""


def test_deep_data_raises(run_script):
    assert run_script(SCRIPT).split() == ["RecursionError"] * 7 + ["ObjCException"] * 4
