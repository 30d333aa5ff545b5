/* sending.c: the debugger's requests that make objects and send messages, for `po`.
 *
 * What they make lives in a pool, which the debugger opens and closes around a whole expression. */
#include "foundation/debugger/requests.h"

#include "foundation/values/debug_description.h"
#include <objc/objc-internal.h>
#include <objcrt/encoding.h>
#include <objcrt/foundation.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

union scalar {
    uint64_t bits;
    float narrow;
    double wide;
};

void answer_open_pool(struct request *request)
{
    reply_row("k", objc_autoreleasePoolPush());
}

void answer_close_pool(struct request *request)
{
    objc_autoreleasePoolPop((void *)request_word(request));
}

void answer_string(struct request *request)
{
    const char *text = request_text(request);
    reply_row("k", objc_autorelease(objcrt_string_new(text, strlen(text))));
}

void answer_selector(struct request *request)
{
    reply_row("k", sel_registerName(request_text(request)));
}

/* The selector that dot syntax stands for. */
void answer_getter(struct request *request)
{
    Class cls = object_getClass((id)request_word(request));
    const char *name = request_text(request);
    objc_property_t property = class_getProperty(cls, name);
    char *custom = property ? property_copyAttributeValue(property, "G") : NULL;
    reply_row("s", custom ? custom : name);
    free(custom);
}

void answer_text(struct request *request)
{
    reply_row("s", OBJCRT_SEND(const char *, request_word(request), "UTF8String"));
}

static bool is_object_type(const objcrt_encoding *type)
{
    return type->kind == OBJCRT_KIND_OBJECT || type->kind == OBJCRT_KIND_BLOCK ||
           type->kind == OBJCRT_KIND_CLASS;
}

static bool is_scalar_type(const objcrt_encoding *type)
{
    return type->size <= sizeof(union scalar) && type->kind != OBJCRT_KIND_STRUCT &&
           type->kind != OBJCRT_KIND_UNION && type->kind != OBJCRT_KIND_COMPLEX;
}

/* The text is a decimal number. Gives what is wrong with it, or null. */
static const char *set_argument(id invocation, long index, const char *encoding, const char *text)
{
    objcrt_encoding type;
    if (!objcrt_encoding_parse(encoding, &type, NULL) || !is_scalar_type(&type))
        return "is a struct, or wider than a word, which `po` cannot pass";
    union scalar value = {.bits = strtoull(text, NULL, 10)};
    if (type.kind == OBJCRT_KIND_FLOAT && type.size == sizeof(float))
        value.narrow = strtof(text, NULL);
    else if (type.kind == OBJCRT_KIND_FLOAT)
        value.wide = strtod(text, NULL);
    else if (is_object_type(&type) && value.bits && !class_if_object(value.bits))
        return "must be an object";
    OBJCRT_SEND(void, invocation, "setArgument:atIndex:", (void *)&value, index);
    return NULL;
}

/* The row holds the result's kind, its bits, and any text that goes with it. */
static void reply_result(id invocation, const char *encoding)
{
    objcrt_encoding type;
    if (!objcrt_encoding_parse(encoding, &type, NULL) || type.kind == OBJCRT_KIND_VOID)
        return reply_row("sks", "other", 0UL, NULL);
    if (!is_scalar_type(&type)) {
        id data = OBJCRT_SEND(id, objc_getClass("NSMutableData"), "dataWithLength:", type.size);
        void *bytes = OBJCRT_SEND(void *, data, "mutableBytes");
        OBJCRT_SEND(void, invocation, "getReturnValue:", bytes);
        id text = describe_encoded_value(&type, bytes);
        return reply_row("sks", "other", 0UL, OBJCRT_SEND(const char *, text, "UTF8String"));
    }
    union scalar value = {0};
    OBJCRT_SEND(void, invocation, "getReturnValue:", (void *)&value);
    unsigned spare_bits = 64 - 8 * (unsigned)type.size;
    if (type.kind == OBJCRT_KIND_FLOAT && type.size == sizeof(float))
        value.wide = value.narrow;
    if (is_object_type(&type))
        reply_row("sks", "object", value.bits, NULL);
    else if (type.kind == OBJCRT_KIND_FLOAT)
        reply_row("sks", type.size == sizeof(float) ? "float" : "double", value.bits, NULL);
    else if (type.kind == OBJCRT_KIND_SIGNED)
        reply_row("sks", "signed", (long)(value.bits << spare_bits) >> spare_bits, NULL);
    else if (type.kind == OBJCRT_KIND_UNSIGNED || type.kind == OBJCRT_KIND_BOOL)
        reply_row("sks", "unsigned", value.bits, NULL);
    else if (type.kind == OBJCRT_KIND_SELECTOR && value.bits)
        reply_row("sks", "pointer", value.bits, sel_getName((SEL)value.bits));
    else
        reply_row("sks", "pointer", value.bits, type.kind == OBJCRT_KIND_STRING ? value.bits : 0);
}

/* The arguments are the receiver, the selector's name, and a number for each of its colons. */
void answer_send(struct request *request)
{
    id receiver = (id)request_word(request);
    const char *name = request_text(request);
    SEL selector = sel_registerName(name);
    id signature = OBJCRT_SEND(id, receiver, "methodSignatureForSelector:", selector);
    if (signature == nil) {
        id target = OBJCRT_SEND(id, receiver, "forwardingTargetForSelector:", selector);
        signature = OBJCRT_SEND(id, target, "methodSignatureForSelector:", selector);
    }
    if (signature == nil)
        return reply_error("%s has no method %c%s", object_getClassName(receiver),
                           object_isClass(receiver) ? '+' : '-', name);

    id invocation =
        OBJCRT_SEND(id, objc_getClass("NSInvocation"), "invocationWithMethodSignature:", signature);
    OBJCRT_SEND(void, invocation, "setSelector:", selector);
    for (long index = 2; request_has_more(request); index++) {
        const char *type = OBJCRT_SEND(const char *, signature, "getArgumentTypeAtIndex:", index);
        const char *problem = set_argument(invocation, index, type, request_text(request));
        if (problem)
            return reply_error("argument %ld of %s %s", index - 1, name, problem);
    }
    OBJCRT_SEND(void, invocation, "invokeWithTarget:", receiver);
    reply_result(invocation, OBJCRT_SEND(const char *, signature, "methodReturnType"));
}
