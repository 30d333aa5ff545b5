/* convention.c: classifies types by the System V x86-64 and AAPCS64 rules.
 *
 * libffi knows no unions, arrays or bitfields. So each aggregate is described to it as a flat
 * struct of the same size that the convention treats in the same way. */
#include "convention.h"

enum {
    WORD = 8,
    LARGEST_IN_REGISTERS = 2 * WORD,
    LARGEST_OF_FLOATS = MAX_PIECES * sizeof(long double),
};

/* What the scalars in a small aggregate are. */
struct makeup {
    unsigned float_sizes;   /* the sizes of the floating ones, ORed together */
    unsigned integer_words; /* a bit for each word that holds any other */
};

static void survey(const objcrt_type *type, size_t offset, struct makeup *makeup)
{
    if (type->size == 0)
        return;
    if (type->members != NULL) {
        for (size_t i = 0; i < type->count; i++)
            survey(type->members[i].type, offset + type->members[i].offset, makeup);
    } else if (type->kind == OBJCRT_KIND_ARRAY || type->kind == OBJCRT_KIND_COMPLEX) {
        for (size_t i = 0; i < type->count; i++)
            survey(type->element, offset + i * type->element->size, makeup);
    } else if (type->kind == OBJCRT_KIND_FLOAT) {
        makeup->float_sizes |= (unsigned)type->size;
    } else if (type->kind != OBJCRT_KIND_BITFIELD || type->count != 0) {
        makeup->integer_words |= 1U << offset / WORD;
    }
}

static ffi_type *ffi_float_of_size(size_t size)
{
    if (size == sizeof(float))
        return &ffi_type_float;
    return size == sizeof(double) ? &ffi_type_double : &ffi_type_longdouble;
}

static ffi_type *ffi_integer_of_size(size_t size, bool is_signed)
{
    static ffi_type *const by_log2_size[][2] = {{&ffi_type_uint8, &ffi_type_sint8},
                                                {&ffi_type_uint16, &ffi_type_sint16},
                                                {&ffi_type_uint32, &ffi_type_sint32},
                                                {&ffi_type_uint64, &ffi_type_sint64}};
    return by_log2_size[__builtin_ctzl(size)][is_signed];
}

static void add_piece(struct passing *passing, size_t offset, size_t size, bool is_float)
{
    passing->elements[passing->piece_count] = is_float ? ffi_float_of_size(size) : &ffi_type_uint64;
    passing->pieces[passing->piece_count++] = (struct move){
        .offset = (uint8_t)offset, .size = (uint8_t)size, .word = is_float ? INTEGER_REGISTERS : 0};
}

#if defined(__x86_64__)

static bool classify_floats(const objcrt_type *type, size_t float_size, struct passing *passing)
{
    if (float_size != sizeof(long double))
        return false;
    if (type->size == sizeof(long double))
        passing->ffi = &ffi_type_longdouble;
    else if (type->kind == OBJCRT_KIND_COMPLEX)
        passing->ffi = &ffi_type_complex_longdouble;
    return passing->ffi != &passing->aggregate;
}

static bool word_is_float(struct makeup makeup, size_t word)
{
    return (makeup.integer_words & 1U << word) == 0;
}

#else

static bool classify_floats(const objcrt_type *type, size_t float_size, struct passing *passing)
{
    if (type->size / float_size > MAX_PIECES)
        return false;
    for (size_t offset = 0; offset < type->size; offset += float_size)
        add_piece(passing, offset, float_size, true);
    if (float_size > WORD)
        passing->piece_count = 0;
    return true;
}

static bool word_is_float(struct makeup makeup, size_t word)
{
    return false;
}

#endif

static void classify_aggregate(const objcrt_type *type, struct passing *passing)
{
    passing->aggregate =
        (ffi_type){type->size, (unsigned short)type->alignment, FFI_TYPE_STRUCT, passing->elements};
    passing->ffi = &passing->aggregate;

    struct makeup makeup = {0};
    if (type->size <= LARGEST_OF_FLOATS)
        survey(type, 0, &makeup);
    bool is_uniform = makeup.integer_words == 0 && __builtin_popcount(makeup.float_sizes) == 1;
    if (is_uniform && classify_floats(type, makeup.float_sizes, passing))
        return;

    if (type->size > LARGEST_IN_REGISTERS) {
        passing->in_memory = true;
        passing->elements[0] = &ffi_type_uint8;
#if defined(__aarch64__)
        /* libffi would give the pointer that stands for it the struct's own alignment. */
        passing->aggregate.alignment = WORD;
#endif
    } else if (type->alignment > WORD) {
        passing->obstacle = "is or holds a 128-bit value that libffi cannot pass";
        passing->has_layout = true;
        passing->elements[0] = &ffi_type_uint8;
    } else {
        for (size_t offset = 0; offset < type->size; offset += WORD) {
            size_t left = type->size - offset;
            add_piece(passing, offset, left < WORD ? left : WORD,
                      word_is_float(makeup, offset / WORD));
        }
    }
}

void convention_classify(const objcrt_type *type, struct passing *passing)
{
    *passing = (struct passing){0};
    bool is_float = type->kind == OBJCRT_KIND_FLOAT, is_signed = type->kind == OBJCRT_KIND_SIGNED;
    if (type->size == 0 || !type->is_complete) {
        passing->obstacle = "has no known size";
    } else if (type->kind == OBJCRT_KIND_BITFIELD || type->kind == OBJCRT_KIND_ARRAY) {
        passing->obstacle = "cannot be passed by value";
    } else if (is_float && type->size > WORD) {
        passing->ffi = &ffi_type_longdouble;
    } else if (type->members != NULL || type->kind == OBJCRT_KIND_COMPLEX || type->size > WORD) {
        classify_aggregate(type, passing);
    } else {
        add_piece(passing, 0, type->size, is_float);
        passing->pieces[0].is_signed = is_signed;
        passing->ffi =
            is_float ? ffi_float_of_size(type->size) : ffi_integer_of_size(type->size, is_signed);
    }
}
