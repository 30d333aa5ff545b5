/* character_set.c: NSCharacterSet and NSMutableCharacterSet. */
#include "character_set.h"

#include "foundation/concurrency/unregistered.h"
#include "foundation/values/coder.h"
#include "foundation/values/data.h"

OBJCRT_DECLARE_CLASS(__NSCFCharacterSet);
OBJCRT_DECLARE_CLASS(__NSCFMutableCharacterSet);

struct character_set {
    Class isa;
    objcrt_lock lock; /* of a mutable set */
    uint64_t ascii[2];
    struct vector *bounds;
};

#define SET(object) ((struct character_set *)(object))
#define BOUNDS(run) ((uint32_t *)vector_elements(run))

enum { PLANE = 0x10000, PLANE_BYTES = PLANE / 8, PLANES = CODE_POINT_LIMIT / PLANE };

/* Bounds. */

static size_t count_bounds_below(const struct vector *bounds, uint32_t limit)
{
    size_t low = 0, high = vector_count(bounds);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (BOUNDS(bounds)[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void bounds_assign(struct vector **bounds, uint32_t start, uint32_t end, bool is_member)
{
    if (start >= end)
        return;
    size_t first = count_bounds_below(*bounds, start), last = count_bounds_below(*bounds, end + 1);
    bool opens = first % 2 != is_member, closes = last % 2 != is_member;
    uint32_t *at =
        vector_splice(bounds, sizeof *at, NSMakeRange(first, last - first), opens + closes);
    if (opens)
        *at++ = start;
    if (closes)
        *at = end;
}

static void bounds_assign_all(struct vector **bounds, const struct vector *ranges, bool is_member)
{
    for (size_t i = 0; i < vector_count(ranges); i += 2)
        bounds_assign(bounds, BOUNDS(ranges)[i], BOUNDS(ranges)[i + 1], is_member);
}

static struct vector *bounds_inverted(const struct vector *bounds)
{
    struct vector *inverse = NULL;
    bounds_assign(&inverse, 0, CODE_POINT_LIMIT, true);
    bounds_assign_all(&inverse, bounds, false);
    return inverse;
}

static int compare_code_points(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static struct vector *bounds_of_string(id self, SEL cmd, id string)
{
    TEXT(text, string);
    FREED uint32_t *sorted = allocate(text.length, sizeof *sorted);
    size_t count = 0;
    for (size_t index = 0; index < text.length;)
        sorted[count++] = span_next(text, &index);
    qsort(sorted, count, sizeof *sorted, compare_code_points);
    struct vector *bounds = NULL;
    for (size_t i = 0; i < count; i++)
        bounds_assign(&bounds, sorted[i], sorted[i] + 1, true);
    return bounds;
}

static struct vector *bounds_of_range(id self, SEL cmd, NSRange range)
{
    require_range(self, cmd, range, CODE_POINT_LIMIT);
    struct vector *bounds = NULL;
    bounds_assign(&bounds, range.location, NSMaxRange(range), true);
    return bounds;
}

static struct vector *bounds_of_set(id self, SEL cmd, id set)
{
    MEMBERS(members, set);
    if (!members.subclassed)
        return vector_share(members.bounds);
    VECTOR(bounds);
    for (uint32_t code_point = 0; code_point < CODE_POINT_LIMIT; code_point++) {
        if (members_have(&members, code_point))
            bounds_assign(&bounds, code_point, code_point + 1, true);
    }
    return vector_share(bounds);
}

#define OWNED_BOUNDS(name, made) OBJCRT_CLEANUP(vector_drop) struct vector *name = (made)

/* Reading a set. */

void members_open(struct members *members, id set, id self, SEL cmd)
{
    if (is_instance_of(set, OBJCRT_CLASS(__NSCFCharacterSet))) {
        *members = (struct members){
            {SET(set)->ascii[0], SET(set)->ascii[1]}, SET(set)->bounds, false, nil};
    } else if (is_instance_of(set, OBJCRT_CLASS(__NSCFMutableCharacterSet))) {
        GUARD(&SET(set)->lock);
        *members = (struct members){
            {SET(set)->ascii[0], SET(set)->ascii[1]}, vector_share(SET(set)->bounds), true, nil};
    } else {
        require_family(self, cmd, set, OBJCRT_FAMILY_CHARACTER_SET);
        members->subclassed = set;
    }
}

bool members_have_slowly(const struct members *members, uint32_t code_point)
{
    if (!members->subclassed)
        return code_point < CODE_POINT_LIMIT &&
               count_bounds_below(members->bounds, code_point + 1) % 2;
    if (code_point >= PLANE)
        return SEND(BOOL, members->subclassed, "longCharacterIsMember:", code_point);
    return SEND(BOOL, members->subclassed, "characterIsMember:", (unichar)code_point);
}

size_t span_leading(span text, const struct members *members, bool is_member)
{
    size_t end = 0;
    if (!text.is_wide && !members->subclassed) {
        const uint8_t *units = text.units;
        while (end < text.length &&
               (members->ascii[units[end] >> 6] >> (units[end] & 63) & 1) == is_member)
            end++;
        return end;
    }
    for (size_t next = 0; next < text.length; end = next) {
        if (members_have(members, span_next(text, &next)) != is_member)
            break;
    }
    return end;
}

size_t span_trailing(span text, const struct members *members, bool is_member)
{
    size_t start = text.length;
    for (size_t previous = start; previous > 0; start = previous) {
        if (members_have(members, span_previous(text, &previous)) != is_member)
            break;
    }
    return text.length - start;
}

/* Making a set. */

static void note_ascii(struct character_set *set)
{
    set->ascii[0] = set->ascii[1] = 0;
    for (size_t i = 0; i < vector_count(set->bounds) && BOUNDS(set->bounds)[i] < 0x80; i += 2) {
        for (uint32_t c = BOUNDS(set->bounds)[i]; c < BOUNDS(set->bounds)[i + 1] && c < 0x80; c++)
            set->ascii[c >> 6] |= 1ull << (c & 63);
    }
}

static id with_bounds(id set, struct vector *bounds)
{
    SET(set)->bounds = vector_share(bounds);
    note_ascii(SET(set));
    return set;
}

id character_set_new(Class cls, struct vector *bounds)
{
    bool is_mutable = objcrt_class_descends_from(cls, OBJCRT_CLASS(NSMutableCharacterSet));
    cls = is_mutable ? OBJCRT_CLASS(__NSCFMutableCharacterSet) : OBJCRT_CLASS(__NSCFCharacterSet);
    return with_bounds(instance_new(cls, 0), bounds);
}

id character_set_new_immortal(struct vector *bounds)
{
    return with_bounds(create_unregistered(OBJCRT_CLASS(__NSCFCharacterSet)), bounds);
}

static id set_with_range(Class cls, SEL cmd, NSRange range)
{
    OWNED_BOUNDS(bounds, bounds_of_range((id)cls, cmd, range));
    return objc_autorelease(character_set_new(cls, bounds));
}

static id set_with_characters(Class cls, SEL cmd, id characters)
{
    OWNED_BOUNDS(bounds, bounds_of_string((id)cls, cmd, characters));
    return objc_autorelease(character_set_new(cls, bounds));
}

/* A bitmap is the first plane's bits, and then for each other plane its number and its bits. */
static id set_with_bitmap(Class cls, SEL cmd, id data)
{
    id self = (id)cls;
    BYTES(bitmap, data);
    VECTOR(bounds);
    const uint8_t *bytes = (const uint8_t *)bitmap.at;
    for (size_t at = 0; at < bitmap.length; at += PLANE_BYTES) {
        uint32_t plane = at ? bytes[at++] : 0;
        if (plane >= PLANES)
            raise_in(self, cmd, NSInvalidArgumentException, "the bitmap names plane %u", plane);
        for (uint32_t bit = 0; bit < PLANE && at + bit / 8 < bitmap.length; bit++) {
            if (bytes[at + bit / 8] >> bit % 8 & 1)
                bounds_assign(&bounds, plane * PLANE + bit, plane * PLANE + bit + 1, true);
        }
    }
    return objc_autorelease(character_set_new(cls, bounds));
}

static id set_with_file(Class cls, SEL cmd, id path)
{
    id data = SEND(id, OBJCRT_CLASS(NSData), "dataWithContentsOfFile:", path);
    return data ? set_with_bitmap(cls, cmd, data) : nil;
}

/* Methods of every set. */

static bool has_plane(const struct vector *bounds, uint32_t plane)
{
    size_t passed = count_bounds_below(bounds, plane * PLANE + 1);
    return passed % 2 || passed < count_bounds_below(bounds, (plane + 1) * PLANE);
}

static BOOL set_has_plane(id self, SEL cmd, uint8_t plane)
{
    OWNED_BOUNDS(bounds, bounds_of_set(self, cmd, self));
    return has_plane(bounds, plane);
}

static id set_bitmap(id self, SEL cmd)
{
    OWNED_BOUNDS(bounds, bounds_of_set(self, cmd, self));
    FREED uint8_t *bits = allocate(PLANES, PLANE_BYTES);
    for (size_t i = 0; i < vector_count(bounds); i += 2) {
        for (uint32_t c = BOUNDS(bounds)[i]; c < BOUNDS(bounds)[i + 1]; c++)
            bits[c / 8] |= 1 << c % 8;
    }
    VECTOR(bitmap);
    vector_append(&bitmap, 1, bits, PLANE_BYTES);
    for (uint32_t plane = 1; plane < PLANES; plane++) {
        if (has_plane(bounds, plane)) {
            vector_append(&bitmap, 1, &(uint8_t){plane}, 1);
            vector_append(&bitmap, 1, bits + plane * PLANE_BYTES, PLANE_BYTES);
        }
    }
    return objc_autorelease(objcrt_data_new(vector_elements(bitmap), vector_count(bitmap)));
}

static id set_inverted(id self, SEL cmd)
{
    OWNED_BOUNDS(bounds, bounds_of_set(self, cmd, self));
    OWNED_BOUNDS(inverse, bounds_inverted(bounds));
    return objc_autorelease(character_set_new(Nil, inverse));
}

static BOOL set_is_superset(id self, SEL cmd, id other)
{
    OWNED_BOUNDS(bounds, bounds_of_set(self, cmd, self));
    OWNED_BOUNDS(rest, other ? bounds_of_set(self, cmd, other) : NULL);
    vector_unshare(&rest);
    bounds_assign_all(&rest, bounds, false);
    return vector_count(rest) == 0;
}

static BOOL set_is_equal(id self, SEL cmd, id other)
{
    if (self == other || !is_in_family(other, OBJCRT_FAMILY_CHARACTER_SET))
        return self == other;
    OWNED_BOUNDS(a, bounds_of_set(self, cmd, self));
    OWNED_BOUNDS(b, bounds_of_set(self, cmd, other));
    return vector_count(a) == vector_count(b) &&
           memcmp(BOUNDS(a), BOUNDS(b), vector_count(a) * sizeof(uint32_t)) == 0;
}

static NSUInteger set_hash(id self, SEL cmd)
{
    OWNED_BOUNDS(bounds, bounds_of_set(self, cmd, self));
    return hash_bytes(BOUNDS(bounds), vector_count(bounds) * sizeof(uint32_t));
}

static id set_copy(id self, SEL cmd, NSZone *zone)
{
    OWNED_BOUNDS(bounds, bounds_of_set(self, cmd, self));
    return character_set_new(Nil, bounds);
}

static id set_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    OWNED_BOUNDS(bounds, bounds_of_set(self, cmd, self));
    return character_set_new(OBJCRT_CLASS(NSMutableCharacterSet), bounds);
}

static BOOL subclass_has_long(id self, SEL cmd, uint32_t code_point)
{
    return code_point < PLANE && SEND(BOOL, self, "characterIsMember:", (unichar)code_point);
}

static Class set_class_for_coder(id self, SEL cmd)
{
    return is_instance_of(self, OBJCRT_CLASS(NSMutableCharacterSet))
               ? OBJCRT_CLASS(NSMutableCharacterSet)
               : OBJCRT_CLASS(NSCharacterSet);
}

static void set_encode(id self, SEL cmd, id coder)
{
    coder_put(coder, OBJCRT_STRING("NSBitmapObject"), set_bitmap(self, cmd));
}

static id set_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id bitmap = coder_get(coder, OBJCRT_STRING("NSBitmapObject"), OBJCRT_CLASS(NSData));
    return bitmap ? replace_receiver(self, cmd, set_with_bitmap(object_getClass(self), cmd, bitmap))
                  : nil;
}

DEFINE_CLUSTER_ALLOC(set_alloc, NSCharacterSet, __NSCFCharacterSet)
DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableCharacterSet, __NSCFMutableCharacterSet)

OBJCRT_DEFINE_CLASS(NSCharacterSet, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("characterIsMember:", "c@:S", abstract_method),
         METHOD("longCharacterIsMember:", "c@:I", subclass_has_long),
         METHOD("hasMemberInPlane:", "c@:C", set_has_plane),
         METHOD("isSupersetOfSet:", "c@:@", set_is_superset),
         METHOD("invertedSet", "@@:", set_inverted),
         METHOD("bitmapRepresentation", "@@:", set_bitmap),
         METHOD("isEqual:", "c@:@", set_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", set_hash),
         METHOD("classForCoder", "#@:", set_class_for_coder),
         METHOD("encodeWithCoder:", "v@:@", set_encode),
         METHOD("initWithCoder:", "@@:@", set_decode),
         COPY_METHOD(set_copy),
         MUTABLE_COPY_METHOD(set_mutable_copy)),
     .properties = OBJCRT_PROPERTIES(
         COPY_PROPERTY("invertedSet", NSCharacterSet),
         COPY_PROPERTY("bitmapRepresentation", NSData)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, MUTABLE_COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(set_alloc),
         SECURE_CODING_METHOD,
         METHOD("characterSetWithCharactersInString:", "@@:@", set_with_characters),
         METHOD("characterSetWithRange:", "@@:" RANGE_TYPE, set_with_range),
         METHOD("characterSetWithBitmapRepresentation:", "@@:@", set_with_bitmap),
         METHOD("characterSetWithContentsOfFile:", "@@:@", set_with_file))));

