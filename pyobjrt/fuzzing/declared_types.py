"""Parses a type as clang prints it, such as `NSArray<NSString *> * _Nonnull`."""

import enum
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pyobjrt.fuzzing.interfaces import Interfaces

NULLABILITY = {"_Nonnull": False, "_Nullable": True, "_Nullable_result": True}
QUALIFIER = re.compile(
    r"\b(_Nonnull|_Nullable(_result)?|_Null_unspecified|const|volatile|(__)?restrict|__kindof"
    r"|__strong|__weak|__autoreleasing|__unsafe_unretained)\b"
)
ATTRIBUTE = re.compile(r"__attribute__ ?\(\((?:[^()]|\([^()]*\))*\)\)|\bNS_NOESCAPE\b")
SCALAR_CODES = {
    "char": "c",
    "signed char": "c",
    "short": "s",
    "int": "i",
    "long": "q",
    "long long": "q",
    "unsigned char": "C",
    "unsigned short": "S",
    "unsigned int": "I",
    "unsigned long": "Q",
    "unsigned long long": "Q",
    "float": "f",
    "double": "d",
}
BOOLEAN_CODES = {"BOOL": "c", "Boolean": "C", "bool": "B", "_Bool": "B"}
BRIDGED = re.compile(r"CF((?:Mutable)?(?:String|Array|Dictionary|Data|Set)|Number|Date|Type)Ref")


class Kind(enum.Enum):
    VOID = enum.auto()
    BOOLEAN = enum.auto()
    INTEGER = enum.auto()
    REAL = enum.auto()
    ENUM = enum.auto()
    STRUCT = enum.auto()  # its parts are its fields
    OBJECT = enum.auto()  # its parts are its generic arguments
    CLASS = enum.auto()
    SELECTOR = enum.auto()
    BLOCK = enum.auto()  # its parts are its result and then its parameters
    POINTER = enum.auto()  # its part is what it points to
    OTHER = enum.auto()  # with no encoding, unless it is passed as a pointer is


@dataclass(frozen=True)
class Type:
    kind: Kind
    spelling: str  # with no qualifiers, fit for a declaration
    encoding: str = ""
    name: str = ""  # of an object's class, which is empty for id
    protocols: tuple[str, ...] = ()
    parts: tuple["Type", ...] = ()
    constants: tuple[tuple[str, int], ...] = ()
    is_nullable: bool | None = None  # None if it is not declared
    is_const: bool = False
    is_bridged: bool = False  # a Core Foundation type


