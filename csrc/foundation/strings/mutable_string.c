/* mutable_string.c: NSMutableString, and its concrete class. */
#include "text.h"

struct mutable_string {
    Class isa;
    objcrt_lock lock;
    struct vector *run;
    size_t pairs; /* of surrogates */
    uint64_t edits;
};

/* An edit may join or part a pair at either end of its range. */
static size_t pairs_around(const struct vector *run, NSRange range)
{
    if (!span_of_vector(run).is_wide)
        return 0;
    size_t start = range.location - (range.location > 0),
           end = MIN(NSMaxRange(range) + 1, vector_count(run));
    return span_count_pairs(span_part(span_of_vector(run), start, end - start));
}

static inline void replace_locked(struct mutable_string *string, NSRange range, span text)
{
    struct vector *run = string->run;
    string->edits++;
    if (run && run->width == 1 && !text.is_wide && !vector_is_shared(run)) {
        if (range.location == run->count)
            vector_append(&string->run, 1, text.units, text.length);
        else
            memcpy(vector_splice(&string->run, 1, range, text.length), text.units, text.length);
        return;
    }
    size_t replaced_pairs = pairs_around(string->run, range);
    vector_unshare(&string->run);
    if (range.location == vector_count(string->run))
        text_add(&string->run, text);
    else
        text_replace(&string->run, range, text);
    string->pairs +=
        pairs_around(string->run, NSMakeRange(range.location, text.length)) - replaced_pairs;
}

id string_new_mutable(span text)
{
    OBJCRT_OWNED id string = instance_new(OBJCRT_CLASS(__NSCFMutableString), 0);
    replace_locked((struct mutable_string *)string, NSMakeRange(0, 0), text);
    return take(&string);
}

id string_new_mutable_sharing(struct vector *run, size_t pairs)
{
    struct mutable_string *string = (void *)instance_new(OBJCRT_CLASS(__NSCFMutableString), 0);
    string->run = vector_share(run);
    string->pairs = pairs;
    return (id)string;
}

struct vector *mutable_string_share(id self)
{
    struct mutable_string *string = (void *)self;
    GUARD(&string->lock);
    return vector_share(string->run);
}

objcrt_string_measures mutable_string_measure(id self)
{
    struct mutable_string *string = (void *)self;
    GUARD(&string->lock);
    size_t units = vector_count(string->run);
    return (objcrt_string_measures){units, units - string->pairs, string->edits};
}

static NSUInteger concrete_length(id self, SEL cmd)
{
    struct mutable_string *string = (void *)self;
    GUARD(&string->lock);
    return vector_count(string->run);
}

static __attribute__((noinline)) unichar character_under_guard(id self, SEL cmd, NSUInteger index)
{
    struct mutable_string *string = (void *)self;
    GUARD(&string->lock);
    if (index >= vector_count(string->run))
        raise_bad_index(self, cmd, index, vector_count(string->run));
    return span_at(span_of_vector(string->run), index);
}

static __attribute__((noinline)) unichar character_after_unlocking(id self, SEL cmd,
                                                                   NSUInteger index)
{
    objcrt_object_lock_release(&((struct mutable_string *)self)->lock);
    return character_under_guard(self, cmd, index);
}

/* The rare cases are tail calls, since saving registers for them would double its cost. */
static unichar concrete_character(id self, SEL cmd, NSUInteger index)
{
    struct mutable_string *string = (void *)self;
    if (!objcrt_object_lock_try(&string->lock))
        return character_under_guard(self, cmd, index);
    const struct vector *run = string->run;
    bool is_inside = index < vector_count(run);
    unichar unit = is_inside ? span_at(span_of_vector(run), index) : 0;
    if (objcrt_likely(is_inside && objcrt_object_lock_try_release(&string->lock)))
        return unit;
    return character_after_unlocking(self, cmd, index);
}

void mutable_string_replace(id self, SEL cmd, NSRange range, span text)
{
    struct mutable_string *string = (void *)self;
    GUARD(&string->lock);
    require_range(self, cmd, range, vector_count(string->run));
    replace_locked(string, range, text);
}

static void concrete_replace(id self, SEL cmd, NSRange range, id replacement)
{
    TEXT(text, replacement);
    mutable_string_replace(self, cmd, range, text);
}

static void concrete_append(id self, SEL cmd, id tail)
{
    struct mutable_string *string = (void *)self;
    TEXT(text, tail);
    GUARD(&string->lock);
    replace_locked(string, NSMakeRange(vector_count(string->run), 0), text);
}

