/* call.c: calls a function whose signature is known only at run time.
 *
 * A direct call loads every argument register, used or not, by calling through a variadic
 * prototype; on x86-64 that also sets al, which a variadic callee needs. The result type is a
 * struct that comes back in just the registers that hold the real result. */
#include "convention.h"

struct two_integers {
    uint64_t words[2];
};

#if defined(__x86_64__)
#define INTEGERS(words) (words)[0], (words)[1], (words)[2], (words)[3], (words)[4], (words)[5]
struct all_floats {
    double words[2];
};
#else
#define INTEGERS(words)                                                                            \
    (words)[0], (words)[1], (words)[2], (words)[3], (words)[4], (words)[5], (words)[6], (words)[7]
struct all_floats {
    double words[MAX_PIECES];
};
#endif

struct one_of_each {
    uint64_t integer;
    double floating;
};

union arguments {
    struct registers registers;
    struct {
        uint64_t integers[INTEGER_REGISTERS];
        double floats[FLOAT_REGISTERS];
    };
};

#define CALL(result, function, in)                                                                 \
    OBJCRT_CAST(result (*)(uint64_t, ...), function)                                               \
    (INTEGERS((in).integers), (in).floats[0], (in).floats[1], (in).floats[2], (in).floats[3],      \
     (in).floats[4], (in).floats[5], (in).floats[6], (in).floats[7])

OBJCRT_INLINE void call_loaded(const struct signature *signature, IMP function, void *result,
                               const union arguments *in, union arguments *out)
{
    const struct move *moves = signature->result_moves;
    unsigned count = signature->result_move_count;
    bool starts_with_float = moves[0].word >= INTEGER_REGISTERS;
    if (count > 1 && starts_with_float != (moves[1].word >= INTEGER_REGISTERS)) {
        struct one_of_each value = CALL(struct one_of_each, function, *in);
        out->integers[0] = value.integer;
        out->floats[0] = value.floating;
    } else if (starts_with_float) {
        struct all_floats value = CALL(struct all_floats, function, *in);
        memcpy(out->floats, &value, sizeof value);
    } else {
        struct two_integers value = CALL(struct two_integers, function, *in);
        out->integers[0] = value.words[0];
        out->integers[1] = value.words[1];
    }
    for (unsigned i = 0; i < count; i++)
        move_from_register(moves[i], result, &out->registers);
}

static inline void call_direct(const struct signature *signature, IMP function, void *result,
                               void *const *arguments)
{
    union arguments in, out;
    /* Unused registers may hold anything, so spare the time that clearing them would take. */
    __asm__("" : "=m"(in));
    in.integers[0] = (uintptr_t)result;
    for (unsigned i = 0; i < signature->argument_move_count; i++) {
        struct move move = signature->argument_moves[i];
        move_to_register(move, arguments[move.argument], &in.registers);
    }
    call_loaded(signature, function, result, &in, &out);
}

void call_with_registers(const objcrt_signature *public, IMP function, void *result,
                         void *const *arguments, const struct registers *given,
                         struct registers *returned)
{
    const struct signature *signature = signature_private(public);
    union arguments in = {*given};
    for (unsigned i = 0; i < signature->argument_move_count; i++) {
        struct move move = signature->argument_moves[i];
        const char *value = (const char *)arguments[move.argument] + move.offset;
        if (word_load(value, move.size, false) !=
            word_load(&in.registers.words[move.word], move.size, false))
            move_to_register(move, arguments[move.argument], &in.registers);
    }
    call_loaded(signature, function, result, &in, (union arguments *)returned);
}

/* libffi writes results in whole registers, and some versions write to the argument list. */
__attribute__((noinline)) static void call_with_libffi(struct signature *signature, IMP function,
                                                       void *result, void *const *arguments)
{
    size_t count = signature->public.argument_count, size = signature->public.result.size;
    void *list[count + 1];
    size_t split = signature->split_argument;
    for (size_t i = 0; i < count; i++)
        list[i + (split != 0 && i > split)] = arguments[i];
    if (split != 0)
        list[split + 1] = (char *)arguments[split] + sizeof(uint64_t);
    max_align_t padded[size / sizeof(max_align_t) + 1];
    memset(padded, 0, sizeof padded);
    ffi_call(split != 0 ? &signature->split_cif : &signature->cif, FFI_FN(function), padded, list);
    if (size != 0)
        memcpy(result, padded, size);
}

void objcrt_signature_call(const objcrt_signature *signature, IMP function, void *result,
                           void *const *arguments)
{
    if (objcrt_likely(signature->is_direct))
        call_direct(signature_private(signature), function, result, arguments);
    else
        call_with_libffi(signature_private(signature), function, result, arguments);
}
