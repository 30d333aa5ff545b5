/* concrete.c: the storage of attributed strings: text, and a list of stretches that cover it.
 *
 * One lock guards both. Dictionaries are compared before it is taken, and released after it is
 * given up, so under it neighbours are merged only if they hold the very same one. */
#include "attributed_string.h"

#include "foundation/collections/list.h"
#include "foundation/support/holdings.h"
#include "foundation/support/record.h"

struct stretch {
    size_t end;
    id attributes;
};

struct attributed {
    Class isa;
    objcrt_lock lock;
    id string; /* a built-in mutable one, or for an immutable object a plain one; nil until init */
    struct vector *stretches;
};

#define ATTRIBUTED(object) ((struct attributed *)(object))
#define STRETCHES(storage) ((struct stretch *)vector_elements((storage)->stretches))

static size_t length_locked(const struct attributed *storage)
{
    size_t count = vector_count(storage->stretches);
    return count ? STRETCHES(storage)[count - 1].end : 0;
}

/* The stretch that holds an index; the count if none does. */
static size_t find_locked(const struct attributed *storage, size_t index)
{
    size_t low = 0, high = vector_count(storage->stretches);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (STRETCHES(storage)[middle].end <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t start_locked(const struct attributed *storage, size_t place)
{
    return place ? STRETCHES(storage)[place - 1].end : 0;
}

/* Puts one stretch, unless it is empty, in the place of a range. What that held goes to `dropped`.
 */
static void splice_locked(struct attributed *storage, NSRange range, size_t length, id attributes,
                          struct vector **dropped)
{
    /* The neighbours on both sides are taken out too, and put back as far as they remain. */
    size_t count = vector_count(storage->stretches), end = NSMaxRange(range);
    size_t first = range.location ? find_locked(storage, range.location - 1) : 0;
    size_t last = find_locked(storage, end), past = MIN(last + 1, count), made = 0;
    struct stretch pieces[3];
    if (range.location)
        pieces[made++] = (struct stretch){range.location, STRETCHES(storage)[first].attributes};
    if (length) {
        made -= made && pieces[made - 1].attributes == attributes;
        pieces[made++] = (struct stretch){range.location + length, attributes};
    }
    if (last < count) {
        struct stretch after = STRETCHES(storage)[last];
        made -= made && pieces[made - 1].attributes == after.attributes;
        pieces[made++] = (struct stretch){after.end + length - range.length, after.attributes};
    }
    for (size_t i = 0; i < made; i++)
        objc_retain(pieces[i].attributes);
    for (size_t i = first; i < past; i++)
        list_adopt(dropped, STRETCHES(storage)[i].attributes);
    memcpy(
        vector_splice(&storage->stretches, sizeof *pieces, NSMakeRange(first, past - first), made),
        pieces, made * sizeof *pieces);
    for (size_t i = first + made; length != range.length && i < vector_count(storage->stretches);
         i++)
        STRETCHES(storage)[i].end += length - range.length;
}

/* Retained; nil past the end. */
static id attributes_near(id self, size_t index, NSRange *range)
{
    struct attributed *storage = ATTRIBUTED(self);
    GUARD(&storage->lock);
    size_t place = find_locked(storage, index);
    if (place == vector_count(storage->stretches))
        return nil;
    size_t start = start_locked(storage, place);
    if (range)
        *range = NSMakeRange(start, STRETCHES(storage)[place].end - start);
    return objc_retain(STRETCHES(storage)[place].attributes);
}

static id empty_attributes(void)
{
    return objc_autorelease(objcrt_dictionary_new(NULL, NULL, 0));
}

static id concrete_string(id self, SEL cmd)
{
    id string = __atomic_load_n(&ATTRIBUTED(self)->string, __ATOMIC_ACQUIRE);
    return string ? string : OBJCRT_STRING("");
}

static NSUInteger concrete_length(id self, SEL cmd)
{
    GUARD(&ATTRIBUTED(self)->lock);
    return length_locked(ATTRIBUTED(self));
}

static id concrete_attributes(id self, SEL cmd, NSUInteger index, NSRange *range)
{
    id attributes = attributes_near(self, index, range);
    if (!attributes)
        raise_in(self, cmd, NSRangeException, "index %lu out of bounds; length %lu", index,
                 concrete_length(self, cmd));
    return objc_autorelease(attributes);
}

static void concrete_set_attributes(id self, SEL cmd, id attributes, NSRange range)
{
    if (attributes)
        require_family(self, cmd, attributes, OBJCRT_FAMILY_DICTIONARY);
    OBJCRT_OWNED id copy =
        attributes ? SEND(id, attributes, "copy") : objc_retain(empty_attributes());
    require_family(self, cmd, copy, OBJCRT_FAMILY_DICTIONARY);
    OBJCRT_OWNED id before = attributes_near(self, range.location - 1, NULL);
    NSRange next = {0};
    OBJCRT_OWNED id after = attributes_near(self, NSMaxRange(range), &next);
    bool joins_before = objcrt_equal(before, copy), joins_after = objcrt_equal(after, copy);
    id chosen = joins_before ? before : joins_after ? after : copy;
    LIST(dropped);
    GUARD(&ATTRIBUTED(self)->lock);
    size_t length = length_locked(ATTRIBUTED(self));
    require_range(self, cmd, range, length);
    if (joins_before && joins_after && NSMaxRange(next) <= length)
        range.length = NSMaxRange(next) - range.location;
    if (range.length)
        splice_locked(ATTRIBUTED(self), range, range.length, chosen, &dropped);
}

/* New text takes the attributes of the first character that it replaces, or else of the one before
 * it, or else of the one after. */
static void concrete_replace(id self, SEL cmd, NSRange range, id replacement)
{
    struct attributed *storage = ATTRIBUTED(self);
    TEXT(text, replacement);
    id none = empty_attributes();
    LIST(dropped);
    GUARD(&storage->lock);
    if (!storage->string)
        abstract_method(self, cmd);
    require_range(self, cmd, range, length_locked(storage));
    size_t place = find_locked(storage, range.location - (!range.length && range.location));
    mutable_string_replace(storage->string, cmd, range, text);
    splice_locked(storage, range, text.length,
                  place < vector_count(storage->stretches) ? STRETCHES(storage)[place].attributes
                                                           : none,
                  &dropped);
}

static id plain_new(Class cls, SEL cmd, span text, id attributes)
{
    bool is_mutable = objcrt_class_descends_from(cls, OBJCRT_CLASS(NSMutableAttributedString));
    OBJCRT_OWNED id made = instance_new(is_mutable ? OBJCRT_CLASS(NSConcreteMutableAttributedString)
                                                   : OBJCRT_CLASS(NSConcreteAttributedString),
                                        0);
    ATTRIBUTED(made)->string = is_mutable ? string_new_mutable(text) : string_new(text);
    LIST(dropped);
    splice_locked(ATTRIBUTED(made), NSMakeRange(0, 0), text.length, empty_attributes(), &dropped);
    if (attributes)
        concrete_set_attributes(made, cmd, attributes, NSMakeRange(0, text.length));
    return take(&made);
}

id attributed_string_new(Class cls, id source, NSRange range)
{
    TEXT_FOR(text, SEND(id, source, "string"), nil, NULL);
    require_range(nil, NULL, range, text.length);
    OBJCRT_OWNED id made = plain_new(cls, NULL, span_part(text, range.location, range.length), nil);
    NSRange found;
    for (size_t index = range.location; index < NSMaxRange(range); index = NSMaxRange(found)) {
        id attributes = attributes_at(source, index, range, &found);
        concrete_set_attributes(made, NULL, attributes,
                                NSMakeRange(index - range.location, NSMaxRange(found) - index));
    }
    return take(&made);
}

/* Each initializer gives a new object in the place of the receiver. */

static id concrete_init_with_attributes(id self, SEL cmd, id string, id attributes)
{
    CONSUME_SELF;
    TEXT(text, string);
    return plain_new(object_getClass(self), cmd, text, attributes);
}

static id concrete_init_with_string(id self, SEL cmd, id string)
{
    return concrete_init_with_attributes(self, cmd, string, nil);
}

static id concrete_init(id self, SEL cmd)
{
    return concrete_init_with_string(self, cmd, OBJCRT_STRING(""));
}

static id concrete_init_with_other(id self, SEL cmd, id other)
{
    if (!other)
        return concrete_init(self, cmd);
    CONSUME_SELF;
    require_kind(self, cmd, other, OBJCRT_CLASS(NSAttributedString));
    return attributed_string_new(object_getClass(self), other, whole_range(other));
}

static void concrete_dealloc(id self, SEL cmd)
{
    struct attributed *storage = ATTRIBUTED(self);
    for (size_t i = 0; i < vector_count(storage->stretches); i++)
        objc_release(STRETCHES(storage)[i].attributes);
    vector_drop(&storage->stretches);
    objc_release(storage->string);
    instance_finish(self);
}

bool attributed_string_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSConcreteAttributedString)) &&
        !is_instance_of(object, OBJCRT_CLASS(NSConcreteMutableAttributedString)))
        return false;
    struct attributed *storage = ATTRIBUTED(object);
    GUARD(&storage->lock);
    visit_one(storage->string, "string", visit, context);
    for (size_t i = 0; i < vector_count(storage->stretches); i++)
        visit(STRETCHES(storage)[i].attributes, false, "attributes", i, context);
    return true;
}

