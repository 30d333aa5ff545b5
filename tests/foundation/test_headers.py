"""The headers declare only what works, and Python has the same names."""

import re
from pathlib import Path

import pyobjrt as rt
from pyobjrt import foundation as f
from pyobjrt.foundation import constants

HEADERS = Path(rt.__file__).parent / "include" / "Foundation"

CHECKER = r"""
#import <objc/runtime.h>
#import <objcrt/encoding.h>

static NSString *bare(const char *types)
{
    NSMutableString *result = [NSMutableString string];
    for (objcrt_encoding type; *types && (types = objcrt_encoding_next(types, &type, NULL));) {
        bool is_pointer = type.kind == OBJCRT_KIND_POINTER || type.kind == OBJCRT_KIND_ARRAY;
        [result appendFormat:@"%c%zu ", is_pointer ? '^' : type.code, is_pointer ? 8 : type.size];
    }
    return result;
}

static void compare(NSMutableArray *faults, Class cls, Protocol *declared, BOOL isInstance)
{
    unsigned count;
    struct objc_method_description *methods =
        protocol_copyMethodDescriptionList(declared, YES, isInstance, &count);
    Class side = isInstance ? cls : object_getClass(cls);
    for (unsigned i = 0; i < count; i++) {
        const char *name = sel_getName(methods[i].name);
        Method method = class_getInstanceMethod(side, methods[i].name);
        NSString *types = method ? bare(method_getTypeEncoding(method)) : nil;
        // A va_list is encoded differently on each CPU.
        // Bytes are not to be read as a C string, although their type is encoded as one.
        bool differs = strstr(name, ":arguments:") || strstr(name, ":returnedLength:");
        // Some versions of clang encode a pointer to BOOL as a C string.
        differs |= strstr(name, ":isDirectory:") && *@encode(BOOL *) == '*';
        if (!method || !(differs || [types isEqual:bare(methods[i].types)]))
            [faults addObject:[NSString stringWithFormat:@"%@ %s", cls, name]];
    }
    free(methods);
    objc_property_t *properties = protocol_copyPropertyList2(declared, &count, YES, isInstance);
    for (unsigned i = 0; i < count; i++) {
        const char *name = property_getName(properties[i]);
        // Properties of NSObject would be listed among those of every class.
        if (cls != [NSObject class] && !class_getProperty(side, name))
            [faults addObject:[NSString stringWithFormat:@"%@.%s", cls, name]];
    }
    free(properties);
}
"""


def interfaces():
    """The class and the declarations of each @interface, with type parameters erased."""
    category_or_superclass = r"(?:\(\w*\)|:\s*\w+\s*(?:<[^>]*>\s*)*)"
    pattern = rf"^@interface (\w+)(?:<[^>]*>)?\s*{category_or_superclass}\s*(?:{{.*?}})?(.*?)^@end"
    for header in sorted(HEADERS.glob("*.h")):
        for name, body in re.findall(pattern, header.read_text(), re.M | re.S):
            body = re.sub(r"NS_DESIGNATED_INITIALIZER|^.*NS_UNAVAILABLE;", "", body, flags=re.M)
            yield name, re.sub(r"\b(ObjectType|KeyType)\b", "id", body)


def test_everything_declared_exists_with_that_signature():
    found = list(interfaces())
    protocols = "".join(
        f"@protocol Declared{i}\n{body}\n@end\n" for i, (_, body) in enumerate(found)
    )
    checks = "".join(
        f'compare(faults, objc_getClass("{name}"), @protocol(Declared{i}), {side});\n'
        for i, (name, _) in enumerate(found)
        for side in ("YES", "NO")
    )
    numbers = [name for name in dir(constants) if name.startswith("NS")]
    entries = ", ".join(f'@"{name}": @({name})' for name in numbers)
    with rt.scope():
        image = rt.compile(
            f"""#import <Foundation/Foundation.h>
            {protocols}{CHECKER}
            @interface HeaderCheck : NSObject @end
            @implementation HeaderCheck
            + (id)faults {{ id faults = [NSMutableArray array]; {checks} return faults; }}
            + (id)numbers {{ return @{{ {entries} }}; }}
            @end""",
            arc=False,
        )
        assert len(found) > 40
        assert f.py_from_ns(image.HeaderCheck.faults()) == []
        assert f.py_from_ns(image.HeaderCheck.numbers()) == {n: getattr(f, n) for n in numbers}


def test_the_umbrella_has_every_header():
    imported = re.findall(r"<Foundation/(\w+\.h)>", (HEADERS / "Foundation.h").read_text())
    assert sorted(imported) == sorted(
        path.name for path in HEADERS.glob("*.h") if path.stem != "Foundation"
    )


def test_python_has_every_class():
    everything = {name: getattr(f, name) for name in f.__all__}
    assert {name for name, _ in interfaces()} <= everything.keys()
    assert everything["NSKeyValueChangeNewKey"] == "new"


def test_functions_of_names_and_geometry():
    assert f.NSClassFromString(f.NSStringFromClass(f.NSArray)) is f.NSArray
    assert f.NSProtocolFromString(f.NSStringFromProtocol(f.NSCopying)) is f.NSCopying
    assert f.NSSelectorFromString(f.NSStringFromSelector("a:")) == rt.SEL("a:")
    assert f.NSClassFromString("Nonesuch") is None
    assert f.NSStringFromRect(f.CGRectMake(1, 2, 3, 4.5)) == "{{1, 2}, {3, 4.5}}"
    assert f.ns_from_py("abc").rangeOfString_("bc") == f.NSRange(1, 2)