def split_list(text: str) -> list[str]:
    """At the commas that are in no brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "(<") - (character in ")>")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def without_generics(text: str) -> str:
    """The same length, with blanks for what is in angle brackets."""
    while (shorter := re.sub(r"<[^<>]*>", lambda inner: " " * len(inner[0]), text)) != text:
        text = shorter
    return text


def closing(text: str, start: int) -> int:
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "(<") - (text[at] in ")>")
        if depth == 0:
            return at
    return len(text)


def qualified(base: Type, qualifiers: str) -> Type:
    words = re.findall(r"\w+", qualifiers)
    stated = [NULLABILITY[word] for word in words if word in NULLABILITY]
    is_const = base.is_const or "const" in words
    return replace(base, is_nullable=[base.is_nullable, *stated][-1], is_const=is_const)


def object_type(name: str, *parts: Type, protocols: tuple[str, ...] = ()) -> Type:
    return Type(Kind.OBJECT, f"{name} *" if name else "id", "@", name, protocols, parts)


class TypeParser:
    """`bounds` says what `instancetype` and a class's type parameters stand for."""

    def __init__(self, interfaces: Interfaces, bounds: Mapping[str, str]) -> None:
        self.interfaces, self.bounds = interfaces, bounds
        self.open_names: set[str] = set()  # a struct may point to its own kind

    def parse(self, text: str) -> Type:
        text = ATTRIBUTE.sub("", text).strip()
        outline = without_generics(text)
        if caret := re.match(r"[^(]*(?:\(\^[^()]*)*(\(\^([^()*]*)\))\s*(?=\()", outline):
            end = closing(text, caret.end())
            parameters = [
                each for each in split_list(text[caret.end() + 1 : end]) if each != "void"
            ]
            result = text[: caret.start(1)] + text[end + 1 :]
            return qualified(self.block(result, parameters), caret[2])
        if "(" in outline or "[" in outline or "&" in outline:
            return Type(
                Kind.OTHER,
                " ".join(QUALIFIER.sub("", text).split()).replace(" )", ")"),
                "^v" if "(*" in outline else "",
            )
        if (star := outline.rfind("*")) >= 0:
            return qualified(self.pointer(text[:star]), text[star:])
        return qualified(self.named(text), outline)

    def block(self, result: str, parameters: list[str]) -> Type:
        parts = tuple(map(self.parse, [result, *parameters]))
        listed = ", ".join(part.spelling for part in parts[1:]) or "void"
        spelling = f"typeof({parts[0].spelling} (^)({listed}))"
        return Type(Kind.BLOCK, spelling, "@?", parts=parts)

    def pointer(self, text: str) -> Type:
        name = QUALIFIER.sub("", without_generics(text)).strip()
        if name in self.interfaces.class_names and name not in self.bounds:
            return self.object(name, text)
        target = self.parse(text)
        const = "const " * (target.is_const and target.kind is not Kind.OBJECT)
        return Type(Kind.POINTER, f"{const}{target.spelling} *", "^v", parts=(target,))

    def object(self, name: str, text: str) -> Type:
        """What follows the name is a list of types, or of protocols, or one of each."""
        parts: list[Type] = []
        protocols: list[str] = []
        end = -1
        while (start := text.find("<", end + 1)) >= 0:
            end = closing(text, start)
            for item in split_list(text[start + 1 : end]):
                is_type = item in self.bounds or item in self.interfaces.typedefs
                if re.fullmatch(r"\w+", item) and not is_type and item not in ("id", "Class"):
                    protocols.append(item)
                else:
                    parts.append(self.parse(item))
        return object_type(name, *parts, protocols=tuple(p for p in protocols if p != "NSObject"))

    def named(self, text: str) -> Type:
        spelling = " ".join(QUALIFIER.sub("", without_generics(text)).split())
        name = re.sub(r"^(struct|enum) ", "", spelling)
        if name == "id":
            return self.object("", text)
        if name == "Class":
            return Type(Kind.CLASS, name, "#", protocols=self.object("", text).protocols)
        if fixed := {"void": "v", "SEL": ":"}.get(name):
            return Type({"v": Kind.VOID, ":": Kind.SELECTOR}[fixed], name, fixed)
        if code := BOOLEAN_CODES.get(name):
            return Type(Kind.BOOLEAN, name, code)
        if code := SCALAR_CODES.get(name):
            return Type(Kind.REAL if code in "fd" else Kind.INTEGER, name, code)
        if bridged := BRIDGED.fullmatch(name):
            cls = "" if bridged[1] == "Type" else f"NS{bridged[1]}"
            return replace(object_type(cls), spelling=name, is_bridged=True)
        if name in self.open_names:
            return Type(Kind.OTHER, spelling)
        self.open_names.add(name)
        try:
            return self.defined(name, spelling)
        finally:
            self.open_names.remove(name)

    def defined(self, name: str, spelling: str) -> Type:
        interfaces = self.interfaces
        if name in self.bounds:
            return self.parse(self.bounds[name])
        if name in interfaces.enums:
            base, constants = interfaces.enums[name]
            code = self.parse(base or "int").encoding
            return Type(Kind.ENUM, spelling, code, constants=tuple(constants.items()))
        if name in interfaces.structs:
            parts = tuple(self.parse(each.type) for each in interfaces.structs[name])
            is_known = all(part.encoding for part in parts)
            encoding = f"{{{name}={''.join(part.encoding for part in parts)}}}"
            return Type(Kind.STRUCT, spelling, encoding if is_known else "", parts=parts)
        if name in interfaces.typedefs:
            return replace(self.parse(interfaces.typedefs[name]), spelling=spelling)
        return Type(Kind.OTHER, spelling)
