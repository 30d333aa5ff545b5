"""The public headers compile in every dialect, and the library has all that they declare."""

import re
import subprocess

import pytest
from native_runner import toolchain_for

# What clang may refer to, although no header declares it.
COMPILER_SYMBOLS = {
    "__objc_personality_v0",
    "_objc_empty_cache",
    "objc_ehtype_vtable",
    "OBJC_EHTYPE_id",
    "OBJC_CLASS_$_NSObject",
    "OBJC_METACLASS_$_NSObject",
    "OBJC_IVAR_$_NSObject.isa",
    "OBJC_CLASS_$_Protocol",
}


@pytest.fixture(scope="module")
def toolchain(pytestconfig):
    return toolchain_for(pytestconfig.getoption("variant"))


def compile_headers(toolchain, tmp_path, suffix, *flags, arc=False, body=""):
    include = toolchain.kit.package / "include"
    headers = sorted([*include.glob("*.h"), *include.glob("objc/*.h")])
    source = tmp_path / f"headers{suffix}"
    source.write_text("".join(f"#include <{h.relative_to(include)}>\n" for h in headers) + body)
    command = toolchain.compile_command([str(source), *flags, "-o", str(tmp_path / "out")], arc=arc)
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return tmp_path / "out"


@pytest.mark.parametrize(
    ("suffix", "arc"), [(".c", False), (".cpp", False), (".m", False), (".m", True), (".mm", True)]
)
def test_headers_compile_without_warnings(toolchain, tmp_path, suffix, arc):
    body = """
        #if !TARGET_OS_OSX || TARGET_OS_IPHONE || OBJC_API_VERSION != 2
        #error Apple code would take the wrong branch
        #endif
        #if MAC_OS_X_VERSION_MIN_REQUIRED < MAC_OS_X_VERSION_10_15
        #error Apple code would take an old branch
        #endif
        NS_ASSUME_NONNULL_BEGIN
        typedef NS_OPTIONS(unsigned char, Options) { One = 1, Two = 2 };
        id _Nullable find(Options options) API_AVAILABLE(macos(10.15)) NS_SWIFT_NAME(find(_:));
        NS_ASSUME_NONNULL_END
        typedef char options_keep_their_width[sizeof(Options) == 1 ? 1 : -1];
        Options both = One | Two;
    """
    flags = ["-c", "-Wall", "-Wextra", "-Wcast-qual", "-Wconversion", "-Wshadow", "-Werror"]
    compile_headers(toolchain, tmp_path, suffix, *flags, arc=arc, body=body)


def test_library_exports_every_declared_symbol(toolchain, tmp_path):
    text = compile_headers(toolchain, tmp_path, ".c", "-E").read_text()
    declarations = re.findall(r'extern __attribute__\(\(visibility\("default"\)\)\)([^;]*);', text)
    declared = {
        re.search(r"(\w+)\s*(?:[(\[]|$)", declaration)[1]
        for declaration in declarations
        if "not available in arm64" not in declaration
    }
    assert {"objc_msgSend", "NXPtrPrototype", "_NSConcreteStackBlock"} <= declared
    library = toolchain.kit.lib / "libobjcrt.so"
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True).split()
    assert (declared | COMPILER_SYMBOLS) - set(symbols) == set()
