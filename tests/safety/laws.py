"""Two laws: a valid call is never refused, and a method acts the same under any name.

They are tried on every method of every built-in class, and on methods made for the purpose. What a
valid call returns becomes a receiver for later ones, so new classes need no list here.
"""

import itertools
import re
from collections import Counter

import steps
from findings import Difference, OutOfFuel, WrongRefusal
from props import compiled, define
from words import MEMORY, MISLEADING_WORDS, PLAIN_OBJECTS, VALID_VALUES

import pyobjrt as rt
from pyobjrt import _core, foundation, runtime

# These are valid only where they balance an earlier call.
BALANCES = re.compile(
    r"^(_?(try)?[rR]etain|release|autorelease|dealloc|drain|wait(UntilDate:)?|unlock\w*:?|\.cxx_\w+)$"
)
FAMILIES = [re.compile(f"({own}|copy|mutableCopy|new)(?![a-z])") for own in ("init", "alloc")]
ABSTRACT = runtime.class_getMethodImplementation(foundation.NSData, "length")
# No buffer or list is valid for memory that a method keeps, or whose size it is not told. Nor is
# any call known to be valid if nothing says what should follow the declared arguments.
UNCHECKABLE = re.compile(
    r"expected an address.* not (bytearray|list|None)|variable arguments cannot be checked"
)
# What these make refers to an argument that has died by the next call.
DANGLES = re.compile(r"Nonretained")
LONGEST_SPECIMEN = 300
SPECIMENS_PER_CLASS = 8
REPEATS = 3

aliases = itertools.count()
tally = Counter()


def valid(receiver, selector, *args):
    """The arguments are of the declared types. The method may throw, but it must be called."""
    tally["valid calls"] += 1
    try:
        return rt.send(receiver, selector, *args)
    except (rt.ObjCException, rt.UnrecognizedSelector, OutOfFuel):
        return None
    except Exception as error:
        if UNCHECKABLE.search(str(error)):
            return None
        raise WrongRefusal(f"{selector} was refused: {error!r}") from None


def picture(value):
    """What two equal outcomes have in common."""
    if isinstance(value, rt.Ref):
        return "Ref", picture(value.value)
    if isinstance(value, list | tuple):
        return [picture(each) for each in value]
    text = re.sub(r"0x[0-9a-f]+", "", repr(value))
    return (text, runtime._objc_rootRetainCount(value)) if steps.HOLDS["object"](value) else text


def outcome(make_call, name, kept):
    receiver, selector, *args = make_call()
    try:
        with rt.autoreleasepool():
            result = rt.send(receiver, name or selector, *args)
    except rt.ObjCException as error:
        result = error.name
    except Exception as error:
        result = type(error)
    kept.append((receiver, args, result))  # so that no address is used twice
    return picture([result, receiver, args])


def same_under(stem, make_call):
    """Compares an alias's outcome with the original's, if that is the same before and after it."""
    receiver, selector, *_ = make_call()
    cls = runtime.object_getClass(receiver)
    if cls is None or cls.__name__.startswith("NSKVONotifying_"):  # it may lose that class
        return
    method = runtime.class_getInstanceMethod(cls, selector)
    # One function stands in for every abstract method, so under a new name it is none of them.
    if method is None or runtime.method_getImplementation(method) == ABSTRACT:
        return
    # ARC's families go by name, so an alias stays in its original's.
    family = FAMILIES[runtime.class_isMetaClass(cls)].match(selector)
    first, colon, rest = stem.partition(":")
    alias = f"{family[0] + '_' if family else ''}{first}{next(aliases)}{colon}{rest}"
    imp, types = runtime.method_getImplementation(method), runtime.method_getTypeEncoding(method)
    try:
        runtime.class_addMethod(cls, alias, imp, types)
    except Exception as error:
        raise WrongRefusal(f"{selector} could not be added as {alias}: {error!r}") from None
    tally["methods renamed"] += 1
    kept = []
    for _ in range(REPEATS):
        before, renamed, after = (outcome(make_call, name, kept) for name in (None, alias, None))
        if before != after or renamed == before:
            return
    raise Difference(f"{selector} gave {before}, but as {alias} it gave {renamed}")


def by_invocation(obj, selector, *args):
    signature = obj.methodSignatureForSelector_(selector)
    invocation = foundation.NSInvocation.invocationWithMethodSignature_(signature)
    invocation.selector = selector
    for index, argument in enumerate(args, 2):
        invocation[index] = argument
    invocation.invokeWithTarget_(obj)
    return invocation.result


def by_keywords(obj, selector, first, *rest):
    stem, *parts = selector.split(":")[:-1]
    names = (f"{part}__{index}" for index, part in enumerate(parts))
    return getattr(obj, stem)(first, **dict(zip(names, rest, strict=True)))


def by_forwarding(obj, selector, *args):
    front = define("Front", {"forwardingTargetForSelector_": lambda self, _: obj}, rt.NSObject)
    return rt.send(front(), selector, *args)