/* Changing a set. */

static struct character_set *concrete_mutable(id self, SEL cmd)
{
    if (!is_instance_of(self, OBJCRT_CLASS(__NSCFMutableCharacterSet)))
        abstract_method(self, cmd);
    return SET(self);
}

/* It uses up `ranges`. */
static void assign(id self, SEL cmd, struct vector *ranges, bool is_member)
{
    OWNED_BOUNDS(owned, ranges);
    struct character_set *set = concrete_mutable(self, cmd);
    GUARD(&set->lock);
    vector_unshare(&set->bounds);
    bounds_assign_all(&set->bounds, owned, is_member);
    note_ascii(set);
}

static void mutable_add_range(id self, SEL cmd, NSRange range)
{
    assign(self, cmd, bounds_of_range(self, cmd, range), true);
}

static void mutable_remove_range(id self, SEL cmd, NSRange range)
{
    assign(self, cmd, bounds_of_range(self, cmd, range), false);
}

static void mutable_add_string(id self, SEL cmd, id string)
{
    assign(self, cmd, bounds_of_string(self, cmd, string), true);
}

static void mutable_remove_string(id self, SEL cmd, id string)
{
    assign(self, cmd, bounds_of_string(self, cmd, string), false);
}

static void mutable_unite(id self, SEL cmd, id other)
{
    assign(self, cmd, bounds_of_set(self, cmd, other), true);
}

