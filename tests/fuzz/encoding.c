/* encoding.c: a libFuzzer target for the type-encoding parser and the signatures built on it.
 *
 * Beyond not crashing, what the parser says of a type must agree with what it says of the parts,
 * and a call through any signature that it accepts must deliver each argument to a closure. */
#include <objcrt/signature.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* Signatures are interned for ever, so only this many bytes of them are made in one run. */
enum { INTERNING_BUDGET = 4 << 20 };

static void check_layout(const objcrt_encoding *type)
{
    REQUIRE(type->size <= OBJCRT_MAX_TYPE_SIZE && type->size % type->alignment == 0);
    size_t count = 0;
    for (objcrt_field field = {0}; objcrt_encoding_next_field(type, &field); count++) {
        REQUIRE(field.offset % field.type.alignment == 0);
        REQUIRE(field.offset + field.type.size <= type->size || field.type.count == 0);
        check_layout(&field.type);
    }
    REQUIRE(count == type->count ||
            (type->kind != OBJCRT_KIND_STRUCT && type->kind != OBJCRT_KIND_UNION));
}

static void check_tree(const objcrt_type *type)
{
    REQUIRE(type != NULL && objcrt_type_get(type->encoding, NULL) == type);
    if (type->kind == OBJCRT_KIND_POINTER || type->kind == OBJCRT_KIND_ARRAY)
        check_tree(type->element);
    for (size_t i = 0; type->members != NULL && i < type->count; i++) {
        check_tree(type->members[i].type);
        REQUIRE(type->members[i].type->alignment <= type->alignment);
    }
}

/* Only the first byte is compared, since padding need not survive a call. */
static void check_arguments(void *context, void *result, void *const *arguments)
{
    const objcrt_signature *signature = context;
    for (uint32_t i = 0; i < signature->argument_count; i++)
        REQUIRE(*(uint8_t *)arguments[i] == (uint8_t)(i + 1));
}

static void check_call(const objcrt_signature *signature)
{
    static _Alignas(16) char frame[OBJCRT_MAX_FRAME_SIZE];
    void *arguments[OBJCRT_MAX_ARGUMENTS];
    check_tree(signature->result.type);
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        const objcrt_parameter *parameter = &signature->arguments[i];
        check_tree(parameter->type);
        arguments[i] = memset(frame + parameter->offset, (int)i + 1, parameter->size);
    }
    objcrt_closure *closure = objcrt_closure_create(signature, check_arguments, (void *)signature);
    objcrt_signature_call(signature, closure->function, frame, arguments);
    objcrt_closure_destroy(closure);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static size_t interned;
    char *text = strndup((const char *)data, size);
    objcrt_encoding type;
    objcrt_encoding_error error = {""};
    const char *next = text;
    while (*next != '\0' && (next = objcrt_encoding_next(next, &type, &error)) != NULL) {
        check_layout(&type);
        REQUIRE(objcrt_encoding_matches(&type, &type));
    }
    REQUIRE((next == NULL) == (error.message[0] != '\0'));

    if (next != NULL && interned < INTERNING_BUDGET) {
        interned += size;
        const objcrt_signature *signature = objcrt_signature_get(text, &error);
        if (signature != NULL)
            check_call(signature);
    }
    free(text);
    return 0;
}
