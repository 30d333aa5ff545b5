"""Writes random lines of Python that use, and misuse, the whole public interface.

The interface is discovered, not listed: every public callable of each module, and every method of
whatever object is at hand. Arguments are usually of the kind that the signature asks for, and
sometimes anything at all. Each line stores its result in one of a few variables for later lines.
"""

import dataclasses
import importlib
import inspect
import re

from words import (
    CLASS_USES,
    ENCODINGS,
    FLOATS,
    INTEGERS,
    KEY_PATHS,
    KEYS,
    MANAGERS,
    MEMORY,
    NAMES,
    ODDITIES,
    OPERATIONS,
    PROPERTY_OPTIONS,
    SELECTORS,
    SOURCES,
    SPECIMENS,
    TEXTS,
)

import pyobjrt as rt
from pyobjrt import foundation, runtime

MODULES = {
    "rt": "pyobjrt",
    "runtime": "pyobjrt.runtime",
    "foundation": "pyobjrt.foundation",
    "dispatch": "pyobjrt.foundation.dispatch",
    "seeing": "pyobjrt.inspect",
    "testing": "pyobjrt.testing",
}
VARIABLES = [f"v{number}" for number in range(16)]

# Raw addresses are documented as unsafe. `compile` and `explore` are slow, so they have writers of
# their own, which ask little of them. The rest only print, or need IPython.
LEFT_OUT = re.compile(r"^(from_address|compile|explore|load_ipython_extension|.*Print)$")
# The bytes that these take may hold addresses.
READS_ADDRESSES = re.compile(r"[oO]bjCType:|Pointer:")
# A descriptor is as raw as an address: any number may be one that the interpreter relies on.
TAKES_DESCRIPTOR = re.compile(r"FileDescriptor:")
# These visit all that earlier examples have left behind, so they are called less often.
WALKS_EVERYTHING = re.compile(r"\.(check|find_cycles|graph|holders|live_objects|object_graph)$")
# These often block. A timer interrupts any step that does, but that takes time, so they are rarer.
WAITS = re.compile(
    r"\brun(?!time)|\block|[sS]leep|[wW]ait|_sync|dispatch_apply|dispatch_once|synchronized|within"
    r"|availableData|readData"
)
# These may leave objects alive, as they would on Apple.
KEEPS = re.compile(
    r"[rR]etain|claim|Strong|setProperty|_Block_copy|destruct|Timer|[pP]erform|Thread|Observer|"
    r"observe|Port|dispatch_|Pool|pool|setClass|setSuperclass|[aA]lloc|release|Listener|Hook|"
    r"Handler|Preprocessor|Matcher|LoadImage|swizzle|exchange|Implementation|Method|threadDict|"
    r"setAssociated|Center|RunLoop|Lock|Condition|synchronized|"
    r"mutable\w+ValueFor|becomeCurrent|addOperation|addBarrier"
)

HOLDS = {
    "object": lambda value: isinstance(type(value), rt.ObjCClass),
    "class": lambda value: isinstance(value, rt.ObjCClass),
    "protocol": lambda value: isinstance(value, rt.ObjCProtocol),
    "Method": lambda value: type(value) is runtime.Method,
    "Ivar": lambda value: type(value) is runtime.Ivar,
    "Property": lambda value: type(value) is runtime.Property,
    "Weak": lambda value: type(value) is rt.Weak,
    "IMP": lambda value: type(value) is rt.IMP,
    "group": lambda value: type(value).__name__ == "OS_dispatch_group",
    "semaphore": lambda value: type(value).__name__ == "OS_dispatch_semaphore",
    "queue": lambda value: type(value).__name__ == "OS_dispatch_queue",
    "token": lambda value: type(value) is rt.autoreleasepool,
    "state": lambda value: type(value).__name__ == "State",
    "table": lambda value: type(value) in (runtime.NXHashTable, runtime.NXMapTable),
}

