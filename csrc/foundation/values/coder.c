/* coder.c: NSCoder, the abstract class that NSCoding speaks to. */
#include "foundation/support/support.h"

OBJCRT_DECLARE_CLASS(NSCoder);

static id decode_of_class(id self, SEL cmd, Class cls, id key)
{
    id object = SEND(id, self, "decodeObjectForKey:", key);
    if (object && !SEND(BOOL, object, "isKindOfClass:", cls))
        raise_in(self, cmd, NSInvalidArgumentException, "the value for %@ is of class %s, not %s",
                 key, object_getClassName(object), class_getName(cls));
    return object;
}

OBJCRT_DEFINE_CLASS(NSCoder, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("encodeObject:forKey:", "v@:@@", abstract_method),
         METHOD("decodeObjectForKey:", "@@:@", abstract_method),
         METHOD("containsValueForKey:", "c@:@", abstract_method),
         METHOD("decodeObjectOfClass:forKey:", "@@:#@", decode_of_class))),
    ());
