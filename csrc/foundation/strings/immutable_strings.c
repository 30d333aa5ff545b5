/* immutable_strings.c: the kinds of immutable string: tagged, constant and on the heap. */
#include "calling/interned.h"
#include "text.h"

/* Tagged strings. The payload is the characters above four bits of length. Up to 7 take a byte
 * each, first one lowest. Up to 9 are 6-bit indexes into this alphabet, and up to 11 are 5-bit
 * indexes into its first half, first one highest. */

static const char alphabet[] = "eilotrm.apdnsIc ufkMShjTRxgC4013bDNvwyUL2O856P-B79AFKEWV_zGJ/HYX";
enum { MAX_BYTES = 7, MAX_SIX_BIT = 9, MAX_TAGGED = 11, LENGTH_BITS = 4 };

static uint8_t places_from_one[128]; /* in the alphabet; zero for what is not there */

id tagged_string_make(const void *units, size_t length, bool is_wide)
{
    const span text = {units, length, is_wide};
    if (text.length > MAX_TAGGED || !_objc_taggedPointersEnabled() || !span_is_ascii(text))
        return nil;
    uintptr_t packed = 0;
    for (size_t i = 0; text.length <= MAX_BYTES && i < text.length; i++)
        packed |= (uintptr_t)span_at(text, i) << 8 * i;
    unsigned bits = text.length <= MAX_SIX_BIT ? 6 : 5;
    for (size_t i = 0; text.length > MAX_BYTES && i < text.length; i++) {
        unsigned place = places_from_one[span_at(text, i)] - 1U;
        if (place >> bits)
            return nil;
        packed = packed << bits | place;
    }
    return _objc_makeTaggedPointer(OBJC_TAG_NSString, packed << LENGTH_BITS | text.length);
}

size_t tagged_string_read(id string, char characters[12])
{
    uintptr_t payload = _objc_isTaggedPointer(string) ? _objc_getTaggedPointerValue(string) : 0;
    size_t length = MIN(payload & ((1 << LENGTH_BITS) - 1), (size_t)MAX_TAGGED);
    uintptr_t packed = payload >> LENGTH_BITS;
    if (length <= MAX_BYTES) {
        memcpy(characters, &packed, sizeof packed);
        return length;
    }
    unsigned bits = length <= MAX_SIX_BIT ? 6 : 5;
    for (size_t i = length; i > 0; i--, packed >>= bits)
        characters[i - 1] = alphabet[packed & ((1U << bits) - 1)];
    return length;
}

/* Constant strings. They hold UTF-8 and may lie in read-only memory, so what is learned about a
 * long or non-ASCII one goes in a table. Its chains only grow, as images are never unmapped. */

struct decoded {
    id string;
    span text;
    size_t pairs;
    struct vector *run;
    struct decoded *next;
};

enum { DECODED_CHAINS = 4096, QUICKLY_SCANNED = 64 };
static struct decoded *decoded_chains[DECODED_CHAINS];

