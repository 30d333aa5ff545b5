"""Pictures of the facts that `show` reported. `reader/` says what each fact is."""

from typing import Any

from pyobjrt.pictures import Visible
from pyobjrt.pictures.model import BitField, Card, Diagram, Link, Part, Row, Strip, Tone, row
from pyobjrt.pictures.words import counted
from pyobjrt.swift.toolchain import without_modules

Facts = dict[str, Any]

VALUE_WITNESSES = (
    "initializeBufferWithCopyOfBuffer",
    "destroy",
    "initializeWithCopy",
    "assignWithCopy",
    "initializeWithTake",
    "assignWithTake",
    "getEnumTagSinglePayload",
    "storeEnumTagSinglePayload",
    "getEnumTag",
    "destructiveProjectEnumData",
    "destructiveInjectEnumTag",
)
MOST_ROWS = 40
LONGEST = 72


def name_of(facts: Facts) -> str:
    return without_modules(facts["name"]) if "name" in facts else hex(facts["address"])


def spelled(data: list[int], size: int) -> str:
    words = (bytes(data[start : start + 8]).hex(" ") for start in range(0, len(data), 8))
    return " | ".join(words) + " …" * (size > len(data))


def card(key: str, title: str, rows: list[Row], tone: Tone, note: str = "") -> Card:
    return Card(key, title, rows, tone, note, most_rows=MOST_ROWS, longest=LONGEST)


def field_content(field: Facts) -> str:
    if "bytes" not in field:
        return counted(field["size"], "byte")
    if not field["is_strong"]:
        return hex(int.from_bytes(bytes(field["bytes"][:8]), "little"))
    if "(Opaque Value)" in field["value"]:  # what Swift prints for a built-in type
        return spelled(field["bytes"], field["size"])
    return without_modules(field["value"])


def field_rows(fields: list[Facts], start: int) -> list[Row]:
    rows = []
    for field in fields:
        if field["offset"] > start:
            rows.append(
                row(f"+{start}", "padding", counted(field["offset"] - start, "byte"), faint=True)
            )
        ownership = "" if field["is_strong"] else "weak or unowned "
        declared = f"{ownership}{field['name']}: {without_modules(field['type'])}"
        rows.append(row(f"+{field['offset']}", declared, field_content(field), key=field["name"]))
        start = max(start, field["offset"] + field["size"])
    return rows


def witness_card(metadata: Facts) -> Card:
    table = metadata["witnesses"]
    functions = zip(VALUE_WITNESSES, table["functions"], strict=False)
    rows = [row(name, name_of(function)) for name, function in functions]
    numbers = [row(name, table[name], tone=Tone.GREEN) for name in ("size", "stride", "alignment")]
    flags = ("is_trivial", "is_bitwise_takable", "fits_inline")
    numbers += [row(name.replace("_", " "), "yes" if table[name] else "no") for name in flags]
    numbers.append(row("extra inhabitants", table["extra_inhabitants"]))
    rows[8:8] = numbers  # an enum's own witnesses follow them in memory
    return card("witnesses", "Value witness table", rows, Tone.TEAL, name_of(table["table"]))


def member_row(member: Facts) -> Row:
    offset = f"+{member['offset']}"
    if "field" in member:
        return row(offset, "field offset", f"{member['field']} at +{member['field_offset']}")
    if "generic_argument" in member:
        return row(offset, "generic argument", name_of(member["generic_argument"]))
    if member["is_override"]:
        return row(offset, "vtable, override", name_of(member["method"]), tone=Tone.PURPLE)
    return row(offset, "vtable", name_of(member["method"]), tone=Tone.BLUE)


def metadata_card(metadata: Facts, *, whole: bool = True) -> Card:
    rows = [
        row("-8", "value witnesses", "", key="witnesses"),
        row("+0", "kind", f"{metadata['kind_word']:#x} ({metadata['kind']})"),
    ]
    if details := metadata.get("class"):
        rows.insert(0, row("-16", "destroyer", name_of(details["destroyer"])))
        rows += [
            row("+8", "superclass", without_modules(details["superclass"]) or "none"),
            row("+24", "instance size", details["instance_size"]),
            row("+40", "descriptor", name_of(details["descriptor"])),
            *map(member_row, details["members"] if whole else []),
        ]
    return card(
        "metadata", f"Metadata of {name_of(metadata)}", rows, Tone.BLUE, hex(metadata["address"])
    )


def case_cells(case: Facts, size: int) -> tuple[str, str]:
    if "bytes" not in case:
        return f".{case['name']}(_)", "the payload, which is never zeros"
    return f".{case['name']}{'(zeros)' * case['has_payload']}", spelled(case["bytes"], size)


def cases_card(facts: Facts) -> Card:
    size = facts["type"]["witnesses"]["size"]
    rows = [
        row(tag, *case_cells(case, size), tone=Tone.GREEN if tag == facts.get("tag") else None)
        for tag, case in enumerate(facts["type"]["cases"])
    ]
    cases = card("cases", "How each case is stored", rows, Tone.PURPLE)
    cases.header = ("tag", "case", "bytes")
    return cases


