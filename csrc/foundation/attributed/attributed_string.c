/* attributed_string.c: NSAttributedString and NSMutableAttributedString, by their primitives. */
#include "attributed_string.h"

#include "calling/hosted.h"
#include "foundation/collections/list.h"
#include "foundation/support/record.h"
#include "foundation/values/coder.h"
#include "foundation/values/data.h"
#include <Foundation/NSAttributedString.h>

id attributes_at(id string, NSUInteger index, NSRange limit, NSRange *range)
{
    NSRange found = NSMakeRange(index, 1);
    id attributes = SEND(id, string, "attributesAtIndex:effectiveRange:", index, &found);
    attributes = attributes ? objc_retain(attributes) : objcrt_dictionary_new(NULL, NULL, 0);
    objc_autorelease(attributes);
    require_family(nil, NULL, attributes, OBJCRT_FAMILY_DICTIONARY);
    found = NSIntersectionRange(found, limit);
    *range = NSLocationInRange(index, found) ? found : NSMakeRange(index, 1);
    return attributes;
}

/* Reading. A nil name stands for all the attributes together. */

static id value_at(id self, id name, NSUInteger index, NSRange limit, NSRange *range)
{
    id attributes = attributes_at(self, index, limit, range);
    return name ? SEND(id, attributes, "objectForKey:", name) : attributes;
}

static id longest_at(id self, id name, NSUInteger index, NSRange limit, NSRange *range)
{
    NSRange found, next;
    id value = value_at(self, name, index, limit, &found);
    if (!range)
        return value;
    while (found.location > limit.location &&
           objcrt_equal(value, value_at(self, name, found.location - 1, limit, &next)))
        found = NSUnionRange(found, next);
    while (NSMaxRange(found) < NSMaxRange(limit) &&
           objcrt_equal(value, value_at(self, name, NSMaxRange(found), limit, &next)))
        found = NSUnionRange(found, next);
    *range = NSIntersectionRange(found, limit);
    return value;
}

static NSUInteger attributed_length(id self, SEL cmd)
{
    return SEND(NSUInteger, SEND(id, self, "string"), "length");
}

static id attributed_value(id self, SEL cmd, id name, NSUInteger index, NSRange *range)
{
    require_pointer(self, cmd, name, "the name");
    return value_at(self, name, index, whole_range(self), range ? range : &(NSRange){0});
}

static id attributed_longest(id self, SEL cmd, NSUInteger index, NSRange *range, NSRange limit)
{
    require_range(self, cmd, limit, whole_range(self).length);
    return longest_at(self, nil, index, limit, range);
}

static id attributed_longest_value(id self, SEL cmd, id name, NSUInteger index, NSRange *range,
                                   NSRange limit)
{
    require_pointer(self, cmd, name, "the name");
    require_range(self, cmd, limit, whole_range(self).length);
    return longest_at(self, name, index, limit, range);
}

/* The block may change a mutable string within the range that it is given. */
static void enumerate(id self, SEL cmd, id name, NSRange rest,
                      NSAttributedStringEnumerationOptions options, id block)
{
    IMP function = block_function(self, cmd, block);
    require_range(self, cmd, rest, whole_range(self).length);
    bool is_reversed = options & NSAttributedStringEnumerationReverse;
    bool is_exact = !(options & NSAttributedStringEnumerationLongestEffectiveRangeNotRequired);
    for (BOOL stop = NO; rest.length && !stop;) {
        NSRange found;
        size_t length = whole_range(self).length;
        id value = (is_exact ? longest_at : value_at)(
            self, name, is_reversed ? NSMaxRange(rest) - 1 : rest.location, rest, &found);
        OBJCRT_CAST(void (*)(id, id, NSRange, BOOL *), function)(block, value, found, &stop);
        rest.length -= found.length;
        if (!is_reversed)
            rest.location = NSMaxRange(found) + whole_range(self).length - length;
    }
}

static void attributed_enumerate(id self, SEL cmd, NSRange range,
                                 NSAttributedStringEnumerationOptions options, id block)
{
    enumerate(self, cmd, nil, range, options, block);
}

static void attributed_enumerate_named(id self, SEL cmd, id name, NSRange range,
                                       NSAttributedStringEnumerationOptions options, id block)
{
    require_pointer(self, cmd, name, "the name");
    enumerate(self, cmd, name, range, options, block);
}

static id attributed_substring(id self, SEL cmd, NSRange range)
{
    require_range(self, cmd, range, whole_range(self).length);
    return objc_autorelease(attributed_string_new(OBJCRT_CLASS(NSAttributedString), self, range));
}

/* As a value. */

static id attributed_copy(id self, SEL cmd, NSZone *zone)
{
    return attributed_string_new(OBJCRT_CLASS(NSAttributedString), self, whole_range(self));
}

