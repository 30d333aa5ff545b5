"""The literals and templates that random steps are made of."""

# ruff: noqa: SIM905

# fmt: off
INTEGERS = "0 0 1 1 2 3 7 8 16 100 -1 2**31 2**40 2**63-1 2**63 2**64-1 2**64 -2**70".split()
FLOATS = ["0.0", "0.001", "-1.5", "1e300", "float('nan')", "float('inf')"]
TEXTS = [
    "", "a", "name", "friend", "age", "friend.name", "self", "@count", "@sum.age", "a.b.",
    "%@", "%d %s", "%n%", "é😀", "\ud800", "x\0y", "a string too long to be tagged",
]
NAMES = ["Alpha", "Beta", "Gamma", "name", "friend", "age", "_name", "NSObject", "NSCopying", ""]
KEYS = ["name", "friend", "age", "faint", "loose"]
KEY_PATHS = [*KEYS, "friend.name", "friend.friend.age", "loose.faint"]
SELECTORS = """
    first second: third:and: name setName: friend setFriend: age setAge: loose setLoose:
    init dealloc copy
    description hash isEqual: self class retain release autorelease count length objectAtIndex:
    initialize load alloc new copyWithZone: forwardingTargetForSelector: forwardInvocation:
    methodSignatureForSelector: resolveInstanceMethod: respondsToSelector: valueForUndefinedKey:
    observeValueForKeyPath:ofObject:change:context:
""".split()
ENCODINGS = [
    "v@:", "@@:", "q@:", "d@:", "v@:@", "@@:@", "v@:q", "c@:@", "@@:@@", "{P=dddd}@:",
    "@", "q", "d", "{P=qq}", "#", ":", "@?", "", "{", "[9999999999q]", "^" * 200,
]
ODDITIES = [
    "None", "True", "object()", "b'bytes'", "[]", "(1, 2)", "{'a': 1}", "{1, 2}", "...", "[None]",
    "int", "rt.Ref()", "ctypes.c_int(3)", "bytearray(8)", "1j", "Level.high",
]
MEMORY = [
    "None", "None", "rt.Ref()", "rt.Ref()", "b''", "b'12345678'", "bytearray(8)", "'text'", "[]",
    "[1, 2]", "[Seed(), None]", "[Seed()] * 3", "Seed()", "memoryview(b'abc')",
]
SPECIMENS = [
    "ns_from_py({'name': Seed(), 'age': 3})",
    "ns_from_py({Seed()})",
    "foundation.NSMutableString.stringWithString_('name')",
    "foundation.NSHashTable.weakObjectsHashTable()",
    "foundation.NSMapTable.weakToStrongObjectsMapTable()",
    "foundation.NSMutableIndexSet.indexSetWithIndex_(0)",
    "Seed().mutableArrayValueForKey_('friend')",
    "foundation.NSInvocation.invocationWithMethodSignature_("
        "Seed().methodSignatureForSelector_('first'))",
    "foundation.NSTimer.timerWithTimeInterval_target_selector_userInfo_repeats_("
        "0, v0, 'self', v1, True)",
]
MANAGERS = """
    rt.scope() rt.trace() rt.autoreleasepool() testing.no_leaks() testing.record_history()
    testing.zombies()
""".split()
SOURCES = [
    "#import <objc/NSObject.h>\n@interface Alpha : NSObject\n" + rest
    for rest in (
        "@end\n@implementation Alpha\n@end",
        "@property long age;\n@end\n@implementation Alpha\n@end",
        "@end\n@implementation Alpha (Extras)\n- (id)first { return self; }\n@end",
    )
]
PROPERTY_OPTIONS = ["", "", "int", "float", "copy=True", "weak=True", "assign=True", "atomic=True"]
OPERATIONS = """
    repr({0}) str({0}) dir({0}) hash({0}) len({0}) bool({0}) int({0}) float({0}) type({0})
    list(islice({0},9)) {0}=={1} {0}<{1} {0}+{1} {0}[{1}] {1}in{0} isinstance({0},{1})
    copy.copy({0}) setitem({0},{1},{2}) delitem({0},{1}) within({0},{1}) {0}._repr_html_()
    {0}.__exit__(None,None,None) {0}() {0}({1}) {0}({1},{2}) [{0},{1}] {{'k':{0}}} gc.collect(0)
    memoryview({0}) pickle.loads(pickle.dumps({0})) vars({0})[{1}] {0}(name={1}) {0}.split()
""".split()
CLASS_USES = """
    cls() cls().first() cls.description() dir(cls) runtime.objc_getClass('Alpha')
    rt.ObjCClass('Alpha')() foundation.NSClassFromString('Alpha') runtime.class_copyMethodList(cls)
    runtime.class_getName(cls) runtime.class_getInstanceMethod(cls,'first') ns_from_py([cls])
    define('Beta',{},cls) runtime.object_getClass(cls) Seed().isKindOfClass_(cls)
""".split()

# For the laws. No selector that is made of these words is in one of ARC's method families.
MISLEADING_WORDS = """
    is set get remove contains indexOf cancel member objectForKey newer copyright initial allocate
    resolve responds perform Format Argument Arguments NoCopy Length length count size range
    ReturnValue WithState ForSelector objCType Value Selector retains released plain
""".split()
PLAIN_OBJECTS = [
    "'name'", "'a/b c.txt'", "'é😀'", "2", "1.5", "b'[1]'", "['b', 'a']", "{'name': 'a'}", "{1, 2}",
    "Seed()", "None",
]
# An encoding, a value of it, and CompiledEcho's method that returns such a first argument.
VALID_VALUES = [
    ("q", "-2**63", "long:spare:"), ("Q", "2**64-1", None), ("s", "-3", None), ("c", "True", None),
    ("d", "0.1", "double:spare:"), ("f", "1.5", None), ("@", "Seed()", "object:spare:"),
    ("@", "'a string too long to be tagged'", "object:spare:"), ("@", "None", "object:spare:"),
    ("#", "rt.NSObject", None), (":", "'count'", "selector:spare:"), ("r*", "b'text'", None),
    ("^v", "4096", "pointer:spare:"), ("{_NSRange=QQ}", "(1, 2)", "range:spare:"),
    ("{CGRect={CGPoint=dd}{CGSize=dd}}", "((1, 2), (3, 4))", None),
]
# fmt: on
