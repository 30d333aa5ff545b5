"""NSRange, CGPoint, CGSize and CGRect: ctypes structures that also act as named tuples."""

import ctypes
from typing import Any

from pyobjrt import foundation
from pyobjrt._ctypes import class_for

NSInteger = ctypes.c_long
NSUInteger = ctypes.c_ulong
CGFloat = ctypes.c_double

NSRange = NSMakeRange = class_for("{_NSRange=QQ}")
CGPoint = NSPoint = CGPointMake = NSMakePoint = class_for("{CGPoint=dd}")
CGSize = NSSize = CGSizeMake = NSMakeSize = class_for("{CGSize=dd}")
CGRect = NSRect = class_for("{CGRect={CGPoint=dd}{CGSize=dd}}")


def CGRectMake(x: float, y: float, width: float, height: float) -> Any:
    return CGRect((x, y), (width, height))


NSMakeRect = CGRectMake


def _without_label(value: Any) -> Any:
    """An NSValue describes itself as "NSPoint: {1, 2}"."""
    return foundation.ns_from_py(str(value.description()).partition(" ")[2])


def NSStringFromRange(span: object) -> Any:
    return _without_label(foundation.NSValue.valueWithRange_(span))


def NSStringFromPoint(point: object) -> Any:
    return _without_label(foundation.NSValue.valueWithPoint_(point))


def NSStringFromSize(size: object) -> Any:
    return _without_label(foundation.NSValue.valueWithSize_(size))


def NSStringFromRect(rect: object) -> Any:
    return _without_label(foundation.NSValue.valueWithRect_(rect))
