"""What an image's debug information says of its variables. Without any, nothing is found."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pyobjrt.inspect._memory import WORD, read_word

if TYPE_CHECKING:
    from pyobjrt.compiling.debug_information import DebugInformation

MOST_FRAMES = 16
FRAME_POINTERS = ([0x56], [0x6D])  # DW_OP_reg6, which is rbp, and DW_OP_reg29
ALIASES = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_enumeration_type")
# For each DW_AT_encoding, the type encodings of its sizes.
INTEGERS, UNSIGNED = {1: "c", 2: "s", 4: "i", 8: "q"}, {1: "C", 2: "S", 4: "I", 8: "Q"}
SCALARS = {2: {1: "B"}, 4: {4: "f", 8: "d"}, 5: INTEGERS, 6: INTEGERS, 7: UNSIGNED, 8: UNSIGNED}


class Variable(NamedTuple):
    """A variable of compiled code that holds a pointer."""

    name: str
    address: int  # of the variable itself


class Member(NamedTuple):
    name: str
    offset: int
    encoding: str  # empty if it has none that a picture could show


def image_at(address: int) -> "tuple[DebugInformation | None, int]":
    from pyobjrt.compiling import loader, symbolizer

    content, offset = loader.debug_content_at(address)
    return symbolizer.read_image(content), offset


def symbol_at(address: int) -> str:
    image, offset = image_at(address)
    return image.function(offset) if image else ""


def attribute(entry: Any, name: str, default: Any = None) -> Any:
    found = entry.attributes.get(f"DW_AT_{name}")
    return default if found is None else found.value


def name_of(entry: Any) -> str:
    return str(attribute(entry, "name", b"").decode(errors="replace"))


def type_of(entry: Any) -> Any:
    """Without its typedefs and qualifiers. None stands for void."""
    while "DW_AT_type" in entry.attributes:
        entry = entry.get_DIE_from_attribute("DW_AT_type")
        if entry.tag not in ALIASES:
            return entry
    return None


def members_of(struct: Any) -> list[Member]:
    return [
        Member(name_of(each), attribute(each, "data_member_location", 0), encoding_of(each))
        for each in (struct.iter_children() if struct else ())
        if each.tag == "DW_TAG_member"
    ]


def encoding_of(entry: Any) -> str:
    """That of its type. A pointer to any struct is taken for an object, which is safe."""
    kind = type_of(entry)
    if kind is None or "DW_AT_bit_size" in entry.attributes:
        return ""
    if kind.tag == "DW_TAG_pointer_type":
        return "@" if getattr(type_of(kind), "tag", "") == "DW_TAG_structure_type" else "^v"
    if kind.tag == "DW_TAG_structure_type":
        members = members_of(kind)
        fields = "".join(f'"{each.name}"{each.encoding}' for each in members)
        return f"{{?={fields}}}" if members and all(each.encoding for each in members) else ""
    return SCALARS.get(attribute(kind, "encoding"), {}).get(attribute(kind, "byte_size"), "")


@lru_cache(256)
def block_members(invoke: int) -> dict[int, tuple[Member, Member | None]]:
    """Each field of the block with this function by offset, and the last field of what it points
    to, which for a __block variable is the variable itself."""
    image, offset = image_at(invoke)
    for unit in image.candidates(offset) if image else ():
        if image and (parameter := image.blocks(unit).get(offset)):
            block = type_of(type_of(parameter))
            fields = [each for each in block.iter_children() if each.tag == "DW_TAG_member"]
            return {
                member.offset: (member, shared_variable(field))
                for member, field in zip(members_of(block), fields, strict=True)
            }
    return {}


def shared_variable(field: Any) -> Member | None:
    members = members_of(type_of(type_of(field))) if encoding_of(field) == "@" else []
    return members[-1] if any(each.name == "__forwarding" for each in members) else None


def contains(scope: Any, offset: int) -> bool:
    """A scope whose code is scattered has no simple bounds, and is taken to."""
    if "DW_AT_high_pc" not in scope.attributes:
        return "DW_AT_ranges" in scope.attributes
    return bool(0 <= offset - attribute(scope, "low_pc") < attribute(scope, "high_pc"))


def declarations_in(scope: Any, offset: int) -> Iterator[Any]:
    for entry in scope.iter_children():
        if entry.tag in ("DW_TAG_variable", "DW_TAG_formal_parameter"):
            yield entry
        elif entry.tag == "DW_TAG_lexical_block" and contains(entry, offset):
            yield from declarations_in(entry, offset)


def locate(entry: Any, frame: int, base: int) -> int | None:
    """Follows the few forms of location that unoptimized code has."""
    from elftools.dwarf.dwarf_expr import DWARFExprParser

    expression, address = attribute(entry, "location"), 0
    if not isinstance(expression, list):
        return None
    parser: Any = DWARFExprParser
    for step in parser(entry.cu.structs).parse_expr(expression):
        match step.op_name:
            case "DW_OP_fbreg" if frame:
                address = frame + step.args[0]
            case "DW_OP_addr":
                address = base + step.args[0]
            case "DW_OP_addrx":
                address = base + entry.dwarfinfo.get_addr(entry.cu, step.args[0])
            case "DW_OP_plus_uconst":
                address += step.args[0]
            case "DW_OP_deref":
                address = read_word(address)
            case _:
                return None
    return address


def pointer_variables(entries: list[Any], frame: int, base: int) -> Iterator[Variable]:
    for entry in entries:
        name = name_of(entry)
        is_users = name.isidentifier() and not name.startswith(("pyobjrt_", "_cmd"))
        if is_users and encoding_of(entry) == "@" and (address := locate(entry, frame, base)):
            yield Variable(name, address)


def frame_variables(frame: int, return_address: int) -> list[Variable]:
    """The pointer variables of the function that has this frame pointer, those of its callers as
    far as they have debug information, and then the globals of their files."""
    local: list[Variable] = []
    static: list[Variable] = []
    for _ in range(MOST_FRAMES):
        image, offset = image_at(return_address - 1)
        tops = (unit.get_top_DIE() for unit in (image.candidates(offset) if image else ()))
        scopes = (each for top in tops for each in top.iter_children())
        function = next(
            (s for s in scopes if s.tag == "DW_TAG_subprogram" and contains(s, offset)), None
        )
        if not image or not function or attribute(function, "frame_base") not in FRAME_POINTERS:
            break
        base, line = return_address - 1 - offset, image.place(offset)[1]
        # One that is declared further down holds only what was on the stack before.
        reached = [
            each
            for each in declarations_in(function, offset)
            if attribute(each, "decl_line", 0) <= line
        ]
        local += pointer_variables(reached, frame, base)
        static += pointer_variables(list(declarations_in(function.get_parent(), offset)), 0, base)
        frame, return_address = read_word(frame), read_word(frame + WORD)
    return list(dict.fromkeys(local + static))
