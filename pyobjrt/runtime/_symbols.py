"""The characters of type encodings, and the addresses of the data that compiled code refers to."""

from __future__ import annotations

import ctypes

# The extension has loaded both libraries, so this name finds them with no search.
library = ctypes.PyDLL("libobjcrt-foundation.so")


def address_of_symbol(name: str) -> int:
    return ctypes.addressof(ctypes.c_char.in_dll(library, name))


YES, NO, nil, Nil = True, False, None, None

_objc_empty_cache = address_of_symbol("_objc_empty_cache")
objc_ehtype_vtable = address_of_symbol("objc_ehtype_vtable")
OBJC_EHTYPE_id = address_of_symbol("OBJC_EHTYPE_id")
_NSConcreteStackBlock = address_of_symbol("_NSConcreteStackBlock")
_NSConcreteGlobalBlock = address_of_symbol("_NSConcreteGlobalBlock")
__NSArray0__ = address_of_symbol("__NSArray0__")
__NSDictionary0__ = address_of_symbol("__NSDictionary0__")

_C_ID, _C_CLASS, _C_SEL, _C_CHARPTR, _C_PTR = "@", "#", ":", "*", "^"
_C_CHR, _C_SHT, _C_INT, _C_LNG, _C_LNG_LNG, _C_INT128 = "c", "s", "i", "l", "q", "t"
_C_UCHR, _C_USHT, _C_UINT, _C_ULNG, _C_ULNG_LNG, _C_UINT128 = "C", "S", "I", "L", "Q", "T"
_C_FLT, _C_DBL, _C_LNG_DBL, _C_COMPLEX, _C_VECTOR = "f", "d", "D", "j", "!"
_C_BFLD, _C_BOOL, _C_VOID, _C_UNDEF, _C_ATOM = "b", "B", "v", "?", "%"
_C_ARY_B, _C_ARY_E, _C_UNION_B, _C_UNION_E, _C_STRUCT_B, _C_STRUCT_E = "[", "]", "(", ")", "{", "}"
_C_ATOMIC, _C_CONST, _C_IN, _C_INOUT, _C_OUT = "A", "r", "n", "N", "o"
_C_BYCOPY, _C_BYREF, _C_ONEWAY, _C_GNUREGISTER = "O", "R", "V", "+"

# fmt: off
__all__ = [  # noqa: RUF022
    "YES", "NO", "nil", "Nil",
    "_objc_empty_cache", "objc_ehtype_vtable", "OBJC_EHTYPE_id", "_NSConcreteStackBlock",
    "_NSConcreteGlobalBlock", "__NSArray0__", "__NSDictionary0__",
    "_C_ID", "_C_CLASS", "_C_SEL", "_C_CHARPTR", "_C_PTR",
    "_C_CHR", "_C_SHT", "_C_INT", "_C_LNG", "_C_LNG_LNG", "_C_INT128",
    "_C_UCHR", "_C_USHT", "_C_UINT", "_C_ULNG", "_C_ULNG_LNG", "_C_UINT128",
    "_C_FLT", "_C_DBL", "_C_LNG_DBL", "_C_COMPLEX", "_C_VECTOR",
    "_C_BFLD", "_C_BOOL", "_C_VOID", "_C_UNDEF", "_C_ATOM",
    "_C_ARY_B", "_C_ARY_E", "_C_UNION_B", "_C_UNION_E", "_C_STRUCT_B", "_C_STRUCT_E",
    "_C_ATOMIC", "_C_CONST", "_C_IN", "_C_INOUT", "_C_OUT",
    "_C_BYCOPY", "_C_BYREF", "_C_ONEWAY", "_C_GNUREGISTER",
]
# fmt: on