static const struct decoded *decode_once(id string, span bytes)
{
    struct decoded **chain = &decoded_chains[hash_mix(0, (uintptr_t)string) % DECODED_CHAINS];
    struct decoded *first = __atomic_load_n(chain, __ATOMIC_ACQUIRE);
    for (const struct decoded *known = first; known; known = known->next) {
        if (known->string == string)
            return known;
    }
    struct decoded *entry = allocate(1, sizeof *entry);
    *entry = (struct decoded){string, bytes, 0, NULL, first};
    text_add_utf8(&entry->run, bytes.units, bytes.length);
    if (span_of_vector(entry->run).is_wide)
        entry->text = span_of_vector(entry->run);
    else
        vector_drop(&entry->run);
    entry->pairs = span_count_pairs(entry->text);
    while (!__atomic_compare_exchange_n(chain, &entry->next, entry, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
    return entry;
}

const void *constant_string_ascii(id string)
{
    const struct objcrt_constant_string *constant = (const void *)string;
    return constant->length <= QUICKLY_SCANNED && bytes_are_ascii(constant->bytes, constant->length)
               ? constant->bytes
               : NULL;
}

span constant_string_span(id string)
{
    const struct objcrt_constant_string *constant = (const void *)string;
    span bytes = {constant->length ? constant->bytes : "", constant->length, false};
    return !bytes.length || constant_string_ascii(string) ? bytes
                                                          : decode_once(string, bytes)->text;
}

static void *constant_new(const char *text, void *context)
{
    struct objcrt_constant_string *constant = zeroed_alloc(sizeof *constant);
    *constant = (struct objcrt_constant_string){OBJCRT_CLASS(NSConstantString), text,
                                                (uint32_t)strlen(text)};
    return constant;
}

id string_kept_for_good(id string)
{
    static struct interned *kept;
    OBJCRT_UTF8(text, string);
    return interned_get(&kept, (objcrt_span){text.bytes, text.length}, constant_new, NULL);
}

/* Heap strings. A long one has its units in a vector, which other strings may share. */

struct long_string {
    struct heap_string heap;
    struct vector *run;
};

id string_new_sharing(struct vector *run, size_t start, size_t pairs)
{
    struct long_string *string = (void *)instance_new(OBJCRT_CLASS(__NSCFLongString), 0);
    span text = span_from(span_of_vector(run), start);
    string->run = vector_share(run);
    string->heap.units = text.units;
    string->heap.length = (uint32_t)text.length;
    string->heap.is_wide = text.is_wide;
    string->heap.pairs = (uint32_t)pairs;
    return (id)string;
}

static id long_string_new(struct vector **run, size_t pairs)
{
    vector_trim(run);
    size_t width = (*run)->width, end = (*run)->count * width;
    memset((char *)vector_elements(*run) + end, 0, width);
    id string = string_new_sharing(*run, 0, pairs);
    vector_drop(run);
    return string;
}

static id heap_string_new(size_t length, bool is_wide)
{
    require_length(length);
    if (objcrt_unlikely(length << is_wide >= SHARED_BYTES)) {
        VECTOR(run);
        vector_extend(&run, 1 << is_wide, length);
        return long_string_new(&run, 0);
    }
    id string = instance_new(OBJCRT_CLASS(__NSCFString), (length + 1) << is_wide);
    struct heap_string *heap = (void *)string;
    heap->units = heap + 1;
    heap->length = (uint32_t)length;
    heap->is_wide = is_wide;
    return string;
}

id string_new_unfilled(size_t length, bool is_wide, void **units)
{
    id string = heap_string_new(length, is_wide);
    *units = (void *)heap_span(string).units;
    return string;
}

id string_new_taking(struct vector **run)
{
    span text = span_of_vector(*run);
    if (text.length << text.is_wide < SHARED_BYTES || (text.is_wide && span_is_ascii(text)))
        return string_new(text);
    return long_string_new(run, span_count_pairs(text));
}

/* A part keeps all of the vector alive, so it must be at least half of that. */
id long_string_new_suffix(id string, size_t start)
{
    span part = span_from(heap_span(string), start);
    const struct long_string *whole = (const void *)string;
    if (!whole->run || part.length < whole->run->count / 2 || (part.is_wide && span_is_ascii(part)))
        return string_new(part);
    return string_new_sharing(whole->run, whole->run->count - part.length,
                              whole->heap.pairs ? span_count_pairs(part) : 0);
}

static id long_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    const struct long_string *string = (const void *)self;
    return string->heap.length == vector_count(string->run)
               ? string_new_mutable_sharing(string->run, string->heap.pairs)
               : string_new_mutable(heap_span(self));
}

static void long_dealloc(id self, SEL cmd)
{
    vector_drop(&((struct long_string *)self)->run);
    instance_finish(self);
}

id string_new_from_units(const void *units, size_t length, bool is_wide)
{
    const span text = {units, length, is_wide};
    if (text.length == 0)
        return OBJCRT_STRING("");
    id string = text.length <= MAX_TAGGED ? tagged_string_make(units, length, is_wide) : nil;
    if (string)
        return string;
    if (text.is_wide && !span_is_ascii(text))
        return string_new_wide(units, length, span_count_pairs(text));
    string = heap_string_new(text.length, false);
    span_copy(text, (void *)heap_span(string).units, false);
    return string;
}

id string_new_wide(const unichar *units, size_t length, size_t pairs)
{
    struct heap_string *heap = (void *)heap_string_new(length, true);
    heap->pairs = (uint32_t)pairs;
    memcpy((void *)heap->units, units, length * sizeof(unichar));
    return (id)heap;
}

id objcrt_string_new_utf16(const uint16_t *units, size_t length)
{
    require_length(length);
    return string_new((span){units, length, true});
}

bool objcrt_string_is_immortal(id object)
{
    Class cls = real_class(object);
    return cls == OBJCRT_CLASS(NSTaggedPointerString) || cls == OBJCRT_CLASS(NSConstantString);
}

id string_plain(id self, SEL cmd, id string)
{
    if (string_is_plain(string))
        return objc_autorelease(objc_retain(string));
    TEXT(text, string);
    return string_from_span(text);
}

id string_new_joined(const span *parts, size_t count)
{
    size_t length = 0;
    bool is_wide = false;
    for (size_t i = 0; i < count; i++) {
        length += parts[i].length;
        is_wide = is_wide || !span_is_ascii(parts[i]);
    }
    char small[MAX_TAGGED] = "";
    bool is_small = !is_wide && length <= MAX_TAGGED;
    id string = is_small ? nil : heap_string_new(length, is_wide);
    char *out = is_small ? small : (char *)heap_span(string).units;
    for (size_t i = 0; i < count; out += parts[i++].length << is_wide)
        span_copy(parts[i], out, is_wide);
    if (is_wide)
        ((struct heap_string *)string)->pairs = (uint32_t)span_count_pairs(heap_span(string));
    return is_small ? string_new((span){small, length, false}) : string;
}

static __attribute__((noinline)) void text_open_by_messages(struct text *text, id string, id self,
                                                            SEL cmd)
{
    require_family(self, cmd, string, OBJCRT_FAMILY_STRING);
    size_t length = SEND(NSUInteger, string, "length");
    require_length(length);
    FREED unichar *units = allocate(length, sizeof *units);
    /* A proxy need only answer the primitives. */
    if (is_instance_of(string, OBJCRT_CLASS(NSString)))
        SEND(void, string, "getCharacters:range:", units, NSMakeRange(0, length));
    else
        string_get_each_character(string, units, NSMakeRange(0, length));
    text_add(&text->run, (span){units, length, true});
    text->span = span_of_vector(text->run);
}

void text_open(struct text *text, id string, id self, SEL cmd)
{
    Class cls = real_class(string);
    if (cls == OBJCRT_CLASS(NSTaggedPointerString)) {
        text->span = (span){text->small, tagged_string_read(string, text->small), false};
    } else if (cls == OBJCRT_CLASS(NSConstantString)) {
        text->span = constant_string_span(string);
    } else if (is_heap_string_class(cls)) {
        text->span = heap_span(string);
    } else if (cls == OBJCRT_CLASS(__NSCFMutableString)) {
        text->run = mutable_string_share(string);
        text->span = span_of_vector(text->run);
    } else {
        text_open_by_messages(text, string, self, cmd);
    }
}

void objcrt_string_read(id string,
                        void (*read)(const void *units, size_t length, bool is_wide, void *context),
                        void *context)
{
    TEXT_FOR(text, string, nil, NULL);
    read(text.units, text.length, text.is_wide, context);
}

bool objcrt_string_measure(id string, objcrt_string_measures *measures)
{
    Class cls = real_class(string);
    if (cls == OBJCRT_CLASS(__NSCFMutableString)) {
        *measures = mutable_string_measure(string);
        return true;
    }
    if (is_heap_string(string)) {
        const struct heap_string *heap = (const void *)string;
        *measures = (objcrt_string_measures){heap->length, heap->length - heap->pairs, 0};
        return true;
    }
    if (!string_is_plain(string))
        return false;
    TEXT_FOR(text, string, nil, NULL);
    size_t pairs = text.is_wide ? decode_once(string, text)->pairs : 0;
    *measures = (objcrt_string_measures){text.length, text.length - pairs, 0};
    return true;
}

bool strings_are_equal(id a, id b)
{
    if (a == b || (_objc_isTaggedPointer(a) && _objc_isTaggedPointer(b)))
        return a == b;
    TEXT_FOR(first, a, nil, NULL);
    TEXT_FOR(second, b, nil, NULL);
    return span_equal(first, second);
}

static __attribute__((noinline)) NSUInteger compute_hash(id self, SEL cmd)
{
    TEXT(text, self);
    NSUInteger hash = text.is_wide ? span_hash(text) : hash_bytes(text.units, text.length);
    if (is_heap_string(self))
        __atomic_store_n(&((struct heap_string *)self)->hash, hash, __ATOMIC_RELAXED);
    return hash;
}

NSUInteger string_hash(id self, SEL cmd)
{
    if (_objc_isTaggedPointer(self) && real_class(self) == OBJCRT_CLASS(NSTaggedPointerString)) {
        uintptr_t payload = _objc_getTaggedPointerValue(self),
                  length = payload % (1 << LENGTH_BITS);
        if (length <= MAX_BYTES)
            return hash_short_bytes(payload >> LENGTH_BITS, length);
    }
    return string_known_hash(self) ?: compute_hash(self, cmd);
}

static unichar checked_unit(id self, SEL cmd, span text, NSUInteger index)
{
    if (index >= text.length)
        raise_bad_index(self, cmd, index, text.length);
    return span_at(text, index);
}

static NSUInteger tagged_length(id self, SEL cmd)
{
    char characters[12];
    return tagged_string_read(self, characters);
}

static unichar tagged_character(id self, SEL cmd, NSUInteger index)
{
    char characters[12];
    return checked_unit(self, cmd, (span){characters, tagged_string_read(self, characters), false},
                        index);
}

static NSUInteger constant_length(id self, SEL cmd)
{
    return constant_string_span(self).length;
}

static unichar constant_character(id self, SEL cmd, NSUInteger index)
{
    return checked_unit(self, cmd, constant_string_span(self), index);
}

/* It is stored so, and callers keep such pointers for ever. */
static const char *constant_utf8(id self, SEL cmd)
{
    const char *bytes = ((const struct objcrt_constant_string *)self)->bytes;
    return bytes ? bytes : "";
}

static NSUInteger heap_length(id self, SEL cmd)
{
    return heap_span(self).length;
}

static unichar heap_character(id self, SEL cmd, NSUInteger index)
{
    return checked_unit(self, cmd, heap_span(self), index);
}

static void tagged_load(id cls, SEL cmd)
{
    for (size_t i = 0; alphabet[i]; i++)
        places_from_one[(uint8_t)alphabet[i]] = (uint8_t)(i + 1);
    if (_objc_taggedPointersEnabled())
        _objc_registerTaggedPointerClass(OBJC_TAG_NSString, OBJCRT_CLASS(NSTaggedPointerString));
}

OBJCRT_DEFINE_CLASS(NSTaggedPointerString, NSString, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", tagged_length, .leaf = true),
         METHOD("characterAtIndex:", "S@:Q", tagged_character, .leaf = true),
         IMMORTAL_METHODS)),
    (.methods = OBJCRT_METHODS(
         METHOD("load", "v@:", tagged_load))));
OBJCRT_NONLAZY_CLASS(NSTaggedPointerString);

OBJCRT_DEFINE_CLASS(NSConstantString, NSString, sizeof(struct objcrt_constant_string),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", constant_length, .leaf = true),
         METHOD("characterAtIndex:", "S@:Q", constant_character, .leaf = true),
         METHOD("UTF8String", "r*@:", constant_utf8, .leaf = true),
         IMMORTAL_METHODS)),
    ());
OBJCRT_NONLAZY_CLASS(NSConstantString);

OBJCRT_DEFINE_CLASS(__NSCFString, NSString, sizeof(struct heap_string),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", heap_length, .leaf = true),
         METHOD("characterAtIndex:", "S@:Q", heap_character, .leaf = true),
         COPY_METHOD(method_retained_self))),
    ());

OBJCRT_DEFINE_CLASS(__NSCFLongString, __NSCFString, sizeof(struct long_string),
    (.methods = OBJCRT_METHODS(
         MUTABLE_COPY_METHOD(long_mutable_copy),
         METHOD("dealloc", "v@:", long_dealloc))),
    ());