ROUTES = {
    "send": rt.send,
    "name": lambda obj, selector, *args: getattr(obj, selector.replace(":", "_"))(*args),
    "keywords": by_keywords,
    "imp": lambda obj, selector, *args: obj.methodForSelector_(selector)(obj, selector, *args),
    "invocation": by_invocation,
    "forwarding": by_forwarding,
}


def echo(self, _cmd, first, second):
    return first


def echoes(route, selector, encoding, value, compiled_name):
    """A user's method that returns its first argument does so by every route, whatever its name."""
    cls, types = define("Echo", {}, compiled().CompiledEcho), f"{encoding}@:{encoding}q"
    imp = runtime.class_getMethodImplementation(cls, compiled_name) if compiled_name else echo
    try:
        runtime.class_addMethod(cls, selector, imp, types)
        result = ROUTES[route](cls(), selector, value, 2**40)
    except Exception as error:
        raise WrongRefusal(f"{selector} was refused: {error!r}") from None
    if result != value:
        raise Difference(f"{selector} was given {value!r}, and gave {result!r}")


def zeros(encoding):
    code, _, _, count, element, members = _core.parse_type(encoding)
    parts = [element] * count if code == "[" else [member for _, member in members]
    return tuple(map(zeros, parts)) if code in "[{" else None if code in "@#:*^" else 0


class Writer(steps.Writer):
    """Its lines use no variables, so that any can be made part of a later one."""

    def __init__(self, namespace, source, tidy):
        super().__init__(namespace, source, tidy)
        self.last_call = None

    def learn(self):
        value, call = self.namespace["v0"], self.last_call
        self.namespace["v0"] = self.last_call = None
        name = type(value).__name__
        if call and len(call) < LONGEST_SPECIMEN and name in steps.FOUNDATION_CLASSES:
            known = steps.LEARNED.setdefault(name, [])
            known.append(call)
            if len(known) > SPECIMENS_PER_CLASS:
                known.remove(max(known, key=len))

    def valid_argument(self, selector, encoding):
        bare = encoding.lstrip("rnNoORV")
        if bare.startswith("{"):
            return repr(zeros(bare))
        if bare == "^@":
            is_array = encoding[0] == "r" or re.search(r"bjects:|Keys:", selector)
            return "['a', 'b', 'c', 'd']" if is_array else "rt.Ref()"
        if bare[0] == "^" and bare[1] not in "v?" and _core.parse_type(bare[1:])[2]:
            return f"[{zeros(bare[1:])!r}] * 64"
        return {
            "value": lambda: self.specimen()[1] if self.chance(0.3) else self.pick(PLAIN_OBJECTS),
            "callable": lambda: "(lambda *a: 0 if fuel() else 1)",
            "class": lambda: "foundation.NSString",
            "selector": lambda: repr("isEqual:" if selector.count(":") > 1 else "self"),
            "text": lambda: repr("i" if "Type" in selector else "text"),
            "bool": lambda: self.pick(["True", "False"]),
            "float": lambda: self.pick(["0.0", "1.5"]),
            "integer": lambda: self.pick("0123"),
            "memory": lambda: "None" if bare[:2] in ("^?", "^{") else "bytearray(256)",
        }.get(steps.argument_kind(selector, encoding), lambda: None)()

    def call(self, is_compared):
        """The receiver, selector and arguments of a call to a built-in method, as text."""
        if self.chance(0.65):
            name, receiver = self.specimen()
            found = self.method_of(steps.FOUNDATION_CLASSES[name])
        else:
            receiver = self.pick(steps.BUILT_IN_CLASSES)
            found = self.method_of(runtime.object_getClass(eval(receiver, self.namespace)))
        if not found or BALANCES.search(found[0]):
            return None
        selector, encodings = found
        if is_compared and steps.WAITS.search(selector):  # what a wait runs differs each time
            return None
        arguments = [
            self.pick(MEMORY)
            if is_compared and steps.argument_kind(selector, each) == "memory"
            else self.valid_argument(selector, each)
            for each in encodings
        ]
        return (
            None
            if None in arguments
            else (selector, ", ".join([receiver, repr(selector), *arguments]))
        )

    def name(self, count):
        words = [
            self.pick(MISLEADING_WORDS) + self.pick(MISLEADING_WORDS) for _ in range(count or 1)
        ]
        return "".join(f"{word}:" for word in words) if count else words[0]

    def expression(self):
        if self.chance(0.1):
            encoding, value, method = self.pick(VALID_VALUES)
            route, method = self.pick(list(ROUTES)), method if self.chance(0.5) else None
            if (route, encoding) == ("invocation", "^v"):
                route = "send"  # an invocation takes no address from Python
            return f"echoes({route!r}, {self.name(2)!r}, {encoding!r}, {value}, {method!r})"
        compares = self.chance(0.4)
        while not (found := self.call(compares)) or not self.is_tidy_enough(found[1]):
            pass
        selector, call = found
        if compares:
            return f"same_under({self.name(selector.count(':'))!r}, lambda: ({call}))"
        self.last_call = None if DANGLES.search(selector) else f"rt.send({call})"
        return f"valid({call})"

    def line(self):
        self.learn()
        return f"v0 = {self.expression()}"