static void mutable_intersect(id self, SEL cmd, id other)
{
    OWNED_BOUNDS(kept, bounds_of_set(self, cmd, other));
    assign(self, cmd, bounds_inverted(kept), false);
}

static void mutable_invert(id self, SEL cmd)
{
    struct character_set *set = concrete_mutable(self, cmd);
    GUARD(&set->lock);
    struct vector *inverse = bounds_inverted(set->bounds);
    vector_drop(&set->bounds);
    set->bounds = inverse;
    note_ascii(set);
}

OBJCRT_DEFINE_CLASS(NSMutableCharacterSet, NSCharacterSet, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("addCharactersInRange:", "v@:" RANGE_TYPE, mutable_add_range),
         METHOD("removeCharactersInRange:", "v@:" RANGE_TYPE, mutable_remove_range),
         METHOD("addCharactersInString:", "v@:@", mutable_add_string),
         METHOD("removeCharactersInString:", "v@:@", mutable_remove_string),
         METHOD("formUnionWithCharacterSet:", "v@:@", mutable_unite),
         METHOD("formIntersectionWithCharacterSet:", "v@:@", mutable_intersect),
         METHOD("invert", "v@:", mutable_invert))),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(mutable_alloc))));

/* The concrete classes. */

static BOOL concrete_has_long(id self, SEL cmd, uint32_t code_point)
{
    MEMBERS(members, self);
    return members_have(&members, code_point);
}