static id attributed_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    return attributed_string_new(OBJCRT_CLASS(NSMutableAttributedString), self, whole_range(self));
}

static BOOL attributed_is_equal(id self, SEL cmd, id other)
{
    if (self == other || !is_instance_of(other, OBJCRT_CLASS(NSAttributedString)))
        return self == other;
    NESTING(self, other);
    bool is_same = objcrt_equal(SEND(id, self, "string"), SEND(id, other, "string"));
    NSRange all = whole_range(self), mine, theirs;
    for (size_t index = 0; is_same && index < all.length;
         index = MIN(NSMaxRange(mine), NSMaxRange(theirs)))
        is_same = objcrt_equal(attributes_at(self, index, all, &mine),
                               attributes_at(other, index, all, &theirs));
    return is_same;
}

static NSUInteger attributed_hash(id self, SEL cmd)
{
    return objcrt_hash(SEND(id, self, "string"));
}

static id attributed_description(id self, SEL cmd)
{
    NESTING(self, nil);
    TEXT(text, SEND(id, self, "string"));
    VECTOR(result);
    NSRange found;
    for (size_t index = 0; index < text.length; index = NSMaxRange(found)) {
        id attributes = attributes_at(self, index, NSMakeRange(0, text.length), &found);
        text_add(&result, span_part(text, index, NSMaxRange(found) - index));
        text_add_description(&result, attributes);
    }
    return string_from_vector(result);
}

/* Apple's archives list the dictionaries, and then each stretch's length and dictionary, as numbers
 * of seven bits to the byte. One stretch needs no list. */

static void add_number(struct vector **bytes, size_t number)
{
    for (; number >= 0x80; number >>= 7)
        vector_append(bytes, 1, &(uint8_t){number | 0x80}, 1);
    vector_append(bytes, 1, &(uint8_t){number}, 1);
}

