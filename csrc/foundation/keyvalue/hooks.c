#include "hooks.h"

#include "calling/hosted.h"
#include "calling/type.h"

const struct hook_form hook_forms[HOOK_NAME_COUNT] = {
    [HOOK_INSERT_ONE] = {"insertObject:in%AtIndex:", "v@:@Q", NSKeyValueChangeInsertion, 0, 3,
                         true},
    [HOOK_INSERT_MANY] = {"insert%:atIndexes:", "v@:@@", NSKeyValueChangeInsertion, 0, 3, false},
    [HOOK_REMOVE_ONE] = {"removeObjectFrom%AtIndex:", "v@:Q", NSKeyValueChangeRemoval, 0, 2, true},
    [HOOK_REMOVE_MANY] = {"remove%AtIndexes:", "v@:@", NSKeyValueChangeRemoval, 0, 2, false},
    [HOOK_REPLACE_ONE] = {"replaceObjectIn%AtIndex:withObject:", "v@:Q@",
                          NSKeyValueChangeReplacement, 0, 2, true},
    [HOOK_REPLACE_MANY] = {"replace%AtIndexes:with%:", "v@:@@", NSKeyValueChangeReplacement, 0, 2,
                           false},
    [HOOK_UNION_ONE] = {"add%Object:", "v@:@", 0, NSKeyValueUnionSetMutation, 2, true},
    [HOOK_UNION_MANY] = {"add%:", "v@:@", 0, NSKeyValueUnionSetMutation, 2, false},
    [HOOK_MINUS_ONE] = {"remove%Object:", "v@:@", 0, NSKeyValueMinusSetMutation, 2, true},
    [HOOK_MINUS_MANY] = {"remove%:", "v@:@", 0, NSKeyValueMinusSetMutation, 2, false},
    [HOOK_INTERSECT] = {"intersect%:", "v@:@", 0, NSKeyValueIntersectSetMutation, 2, false},
    [HOOK_COUNT_OF] = {.pattern = "countOf%", .types = "Q@:"},
    [HOOK_OBJECT_AT] = {.pattern = "objectIn%AtIndex:", .types = "@@:Q"},
    [HOOK_OBJECTS_AT] = {.pattern = "$AtIndexes:", .types = "@@:@"},
    [HOOK_INDEX_OF] = {.pattern = "indexIn%OfObject:", .types = "Q@:@"},
    [HOOK_ENUMERATOR_OF] = {.pattern = "enumeratorOf%", .types = "@@:"},
    [HOOK_MEMBER_OF] = {.pattern = "memberOf%:", .types = "@@:@"},
    [HOOK_VALIDATE] = {.pattern = "validate%:error:", .types = "c@:^@^@"},
    [HOOK_AFFECTING] = {.pattern = "keyPathsForValuesAffecting%", .types = "@@:"},
    [HOOK_AUTOMATIC] = {.pattern = "automaticallyNotifiesObserversOf%", .types = "c@:"},
};

struct hook hook_find(Class cls, const struct key *key, const char *pattern)
{
    if (key->string.length == 0)
        return (struct hook){0};
    char name[MAX_KEY_NAME_SIZE];
    key_spell(key, pattern, name);
    /* A selector lasts for ever, so none is made for a key that does not. */
    SEL selector = key_is_pinned(key) ? sel_registerName(name) : sel_lookUpByName(name);
    Method method = selector != NULL ? class_getInstanceMethod(cls, selector) : NULL;
    if (method == NULL)
        return (struct hook){0};

    const objcrt_signature *signature = objcrt_signature_get(method_getTypeEncoding(method), NULL);
    uint32_t argument_count = 2;
    for (; *pattern != '\0'; pattern++)
        argument_count += *pattern == ':';
    if (signature == NULL || signature->argument_count != argument_count ||
        !signature_is_for_message(signature) ||
        objcrt_callee_in_class(cls, selector).facts.variadic != OBJCRT_NOT_VARIADIC)
        return (struct hook){0};
    return (struct hook){selector, signature};
}

bool hook_fits(struct hook hook, enum hook_name name)
{
    const objcrt_signature *own = hook.signature,
                           *wanted = objcrt_signature_get(hook_forms[name].types, NULL);
    for (uint32_t i = 2; i < wanted->argument_count; i++) {
        if (!type_can_stand_for(wanted->arguments[i].type, own->arguments[i].type))
            return false;
    }
    if (wanted->result.size == 0)
        return own->result.size <= sizeof(id);
    return type_can_stand_for(own->result.type, wanted->result.type) ||
           (objcrt_type_is_integer(wanted->result.type) &&
            own->result.type->kind == OBJCRT_KIND_OBJECT);
}

struct hook hook_named(Class cls, const struct key *key, enum hook_name name)
{
    _Static_assert(HOOK_NAME_COUNT <= sizeof *key, "each name has an address inside the key");
    const void *subject = (const char *)key + name;
    const struct hook *known = memo_find(MEMO_HOOK, cls, subject);
    if (known != NULL)
        return *known;
    uint64_t epoch = memo_epoch();
    struct hook hook = hook_find(cls, key, hook_forms[name].pattern);
    if (hook.selector != NULL && !hook_fits(hook, name))
        objcrt_raise(NSInvalidArgumentException,
                     "%c[%s %s] has the type '%s', but key-value coding needs '%s'",
                     class_isMetaClass(cls) ? '+' : '-', class_getName(cls),
                     sel_getName(hook.selector), hook.signature->types, hook_forms[name].types);
    if (key_is_pinned(key))
        memo_store(MEMO_HOOK, cls, subject, epoch, &hook, sizeof hook);
    return hook;
}

id hook_call(struct hook hook, id receiver, uintptr_t first, uintptr_t second)
{
    return hook_call_through(objcrt_signature_messenger(hook.signature), hook, receiver, first,
                             second);
}

id hook_call_through(IMP function, struct hook hook, id receiver, uintptr_t first, uintptr_t second)
{
    id result = nil;
    objcrt_signature_call(hook.signature, function, &result,
                          (void *[]){&receiver, &hook.selector, &first, &second});
    return lend_result(result, object_getClass(receiver), hook.selector);
}

NSUInteger hook_call_for_integer(struct hook hook, id receiver, uintptr_t first, uintptr_t second)
{
    id result = hook_call(hook, receiver, first, second);
    return type_is_object(hook.signature->result.type)
               ? SEND(NSUInteger, result, "unsignedIntegerValue")
               : (NSUInteger)result;
}
