/* convention.h: how the CPU's calling convention passes each type.
 *
 * A signature whose values all travel in registers is reduced to a list of moves between memory and
 * a struct registers. Calls and closures run that list in opposite directions. */
#ifndef CALLING_CONVENTION_H
#define CALLING_CONVENTION_H

#include <ffi.h>
#include <objcrt/signature.h>
#include <string.h>

enum {
#if defined(__x86_64__)
    INTEGER_REGISTERS = 6,
#else
    INTEGER_REGISTERS = 8,
#endif
    FLOAT_REGISTERS = 8,
    REGISTER_COUNT = INTEGER_REGISTERS + FLOAT_REGISTERS,
    MAX_PIECES = 4, /* registers that one value can take: four floats, on AArch64 */
};

/* Integer registers come first, then the low halves of the vector registers. Results use the first
 * few of each group. */
struct registers {
    uint64_t words[REGISTER_COUNT];
};

/* Up to eight bytes of a value, and the register that carries them. */
struct move {
    _Alignas(8) uint8_t argument; /* so that a move is read with one load */
    uint8_t offset, size, word;
    bool is_signed;
};

/* One value's part in a call. */
struct passing {
    const char *obstacle;           /* why it cannot be passed at all, or null */
    bool has_layout;                /* despite the obstacle, it can have a place in a frame */
    bool in_memory;                 /* as a result, it is written through a hidden pointer */
    unsigned piece_count;           /* zero if it does not travel in the registers above */
    struct move pieces[MAX_PIECES]; /* `word` is the first of the group that it needs */
    ffi_type *ffi;
    ffi_type aggregate; /* what `ffi` points to, if libffi has no such type of its own */
    ffi_type *elements[MAX_PIECES + 1];
};

void convention_classify(const objcrt_type *type, struct passing *passing);

struct signature {
    objcrt_signature public;
    uint8_t argument_move_count, result_move_count;
    struct move argument_moves[REGISTER_COUNT], result_moves[MAX_PIECES];
    ffi_cif cif;
    ffi_cif split_cif;       /* for calls, if there is a split argument */
    uint32_t split_argument; /* one that a call passes as its two halves; zero for none */
    const char *obstacle;    /* why it can be read but not called, or null */
    id method_signature;     /* the NSMethodSignature for it, made on first use */
};

static inline struct signature *signature_private(const objcrt_signature *signature)
{
    return (struct signature *)signature;
}

/* Like objcrt_signature_get, but it also gives those that have an obstacle. */
const objcrt_signature *signature_get_any(const char *types, objcrt_encoding_error *error);

/* Forwarding passes on the registers that a signature understates, as Apple's does, and libraries
 * that forward with a made-up signature rely on it. These two are for direct signatures that return
 * in registers. */

/* The registers hold the arguments of the call. A handler that leaves the result there as well
 * returns true. */
typedef bool (*register_handler)(void *context, void *result, void *const *arguments,
                                 struct registers *registers);
void closure_set_register_handler(objcrt_closure *closure, register_handler handler);

/* Starts from `given`, replacing only the arguments that differ, and stores all that comes back. */
void call_with_registers(const objcrt_signature *signature, IMP function, void *result,
                         void *const *arguments, const struct registers *given,
                         struct registers *returned);

/* Reads up to eight bytes, and widens them as a register must hold them. */
static inline uint64_t word_load(const void *address, size_t size, bool is_signed)
{
    uint64_t word = 0;
    if (objcrt_likely(size == sizeof word)) {
        memcpy(&word, address, sizeof word);
        return word;
    }
    if (size == sizeof(uint32_t)) {
        uint32_t half;
        memcpy(&half, address, sizeof half);
        word = half;
    } else {
        for (size_t i = 0; i < size; i++)
            word |= (uint64_t)((const uint8_t *)address)[i] << 8 * i;
    }
    unsigned spare_bits = (64 - 8 * (unsigned)size) % 64;
    return is_signed ? (uint64_t)((int64_t)(word << spare_bits) >> spare_bits) : word;
}

static inline void word_store(void *address, size_t size, uint64_t word)
{
    if (objcrt_likely(size == sizeof word))
        memcpy(address, &word, sizeof word);
    else if (size == sizeof(uint32_t))
        memcpy(address, &word, sizeof(uint32_t));
    else if (size == 1)
        memcpy(address, &word, 1);
    else
        memcpy(address, &word, size);
}

/* memcpy, without the call for the commonest sizes. */
static inline void value_copy(void *destination, const void *source, size_t size)
{
    if (objcrt_likely(size == sizeof(uint64_t)))
        memcpy(destination, source, sizeof(uint64_t));
    else if (size == sizeof(uint32_t))
        memcpy(destination, source, sizeof(uint32_t));
    else
        memcpy(destination, source, size);
}

static inline void move_to_register(struct move move, const void *value, struct registers *to)
{
    to->words[move.word] = word_load((const char *)value + move.offset, move.size, move.is_signed);
}

static inline void move_from_register(struct move move, void *value, const struct registers *from)
{
    word_store((char *)value + move.offset, move.size, from->words[move.word]);
}

#endif
