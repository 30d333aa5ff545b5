#include "archive.h"

#include "foundation/strings/text.h"

OBJCRT_DEFINE_STRING(NSKeyedArchiveRootObjectKey, "root");

id archive_key(id key, id self, SEL cmd)
{
    TEXT(text, key);
    return text.length && span_at(text, 0) == '$'
               ? objc_autorelease(objcrt_string_new_format("$%@", key))
               : key;
}

id archive_next_unkeyed(struct frame *frame)
{
    return objc_autorelease(objcrt_string_new_format("$%u", frame->unkeyed++));
}

id renaming_get(id const *map, id name)
{
    if (!__atomic_load_n(map, __ATOMIC_RELAXED))
        return nil;
    SYNCHRONIZED(NSKeyedArchiveRootObjectKey);
    return objc_retainAutorelease(SEND(id, *map, "objectForKey:", name));
}

void renaming_set(id *map, id name, id new_name, id self, SEL cmd)
{
    require_family(self, cmd, name, OBJCRT_FAMILY_STRING);
    require_family(self, cmd, new_name ? new_name : name, OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id copy = SEND(id, new_name, "copy");
    SYNCHRONIZED(NSKeyedArchiveRootObjectKey);
    if (!*map)
        __atomic_store_n(map, objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary)), __ATOMIC_RELAXED);
    SEND(void, *map, "setObject:forKeyedSubscript:", copy, name);
}

id delegate_for(id *slot, SEL selector)
{
    id delegate = objc_loadWeak(slot);
    return delegate && SEND(BOOL, delegate, "respondsToSelector:", selector) ? delegate : nil;
}

static Class object_class_for_archiver(id self, SEL cmd)
{
    return SEND(Class, self, "classForCoder");
}

static id object_replacement(id self, SEL cmd, id archiver)
{
    return SEND(id, self, "replacementObjectForCoder:", archiver);
}

static id class_fallbacks(id cls, SEL cmd)
{
    return objc_autorelease(objcrt_array_new(NULL, 0));
}

OBJCRT_DEFINE_CATEGORY(NSObject, NSKeyedArchiverObjectSubstitution,
    .methods = OBJCRT_METHODS(
        METHOD("classForKeyedArchiver", "#@:", object_class_for_archiver),
        METHOD("replacementObjectForKeyedArchiver:", "@@:@", object_replacement)),
    .class_methods = OBJCRT_METHODS(
        METHOD("classFallbacksForKeyedArchiver", "@@:", class_fallbacks),
        METHOD("classForKeyedUnarchiver", "#@:", method_self, .leaf = true)));