/* SIZE_MAX if it is cut short, or too long. */
static size_t read_number(struct bytes bytes, size_t *index)
{
    size_t number = 0;
    for (int shift = 0; *index < bytes.length && shift < 35; shift += 7) {
        uint8_t byte = bytes.at[(*index)++];
        number |= (size_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    return SIZE_MAX;
}

static void attributed_encode(id self, SEL cmd, id coder)
{
    LIST(dictionaries);
    VECTOR(info);
    NSRange all = whole_range(self), found;
    for (size_t index = 0; index < all.length; index = NSMaxRange(found)) {
        id attributes = attributes_at(self, index, all, &found);
        add_number(&info, NSMaxRange(found) - index);
        add_number(&info, vector_count(dictionaries));
        list_add(&dictionaries, attributes);
    }
    size_t count = vector_count(dictionaries);
    OBJCRT_OWNED id data =
        count > 1 ? objcrt_data_new(vector_elements(info), vector_count(info)) : nil;
    coder_put(coder, OBJCRT_STRING("NSString"), string_plain(self, cmd, SEND(id, self, "string")));
    coder_put(coder, OBJCRT_STRING("NSAttributes"),
              count == 1 ? list_objects(dictionaries)[0]
              : count    ? array_from_list(dictionaries)
                         : nil);
    coder_put(coder, OBJCRT_STRING("NSAttributeInfo"), data);
}

static id attributed_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id string = coder_get(coder, OBJCRT_STRING("NSString"), OBJCRT_CLASS(NSString));
    id classes = SEND(id, property_list_classes(),
                      "setByAddingObjectsFromSet:", SEND(id, coder, "allowedClasses"));
    id attributes = coder_get_any(coder, OBJCRT_STRING("NSAttributes"), classes);
    id data = coder_get(coder, OBJCRT_STRING("NSAttributeInfo"), OBJCRT_CLASS(NSData));
    if (!string || (attributes && !is_in_family(attributes, data ? OBJCRT_FAMILY_ARRAY
                                                                 : OBJCRT_FAMILY_DICTIONARY)))
        return coder_fail(coder, "an attributed string lacks its text, or has bad attributes");
    OBJCRT_OWNED id result = SEND(id, objc_alloc(OBJCRT_CLASS(NSMutableAttributedString)),
                                  "initWithString:attributes:", string, data ? nil : attributes);
    if (data) {
        BYTES(info, data);
        ITEMS_OF(dictionaries, attributes, ARRAY);
        for (size_t index = 0, done = 0; index < info.length;) {
            size_t length = read_number(info, &index), which = read_number(info, &index);
            if (length > whole_range(result).length - done || which >= dictionaries.count ||
                !is_in_family(dictionaries.at[which], OBJCRT_FAMILY_DICTIONARY))
                return coder_fail(coder, "an attributed string's ranges do not fit it");
            SEND(void, result, "setAttributes:range:", dictionaries.at[which],
                 NSMakeRange(done, length));
            done += length;
        }
    }
    return SEND(id, take(&consumed), "initWithAttributedString:", result);
}

static Class attributed_class_for_coder(id self, SEL cmd)
{
    if (!objcrt_is_built_in(self))
        return SEND(Class, self, "class");
    return is_instance_of(self, OBJCRT_CLASS(NSMutableAttributedString))
               ? OBJCRT_CLASS(NSMutableAttributedString)
               : OBJCRT_CLASS(NSAttributedString);
}

DEFINE_CLUSTER_ALLOC(attributed_alloc, NSAttributedString, NSConcreteAttributedString)

static id abstract_initializer(id self, SEL cmd)
{
    CONSUME_SELF;
    abstract_method(self, cmd);
}

OBJCRT_DEFINE_CLASS(NSAttributedString, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("string", "@@:", abstract_method),
         METHOD("attributesAtIndex:effectiveRange:", "@@:Q^" RANGE_TYPE, abstract_method, .out = ARG(3)),
         METHOD("initWithString:", "@@:@", abstract_initializer),
         METHOD("initWithString:attributes:", "@@:@@", abstract_initializer),
         METHOD("initWithAttributedString:", "@@:@", abstract_initializer),
         METHOD("length", "Q@:", attributed_length),
         METHOD("attribute:atIndex:effectiveRange:", "@@:@Q^" RANGE_TYPE, attributed_value, .out = ARG(4)),
         METHOD("attributesAtIndex:longestEffectiveRange:inRange:", "@@:Q^" RANGE_TYPE RANGE_TYPE, attributed_longest, .out = ARG(3)),
         METHOD("attribute:atIndex:longestEffectiveRange:inRange:", "@@:@Q^" RANGE_TYPE RANGE_TYPE, attributed_longest_value, .out = ARG(4)),
         METHOD("attributedSubstringFromRange:", "@@:" RANGE_TYPE, attributed_substring),
         METHOD("enumerateAttributesInRange:options:usingBlock:", "v@:" RANGE_TYPE "Q@?<v@?@" RANGE_TYPE "^c>", attributed_enumerate),
         METHOD("enumerateAttribute:inRange:options:usingBlock:", "v@:@" RANGE_TYPE "Q@?<v@?@" RANGE_TYPE "^c>", attributed_enumerate_named),
         METHOD("isEqual:", "c@:@", attributed_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToAttributedString:", "c@:@", attributed_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", attributed_hash),
         METHOD("description", "@@:", attributed_description),
         METHOD("classForCoder", "#@:", attributed_class_for_coder),
         METHOD("encodeWithCoder:", "v@:@", attributed_encode),
         METHOD("initWithCoder:", "@@:@", attributed_decode),
         COPY_METHOD(attributed_copy),
         MUTABLE_COPY_METHOD(attributed_mutable_copy)),
     .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("string", NSString), {"length", "TQ,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, MUTABLE_COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(ALLOC_METHOD(attributed_alloc), SECURE_CODING_METHOD)));

/* Changing. */

/* Adds a dictionary's entries throughout a range, or else takes out the one that is named. */
static void change_attributes(id self, SEL cmd, id added, id removed, NSRange range)
{
    require_range(self, cmd, range, whole_range(self).length);
    NSRange found;
    for (size_t index = range.location; index < NSMaxRange(range); index = NSMaxRange(found)) {
        NSRange rest = NSMakeRange(index, NSMaxRange(range) - index);
        id old = attributes_at(self, index, rest, &found);
        bool is_bare = !SEND(NSUInteger, old, "count");
        OBJCRT_OWNED id changed = is_bare ? objc_retain(added) : SEND(id, old, "mutableCopy");
        if (!is_bare && added)
            SEND(void, changed, "addEntriesFromDictionary:", added);
        else if (!is_bare)
            SEND(void, changed, "removeObjectForKey:", removed);
        SEND(void, self, "setAttributes:range:", changed, found);
    }
}

static void mutable_add_all(id self, SEL cmd, id attributes, NSRange range)
{
    require_family(self, cmd, attributes, OBJCRT_FAMILY_DICTIONARY);
    change_attributes(self, cmd, attributes, nil, range);
}

static void mutable_add(id self, SEL cmd, id name, id value, NSRange range)
{
    require_pointer(self, cmd, name, "the name");
    require_pointer(self, cmd, value, "the value");
    OBJCRT_OWNED id attributes = objcrt_dictionary_new(&value, &name, 1);
    change_attributes(self, cmd, attributes, nil, range);
}

static void mutable_remove(id self, SEL cmd, id name, NSRange range)
{
    require_pointer(self, cmd, name, "the name");
    change_attributes(self, cmd, nil, name, range);
}

static void mutable_replace(id self, SEL cmd, NSRange range, id other)
{
    if (other)
        require_kind(self, cmd, other, OBJCRT_CLASS(NSAttributedString));
    OBJCRT_OWNED id source = other ? SEND(id, other, "copy") : nil; /* it may be the receiver */
    SEND(void, self, "replaceCharactersInRange:withString:", range,
         source ? SEND(id, source, "string") : OBJCRT_STRING(""));
    NSRange all = whole_range(source), found;
    for (size_t index = 0; index < all.length; index = NSMaxRange(found)) {
        id attributes = attributes_at(source, index, all, &found);
        SEND(void, self, "setAttributes:range:", attributes,
             NSMakeRange(range.location + index, NSMaxRange(found) - index));
    }
}

static void mutable_insert(id self, SEL cmd, id other, NSUInteger index)
{
    mutable_replace(self, cmd, NSMakeRange(index, 0), other);
}

static void mutable_append(id self, SEL cmd, id other)
{
    mutable_insert(self, cmd, other, whole_range(self).length);
}

static void mutable_delete(id self, SEL cmd, NSRange range)
{
    mutable_replace(self, cmd, range, nil);
}

static void mutable_set(id self, SEL cmd, id other)
{
    mutable_replace(self, cmd, whole_range(self), other);
}

/* What -mutableString gives: its edits are made to the attributed string. */

OBJCRT_DECLARE_CLASS(NSMutableStringProxyForMutableAttributedString);

struct string_proxy {
    Class isa;
    id owner;
};
DEFINE_FIELDS(string_proxy, NSMutableStringProxyForMutableAttributedString,
              FIELD(string_proxy, owner))

static NSUInteger proxy_length(struct string_proxy *self, SEL cmd)
{
    return whole_range(self->owner).length;
}

static unichar proxy_character(struct string_proxy *self, SEL cmd, NSUInteger index)
{
    return SEND(unichar, SEND(id, self->owner, "string"), "characterAtIndex:", index);
}

static void proxy_get_characters(struct string_proxy *self, SEL cmd, unichar *buffer, NSRange range)
{
    SEND(void, SEND(id, self->owner, "string"), "getCharacters:range:", buffer, range);
}

static void proxy_replace(struct string_proxy *self, SEL cmd, NSRange range, id string)
{
    SEND(void, self->owner, "replaceCharactersInRange:withString:", range, string);
}

OBJCRT_DEFINE_CLASS(NSMutableStringProxyForMutableAttributedString, NSMutableString, sizeof(struct string_proxy),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", proxy_length),
         METHOD("characterAtIndex:", "S@:Q", proxy_character),
         METHOD("getCharacters:range:", "v@:^S" RANGE_TYPE, proxy_get_characters, .buffer = {2, RANGE_IN(3)}),
         METHOD("replaceCharactersInRange:withString:", "v@:" RANGE_TYPE "@", proxy_replace),
         METHOD("dealloc", "v@:", string_proxy_dealloc))),
    ());

