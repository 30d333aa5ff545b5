"""What the Python rows operate on. Each statement in from_python.py runs in this namespace."""

import ctypes
import weakref
from typing import Any

import pyobjrt as rt
from pyobjrt import NSObject, objc_method, objc_property, runtime

image: Any = rt.compile(
    """
    #import <Foundation/Foundation.h>
    @interface Compiled : NSObject @end
    @implementation Compiled
    - (void)nothing {}
    - (long)add:(long)a to:(long)b { return a + b; }
    - (CGPoint)mirror:(CGPoint)p { return (CGPoint){p.y, p.x}; }
    - (long)call:(long (^)(long))block { return block(1); }
    - (id)same:(id)object { return object; }
    @end
    """,
    flags=["-O2"],
)


class Point(ctypes.Structure):
    _fields_ = (("x", ctypes.c_double), ("y", ctypes.c_double))


class Plain:
    def __init__(self) -> None:
        self.age = 0

    def nothing(self) -> None:
        pass


class PlainChild(Plain):
    def nothing(self) -> None:
        super().nothing()


class Parent(NSObject):
    age = objc_property(int)
    friend = objc_property()

    @objc_method
    def nothing(self) -> None:
        pass


class Child(Parent):
    def nothing(self) -> None:
        super().nothing()


def increment(value: int) -> int:
    return value + 1


plain, plain_child, parent, child = Plain(), PlainChild(), Parent(), Child()
parent.friend, child.friend = child, Parent()
compiled = image.Compiled()
weak, reference = rt.Weak(parent), weakref.ref(plain)
point, block = Point(1, 2), rt.Block(increment)
class_getName = runtime.class_getName

ctypes_send = image.library.objc_msgSend
ctypes_send.argtypes, ctypes_send.restype = (ctypes.c_void_p, ctypes.c_void_p), None
register = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(("sel_registerName", image.library))
address, selector = rt.address_of(compiled), register(b"nothing")
