/* signature.c: interned signatures, and the plan for calling with each. */
#include "convention.h"
#include "interned.h"
#include "type.h"
#include <objc/message.h>
#include <stdlib.h>

static struct interned *signatures;

/* The registers that a list of values has used so far. */
struct allotment {
    unsigned integers, floats;
    struct move *moves;
    uint8_t *move_count;
};

/* Returns false if the value does not travel in registers, or if they have run out. */
static bool allot(struct allotment *used, const struct passing *passing, uint32_t argument)
{
    for (unsigned i = 0; i < passing->piece_count; i++) {
        struct move move = passing->pieces[i];
        bool is_float = move.word != 0;
        if (is_float ? used->floats == FLOAT_REGISTERS : used->integers == INTEGER_REGISTERS)
            return false;
        move.word += (uint8_t)(is_float ? used->floats++ : used->integers++);
        move.argument = (uint8_t)argument;
        used->moves[(*used->move_count)++] = move;
    }
    return passing->piece_count != 0;
}

/* `passings` has the result's first. */
static void plan_registers(struct signature *signature, const struct passing *passings)
{
    objcrt_signature *public = &signature->public;
#if defined(__x86_64__)
    public->is_stret = passings[0].in_memory;
#endif
    struct allotment result = {0, 0, signature->result_moves, &signature->result_move_count};
    struct allotment arguments = {public->is_stret, 0, signature->argument_moves,
                                  &signature->argument_move_count};
    public->is_direct = public->result.size == 0 || public->is_stret || allot(&result, passings, 0);
    for (uint32_t i = 0; i < public->argument_count && public->is_direct; i++)
    public->is_direct = allot(&arguments, &passings[i + 1], i);
}

/* On x86-64, libffi up to 3.4.4 at least copies a whole struct to the register for its first half.
 * From the last integer register, that spills into the first floating one. */
static uint32_t find_split_argument(const objcrt_signature *signature,
                                    const struct passing *passings)
{
#if defined(__x86_64__)
    unsigned integers = signature->is_stret, floats = 0;
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        const struct passing *passing = &passings[i + 1];
        unsigned new_floats = 0;
        for (unsigned piece = 0; piece < passing->piece_count; piece++)
            new_floats += passing->pieces[piece].word != 0;
        unsigned new_integers = passing->piece_count - new_floats;
        if (integers + new_integers > INTEGER_REGISTERS || floats + new_floats > FLOAT_REGISTERS)
            continue;
        integers += new_integers;
        floats += new_floats;
        if (integers == INTEGER_REGISTERS && new_floats == 1 && passing->pieces[0].word == 0)
            return i;
    }
#endif
    return 0;
}

/* `types` has the arguments', and room after them for as many again and one more. */
static bool prepare_cifs(struct signature *signature, const struct passing *passings,
                         ffi_type **types)
{
    uint32_t count = signature->public.argument_count;
    uint32_t split = signature->split_argument = find_split_argument(&signature->public, passings);
    if (ffi_prep_cif(&signature->cif, FFI_DEFAULT_ABI, count, passings[0].ffi, types) != FFI_OK)
        return false;
#if defined(__aarch64__)
    /* libffi puts its copies of large structs among the stack arguments, but leaves no room there
     * for the pointers to them. */
    signature->cif.bytes += 16 * count;
#endif
    if (split == 0)
        return true;
    ffi_type **halved = types + count;
    for (uint32_t i = 0; i < count; i++)
        halved[i + (i > split)] = types[i];
    halved[split] = passings[split + 1].elements[0];
    halved[split + 1] = passings[split + 1].elements[1];
    return ffi_prep_cif(&signature->split_cif, FFI_DEFAULT_ABI, count + 1, passings[0].ffi,
                        halved) == FFI_OK;
}

static bool count_items(const char *text, size_t *count, objcrt_encoding_error *error)
{
    const char *next = text;
    for (*count = 0; *count == 0 || *next != '\0'; ++*count) {
        objcrt_encoding type;
        const char *item = next;
        if (*count > OBJCRT_MAX_ARGUMENTS) {
            objcrt_encoding_reject(error, text, "it has more arguments than the limit of %d",
                                   OBJCRT_MAX_ARGUMENTS);
            return false;
        }
        if ((next = objcrt_encoding_next(item, &type, error)) == NULL) {
            if (error != NULL && item != text) {
                objcrt_encoding_error cause = *error;
                objcrt_encoding_reject(error, text, "argument %zu has a %s", *count - 1,
                                       cause.message);
            }
            return false;
        }
    }
    return true;
}