def layout_diagram(facts: Facts) -> Diagram:
    """A type, or a value that is not a reference."""
    metadata, table = facts["type"], facts["type"]["witnesses"]
    is_class, is_value = "class" in metadata, "bytes" in facts
    layout: list[Part] = []
    rows = field_rows(facts["fields"], 16 if is_class else 0)
    if is_class:
        rows[:0] = [row("+0", "metadata", "8 bytes"), row("+8", "refCounts", "8 bytes")]
    elif is_value and not rows:
        rows = [row("value", without_modules(facts["description"]))]
        rows.append(row("bytes", spelled(facts["bytes"], table["size"])))
    if rows:
        layout.append(
            card("layout", "An instance" if is_class else name_of(metadata), rows, Tone.GREEN)
        )
    if "cases" in metadata:
        layout.append(cases_card(facts))
    summary = f"size {table['size']}, stride {table['stride']}, alignment {table['alignment']}"
    if is_class:
        summary = f"a reference to {counted(metadata['class']['instance_size'], 'byte')}"
    if is_value:
        return Diagram(f"A value of {name_of(metadata)}", [layout], summary=summary)
    return Diagram(
        f"The type {name_of(metadata)}",
        [[metadata_card(metadata), *layout], [witness_card(metadata)]],
        [Link("metadata", "witnesses", row="witnesses")],
        summary,
    )


def count_strip(title: str, word: int) -> Strip:
    def bits(name: str, low: int, width: int, tone: Tone) -> BitField:
        return BitField(name, low, width, str(word >> low & (1 << width) - 1), tone)

    fields = [
        bits("UseSlowRC", 63, 1, Tone.GREY),
        bits("StrongExtraRefCount", 33, 30, Tone.GREEN),
        bits("IsDeiniting", 32, 1, Tone.RED),
        bits("UnownedRefCount", 1, 31, Tone.TEAL),
        bits("PureSwiftDealloc", 0, 1, Tone.GREY),
    ]
    if word >> 62 == 3:
        table = BitField("side table >> 3", 0, 62, hex((word & (1 << 62) - 1) << 3), Tone.PURPLE)
        fields[1:] = [bits("SideTableMark", 62, 1, Tone.GREY), table]
    return Strip(title, title, word, fields)


def object_diagram(facts: Facts) -> Diagram:
    table = facts.get("side_table")
    word = (table or facts)["word"]
    strong, unowned = (word >> 33 & (1 << 30) - 1) + 1, word >> 1 & (1 << 31) - 1
    rows = [
        row("+0", "metadata", name_of(facts["type"]), key="metadata"),
        row("+8", "refCounts", "in the side table" if table else "inline", key="counts"),
        *field_rows(facts["fields"], 16),
    ]
    own: list[Part] = [card("object", "HeapObject", rows, Tone.GREEN, hex(facts["address"]))]
    others: list[Part] = [metadata_card(facts["type"])]
    links = [Link("object", "metadata", row="metadata")]
    own.append(count_strip("refCounts", facts["word"]))
    notes = ["The unowned count includes one for all the strong references together."]
    if table:
        counts = [row("strong", strong), row("unowned", unowned), row("weak", table["weak"])]
        rows = [row("object", hex(table["object"])), *counts]
        others.append(card("table", "Side table", rows, Tone.PURPLE, hex(table["address"])))
        links.append(Link("object", "table", row="counts", tone=Tone.PURPLE))
        notes.append("The weak count includes one for the object's own memory.")
    summary = f"strong {strong}, unowned {unowned}, weak {table['weak'] if table else 0}"
    if word >> 63:
        summary, notes = "immortal: it is not counted", []
    return Diagram(f"An instance of {name_of(facts['type'])}", [own, others], links, summary, notes)


def existential_diagram(facts: Facts) -> Diagram:
    form, metadata = facts["form"], facts.get("type", {})
    is_inline = form == "opaque" and metadata["witnesses"]["fits_inline"]
    if form != "opaque":
        roles, summary = ["object" if form == "class" else "error box"], "one reference"
    elif is_inline:
        used = -(-metadata["witnesses"]["size"] // 8)
        roles = [*["value"] * used, *["unused"] * (3 - used), "metadata"]
        summary = "the value lies in the three-word buffer"
    else:
        roles = ["box", "unused", "unused", "metadata"]
        summary = "the value does not fit the three-word buffer, so it is in a box on the heap"
    roles += [f"{table['protocol']} witnesses" for table in facts["tables"]]
    rows = [
        row(
            f"+{8 * index}",
            role,
            "" if role == "unused" else hex(word),
            key=(index, role),
            faint=role == "unused",
        )
        for index, (role, word) in enumerate(zip(roles, facts["words"], strict=True))
    ]
    container = card(
        "container",
        "Existential container",
        rows,
        Tone.GREEN,
        without_modules(facts["description"]),
    )
    targets: list[Part] = [metadata_card(metadata, whole=False)] if metadata else []
    links = [Link("container", "metadata", row=rows[3 if form == "opaque" else 0].key)] * len(
        targets
    )
    for table, source in zip(
        facts["tables"], rows[len(rows) - len(facts["tables"]) :], strict=True
    ):
        entries = [
            row(f"+{8 * index}", name_of(each).partition(" in conformance ")[0])
            for index, each in enumerate(table["entries"])
        ]
        key = table["protocol"]
        targets.append(
            card(f"table {key}", f"Protocol witness table for {key}", entries, Tone.PURPLE)
        )
        links.append(Link("container", f"table {key}", row=source.key, tone=Tone.PURPLE))
    title = name_of(facts) if name_of(facts).startswith("Any") else f"any {name_of(facts)}"
    return Diagram(f"A value of {title}", [[container], targets], links, summary)


class Picture(Visible):
    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def _diagrams(self) -> list[Diagram]:
        if "object" in self.facts:
            return [object_diagram(self.facts["object"])]
        if "existential" in self.facts:
            return [existential_diagram(self.facts["existential"])]
        return [layout_diagram(self.facts)]