/* clang-format off */
#define CONCRETE_METHODS \
    METHOD("init", "@@:", concrete_init), \
    METHOD("initWithString:", "@@:@", concrete_init_with_string), \
    METHOD("initWithString:attributes:", "@@:@@", concrete_init_with_attributes), \
    METHOD("initWithAttributedString:", "@@:@", concrete_init_with_other), \
    METHOD("string", "@@:", concrete_string, .leaf = true), \
    METHOD("length", "Q@:", concrete_length, .leaf = true), \
    METHOD("attributesAtIndex:effectiveRange:", "@@:Q^" RANGE_TYPE, concrete_attributes, .out = ARG(3)), \
    METHOD("dealloc", "v@:", concrete_dealloc)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSConcreteAttributedString, NSAttributedString, sizeof(struct attributed),
    (.methods = OBJCRT_METHODS(CONCRETE_METHODS, COPY_METHOD(method_retained_self))),
    ());

OBJCRT_DEFINE_CLASS(NSConcreteMutableAttributedString, NSMutableAttributedString, sizeof(struct attributed),
    (.methods = OBJCRT_METHODS(
         CONCRETE_METHODS,
         METHOD("replaceCharactersInRange:withString:", "v@:" RANGE_TYPE "@", concrete_replace),
         METHOD("setAttributes:range:", "v@:@" RANGE_TYPE, concrete_set_attributes))),
    ());
