#include "accessor.h"

#include "calling/checked_call.h"
#include "calling/hosted.h"
#include "calling/type.h"
#include "notifying.h"
#include "to_many.h"
#include <objcrt/instances.h>
#include <string.h>

_Static_assert(sizeof(struct accessor) <= MEMO_VALUE_WORDS * sizeof(void *), "it is memoized");

static const char *const getter_patterns[] = {"get%", "$", "is%", "_get%", "_$", NULL};
static const char *const setter_patterns[] = {"set%:", "_set%:", "setIs%:", NULL};
static const char *const ivar_patterns[] = {"_$", "_is%", "$", "is%", NULL};

/* An ivar's encoding has the names of its fields, which NSValue's -objCType must not have. */
static const objcrt_type *without_names(const objcrt_type *type)
{
    if (type_is_object(type))
        return type;
    char *plain = objcrt_malloc(strlen(type->bare_encoding) + 1), *end = plain;
    bool is_quoted = false;
    for (const char *from = type->bare_encoding; *from != '\0'; from++) {
        if (*from == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            *end++ = *from;
    }
    *end = '\0';
    const objcrt_type *stripped = objcrt_type_get(plain, NULL);
    objcrt_free(plain);
    return stripped != NULL && stripped->size == type->size ? stripped : type;
}

/* These return a value as a getter does, but they change who owns the receiver. */
static bool manages_memory(Class cls, struct hook method)
{
    objcrt_facts facts = objcrt_callee_in_class(cls, method.selector).facts;
    return (facts.role != OBJCRT_ROLE_PLAIN && facts.role <= OBJCRT_ROLE_STRUCTOR) ||
           facts.result == OBJCRT_RESULT_INITIALIZED;
}

/* An undeclared getter may have opted out of its family, so its result is left alone, as on Apple.
 */
static bool returns_retained(const objcrt_callee *callee)
{
    return callee->facts.result == OBJCRT_RESULT_OWNED && callee->origin != OBJCRT_ORIGIN_UNKNOWN;
}

static struct hook getter_method(Class cls, const struct key *key)
{
    for (const char *const *pattern = getter_patterns; *pattern != NULL; pattern++) {
        struct hook hook = hook_find(cls, key, *pattern);
        if (hook.selector != NULL && hook.signature->result.size != 0 && !manages_memory(cls, hook))
            return hook;
    }
    return (struct hook){0};
}

struct hook accessor_setter_method(Class cls, const struct key *key)
{
    struct hook hook = {0};
    for (const char *const *pattern = setter_patterns; *pattern && !hook.selector; pattern++)
        hook = hook_find(cls, key, *pattern);
    return hook;
}

static void find_ivar(Class cls, struct accessor *accessor)
{
    for (const char *const *pattern = ivar_patterns; *pattern != NULL; pattern++) {
        char name[MAX_KEY_NAME_SIZE];
        key_spell(accessor->key, *pattern, name);
        Ivar ivar = class_getInstanceVariable(cls, name);
        if (ivar == NULL || ivar_getOffset(ivar) == 0) /* the isa is more than a Class */
            continue;
        const objcrt_type *type = objcrt_type_get(ivar_getTypeEncoding(ivar), NULL);
        if (type == NULL || !type->is_complete || type->kind == OBJCRT_KIND_BITFIELD ||
            type->size == 0 || type->size > ivar->size)
            continue;
        accessor->access = ACCESS_IVAR;
        accessor->type = without_names(type);
        accessor->ivar = ivar;
        return;
    }
}

static struct accessor search(enum memo_kind kind, Class cls, const struct key *key)
{
    struct accessor accessor = {.key = key, .is_observed = notifying_ancestor(cls) != Nil};
    bool gets = kind == MEMO_GETTER;
    accessor.method = gets ? getter_method(cls, key) : accessor_setter_method(cls, key);
    const objcrt_signature *signature = accessor.method.signature;
    if (signature != NULL) {
        accessor.access = ACCESS_METHOD;
        const objcrt_type *type = gets ? signature->result.type : signature->arguments[2].type;
        objcrt_callee callee = objcrt_callee_in_class(cls, accessor.method.selector);
        accessor.is_retained = returns_retained(&callee);
        accessor.needs_care = objcrt_callee_needs_care(&callee) || callee.facts.consumes != 0;
        accessor.is_word = !accessor.is_retained && !accessor.needs_care &&
                           (type_is_object(type) || objcrt_type_is_integer(type)) &&
                           type->kind != OBJCRT_KIND_CLASS && (gets || signature->result.size == 0);
        accessor.type =
            type->kind == OBJCRT_KIND_ARRAY ? objcrt_type_get("^v", NULL) : without_names(type);
    } else if (gets && ordered_set_accessors_exist(cls, key)) {
        accessor.access = ACCESS_ORDERED_SET;
    } else if (gets && array_accessors_exist(cls, key)) {
        accessor.access = ACCESS_ARRAY;
    } else if (gets && set_accessors_exist(cls, key)) {
        accessor.access = ACCESS_SET;
    } else if (!class_isMetaClass(cls)) {
        find_ivar(cls, &accessor);
    }
    return accessor;
}

struct accessor accessor_find(enum memo_kind kind, Class cls, id string, SEL cmd)
{
    const struct key *key = key_intern(string, cmd);
    bool is_immortal = objcrt_string_is_immortal(string);
    const struct accessor *known = is_immortal ? NULL : memo_find(kind, cls, key_string(key));
    if (known != NULL)
        return *known;
    uint64_t epoch = memo_epoch();
    struct accessor accessor = search(kind, cls, key);
    memo_store(kind, cls, is_immortal ? string : key_string(key), epoch, &accessor,
               sizeof accessor);
    return accessor;
}
