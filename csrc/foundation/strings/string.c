/* string.c: NSString: making strings, equality and copying. */
#include "foundation/locale/locale.h"
#include "foundation/values/data.h"
#include "text.h"

/* Ends an initializer, and uses up `product`, an immutable string or nil. */
static id finish_init(id self, SEL cmd, id product)
{
    if (!product || real_class(self) == OBJCRT_CLASS(NSPlaceholderString))
        return product;
    OBJCRT_OWNED id string = product;
    if (!objc_opt_isKindOfClass(self, OBJCRT_CLASS(NSMutableString)))
        return replace_receiver(self, cmd, string);
    self = SEND(id, objc_retain(self), "initWithCapacity:", SEND(NSUInteger, string, "length"));
    CONSUME_SELF;
    SEND(void, self, "setString:", string);
    return take(&consumed);
}

static id string_init_with_string(id self, SEL cmd, id other)
{
    CONSUME_SELF;
    if (string_is_plain(other))
        return finish_init(self, cmd, objc_retain(other));
    TEXT(text, other);
    return finish_init(self, cmd, string_new(text));
}

static id string_init_with_characters(id self, SEL cmd, const unichar *units, NSUInteger length)
{
    CONSUME_SELF;
    if (length)
        require_pointer(self, cmd, units, "the characters");
    return finish_init(self, cmd, objcrt_string_new_utf16(units, length));
}

static id string_init_with_bytes(id self, SEL cmd, const void *bytes, NSUInteger length,
                                 NSStringEncoding encoding)
{
    CONSUME_SELF;
    if (length)
        require_pointer(self, cmd, bytes, "the bytes");
    return finish_init(self, cmd, string_new_decoded(bytes, length, encoding));
}

/* If it fails, the bytes are still the caller's. */
static id string_init_adopting(id self, SEL cmd, void *bytes, NSUInteger length,
                               NSStringEncoding encoding, BOOL frees_bytes)
{
    id string = string_init_with_bytes(self, cmd, bytes, length, encoding);
    free(string && frees_bytes ? bytes : NULL);
    return string;
}

static id string_init_adopting_characters(id self, SEL cmd, unichar *units, NSUInteger length,
                                          BOOL frees_units)
{
    id string = string_init_with_characters(self, cmd, units, length);
    free(frees_units ? units : NULL);
    return string;
}

static id string_init_with_c_string(id self, SEL cmd, const char *text, NSStringEncoding encoding)
{
    CONSUME_SELF;
    if (!text)
        raise_in(self, cmd, NSInvalidArgumentException, "NULL cString");
    return finish_init(self, cmd, string_new_decoded(text, strlen(text), encoding));
}

static id string_init_with_utf8(id self, SEL cmd, const char *text)
{
    return string_init_with_c_string(self, cmd, text, NSUTF8StringEncoding);
}

static id string_init_with_data(id self, SEL cmd, id data, NSStringEncoding encoding)
{
    CONSUME_SELF;
    BYTES(contents, data ? data : objc_autorelease(objcrt_data_new("", 0)));
    return finish_init(self, cmd, string_new_decoded(contents.at, contents.length, encoding));
}

/* Both CPUs pass a va_list as its address. */
static id string_init_with_arguments(id self, SEL cmd, id format, va_list *arguments)
{
    CONSUME_SELF;
    return finish_init(self, cmd, string_new_format(format, arguments, self, cmd));
}

static id string_init_with_format(id self, SEL cmd, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    id string = SEND(id, self, "initWithFormat:arguments:", format, &arguments);
    va_end(arguments);
    return string;
}

static id string_with_format(id cls, SEL cmd, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    id string = SEND(id, objc_alloc((Class)cls), "initWithFormat:arguments:", format, &arguments);
    va_end(arguments);
    return objc_autorelease(string);
}

static id string_init_with_locale_arguments(id self, SEL cmd, id format, id locale,
                                            va_list *arguments)
{
    CONSUME_SELF;
    return finish_init(self, cmd,
                       string_new_localized_format(format, locale, arguments, self, cmd));
}

static id string_init_with_locale(id self, SEL cmd, id format, id locale, ...)
{
    va_list arguments;
    va_start(arguments, locale);
    id string = SEND(id, self, "initWithFormat:locale:arguments:", format, locale, &arguments);
    va_end(arguments);
    return string;
}

static id string_with_localized_format(id cls, SEL cmd, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    id string = SEND(id, objc_alloc((Class)cls), "initWithFormat:locale:arguments:", format,
                     locale_current(), &arguments);
    va_end(arguments);
    return objc_autorelease(string);
}

DEFINE_CLUSTER_ALLOC(string_alloc, NSString, NSPlaceholderString)
DEFINE_FACTORY(string_empty, "init")
DEFINE_FACTORY(string_with_string, "initWithString:")
DEFINE_FACTORY(string_with_characters, "initWithCharacters:length:")
DEFINE_FACTORY(string_with_utf8, "initWithUTF8String:")
DEFINE_FACTORY(string_with_c_string, "initWithCString:encoding:")

