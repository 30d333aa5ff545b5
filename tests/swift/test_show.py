"""What is drawn agrees with what Swift itself reports."""

import pytest

from pyobjrt.pictures.model import Strip

pytestmark = pytest.mark.needs_swift

TYPES = """
protocol Shape { func area() -> Double; var corners: Int { get } }
protocol Named: AnyObject { func name() -> String }
struct Square: Shape { var side = 2.0; func area() -> Double { 4 }; var corners: Int { 4 } }
struct Mixed: Shape {
    var flag = true, count: Int32 = 7, text = "x", small: UInt8 = 9
    func area() -> Double { 0 }; var corners: Int { 0 }
}
struct Watcher { weak var animal: Animal? }
enum Token { case end, number(Int), truth(Bool), comma }
class Animal: Named { final var legs = 4; func name() -> String { "" }; func eat() {} }
class Dog: Animal { let tricks: Int16 = 2; override func eat() {}; func fetch() {} }
class Box<T> { let content: T; init(_ content: T) { self.content = content } }
func address<T>(_ it: T) -> String { "0x" + String(unsafeBitCast(it, to: UInt.self), radix: 16) }
func bytes<T>(_ value: T) -> [UInt8] { withUnsafeBytes(of: value, Array.init) }
"""


def parts(picture):
    (diagram,) = picture._diagrams()
    return {part.key: part for part in diagram.parts()}


def rows(picture, key):
    return [each.cells for each in parts(picture)[key].rows]


def summary(picture):
    return picture._diagrams()[0].summary


def bit_fields(picture):
    (strip,) = (part for part in parts(picture).values() if isinstance(part, Strip))
    return {each.name: each.value for each in strip.fields}


def test_counts_follow_each_kind_of_reference(swift):
    counts = "_getRetainCount(dog), _getUnownedRetainCount(dog), _getWeakRetainCount(dog)"
    report = f"show(dog); print({counts})"
    steps = ["let dog = Dog()", "let second = dog", "unowned let loose = dog"]
    steps += ["weak var first = dog", "weak var another = dog"]
    pictures, printed = swift(TYPES + "".join(f"{step}\n{report}\n" for step in steps))

    reported = [tuple(map(int, line.split())) for line in printed]
    held_by_the_call = reported[0][0] - 1
    assert [strong - held_by_the_call for strong, _, _ in reported] == [1, 2, 2, 2, 2]
    for picture, (strong, unowned, weak) in zip(pictures, reported, strict=True):
        counts = {"strong": strong - held_by_the_call, "unowned": unowned, "weak": weak}
        if "table" in parts(picture):
            assert rows(picture, "table")[1:] == [(name, str(n)) for name, n in counts.items()]
        else:
            assert bit_fields(picture)["StrongExtraRefCount"] == str(counts["strong"] - 1)
            assert bit_fields(picture)["UnownedRefCount"] == str(unowned)
        assert summary(picture).startswith(f"strong {counts['strong']}, unowned {unowned}")
    assert ["table" in parts(picture) for picture in pictures] == [False] * 3 + [True] * 2


def test_a_weak_reference_points_to_the_side_table(swift):
    cell = "let dog = Dog(); let watcher = Watcher(animal: dog); show(dog); show(watcher)\n"
    (dog, watcher), printed = swift(TYPES + cell + "print(address(dog)); print(address(Dog.self))")
    table = parts(dog)["table"].note
    assert rows(watcher, "layout")[0][2] == table == bit_fields(dog)["side table >> 3"]
    assert rows(dog, "table")[0] == ("object", printed[0])
    assert [parts(dog)["object"].note, parts(dog)["metadata"].note] == printed


def test_showing_neither_keeps_nor_frees_an_object(swift):
    pictures, printed = swift("""
        class Noisy { deinit { print("freed") } }
        show(Noisy())
        var kept: Noisy? = Noisy()
        show(kept); print("alive"); kept = nil; print("end")
    """)
    assert [summary(each) for each in pictures] == ["strong 1, unowned 1, weak 0"] * 2
    assert printed == ["freed", "alive", "freed", "end"]


def test_value_witnesses_agree_with_memory_layout(swift):
    names = ["Square", "Mixed", "Watcher", "Token", "Dog", "(Int8, Int)", "Int?", "(any Shape)"]
    cell = """
        func check<T>(_ type: T.Type) {
            show(type)
            let it = MemoryLayout<T>.self
            print(it.size, it.stride, it.alignment, _isPOD(type), _isBitwiseTakable(type))
        }
    """
    pictures, printed = swift(TYPES + cell + "".join(f"check({name}.self)\n" for name in names))
    labels = ["size", "stride", "alignment", "is trivial", "is bitwise takable"]
    for picture, line in zip(pictures, printed, strict=True):
        table = dict(rows(picture, "witnesses"))
        expected = line.replace("true", "yes").replace("false", "no").split()
        assert [table[label] for label in labels] == expected
        for name, target in table.items():
            if " value witness for " in target:
                assert target.startswith(f"{name} value witness")
    assert dict(rows(pictures[1], "witnesses"))["destroy"] == "destroy value witness for Mixed"
    assert dict(rows(pictures[3], "witnesses"))["getEnumTag"].endswith("witness for Token")


