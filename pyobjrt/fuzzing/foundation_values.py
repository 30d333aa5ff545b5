"""How the fuzzer makes Foundation's objects: as literals, or by one of their factories."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from pyobjrt.fuzzing.declared_types import Kind, Type, object_type
from pyobjrt.fuzzing.interfaces import Method, Parameter
from pyobjrt.fuzzing.public_api import Entry
from pyobjrt.fuzzing.recipes import Form, Recipe, Unsupported

if TYPE_CHECKING:
    from pyobjrt.fuzzing.catalog import Catalog

ID = object_type("")
# An argument of this type is of the generic types of the collection that is wanted.
ARRAY, DICTIONARY = "NSArray *", "NSDictionary *"
UTF_8 = Type(Kind.ENUM, "NSUInteger", "Q", constants=(("NSUTF8StringEncoding", 4),))
# For each class, an initializer or any class's class method, and the types of its arguments.
FACTORIES = {
    "NSMutableString": ("stringWithString:", "NSString *"),
    "NSMutableArray": ("arrayWithArray:", ARRAY),
    "NSMutableDictionary": ("dictionaryWithDictionary:", DICTIONARY),
    "NSSet": ("setWithArray:", ARRAY),
    "NSMutableSet": ("setWithArray:", ARRAY),
    "NSCountedSet": ("setWithArray:", ARRAY),
    "NSOrderedSet": ("orderedSetWithArray:", ARRAY),
    "NSMutableOrderedSet": ("orderedSetWithArray:", ARRAY),
    "NSMutableData": ("dataWithData:", "NSData *"),
    "NSNull": ("null",),
    "NSDate": ("dateWithTimeIntervalSinceNow:", "double"),
    "NSURL": ("URLWithString:", "NSString *"),
    "NSUUID": ("new",),
    "NSValue": ("valueWithRange:", "NSRange"),
    "NSDecimalNumber": ("decimalNumberWithString:", "NSString *"),
    "NSIndexSet": ("indexSetWithIndex:", "unsigned char"),
    "NSMutableIndexSet": ("indexSetWithIndex:", "unsigned char"),
    "NSIndexPath": ("indexPathWithIndex:", "NSUInteger"),
    "NSCharacterSet": ("characterSetWithCharactersInString:", "NSString *"),
    "NSError": ("errorWithDomain:code:userInfo:", "NSString *", "NSInteger", DICTIONARY),
    "NSException": ("exceptionWithName:reason:userInfo:", "NSString *", "NSString *", DICTIONARY),
    "NSNotification": ("notificationWithName:object:", "NSString *", "id _Nullable"),
    "NSSortDescriptor": ("sortDescriptorWithKey:ascending:", "NSString *", "BOOL"),
    "NSPredicate": ("predicateWithValue:", "BOOL"),
    "NSLocale": ("systemLocale",),
    "NSTimeZone": ("defaultTimeZone",),
    "NSCalendar": ("currentCalendar",),
    "NSBundle": ("mainBundle",),
    "NSRunLoop": ("mainRunLoop",),
    "NSNotificationCenter": ("defaultCenter",),
    "NSHashTable": ("weakObjectsHashTable",),
    "NSMapTable": ("strongToStrongObjectsMapTable",),
    "NSMethodSignature": ("NSObject instanceMethodSignatureForSelector:", "SEL"),
    "NSScanner": ("scannerWithString:", "NSString *"),
    "NSCoder": ("NSKeyedArchiver new",),
    "NSOperationQueue": ("new",),
    "NSDateFormatter": ("new",),
    "NSNumberFormatter": ("new",),
    "NSCache": ("new",),
    "NSDateComponents": ("new",),
    "NSAttributedString": ("initWithString:", "NSString *"),
    "NSMutableAttributedString": ("initWithString:", "NSString *"),
    "NSRegularExpression": (
        *("regularExpressionWithPattern:options:error:", "NSString *"),
        *("NSRegularExpressionOptions", "NSError **"),
    ),
    "NSURLComponents": ("componentsWithString:", "NSString *"),
    "NSURLQueryItem": ("queryItemWithName:value:", "NSString *", "NSString * _Nullable"),
    "NSInputStream": ("inputStreamWithData:", "NSData *"),
    "NSOutputStream": ("outputStreamToMemory",),
    "NSProgress": ("discreteProgressWithTotalUnitCount:", "int64_t"),
    "NSFileManager": ("defaultManager",),
    "NSProcessInfo": ("processInfo",),
}
COLLECTIONS = {"NSArray", "NSDictionary"} | {
    name for name, factory in FACTORIES.items() if factory[1:] in ((ARRAY,), (DICTIONARY,))
}
# What serves where any object will do, or any of a class cluster.
COMMON = ["NSString", "NSNumber", "NSArray", "NSDictionary", "NSMutableString", "NSNull"]
COMMON += ["NSMutableArray", "NSMutableDictionary", "NSMutableSet", "NSMutableData"]
VALUES = {*COMMON, *COLLECTIONS, "NSData", "NSDate", "NSURL", "NSError", "NSValue", "Protocol"}


def recipes(catalog: "Catalog", type: Type, is_key: bool) -> Iterator[Recipe]:
    if type.protocols[:1] in (("OS_dispatch_queue",), ("OS_dispatch_queue_serial",)):
        yield catalog.add(Recipe(Form.QUEUE, type))
    if type.name == "Protocol":
        names = [
            n
            for n, each in catalog.interfaces.protocols.items()
            if catalog.api.is_public(each.path)
        ]
        labels = [(f"@protocol({name})", name) for name in (*names, "NSObject", "NSCopying")]
        yield catalog.add(Recipe(Form.PROTOCOL, object_type("Protocol"), labels=labels))
    is_any = type.name in ("", "NSObject")
    for name in dict.fromkeys([*([] if is_any else [type.name]), *COMMON[: 6 if is_any else None]]):
        if not catalog.fits(name, type):
            continue
        made = object_type(name, *type.parts)
        elements = [replace(part, is_nullable=False) for part in type.parts]
        try:
            if name in ("NSString", "NSNumber"):
                yield catalog.add(Recipe(Form[name[2:].upper()], made, is_key=is_key))
            elif name == "NSArray":
                element = catalog.value([*elements, ID][0], is_key=is_key)
                yield catalog.add(Recipe(Form.ARRAY, made, [element]))
            elif name == "NSDictionary":
                key, value = elements if len(elements) == 2 else (ID, ID)
                key = key if key.name else object_type("NSString")
                parts = [catalog.value(key, is_key=True), catalog.value(value)]
                yield catalog.add(Recipe(Form.DICTIONARY, made, parts))
            elif name in (*FACTORIES, "NSData"):
                call = catalog.send(factory(catalog, made), is_foundations=True)
                yield from [catalog.add(Recipe(Form.MADE, made, calls=[call]))] if call else []
                yield from [catalog.add(Recipe(Form.DATA, made))] if name == "NSData" else []
        except Unsupported:
            continue


def factory(catalog: "Catalog", made: Type) -> Entry:
    if made.name == "NSData":
        method = Method("NSString", "dataUsingEncoding:", False, "id", [Parameter("", "int")])
        return replace(catalog.api.entry("NSString", method), parameters=(UTF_8,))
    message, *types = FACTORIES[made.name]
    owner, selector = [made.name, *message.split()][-2:]
    is_initializer = selector.startswith("init")
    parameters = [Parameter("", each) for each in types]
    method = Method(owner, selector, not is_initializer, "id", parameters)
    method.ownership = "initialized" if is_initializer else "owned" if selector == "new" else ""
    entry = replace(catalog.api.entry(owner, method), result=object_type(made.name))
    if made.name in COLLECTIONS:
        return replace(entry, parameters=(replace(entry.parameters[0], parts=made.parts),))
    return entry
