/* query_item.c: NSURLQueryItem. */
#include "foundation/strings/text.h"
#include "foundation/support/record.h"
#include "foundation/values/coder.h"

OBJCRT_DECLARE_CLASS(NSURLQueryItem);

/* clang-format off */
#define FIELDS(X) \
    X(name, OBJECT(NSString), Name, 0) \
    X(value, OBJECT(NSString), Value, 0)
/* clang-format on */
DEFINE_RECORD(NSURLQueryItem, FIELDS);
FIELDS(CONSTANT_GETTER)

static id item_init(id self, SEL cmd, id name, id value)
{
    CONSUME_SELF;
    id values[] = {name ? string_plain(self, cmd, name) : OBJCRT_STRING(""),
                   value ? string_plain(self, cmd, value) : nil};
    record_initialize(self, cmd, values, FIELD_COUNT);
    return take(&consumed);
}

static id item_init_empty(id self, SEL cmd)
{
    return item_init(self, cmd, nil, nil);
}

DEFINE_FACTORY(item_with_name, "initWithName:value:")

static BOOL item_is_equal(id self, SEL cmd, id other)
{
    return records_are_equal(self, other, &record_type);
}

static NSUInteger item_hash(id self, SEL cmd)
{
    return hash_mix(objcrt_hash(get_name(self, cmd)), objcrt_hash(get_value(self, cmd)));
}

static id item_description(id self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format("<%s %p> {name = %@, value = %@}",
                                                     object_getClassName(self), self,
                                                     get_name(self, cmd), get_value(self, cmd)));
}

static void item_encode(id self, SEL cmd, id coder)
{
    coder_put(coder, OBJCRT_STRING("NS.name"), get_name(self, cmd));
    coder_put(coder, OBJCRT_STRING("NS.value"), get_value(self, cmd));
}

static id item_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id name = coder_get(coder, OBJCRT_STRING("NS.name"), OBJCRT_CLASS(NSString));
    id value = coder_get(coder, OBJCRT_STRING("NS.value"), OBJCRT_CLASS(NSString));
    return item_init(take(&consumed), cmd, name, value);
}

OBJCRT_DEFINE_CLASS(NSURLQueryItem, NSObject, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         FIELDS(CONSTANT_METHOD)
         METHOD("init", "@@:", item_init_empty),
         METHOD("initWithName:value:", "@@:@@", item_init),
         METHOD("isEqual:", "c@:@", item_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", item_hash),
         METHOD("description", "@@:", item_description),
         METHOD("encodeWithCoder:", "v@:@", item_encode),
         METHOD("initWithCoder:", "@@:@", item_decode),
         COPY_METHOD(method_retained_self),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(FIELDS(GETTER_PROPERTY)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         SECURE_CODING_METHOD,
         METHOD("queryItemWithName:value:", "@@:@@", item_with_name))));
