/* checks.c: checks of arguments, and the exceptions that they raise. */
#include "support.h"

#include "foundation/strings/text.h"
#include <Block_private.h>
#include <objcrt/lookup.h>

void raise_in(id self, SEL cmd, id name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    OBJCRT_OWNED id reason = string_new_c_format(format, &arguments);
    va_end(arguments);
    if (!cmd)
        objcrt_raise(name, "%@", reason);
    objcrt_raise(name, "*** %c[%s %s]: %@", object_isClass(self) ? '+' : '-',
                 object_getClassName(self), sel_getName(cmd), reason);
}

void abstract_method(id self, SEL cmd)
{
    if (objcrt_is_built_in(self))
        raise_in(self, cmd, NSInvalidArgumentException, "method sent to an uninitialized object");
    raise_in(self, cmd, NSInvalidArgumentException,
             "method only defined for abstract class. Define -[%s %s]!", object_getClassName(self),
             sel_getName(cmd));
}

void raise_bad_range(id self, SEL cmd, NSRange range, size_t length)
{
    raise_in(self, cmd, NSRangeException, "range {%lu, %lu} out of bounds; length %zu",
             range.location, range.length, length);
}

void raise_bad_length(size_t length)
{
    objcrt_raise(NSMallocException, "a length of %zu is past the limit of %d", length, MAX_LENGTH);
}

void raise_bad_index(id self, SEL cmd, size_t index, size_t length)
{
    if (length)
        raise_in(self, cmd, NSRangeException, "index %zu beyond bounds [0 .. %zu]", index,
                 length - 1);
    raise_in(self, cmd, NSRangeException, "index %zu beyond bounds for empty %s", index,
             objcrt_family_of(self) == OBJCRT_FAMILY_STRING ? "string" : "array");
}

void *expect_instance(const void *object, Class cls, const char *caller)
{
    if (!is_instance_of((id)object, cls))
        objcrt_raise(NSInvalidArgumentException, "%s needs an instance of %s, but was given %s",
                     caller, objcrt_class_name(cls), object_getClassName((id)object));
    return (void *)object;
}

void *expect_block(void *block, const char *caller)
{
    if (block == NULL)
        objcrt_raise(NSInvalidArgumentException, "%s needs a block, but was given nil", caller);
    return block;
}

IMP block_function(id self, SEL cmd, id block)
{
    require_pointer(self, cmd, block, "the block");
    return OBJCRT_CAST(IMP, ((struct Block_layout *)block)->invoke);
}