void string_get_each_character(id string, unichar *buffer, NSRange range)
{
    for (size_t i = 0; i < range.length; i++)
        buffer[i] = SEND(unichar, string, "characterAtIndex:", range.location + i);
}

static void string_get_characters(id self, SEL cmd, unichar *buffer, NSRange range)
{
    if (range.length)
        require_pointer(self, cmd, buffer, "the buffer");
    if (string_is_plain(self) || real_class(self) == OBJCRT_CLASS(__NSCFMutableString)) {
        TEXT(text, self);
        require_range(self, cmd, range, text.length);
        span_copy(span_part(text, range.location, range.length), buffer, true);
    } else {
        require_range(self, cmd, range, SEND(NSUInteger, self, "length"));
        string_get_each_character(self, buffer, range);
    }
}

static void string_get_all_characters(id self, SEL cmd, unichar *buffer)
{
    SEND(void, self, "getCharacters:range:", buffer, whole_range(self));
}

static __attribute__((noinline)) BOOL is_equal_string(id self, id other)
{
    return (string_is_plain(other) || is_in_family(other, OBJCRT_FAMILY_STRING)) &&
           strings_are_equal(self, other);
}

static BOOL string_is_equal(id self, SEL cmd, id other)
{
    if (is_heap_string(self) && is_heap_string(other))
        return span_equal(heap_span(self), heap_span(other));
    return is_equal_string(self, other);
}

static id string_copy(id self, SEL cmd, NSZone *zone)
{
    TEXT(text, self);
    return string_new(text);
}

static id string_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    TEXT(text, self);
    return string_new_mutable(text);
}

OBJCRT_DEFINE_CLASS(NSString, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", abstract_method),
         METHOD("characterAtIndex:", "S@:Q", abstract_method),
         METHOD("getCharacters:range:", "v@:^S" RANGE_TYPE, string_get_characters, .buffer = {2, RANGE_IN(3)}),
         METHOD("initWithString:", "@@:@", string_init_with_string),
         METHOD("initWithCharacters:length:", "@@:r^SQ", string_init_with_characters, .buffer = {2, LENGTH_IN(3)}),
         METHOD("initWithBytes:length:encoding:", "@@:r^vQQ", string_init_with_bytes, .buffer = {2, LENGTH_IN(3)}),
         METHOD("initWithBytesNoCopy:length:encoding:freeWhenDone:", "@@:^vQQc", string_init_adopting, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)),
         METHOD("initWithCString:encoding:", "@@:r*Q", string_init_with_c_string),
         METHOD("initWithUTF8String:", "@@:r*", string_init_with_utf8),
         METHOD("initWithData:encoding:", "@@:@Q", string_init_with_data),
         METHOD("initWithFormat:", "@@:@", string_init_with_format, .variadic = FORMAT_FOLLOWS),
         METHOD("initWithFormat:arguments:", "@@:@^v", string_init_with_arguments, .raw = ARG(3)),
         METHOD("initWithFormat:locale:", "@@:@@", string_init_with_locale, .variadic = OBJCRT_VARIADIC_OTHER),
         METHOD("initWithFormat:locale:arguments:", "@@:@@^v", string_init_with_locale_arguments, .raw = ARG(4)),
         METHOD("initWithCharactersNoCopy:length:freeWhenDone:", "@@:^SQc", string_init_adopting_characters, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)),
         METHOD("initWithCString:", "@@:r*", string_init_with_utf8),
         METHOD("getCharacters:", "v@:^S", string_get_all_characters, .raw = ARG(2)),
         METHOD("isEqual:", "c@:@", string_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToString:", "c@:@", string_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", string_hash),
         METHOD("description", "@@:", method_self, .leaf = true),
         COPY_METHOD(string_copy),
         MUTABLE_COPY_METHOD(string_mutable_copy)),
     .properties = OBJCRT_PROPERTIES({"length", "TQ,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, MUTABLE_COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(string_alloc),
         METHOD("string", "@@:", string_empty),
         METHOD("stringWithString:", "@@:@", string_with_string),
         METHOD("stringWithCharacters:length:", "@@:r^SQ", string_with_characters, .buffer = {2, LENGTH_IN(3)}),
         METHOD("localizedStringWithFormat:", "@@:@", string_with_localized_format, .variadic = FORMAT_FOLLOWS),
         METHOD("stringWithCString:", "@@:r*", string_with_utf8),
         METHOD("stringWithUTF8String:", "@@:r*", string_with_utf8),
         METHOD("stringWithCString:encoding:", "@@:r*Q", string_with_c_string),
         METHOD("stringWithFormat:", "@@:@", string_with_format, .variadic = FORMAT_FOLLOWS))));

static id placeholder_init(id self, SEL cmd)
{
    objc_release(self);
    return string_new(span_of_ascii(""));
}

OBJCRT_DEFINE_CLASS(NSPlaceholderString, NSString, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", placeholder_init))),
    ());
