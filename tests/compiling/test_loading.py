import ctypes
import subprocess
import threading
from pathlib import Path

import pytest

import pyobjrt as rt
from pyobjrt import runtime
from pyobjrt.compiling import LoadError, Source, build, loader, translate
from pyobjrt.compiling.toolchain import system_library

HEAD = "#import <objc/NSObject.h>\n"


def class_source(name, value, parent="NSObject", head=HEAD):
    return f"""{head}
    @interface {name} : {parent}
    @end
    @implementation {name}
    - (int)value {{ return {value}; }}
    @end
    """


def interface(name, ivars=""):
    return f"{HEAD}@interface {name} : NSObject {{ @public {ivars} }}\n- (int)value;\n@end\n"


def shared(path, source, *flags):
    return build([Source(source)], path, shared=True, flags=list(map(str, flags)))


def test_an_image_offers_its_classes_protocols_and_functions():
    image = rt.compile(
        class_source("Offered", 1)
        + "@protocol Offering @end id protocol(void) { return @protocol(Offering); }"
        + "int add(int a, int b) { return a + b; }",
        flags=["-O2"],
    )
    assert image.Offered().value() == 1
    assert image.Offered is rt.ObjCClass("Offered")
    assert image.Offering is runtime.objc_getProtocol("Offering")
    assert list(image.classes) == ["Offered"]
    assert "Offered" in dir(image)
    assert image.library.add(2, 3) == 5
    with pytest.raises(AttributeError, match=r"Oferred.*its classes: Offered"):
        _ = image.Oferred


def test_the_newest_definition_takes_the_name_and_later_images_link_to_it():
    first = rt.compile(class_source("Again", 1))
    old = first.Again()
    second = rt.compile(class_source("Again", 2))
    child = rt.compile(
        class_source("AgainChild", "[super value] * 10", "Again", interface("Again"))
    )
    assert (old.value(), first.Again().value(), second.Again().value()) == (1, 1, 2)
    assert rt.ObjCClass("Again") is second.Again
    assert child.AgainChild().value() == 20


def test_the_same_source_gives_a_fresh_copy_each_time():
    source = class_source("Counting", "++count", head=HEAD + "int count;")
    first, second = rt.compile(source), rt.compile(source)
    assert [first.Counting().value(), first.Counting().value()] == [1, 2]
    assert second.Counting().value() == 1
    assert runtime.class_getImageName(first.Counting) != runtime.class_getImageName(second.Counting)


def test_compiled_code_subclasses_a_python_class_and_reads_its_ivar():
    class Scripted(rt.NSObject):
        padding = rt.objc_ivar(int)
        count = rt.objc_ivar(int)

        @rt.objc_method
        def value(self) -> ctypes.c_int:
            return 5

    head = interface("Scripted", "long count;")
    child = rt.compile(class_source("Built", "[super value] + count", "Scripted", head)).Built()
    child.count = 30
    assert isinstance(child, Scripted)
    assert child.value() == 35


def test_an_exported_exception_type_of_a_python_class_matches():
    class Thrown(rt.NSObject):
        pass

    image = rt.compile(
        HEAD + "__attribute__((objc_exception)) @interface Thrown : NSObject @end\n"
        "int catches(void) { @try { @throw [Thrown new]; } @catch (Thrown *e) { return 1; } }"
    )
    assert image.library.catches() == 1


def test_functions_come_from_the_newest_image_but_never_displace_the_c_librarys():
    rt.compile("int shared_number(void) { return 1; }")
    own = rt.compile(
        "int shared_number(void) { return 2; } int getppid(void) { return -5; }"
        "int call(void) { return getppid(); }"
    )
    user = rt.compile(
        "int shared_number(void), getppid(void);"
        "int call(void) { return getppid() < 0 ? 0 : shared_number(); }"
    )
    assert (own.library.call(), user.library.call()) == (-5, 2)


def test_load_precedes_constructors_and_runs_outside_the_loaders_lock():
    events = []

    class Witness(rt.NSObject):
        @rt.objc_classmethod
        def note_(cls, step: int) -> None:
            other = threading.Thread(target=ctypes.CDLL, args=["libutil.so.1"])
            other.start()
            other.join()
            events.append(step)

    rt.compile(f"""{HEAD}
    @interface Witness : NSObject + (void)note:(long)step; @end
    __attribute__((constructor(101))) static void construct(void) {{ [Witness note:2]; }}
    @interface Loaded : NSObject @end
    @implementation Loaded + (void)load {{ [Witness note:1]; }} @end
    """)
    assert events == [1, 2]