def test_extra_inhabitants_are_what_optionals_use(swift):
    cell = "show(Bool.self); show(Int.self)\n"
    cell += "print(MemoryLayout<Bool?>.size, MemoryLayout<Int?>.size)"
    pictures, printed = swift(cell)
    assert [dict(rows(each, "witnesses"))["extra inhabitants"] for each in pictures] == ["254", "0"]
    assert printed == ["1 9"]


def test_a_structs_fields_are_at_their_offsets(swift):
    paths = ", ".join(rf"\Mixed.{name}" for name in ("flag", "count", "text", "small"))
    cell = (
        f"show(Mixed()); for path in [{paths}] {{ print(MemoryLayout<Mixed>.offset(of: path)!) }}"
    )
    (picture,), printed = swift(TYPES + cell)
    fields = [each for each in rows(picture, "layout") if each[1] != "padding"]
    assert [offset for offset, _, _ in fields] == [f"+{line}" for line in printed]
    assert [value for _, _, value in fields] == ["true", "7", '"x"', "9"]
    assert ("+1", "padding", "3 bytes") in rows(picture, "layout")


def test_an_enums_cases_are_stored_as_drawn(swift):
    values = ["Token.number(0)", "Token.end", "Token.comma"]
    pictures, printed = swift(TYPES + "".join(f"show({v}); print(bytes({v}))\n" for v in values))
    for value, picture, line in zip(values, pictures, printed, strict=True):
        (current,) = (each.cells for each in parts(picture)["cases"].rows if each.tone)
        assert current[1] == value.removeprefix("Token").replace("(0)", "(zeros)")
        assert str(list(bytes.fromhex(current[2].replace("|", "")))) == line
        assert rows(picture, "layout") == [("value", value), ("bytes", current[2])]


def test_a_case_that_holds_a_reference_is_not_drawn_with_another_cases_bytes(swift):
    cell = "indirect enum List { case link(List), end }; show(List.self); print(bytes(List.end))"
    (picture,), (printed,) = swift(TYPES + cell)
    link, end = rows(picture, "cases")
    assert link == ("0", ".link(_)", "the payload, which is never zeros")
    assert str(list(bytes.fromhex(end[2]))) == printed


def test_a_vtable_names_inherited_and_overridden_methods(swift):
    cell = """
        show(Dog.self); show(Box(1.5)); let dog = Dog()
        let start = unsafeBitCast(dog, to: UnsafeRawPointer.self)
        print(withUnsafePointer(to: &dog.legs) { UnsafeRawPointer($0) - start })
    """
    (dog, box), printed = swift(TYPES + cell)
    assert [cells[1:] for cells in rows(dog, "metadata")[3:]] == [
        ("superclass", "Animal"),
        ("instance size", "26"),
        ("descriptor", "nominal type descriptor for Dog"),
        ("field offset", f"legs at +{printed[0]}"),
        ("vtable", "Animal.name() -> String"),
        ("vtable, override", "Dog.eat() -> ()"),
        ("vtable, override", "Dog.__allocating_init() -> Dog"),
        ("field offset", "tricks at +24"),
        ("vtable", "Dog.fetch() -> ()"),
    ]
    assert rows(dog, "metadata")[0] == ("-16", "destroyer", "Dog.__deallocating_deinit")
    assert ("+56", "generic argument", "type metadata for Double") in rows(box, "metadata")
    assert rows(box, "object")[-1] == ("+16", "content: Double", "1.5")


def test_a_class_with_a_superclass_from_a_library(swift):
    cell = "import Foundation\nclass Cat: NSObject { let lives = 9; func purr() {} }; show(Cat())"
    (cat,), _ = swift(cell)
    members = [cells[1:] for cells in rows(cat, "metadata")]
    assert members[-2:] == [("field offset", "lives at +16"), ("vtable", "Cat.purr() -> ()")]


def test_existential_containers(swift):
    cell = """
        let dog = Dog(), small: any Shape = Square()
        show(small); show(Mixed() as any Shape); show(dog as any Named)
        print(MemoryLayout<any Shape>.size / 8, MemoryLayout<any Named>.size / 8)
        print(address(Square.self), "0x" + String(2.0.bitPattern, radix: 16), address(dog))
    """
    (small, large, named), printed = swift(TYPES + cell)
    assert f"{len(rows(small, 'container'))} {len(rows(named, 'container'))}" == printed[0]
    metadata, side, dog = printed[1].split()
    assert rows(small, "container")[0] == ("+0", "value", side)
    assert rows(small, "container")[3] == ("+24", "metadata", metadata)
    assert rows(large, "container")[0][1] == "box"
    assert rows(named, "container")[0] == ("+0", "object", dog)
    assert [name for _, name in rows(small, "table Shape")] == [
        "protocol conformance descriptor for Square : Shape",
        "protocol witness for Shape.area() -> Double",
        "protocol witness for Shape.corners.getter : Int",
    ]


def test_anything_can_be_shown_and_text_stays_text(swift):
    values = ["()", "{ 1 }", "[1]", "[1: 2]", "Int?.none", "1 as Any", "Failure() as any Error"]
    values += ["[1] as any Collection<Int>", "Never.self", "Worker()", "Int.Type.self", "Label()"]
    cell = 'struct Failure: Error {}; actor Worker {}; struct Label { let text = "<b>é\\n😀" }\n'
    pictures, _ = swift(cell + "".join(f"show({value})\n" for value in values))
    pages = [each._repr_html_() for each in pictures]
    assert len(pages) == len(values)
    assert "&lt;b&gt;é\\n😀" in pages[-1] and "<b>" not in pages[-1]