/* Ends the text with a NUL if it is long, and wastes little of its vector. */
static bool prepare_to_share_locked(struct vector *run)
{
    span text = span_of_vector(run);
    if (text.length << text.is_wide < SHARED_BYTES || run->capacity > 2 * run->count + 4 ||
        run->start + run->count == run->capacity || (text.is_wide && span_is_ascii(text)))
        return false;
    /* An earlier copy may be reading the NUL that is there already. */
    char *end = (char *)span_from(text, text.length).units;
    if (!vector_is_shared(run) || *end)
        *end = '\0';
    return true;
}

static id concrete_copy(id self, SEL cmd, NSZone *zone)
{
    struct mutable_string *string = (void *)self;
    VECTOR(run);
    GUARD(&string->lock);
    size_t pairs = string->pairs;
    bool shares = prepare_to_share_locked(string->run);
    run = vector_share(string->run);
    guard_leave(&guard);
    return shares ? string_new_sharing(run, 0, pairs) : string_new(span_of_vector(run));
}

static void concrete_dealloc(id self, SEL cmd)
{
    struct mutable_string *string = (void *)self;
    {
        GUARD(&string->lock); /* spell_literal reads it without holding a reference */
        vector_drop(&string->run);
    }
    instance_finish(self);
}

OBJCRT_DEFINE_CLASS(__NSCFMutableString, NSMutableString, sizeof(struct mutable_string),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", concrete_length, .leaf = true),
         METHOD("characterAtIndex:", "S@:Q", concrete_character, .leaf = true),
         METHOD("replaceCharactersInRange:withString:", "v@:" RANGE_TYPE "@", concrete_replace),
         METHOD("appendString:", "v@:@", concrete_append),
         COPY_METHOD(concrete_copy),
         METHOD("dealloc", "v@:", concrete_dealloc))),
    ());

static void replace(id self, SEL cmd, NSRange range, id replacement)
{
    if (real_class(self) == OBJCRT_CLASS(__NSCFMutableString)) {
        concrete_replace(self, cmd, range, replacement);
        return;
    }
    require_family(self, cmd, replacement, OBJCRT_FAMILY_STRING);
    require_range(self, cmd, range, SEND(NSUInteger, self, "length"));
    SEND(void, self, "replaceCharactersInRange:withString:", range, replacement);
}

static void mutable_set_string(id self, SEL cmd, id string)
{
    replace(self, cmd, NSMakeRange(0, SEND(NSUInteger, self, "length")), string);
}

static void mutable_append(id self, SEL cmd, id string)
{
    replace(self, cmd, NSMakeRange(SEND(NSUInteger, self, "length"), 0), string);
}

static void mutable_append_format(id self, SEL cmd, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    OBJCRT_OWNED id string = string_new_format(format, &arguments, self, cmd);
    va_end(arguments);
    SEND(void, self, "appendString:", string);
}

static void mutable_insert(id self, SEL cmd, id string, NSUInteger index)
{
    replace(self, cmd, NSMakeRange(index, 0), string);
}

static void mutable_delete(id self, SEL cmd, NSRange range)
{
    replace(self, cmd, range, OBJCRT_STRING(""));
}

static NSUInteger mutable_substitute(id self, SEL cmd, id part, id replacement,
                                     NSStringCompareOptions options, NSRange range)
{
    VECTOR(result);
    size_t count = 0;
    {
        TEXT(text, self);
        count = span_substitute(self, cmd, text, part, replacement, options, range, &result);
    }
    if (count) {
        OBJCRT_OWNED id string = string_new_taking(&result);
        replace(self, cmd, range, string);
    }
    return count;
}

DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableString, __NSCFMutableString)
DEFINE_FACTORY(mutable_with_capacity, "initWithCapacity:")

OBJCRT_DEFINE_CLASS(NSMutableString, NSString, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("replaceCharactersInRange:withString:", "v@:" RANGE_TYPE "@", abstract_method),
         METHOD("initWithCapacity:", "@@:Q", method_self, .leaf = true),
         METHOD("setString:", "v@:@", mutable_set_string),
         METHOD("appendString:", "v@:@", mutable_append),
         METHOD("appendFormat:", "v@:@", mutable_append_format, .variadic = FORMAT_FOLLOWS),
         METHOD("insertString:atIndex:", "v@:@Q", mutable_insert),
         METHOD("deleteCharactersInRange:", "v@:" RANGE_TYPE, mutable_delete),
         METHOD("replaceOccurrencesOfString:withString:options:range:", "Q@:@@Q" RANGE_TYPE, mutable_substitute))),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(mutable_alloc),
         METHOD("stringWithCapacity:", "@@:Q", mutable_with_capacity))));