def test_an_exception_in_load_is_raised_and_later_images_still_load():
    with pytest.raises(rt.ObjCException):
        rt.compile(f"""{HEAD}
        @interface Throwing : NSObject @end
        @implementation Throwing + (void)load {{ @throw [NSObject new]; }} @end
        """)
    assert rt.compile(class_source("AfterThrow", 1)).AfterThrow().value() == 1


def test_translate_gives_the_compilers_output():
    source = Source("id same(id object) { return object; }")
    assert "objc.retain" in translate(source, ["-S", "-emit-llvm"])
    assert "objc.retain" not in translate(source, ["-S", "-emit-llvm"], arc=False)


def test_errors_carry_the_sources_name_and_lines():
    with pytest.raises(rt.CompileError, match=r'my "cell":2:9: error.*nonsense'):
        rt.compile("\ufeff\nint x = nonsense;", name='my "cell"')


def test_a_class_that_nothing_defines_is_named_and_nothing_is_registered():
    with pytest.raises(rt.CompileError, match="the class Nowhere"):
        rt.compile(class_source("Orphan", 1, "Nowhere", interface("Nowhere")))
    assert runtime.objc_lookUpClass("Orphan") is None


def test_a_rebuilt_file_loads_anew_under_its_own_path(tmp_path):
    path = tmp_path / "é lib.so"
    for value in (1, 2):
        image = rt.load(shared(path, class_source("Rebuilt", value)))
        assert image.Rebuilt().value() == value
        assert runtime.class_getImageName(image.Rebuilt) == str(path)


def test_dependencies_beside_an_image_are_found_and_loaded_once(tmp_path):
    shared(tmp_path / "libbase.so", class_source("Needed", 4))
    (tmp_path / "plain.c").write_text("int plain(void) { return 3; }")
    subprocess.run(["cc", "-shared", "-o", "libplain.so", "plain.c"], cwd=tmp_path, check=True)
    head = interface("Needed") + "int plain(void);"
    source = class_source("Needy", "[super value] + plain()", "Needed", head)
    flags = [f"-L{tmp_path}", "-lbase", "-lplain", "-Wl,-rpath,$ORIGIN"]
    needy = shared(tmp_path / "needy.so", source, *flags)
    first, second = rt.load(needy), rt.load(needy)
    assert second.Needy().value() == 7
    assert first.Needy.superclass() is second.Needy.superclass()


def test_what_is_not_a_whole_image_raises(tmp_path, write):
    whole = shared(tmp_path / "whole.so", class_source("Cut", 1)).read_bytes()
    for size in range(4, len(whole), 499):
        with pytest.raises(LoadError, match="truncated"):
            rt.load(write("cut.so", whole[:size]))
    causes = {
        write("empty.so", ""): "not an ELF",
        write("source.m", HEAD): "not an ELF",
        write("foreign.so", whole[:18] + b"\x28\0" + whole[20:]): "another CPU",
        build([Source("int main(void) {}")], tmp_path / "program"): "--shared",
        system_library("libm.so.6"): "not an Objective-C image",
        "/dev/null": "not a file",
    }
    for path, cause in causes.items():
        with pytest.raises(LoadError, match=cause):
            rt.load(path)
    with pytest.raises(FileNotFoundError):
        rt.load(tmp_path / "missing.so")
    assert runtime.objc_lookUpClass("Cut") is None


def test_a_class_whose_weak_superclass_is_missing_is_left_out():
    image = rt.compile(
        """
        #import <objc/NSObject.h>
        __attribute__((weak_import)) @interface Gone : NSObject @end
        @interface Orphan : Gone @end
        @implementation Orphan @end
        @interface Present : NSObject @end
        @implementation Present @end
        """
    )
    assert list(image.classes) == ["Present"]


def test_loading_stops_before_the_process_runs_out_of_mappings(tmp_path, monkeypatch):
    def mappings():
        return Path("/proc/self/maps").read_text().count("memfd:pyobjrt")

    path, before = shared(tmp_path / "many.so", class_source("Many", 1)), mappings()
    limit = loader._mappings + 50
    monkeypatch.setattr(loader, "mapping_limit", lambda: limit)
    images = []
    with pytest.raises(LoadError, match="max_map_count"):
        images += (rt.load(path) for _ in range(50))
    assert 25 < mappings() - before <= 50
    assert rt.ObjCClass("Many")().value() == 1