static BOOL concrete_has(id self, SEL cmd, unichar unit)
{
    return concrete_has_long(self, cmd, unit);
}

static BOOL immutable_has(id self, SEL cmd, unichar unit)
{
    return unit < 0x80 ? (BOOL)(SET(self)->ascii[unit >> 6] >> (unit & 63) & 1)
                       : concrete_has_long(self, cmd, unit);
}

static void concrete_dealloc(id self, SEL cmd)
{
    vector_drop(&SET(self)->bounds);
    instance_finish(self);
}

OBJCRT_DEFINE_CLASS(__NSCFCharacterSet, NSCharacterSet, sizeof(struct character_set),
    (.methods = OBJCRT_METHODS(
         METHOD("characterIsMember:", "c@:S", immutable_has, .leaf = true),
         METHOD("longCharacterIsMember:", "c@:I", concrete_has_long, .leaf = true),
         METHOD("dealloc", "v@:", concrete_dealloc),
         COPY_METHOD(method_retained_self))),
    ());

OBJCRT_DEFINE_CLASS(__NSCFMutableCharacterSet, NSMutableCharacterSet, sizeof(struct character_set),
    (.methods = OBJCRT_METHODS(
         METHOD("characterIsMember:", "c@:S", concrete_has, .leaf = true),
         METHOD("longCharacterIsMember:", "c@:I", concrete_has_long, .leaf = true),
         METHOD("dealloc", "v@:", concrete_dealloc))),
    ());
