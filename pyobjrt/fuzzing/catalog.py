"""The calls that the fuzzer may make, with a recipe for each argument."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyobjrt.fuzzing import foundation_values
from pyobjrt.fuzzing.declared_types import Kind, Type, object_type
from pyobjrt.fuzzing.interfaces import Method, Parameter
from pyobjrt.fuzzing.public_api import Entry, PublicAPI, matches
from pyobjrt.fuzzing.recipes import Action, Call, Form, Recipe, Unsupported
from pyobjrt.fuzzing.unretained import unretained_parameters

MOST_PARAMETERS = 12
KEY_NAME = re.compile(r"key|path|property", re.IGNORECASE)
LENGTH_NAME = re.compile(r"len|size|count|^n$|num|capacity|max", re.IGNORECASE)
# An `id` with such a name must be something that its type does not say.
DISGUISED_NAME = re.compile(r"(^b|B)lock$|^imp$|mplementation$")
OPAQUE_TYPE = re.compile(r"Token$|Handle$")
OWNED_NAME = re.compile(r"_*(new|copy|mutableCopy|create)(?![a-z])")
# Every stand-in has these, so that it can be a target or an observer, or be observed.
STAND_IN_METHODS = [
    Method("", "fire", result="id _Nullable"),
    Method("", "fire:", result="id _Nullable", parameters=[Parameter("sender", "id")]),
    Method("", "name", result="NSString *"),
    Method("", "setName:", parameters=[Parameter("name", "NSString *")]),
    Method(
        *("", "observeValueForKeyPath:ofObject:change:context:", False, "void"),
        [Parameter("", text) for text in ("NSString *", "id", "NSDictionary *", "void *")],
    ),
]


def is_disguised(type: Type, name: str) -> bool:
    is_any = type.kind is Kind.OBJECT and not type.name
    return is_any and bool(DISGUISED_NAME.search(name) or OPAQUE_TYPE.search(type.spelling))


class Catalog:
    def __init__(self, api: PublicAPI, only: Sequence[str] = ()) -> None:
        self.api, self.interfaces = api, api.interfaces
        self.recipes: dict[object, Recipe] = {}
        self.calls = [Call(each, each.name) for each in (Action.DROP, Action.POP_POOL, Action.WAIT)]
        self.sends: dict[str, Call | None] = {}
        self.left_out: dict[str, str] = {}  # the reason, by the method's name
        self.makers = [entry for entry in api.entries if entry.made_class in api.classes]
        self.results = [entry.result for entry in api.entries]
        for entry in api.entries:
            if not only or matches(only, entry.receiver, entry.method.key):
                self.send(entry)
        for name in api.classes:
            is_wanted = not only or matches(only, name, "-start")
            if "NSOperation" in self.interfaces.ancestry(name) and is_wanted:
                self.add_running_of_operation(name)
        if any(recipe.is_key for recipe in self.recipes.values()):
            self.add_changing_stand_ins()

    def name_of(self, index: int) -> str:
        return self.calls[index].name if index < len(self.calls) else "no call"

    def add_running_of_operation(self, name: str) -> None:
        """Its caller leaves it alone while a queue runs it, or races would be the caller's."""
        if matches(self.api.skipped, name, "-start"):
            return
        operation = Parameter("operation", f"{name} * _Nonnull")
        adding = Method("NSOperationQueue", "addOperation:", parameters=[operation])
        if call := self.send(self.api.entry(adding.owner, adding), is_foundations=True):
            call.name, call.is_operation, call.is_awaited = f"-[{name} start]", True, True
        self.send(replace(self.api.entry(name, Method(name, "cancel")), is_listed=False))

    def add_changing_stand_ins(self) -> None:
        if stand_in := self.recipes.get((Form.STAND_IN, ())):
            receiver = self.add(Recipe(Form.OBJECT, stand_in.type, [stand_in]), "a stand-in")
            entry = self.api.entry("NSObject", STAND_IN_METHODS[3])
            entry = replace(entry, is_listed=False)
            call = Call(Action.SEND, "a change", entry, self.result(entry.result))
            call.arguments = [receiver, self.value(entry.parameters[0])]
            call.texts = ["[", " setName:", "]"]
            self.calls.append(call)

    def add(self, recipe: Recipe, *facts: object) -> Recipe:
        key = facts or (recipe.form, recipe.type, *recipe.parts, *recipe.labels, *recipe.calls)
        return self.recipes.setdefault((*key, recipe.is_key) if not facts else key, recipe)

    # Calls.

    def send(self, entry: Entry, *, is_foundations: bool = False) -> Call | None:
        """None if it cannot be called, or if its recipes lead back to itself."""
        key = f"{entry.name} {entry.parameters}" if is_foundations else entry.name
        if key not in self.sends:
            action = Action.INITIALIZE if entry.method.is_initializer else Action.SEND
            call = self.sends[key] = Call(
                action, entry.name, entry, is_operation=not is_foundations
            )
            self.calls.append(call)
            try:
                self.fill(call, entry)
            except Unsupported as reason:
                self.sends[key], call.is_operation, call.arguments = None, False, []
                if entry.is_listed and not is_foundations:
                    self.left_out[entry.name] = str(reason)
        return self.sends[key]

    def fill(self, call: Call, entry: Entry) -> None:
        method = entry.method
        if method.variadic not in ("", "list"):
            raise Unsupported("it takes variable arguments")
        if len(entry.parameters) > MOST_PARAMETERS:
            raise Unsupported(f"it takes more than {MOST_PARAMETERS} arguments")
        if any(parameter.is_consumed for parameter in method.parameters):
            raise Unsupported("it consumes an argument")
        if method.is_class_method or method.is_initializer:
            labels = [(entry.receiver, entry.receiver)]
            receiver = self.add(Recipe(Form.CLASS, Type(Kind.CLASS, "Class", "#"), labels=labels))
        else:
            receiver = self.object(object_type(entry.receiver), "its receiver")
        call.result = self.result(entry.result)
        call.arguments = [receiver, *self.arguments(entry)]
        keywords = [f" {word}" for word in re.findall(r"\w*:|\w+", method.selector)]
        call.texts = ["[", *keywords, "]"] if entry.parameters else ["[", f"{keywords[0]}]"]
        if method.variadic:
            call.arguments.append(self.zero(object_type(""), "nil"))
            call.texts.insert(-1, ", ")
        if method.is_initializer:
            call.texts[:2] = "[[", f" alloc]{call.texts[1]}"
        if entry.result.is_bridged:
            is_owned = self.is_owned(entry)
            call.texts[0] = ("CFBridgingRelease(" if is_owned else "(__bridge id)") + call.texts[0]
            call.texts[-1] += ")" * is_owned
        call.kept_parameters = [
            index
            for index in unretained_parameters(self.interfaces, entry)
            if (type := entry.parameters[index]).kind is Kind.OBJECT
            and type.name not in foundation_values.VALUES
        ]

    @staticmethod
    def is_owned(entry: Entry) -> bool:
        if entry.result.is_bridged and not entry.method.ownership:
            return bool(OWNED_NAME.match(entry.method.selector))
        return entry.method.ownership in ("owned", "initialized")

    def arguments(self, entry: Entry) -> Iterator[Recipe]:
        pairs = list(zip(entry.method.parameters, entry.parameters, strict=True))
        lengths = [
            type.kind is Kind.INTEGER and bool(LENGTH_NAME.search(parameter.name))
            for parameter, type in pairs
        ]
        has_buffer = False
        for index, (parameter, type) in enumerate(pairs):
            if has_buffer and lengths[index]:
                has_buffer = False
                yield self.add(Recipe(Form.LENGTH, type))
            elif type.kind is Kind.POINTER:
                has_buffer = any(lengths[index + 1 : index + 2])
                yield self.pointer(type, parameter.name, has_length=has_buffer)
            elif is_disguised(type, parameter.name):
                raise Unsupported(f"the type of `{parameter.name}` does not say what it must be")
            else:
                # Where nothing is declared, only a property is taken to allow nil.
                allows_nil = (
                    bool(entry.method.sets) if type.is_nullable is None else type.is_nullable
                )
                is_key = bool(KEY_NAME.search(parameter.name))
                type = replace(type, is_nullable=allows_nil and not parameter.is_nonnull)
                yield self.value(type, is_key=is_key)

    def result(self, type: Type) -> Recipe:
        """For what the code gives: a method's result, or a callback's argument."""
        if not type.encoding:
            raise Unsupported(f"values of the type `{type.spelling}` cannot be passed")
        form = {Kind.OBJECT: Form.OBJECT, Kind.BLOCK: Form.BLOCK}.get(type.kind, Form.NOTHING)
        type = replace(type, is_nullable=None, is_const=False)
        is_new = ("given", type) not in self.recipes
        recipe = self.add(Recipe(form, type), "given", type)
        if is_new and form is Form.BLOCK:
            self.add_invocation(recipe)
        return recipe

    def add_invocation(self, block: Recipe) -> None:
        result, *parameters = block.type.parts
        try:
            arguments = [
                self.pointer(each, "", has_length=False)
                if each.kind is Kind.POINTER
                else self.value(each)
                for each in parameters[: MOST_PARAMETERS + 1]
            ]
            call = Call(Action.INVOKE, f"a {block.type.spelling}", None, self.result(result))
        except Unsupported:
            return
        call.arguments = [block, *arguments]
        call.texts = ["", "(", *[", "] * (len(arguments) - 1), ")"] if arguments else ["", "()"]
        self.calls += [call] if len(arguments) <= MOST_PARAMETERS else []

    def answer(self, name: str, entry: Entry | None, result: Type, given: tuple[Type, ...]) -> Call:
        """What a stand-in's method or one of our blocks does."""
        arguments = [self.result(object_type("")), *map(self.result, given)]
        if result.kind in (Kind.VOID, Kind.POINTER) or not self.can_make(result):
            if result.is_nullable is False or not result.encoding or result.kind is Kind.STRUCT:
                raise Unsupported(f"a callback would have to return a `{result.spelling}`")
            recipe = self.zero(result, "" if result.kind is Kind.VOID else "0")
        else:
            recipe = self.value(result)
        call = Call(Action.ANSWER, name, entry, recipe, arguments, is_operation=False)
        self.calls.append(call)
        return call

    # Values.

    def can_make(self, type: Type) -> bool:
        try:
            self.value(type)
        except Unsupported:
            return False
        return True

    def zero(self, type: Type, code: str) -> Recipe:
        return self.add(Recipe(Form.ZERO, type, labels=[(code, "0")]))

    def value(self, type: Type, *, is_key: bool = False) -> Recipe:
        try:
            return self.present_value(type, is_key)
        except Unsupported:
            if type.is_nullable and type.encoding and type.kind is not Kind.STRUCT:
                return self.zero(type, "nil" if type.encoding[0] == "@" else "NULL")
            raise

    def present_value(self, type: Type, is_key: bool) -> Recipe:
        recipe = Recipe(Form.LABEL, type, is_nullable=bool(type.is_nullable))
        match type.kind:
            case Kind.OBJECT:
                return self.object(type, "an argument", is_key=is_key)
            case Kind.INTEGER | Kind.REAL:
                recipe.form = Form[type.kind.name]
            case Kind.BOOLEAN:
                recipe.labels = [("NO", "0"), ("YES", "1")]
            case Kind.ENUM if type.constants:
                recipe.labels = [(name, str(value % 2**64)) for name, value in type.constants]
                bits = [value for _, value in type.constants if value.bit_count() == 1]
                if re.search(r"Option|Mask|Flag", type.spelling) or (
                    len(bits) > 2 and all(value != 3 for _, value in type.constants)
                ):
                    recipe.form = Form.OPTIONS
            case Kind.CLASS:
                classes = (*self.api.classes, "NSObject", "NSString")
                if not (names := [name for name in classes if self.fits(name, type)]):
                    raise Unsupported(f"no public class adopts {', '.join(type.protocols)}")
                recipe.form, recipe.labels = Form.CLASS, [(f"{n}.class", n) for n in names]
            case Kind.SELECTOR:
                names = ["fire:", "fire", *self.api.named_selectors]
                recipe.form, recipe.labels = Form.SELECTOR, [(f"@selector({n})", n) for n in names]
            case Kind.STRUCT if all(part.encoding[:1] not in ("@", "^") for part in type.parts):
                recipe.form, recipe.parts = Form.STRUCT, [self.value(part) for part in type.parts]
            case Kind.BLOCK:
                if known := self.recipes.get((Form.BLOCK, type)):
                    return known
                recipe.form = Form.BLOCK
                recipe.calls = [self.answer("a block", None, type.parts[0], type.parts[1:])]
                return self.add(recipe, Form.BLOCK, type)
            case _:
                raise Unsupported(f"a `{type.spelling}` cannot be made")
        return self.add(recipe)

    def pointer(self, type: Type, name: str, *, has_length: bool) -> Recipe:
        target = type.parts[0]
        is_bytes = target.kind is Kind.VOID or (
            target.kind is Kind.INTEGER and target.encoding in ("c", "C")
        )
        if is_bytes and target.is_const and (has_length or target.encoding == "c" or "key" in name):
            return self.add(Recipe(Form.C_STRING, type))
        if is_bytes and has_length:
            return self.add(Recipe(Form.BUFFER, type))
        if target.kind is Kind.VOID and re.search(r"context|info|data", name, re.IGNORECASE):
            return self.zero(type, "NULL")
        is_plain = target.encoding and target.kind not in (Kind.POINTER, Kind.BLOCK, Kind.OTHER)
        if is_plain and not (is_bytes or has_length or target.is_const or target.is_bridged):
            parts = [self.result(target)]
            return self.add(Recipe(Form.OUT, type, parts, is_nullable=bool(type.is_nullable)))
        if type.is_nullable and not has_length:
            return self.zero(type, "NULL")
        raise Unsupported(f"nothing says what a `{type.spelling}` must point to")

    def fits(self, cls: str, type: Type) -> bool:
        is_kind = not type.name or type.name in self.interfaces.ancestry(cls)
        return is_kind and set(type.protocols) <= set(self.interfaces.protocols_of(cls))

    def object(self, type: Type, role: str, *, is_key: bool = False) -> Recipe:
        """Its parts are the ways to make one, the simplest first."""
        if not (recipe := self.recipes.get((Form.OBJECT, type, is_key))):
            recipe = Recipe(Form.OBJECT, type, is_nullable=bool(type.is_nullable))
            recipe.labels = [("", name) for name in type.protocols]
            self.add(recipe, Form.OBJECT, type, is_key)
            recipe.parts = [recipe]  # so that a class which takes its own kind is not refused
            recipe.parts = list(self.ways_to_make(type, is_key))
        # A callback, or a method that returns id, may yet give one of the code's own classes.
        may_be_given = type.name in self.api.classes or any(
            self.fits(given.name, type) for given in self.results
        )
        if not (recipe.parts or may_be_given):
            name = type.name or f"id<{', '.join(type.protocols)}>"
            raise Unsupported(f"nothing public makes the {name} for {role}")
        return recipe

    def ways_to_make(self, type: Type, is_key: bool) -> Iterator[Recipe]:
        is_any = type.name in ("", "NSObject")
        own_protocols = [name for name in type.protocols if self.interfaces.protocols[name].path]
        if is_any and len(own_protocols) == len(type.protocols):
            yield self.stand_in(type.protocols)
        yield from foundation_values.recipes(self, type, is_key)
        calls = [self.send(entry) for entry in self.makers if self.fits(entry.made_class, type)]
        if made := [call for call in calls if call]:
            yield from [self.add(Recipe(Form.MADE, type, calls=made))] * (2 if is_any else 1)

    def stand_in(self, protocols: tuple[str, ...]) -> Recipe:
        if known := self.recipes.get((Form.STAND_IN, protocols)):
            return known
        names = self.interfaces.with_inherited(list(protocols))
        type = object_type(f"FuzzStandIn{'_'.join(protocols)}", protocols=protocols)
        recipe = Recipe(Form.STAND_IN, type, labels=[("", name) for name in protocols])
        self.add(recipe, Form.STAND_IN, protocols)
        containers = [each for name in names if (each := self.interfaces.protocols[name]).path]
        methods = {each.key: each for each in STAND_IN_METHODS}
        methods |= {key: each for protocol in containers for key, each in protocol.methods.items()}
        for method in methods.values():
            entry = self.api.entry("NSObject", method)
            if not (method.is_class_method or method.is_initializer or method.variadic):
                try:
                    recipe.calls.append(
                        self.answer(entry.name, entry, entry.result, entry.parameters)
                    )
                except Unsupported:  # sending it is then an exception, and so a rejected input
                    continue
        return recipe