# The first pattern that is found in "name: annotation" gives a parameter's kind, or says that the
# parameter's own name is its kind.
PARAMETER_KINDS = [
    (re.compile(pattern), kind)
    for pattern, kind in [
        (r": (Method)", "Method"), (r": Ivar", "Ivar"), (r": Property", "Property"),
        (r": Weak", "Weak"), (r"Table", "table"), (r"^prototype", "prototype"), (r": Ref", "ref"),
        (r"^(protocol|addition|other|conformingTo)", "protocol"), (r": type|^cls", "class"),
        (r"^(types|encoding)", "encoding"), (r"^attributes: M", "attributes"),
        (r"^imp", "IMP"), (r"Callable|^fn|^function", "callable"), (r"^super", "super"),
        (r"^sel(ector)?:|^(a|b):", "selector"), (r"^queue", "queue"), (r"^(when|timeout)", "time"),
        (r"^(group|semaphore|predicate|token|state|block: Any)", "own"),
        (r"^(offset|alignment|size|layout|policy)", "own"),
        (r"^name", "name"), (r": str", "text"), (r": bool", "bool"), (r": int", "integer"),
        (r"^(obj|self|receiver)", "object"), (r"", "any"),
    ]
]  # fmt: skip
ENCODING_KINDS = {"@": "value", "@?": "callable", "#": "class", ":": "selector", "*": "text"}
ENCODING_KINDS |= dict.fromkeys("cB", "bool") | dict.fromkeys("fdD", "float")
ENCODING_KINDS |= dict.fromkeys("CsSiIlLqQ", "integer")


def parameter_kinds(function):
    if inspect.isbuiltin(function) and ") -> " in (function.__doc__ or ""):
        typed = function.__doc__.splitlines()[-1].partition(") -> ")[0]
        parameters = re.findall(r"(?<![*\w])\w+: \w+", typed)
    else:
        try:
            declared = inspect.signature(function).parameters.values()
        except ValueError:
            return ["any"]
        parameters = [f"{p.name}: {p.annotation}" for p in declared if p.kind <= 1]
    kinds = [next(kind for test, kind in PARAMETER_KINDS if test.search(p)) for p in parameters]
    return [
        p.partition(":")[0] if k == "own" else k for p, k in zip(parameters, kinds, strict=True)
    ]


def is_sequence_class(value):
    return isinstance(value, type) and issubclass(value, list | tuple)


def discover():
    functions, classes, records, seen = [], [], [], []
    for alias, module_name in MODULES.items():
        module = importlib.import_module(module_name)
        for name in getattr(module, "__all__", None) or dir(module):
            value = getattr(module, name)
            if isinstance(value, rt.ObjCClass):
                classes.append(f"{alias}.{name}")
            elif (
                callable(value)
                and not name.endswith("_")
                and value not in seen
                and not LEFT_OUT.match(name)
                and ": Address" not in (value.__doc__ or "")
                and not (isinstance(value, type) and issubclass(value, BaseException))
            ):
                seen.append(value)
                functions.append((f"{alias}.{name}", parameter_kinds(value)))
                if dataclasses.is_dataclass(value) or is_sequence_class(value):
                    records.append(f"{alias}.{name}")
    return functions, classes, records


def methods_of(cls):
    """The selector and argument encodings of each of the class's own methods."""
    return [
        (
            str(runtime.method_getName(method)),
            [
                runtime.method_copyArgumentType(method, index)
                for index in range(2, runtime.method_getNumberOfArguments(method))
            ],
        )
        for method in runtime.class_copyMethodList(cls)
    ]


FUNCTIONS, BUILT_IN_CLASSES, RECORDS = discover()
FOUNDATION_CLASSES = {
    name: rt.ObjCClass(name)
    for name in runtime.objc_copyClassNamesForImage(runtime.class_getImageName(foundation.NSString))
}
BUILT_IN_CLASSES += [
    f"rt.ObjCClass({name!r})"
    for name in sorted(FOUNDATION_CLASSES)
    if name.startswith("NS") and f"foundation.{name}" not in BUILT_IN_CLASSES
]
# Reading a long list of methods would be most of a step's cost.
BUILT_IN_METHODS = {
    side: methods_of(side)
    for cls in (rt.NSObject, *FOUNDATION_CLASSES.values())
    for side in (cls, runtime.object_getClass(cls))
}
# Expressions that have made an instance of a built-in class, by its name. See laws.py.
LEARNED = {"NSTaggedPointerString": ["ns_from_py('name')"]}