/* Fills in the result (item 0) or an argument, and gives it a place in the frame. */
static bool add_item(objcrt_signature *signature, size_t item, const objcrt_type *type,
                     struct passing *passing, objcrt_encoding_error *error)
{
    bool decays = item != 0 && type->kind == OBJCRT_KIND_ARRAY;
    const objcrt_type *passed = decays ? objcrt_type_get("^v", NULL) : type;
    if (item == 0 && type->kind == OBJCRT_KIND_VOID)
        passing->ffi = &ffi_type_void;
    else
        convention_classify(passed, passing);
    if (passing->has_layout) {
        signature_private(signature)->obstacle = passing->obstacle;
    } else if (passing->obstacle != NULL) {
        if (item == 0)
            objcrt_encoding_reject(error, signature->types, "the result %s", passing->obstacle);
        else
            objcrt_encoding_reject(error, signature->types, "argument %zu %s", item - 1,
                                   passing->obstacle);
        return false;
    }

    size_t offset = (signature->frame_size + passed->alignment - 1) & -passed->alignment;
    size_t end = (offset + passed->size + sizeof(uint64_t) - 1) & -sizeof(uint64_t);
    if (end > OBJCRT_MAX_FRAME_SIZE) {
        objcrt_encoding_reject(error, signature->types,
                               "its values take more than the limit of %d bytes",
                               OBJCRT_MAX_FRAME_SIZE);
        return false;
    }
    signature->frame_size = (uint32_t)end;
    objcrt_parameter *parameter =
        item == 0 ? &signature->result : (objcrt_parameter *)&signature->arguments[item - 1];
    *parameter = (objcrt_parameter){type, (uint32_t)passed->size, (uint32_t)offset};
    return true;
}

static void *make_signature(const char *text, void *error)
{
    size_t count;
    if (!count_items(text, &count, error))
        return NULL;
    struct signature *signature =
        zeroed_alloc(sizeof *signature + count * (sizeof(struct passing) + 2 * sizeof(ffi_type *) +
                                                  sizeof(objcrt_parameter)));
    struct passing *passings = (struct passing *)(signature + 1);
    ffi_type **ffi_types = (ffi_type **)(passings + count);
    signature->public = (objcrt_signature){.types = text,
                                           .arguments = (objcrt_parameter *)(ffi_types + 2 * count),
                                           .argument_count = (uint32_t)count - 1,
                                           .cif = &signature->cif};
    const char *next = text;
    for (size_t item = 0; item < count; item++) {
        objcrt_encoding type;
        next = objcrt_encoding_next(next, &type, NULL);
        if (!add_item(&signature->public, item, type_from_span(type.text, NULL), &passings[item],
                      error))
            goto fail;
        ffi_types[item] = passings[item].ffi;
    }
    plan_registers(signature, passings);
    if (prepare_cifs(signature, passings, ffi_types + 1))
        return signature;
    objcrt_encoding_reject(error, text, "libffi cannot call with it");
fail:
    free(signature);
    return NULL;
}

const objcrt_signature *signature_get_any(const char *types, objcrt_encoding_error *error)
{
    types = types != NULL ? types : "";
    return interned_get(&signatures, (objcrt_span){types, strlen(types)}, make_signature, error);
}

const objcrt_signature *objcrt_signature_get(const char *types, objcrt_encoding_error *error)
{
    const objcrt_signature *signature = signature_get_any(types, error);
    if (signature == NULL || signature_private(signature)->obstacle == NULL)
        return signature;
    objcrt_encoding_reject(error, types, "one of its types %s",
                           signature_private(signature)->obstacle);
    return NULL;
}

bool objcrt_signature_matches(const objcrt_signature *a, const objcrt_signature *b)
{
    if (a->argument_count != b->argument_count)
        return false;
    for (uint32_t i = 0; i < a->argument_count; i++) {
        if (!objcrt_type_matches(a->arguments[i].type, b->arguments[i].type))
            return false;
    }
    return objcrt_type_matches(a->result.type, b->result.type);
}

IMP objcrt_signature_messenger(const objcrt_signature *signature)
{
#if defined(__x86_64__)
    const ffi_type *result = signature_private(signature)->cif.rtype;
    if (signature->is_stret)
        return OBJCRT_CAST(IMP, objc_msgSend_stret);
    if (result == &ffi_type_longdouble)
        return OBJCRT_CAST(IMP, objc_msgSend_fpret);
    if (result == &ffi_type_complex_longdouble)
        return OBJCRT_CAST(IMP, objc_msgSend_fp2ret);
#endif
    return OBJCRT_CAST(IMP, objc_msgSend);
}

IMP objcrt_signature_forwarder(const objcrt_signature *signature)
{
#if defined(__x86_64__)
    if (signature->is_stret)
        return OBJCRT_CAST(IMP, _objc_msgForward_stret);
#endif
    return OBJCRT_CAST(IMP, _objc_msgForward);
}
