"""pyobjrt.runtime has what the headers declare, with documentation and true stubs."""

import ast
import inspect
import re
from pathlib import Path

import pytest
from capi import stubs

import pyobjrt
from pyobjrt import runtime

INCLUDE = Path(pyobjrt.__file__).parent / "include"
PUBLIC = "runtime message objc objc-sync objc-exception hashtable2 maptable objc-abi"

# What clang may refer to, beyond the public headers.
COMPILER_SYMBOLS = """
objc_alloc objc_allocWithZone objc_alloc_init objc_retain objc_release objc_autorelease
objc_retainAutorelease objc_retainBlock objc_storeStrong objc_autoreleaseReturnValue
objc_retainAutoreleaseReturnValue objc_retainAutoreleasedReturnValue
objc_claimAutoreleasedReturnValue objc_unsafeClaimAutoreleasedReturnValue objc_initWeak
objc_loadWeakRetained objc_copyWeak objc_moveWeak objc_destroyWeak objc_autoreleasePoolPush
objc_autoreleasePoolPop objc_opt_new objc_opt_self objc_opt_class objc_opt_isKindOfClass
objc_opt_respondsToSelector __objc_personality_v0 objc_ehtype_vtable OBJC_EHTYPE_id
_NSConcreteStackBlock _NSConcreteGlobalBlock _Block_object_assign _Block_object_dispose
_objc_empty_cache __NSArray0__ __NSDictionary0__
"""


def header_text(name):
    return re.sub(r"/\*.*?\*/", "", (INCLUDE / "objc" / f"{name}.h").read_text(), flags=re.S)


@pytest.mark.parametrize("header", PUBLIC.split())
def test_every_declaration_is_there(header):
    text = header_text(header)
    names = re.findall(r"^OBJC_EXPORT[^;(]*?(\w+)\s*[(;]", text, re.M)
    names += re.findall(r"^OBJC_DISPATCH\([^,]+, (\w+)", text, re.M)
    assert len(names) >= 2
    assert [name for name in names if not hasattr(runtime, name)] == []


def test_compiler_symbols_and_encoding_characters_are_there():
    assert [name for name in COMPILER_SYMBOLS.split() if not hasattr(runtime, name)] == []
    characters = dict(re.findall(r"#define (_C_\w+) '(.)'", header_text("runtime")))
    assert len(characters) > 30
    assert {name: getattr(runtime, name) for name in characters} == characters


def test_every_function_has_a_signature_and_a_docstring():
    functions = [value for value in vars(runtime).values() if inspect.isroutine(value)]
    assert len(functions) > 200
    for function in functions:
        assert inspect.signature(function) is not None
        assert function.__doc__, function
    assert str(inspect.signature(runtime.class_addMethod)) == "(cls, name, imp, types=None, /)"


@pytest.mark.parametrize("module", stubs.MODULES, ids=lambda module: module.__name__)
def test_stub_is_current(module):
    def contents(text):
        *declarations, exports = ast.parse(text).body
        return [ast.unparse(each) for each in declarations], set(ast.literal_eval(exports.value))

    assert contents(stubs.stub_path(module).read_text()) == contents(stubs.stub_text(module))


def test_the_manual_names_every_call_that_takes_an_address():
    manual = (stubs.PACKAGE.parent / "docs" / "runtime-api.md").read_text()
    listed = set(re.findall(r"`(\w+)`", manual.partition("## Calls that can crash")[2])) - {"int"}
    functions = {name: f for name, f in vars(runtime).items() if inspect.isbuiltin(f)}
    assert listed == {name for name, f in functions.items() if ": Address" in f.__doc__}