def argument_kind(selector, encoding):
    """None where any argument would be a raw address."""
    bare = encoding.lstrip("rnNoORV")
    if bare.startswith("{"):
        return "struct"
    if bare.startswith("^") or (bare == "*" and not encoding.startswith("r")):
        return None if READS_ADDRESSES.search(selector) else "memory"
    return ENCODING_KINDS.get(bare[:2]) or ENCODING_KINDS.get(bare[0])


class Writer:
    """Writes lines for the values now in `namespace`. A tidy one avoids what may leak."""

    def __init__(self, namespace, source, tidy):
        self.namespace, self.random, self.tidy = namespace, source, tidy
        self.depth = 0

    def pick(self, choices):
        return choices[int(self.random.random() * len(choices))]

    def chance(self, probability):
        return self.random.random() < probability

    def allows(self, name):
        if TAKES_DESCRIPTOR.search(name):
            return False
        return not WAITS.search(name) or (not self.depth and self.chance(0.2))

    def is_tidy_enough(self, text):
        return not (self.tidy and KEEPS.search(text))

    def held(self, kind):
        names = [name for name in VARIABLES if HOLDS[kind](self.namespace.get(name))]
        return self.pick(names) if names and self.chance(0.9) else None

    def specimen(self):
        """The name of a built-in class, and an expression for an instance."""
        name = self.pick(list(LEARNED))
        return name, self.pick(LEARNED[name])

    def method_of(self, cls):
        """The selector and argument encodings of one that the class has or inherits, or None."""
        while cls is not None:
            methods = BUILT_IN_METHODS.get(cls) or methods_of(cls)
            if methods and self.chance(len(methods) / (len(methods) + 3)):
                method = self.pick(methods)
                return method if self.allows(method[0]) else None
            cls = runtime.class_getSuperclass(cls)
        return None

    def callable(self):
        self.depth += 1
        if self.depth > 2 or self.chance(0.3):
            body = self.pick(["None", "a[0]", "1", "1 / 0", *VARIABLES[:3]])
        else:
            body = self.expression()
        self.depth -= 1
        return f"(lambda *a: {body} if fuel() else None)"

    def argument(self, kind):
        if kind != "memory" and self.chance(0.06):
            kind = "any"
        if self.depth and kind in ("object", "value", "any") and self.chance(0.4):
            return self.pick(["a[0]", "a[0]", "a[-1]"])
        if kind in HOLDS and (name := self.held(kind)):
            return name
        return self.fresh(kind)

    def fresh(self, kind):
        pick, argument = self.pick, self.argument
        match kind:
            case "any":
                if self.chance(0.6):
                    return pick(VARIABLES)
                return self.fresh(pick(["integer", "float", "text", "odd", "odd", "callable"]))
            case "value":
                return argument(pick(["object", "object", "object", "text", "integer", "list"]))
            case "list":
                return f"[{argument('object')}, {argument('text')}]"
            case "object" if self.chance(0.25):
                return pick(SPECIMENS)
            case "object" if self.chance(0.25):
                return self.specimen()[1]
            case "class" if self.chance(0.08):
                return f"runtime.objc_allocateClassPair({argument('class')}, {pick(NAMES)!r})"
            case "protocol" if self.chance(0.3):
                return f"runtime.objc_allocateProtocol({pick(NAMES)!r})"
            case "Method" if self.chance(0.5):
                return f"runtime.class_copyMethodList({argument('class')})[{pick([0, 1, 2, -1])}]"
            case "block":
                return f"rt.Block(taking({pick([0, 1])}, {self.callable()}))"
            case "object":
                return pick(["Seed()", "Seed()", f"ns_from_py({self.fresh('value')})"])
            case "class":
                return pick(BUILT_IN_CLASSES) if self.chance(0.15) else "Seed"
            case "protocol":
                return f"rt.ObjCProtocol({pick(['NSObject', 'NSCopying'])!r})"
            case "Method":
                return f"runtime.class_getInstanceMethod({argument('class')}, {pick(SELECTORS)!r})"
            case "Ivar" | "Property":
                return f"runtime.class_copy{kind}List({argument('class')})[{pick([0, 1, -1])}]"
            case "Weak":
                return f"rt.Weak({argument('object')})"
            case "IMP" | "callable":
                return self.callable()
            case "table":
                return f"runtime.NXCreate{pick(['Hash', 'Map'])}Table({argument('prototype')})"
            case "prototype":
                custom = f"runtime.NXHashTablePrototype({self.callable()}, {self.callable()})"
                return pick(["runtime.NXPtrPrototype", "runtime.NXStrPrototype", custom])
            case "attributes":
                return f"{{'T': {pick(ENCODINGS)!r}, {pick('RC&WNGSV')!r}: {pick(NAMES)!r}}}"
            case "super":
                return f"({argument('object')}, {argument('class')})"
            case "queue":
                return f"dispatch.dispatch_{pick(['get_global_queue', 'queue_create'])}()"
            case "struct":
                return f"({pick(INTEGERS)}, {pick(['0', '1', '2', '100', '2**64-1'])})"
            case "name":
                return repr(pick(pick([NAMES, SELECTORS])))
            case "text" | "selector" | "encoding":
                choices = {"text": TEXTS, "selector": SELECTORS, "encoding": ENCODINGS}[kind]
                return ascii(pick(choices))
        return pick(
            {
                "integer": INTEGERS,
                "float": FLOATS,
                "odd": ODDITIES,
                "bool": ["True", "False"],
                "memory": MEMORY,
                "ref": ["rt.Ref()"],
                "time": ["0", "1"],
                "group": ["dispatch.dispatch_group_create()"],
                "semaphore": ["dispatch.dispatch_semaphore_create(1)"],
                "predicate": ["dispatch.dispatch_once_t()"],
                "token": ["runtime.objc_autoreleasePoolPush()"],
                "state": ["None"],
                "offset": ["0", "8", "8", "16", "16", "24", "-8"],
                "alignment": ["0", "3", "3", "4", "64"],
                "size": ["0", "8", "8", "32"],
                "layout": ["None", "b'\\x01'", "b'\\xff'"],
                "policy": ["0", "1", "3", "0o1401", "0o1403"],
            }[kind]
        )

    def arguments(self, kinds):
        if self.chance(0.04):
            kinds = self.pick([kinds[:-1], [*kinds, "any"]])
        return [self.argument(kind) for kind in kinds]

    def function_call(self):
        name, kinds = self.pick(FUNCTIONS)
        if not self.allows(name) or (WALKS_EVERYTHING.search(name) and not self.chance(0.1)):
            return None
        return f"{name}({', '.join(self.arguments(kinds))})"

    def message(self):
        receiver = self.chance(0.75) and self.held(self.pick(["object", "object", "class"]))
        receiver = receiver or self.pick(BUILT_IN_CLASSES)
        try:
            method = self.method_of(runtime.object_getClass(eval(receiver, self.namespace)))
        except (rt.ObjCError, TypeError, ValueError):
            return f"{receiver}.description()"
        if method is None:
            return None
        selector, encodings = method
        kinds = [argument_kind(selector, encoding) for encoding in encodings]
        if None in kinds:
            return None
        arguments = self.arguments(kinds)
        if self.depth and self.chance(0.1):
            return f"rt.send_super(type(a[0]), a[0], {self.pick(SELECTORS)!r}, *a[1:])"
        if self.chance(0.5) or not re.fullmatch(r"(?!class$|raise$)[a-zA-Z][\w:]*", selector):
            return f"rt.send({', '.join([receiver, ascii(selector), *arguments])})"
        return f"{receiver}.{selector.replace(':', '_')}({', '.join(arguments)})"

    def attribute(self):
        target, name = self.argument("object"), self.pick([*KEYS, "extra"])
        if self.chance(0.3):
            target = self.pick(VARIABLES)
            name = self.pick([name, "value", "store", "address", "__class__", "__dict__"])
        value = self.argument("value")
        return self.pick(
            [f"({target}).{name}", f"setattr({target}, {name!r}, {value})"] * 3
            + [f"delattr({target}, {name!r})"]
        )

    def key_value(self):
        target, other, path = self.argument("object"), self.argument("object"), self.pick(KEY_PATHS)
        return self.pick(
            [
                f"foundation.observe({target}, {path!r}, {self.callable()})",
                f"({target}).addObserver_forKeyPath_options_context_({other}, {path!r}, 15, None)",
                f"({target}).removeObserver_forKeyPath_({other}, {path!r})",
                f"({target}).setValue_forKeyPath_({self.argument('value')}, {path!r})",
                f"({target}).valueForKeyPath_({self.pick([path, *SELECTORS])!r})",
            ]
        )

    def operation(self):
        template = self.pick(OPERATIONS)
        if self.chance(0.1):
            return f"within({self.pick(MANAGERS)}, {self.callable()})"
        if self.chance(0.15):
            return f"while_dying(Seed, {self.callable()})"
        if not self.allows(template):
            return None
        return template.format(*(f"({self.argument('any')})" for _ in range(3)))

    def race(self):
        if self.depth or not self.chance(0.5):
            return None
        use = self.callable()
        return self.pick(
            [
                f"on_thread({use})",
                f"racing({use}, {self.callable()})",
                f"given_up_meanwhile(lambda: {self.fresh('object')}, {use})",
                f"given_up_meanwhile(Seed, lambda obj: obj.{self.pick(KEYS)})",
                f"disposed_of_meanwhile({use})",
                f"disposed_of_meanwhile(lambda cls: {self.pick(CLASS_USES)})",
                f"left_elsewhere({use})",
                f"left_first({use})",
            ]
        )

    def member(self):
        if self.chance(0.35):
            declare = self.pick(["objc_property"] * 5 + ["objc_ivar"])
            return f"{self.pick(NAMES[3:7])!r}: rt.{declare}({self.pick(PROPERTY_OPTIONS)})"
        selector = self.pick(SELECTORS)
        function = f"taking({selector.count(':')}, {self.callable()})"
        decorator = self.pick(["", "", "rt.objc_method", "rt.objc_classmethod"])
        return f"{selector.replace(':', '_')!r}: {decorator}({function})"

    def definition(self):
        members = ", ".join(self.member() for _ in range(self.pick([1, 2, 4])))
        base = self.pick(
            [self.argument("class")] * 4
            + [f"rt.Category, of={self.argument('class')}", "rt.Protocol"]
            + [f"{self.argument('class')}, protocols=[{self.argument('protocol')}]"]
        )
        return f"define({self.pick(NAMES[:3])!r}, {{{members}}}, {base})"

    def slow_call(self):
        if self.depth or not self.chance(0.03):
            return None
        if self.chance(0.3):
            return f"testing.explore({self.callable()}, {self.callable()}, max_examples=2, seed=0)"
        source = self.argument("odd") if self.chance(0.3) else repr(self.pick(SOURCES))
        return f"rt.compile({source}, {self.argument('bool')}).Alpha"

    def expression(self):
        writers = [self.function_call] * 7 + [self.message] * 7 + [self.attribute] * 2
        writers += [self.operation] * 2 + [
            self.key_value,
            self.definition,
            self.race,
            self.slow_call,
            lambda: self.argument("object"),
        ]
        writers += [lambda: f"{self.argument('class')}()"]
        while (text := self.pick(writers)()) is None or not self.is_tidy_enough(text):
            pass
        return text

    def line(self):
        return f"{self.pick(VARIABLES)} = {self.expression()}"