static id mutable_string(id self, SEL cmd)
{
    require_keepable(self);
    id proxy = instance_new(OBJCRT_CLASS(NSMutableStringProxyForMutableAttributedString), 0);
    ((struct string_proxy *)proxy)->owner = objc_retain(self);
    return objc_autorelease(proxy);
}

DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableAttributedString, NSConcreteMutableAttributedString)

OBJCRT_DEFINE_CLASS(NSMutableAttributedString, NSAttributedString, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("replaceCharactersInRange:withString:", "v@:" RANGE_TYPE "@", abstract_method),
         METHOD("setAttributes:range:", "v@:@" RANGE_TYPE, abstract_method),
         METHOD("mutableString", "@@:", mutable_string),
         METHOD("addAttribute:value:range:", "v@:@@" RANGE_TYPE, mutable_add),
         METHOD("addAttributes:range:", "v@:@" RANGE_TYPE, mutable_add_all),
         METHOD("removeAttribute:range:", "v@:@" RANGE_TYPE, mutable_remove),
         METHOD("replaceCharactersInRange:withAttributedString:", "v@:" RANGE_TYPE "@", mutable_replace),
         METHOD("insertAttributedString:atIndex:", "v@:@Q", mutable_insert),
         METHOD("appendAttributedString:", "v@:@", mutable_append),
         METHOD("deleteCharactersInRange:", "v@:" RANGE_TYPE, mutable_delete),
         METHOD("setAttributedString:", "v@:@", mutable_set),
         METHOD("beginEditing", "v@:", method_nothing, .leaf = true),
         METHOD("endEditing", "v@:", method_nothing, .leaf = true)),
     .properties = OBJCRT_PROPERTIES({"mutableString", "T@\"NSMutableString\",R,&"})),
    (.methods = OBJCRT_METHODS(ALLOC_METHOD(mutable_alloc))));
