/* coding.c: valueForKey: and setValue:forKey:, with the boxing of what is not an object. */
#include "coding.h"

#include "calling/checked_call.h"
#include "calling/convention.h"
#include "calling/hosted.h"
#include "calling/type.h"
#include "change.h"
#include "notifying.h"
#include "to_many.h"
#include <objc/objc-exception.h>
#include <string.h>

OBJCRT_DEFINE_STRING(NSUndefinedKeyException, "NSUnknownKeyException");

/* Room on the stack for a value that a signature has vouched for. */
#define VALUE_BUFFER(name, size) max_align_t name[(size) / sizeof(max_align_t) + 1]

static bool is_number(const objcrt_type *type)
{
    return type->kind >= OBJCRT_KIND_BOOL && type->kind <= OBJCRT_KIND_FLOAT &&
           type->size <= sizeof(double);
}

static id box(const objcrt_type *type, const void *value)
{
    return objc_autoreleaseReturnValue(is_number(type) ? objcrt_number_new(type->code, value)
                                                       : objcrt_value_new(value, type->encoding));
}

static void refuse_value(const struct accessor *accessor, id object, id value)
{
    bool is_boxed = objcrt_family_of(value) == OBJCRT_FAMILY_VALUE;
    objcrt_raise(NSInvalidArgumentException,
                 "[<%s %p> setValue:forKey:]: the key %@ has the type %s, and cannot take %s %s",
                 object_getClassName(object), object, key_string(accessor->key),
                 accessor->type->encoding, is_boxed ? "an NSValue of" : "an instance of",
                 is_boxed ? SEND(const char *, value, "objCType") : object_getClassName(value));
}

/* Writes the value as the key's type, or else raises with nothing written. */
static void unbox(const struct accessor *accessor, id object, id value, void *bytes)
{
    const objcrt_type *type = accessor->type;
    if (is_number(type)) {
        objcrt_number_read(value, type->code, bytes);
    } else if (type_is_object(type)) {
        if (!object_fits(value, type))
            refuse_value(accessor, object, value);
        memcpy(bytes, &value, sizeof(id));
    } else if (type->code == 'D' && objcrt_family_of(value) == OBJCRT_FAMILY_NUMBER) {
        long double widened = SEND(double, value, "doubleValue");
        memcpy(bytes, &widened, sizeof widened);
    } else {
        const objcrt_type *held = NULL;
        if (objcrt_family_of(value) == OBJCRT_FAMILY_VALUE)
            held = objcrt_type_get(SEND(const char *, value, "objCType"), NULL);
        if (held == NULL || !objcrt_type_matches(held, type))
            refuse_value(accessor, object, value);
        SEND(void, value, "getValue:size:", bytes, type->size);
    }
}

static void *ivar_address(const struct accessor *accessor, id object)
{
    return (char *)object + *accessor->ivar->offset;
}

static inline id get_word(id object, SEL getter, const objcrt_type *type)
{
    if (type_is_object(type))
        return OBJCRT_SEND_AS(id(*)(id, SEL))(object, getter);
    uint64_t word = OBJCRT_SEND_AS(uint64_t(*)(id, SEL))(object, getter);
    return box(type, &word);
}

static void call_accessor(const struct accessor *accessor, IMP function, void *result,
                          void *const *arguments)
{
    objcrt_callee callee = {0};
    if (accessor->needs_care)
        callee =
            objcrt_callee_in_class(object_getClass(*(id *)arguments[0]), accessor->method.selector);
    callee.copies_text = false; /* an NSValue holds a pointer, and not what it points to */
    objcrt_callee_call(&callee, accessor->method.signature, function, result, arguments);
}

static id get_by_method(const struct accessor *accessor, id object)
{
    struct hook method = accessor->method;
    if (accessor->type->code == 'd' && !accessor->needs_care)
        return box(accessor->type,
                   &(double){OBJCRT_SEND_AS(double (*)(id, SEL))(object, method.selector)});
    VALUE_BUFFER(result, accessor->type->size);
    call_accessor(accessor, objcrt_signature_messenger(method.signature), result,
                  (void *[]){&object, &method.selector});
    if (!type_is_object(accessor->type))
        return box(accessor->type, result);
    id value;
    memcpy(&value, result, sizeof(id));
    note_if_class(accessor->type, value);
    return accessor->is_retained ? objc_autorelease(value) : value;
}

__attribute__((noinline)) static id get_in_general(id self, SEL cmd, id key,
                                                   const struct accessor *known)
{
    struct accessor accessor =
        known != NULL ? *known : accessor_find(MEMO_GETTER, object_getClass(self), key, cmd);
    if (accessor.is_word)
        return get_word(self, accessor.method.selector, accessor.type);
    if (accessor.access == ACCESS_METHOD)
        return get_by_method(&accessor, self);
    if (accessor_reaches_ivar(&accessor, self)) {
        return type_is_object(accessor.type) ? ivar_load(self, accessor.ivar)
                                             : box(accessor.type, ivar_address(&accessor, self));
    }
    if (accessor.access == ACCESS_ARRAY)
        return array_proxy(self, accessor.key, false);
    if (accessor.access == ACCESS_ORDERED_SET)
        return ordered_set_proxy(self, accessor.key, false);
    if (accessor.access == ACCESS_SET)
        return set_proxy(self, accessor.key, false);
    return SEND(id, self, "valueForUndefinedKey:", key);
}

id object_value_for_key(id self, SEL cmd, id key)
{
    const struct accessor *known = memo_find(MEMO_GETTER, object_getClass(self), key);
    if (objcrt_likely(known != NULL && known->is_word))
        return get_word(self, known->method.selector, known->type);
    return get_in_general(self, cmd, key, known);
}

static void set_by_method(const struct accessor *accessor, id object, id value, IMP function)
{
    struct hook method = accessor->method;
    VALUE_BUFFER(argument, accessor->type->size);
    VALUE_BUFFER(ignored, method.signature->result.size);
    unbox(accessor, object, value, argument);
    call_accessor(accessor, function, ignored, (void *[]){&object, &method.selector, argument});
}

static void set_ivar(const struct accessor *accessor, id object, id value)
{
    if (!type_is_object(accessor->type) || accessor->type->kind == OBJCRT_KIND_CLASS) {
        unbox(accessor, object, value, ivar_address(accessor, object));
        return;
    }
    unbox(accessor, object, value, &value);
    ivar_store(object, accessor->ivar, value);
}

void accessor_set_quietly(const struct accessor *accessor, id object, id value)
{
    if (accessor->access == ACCESS_METHOD)
        set_by_method(accessor, object, value, notifying_bypass(object, accessor->method));
    else if (accessor_reaches_ivar(accessor, object))
        set_ivar(accessor, object, value);
    else
        SEND(void, object, "setValue:forUndefinedKey:", value, key_string(accessor->key));
}

/* With no setter for the notifying subclass to wrap, observers are told from here. */
static void set_and_notify(const struct accessor *accessor, id object, id value)
{
    CHANGE_SCOPE(change, object, key_string(accessor->key));
    change_will(&change);
    accessor_set_quietly(accessor, object, value);
    change_did(&change);
}

__attribute__((noinline)) static void set_in_general(id self, SEL cmd, id value, id key)
{
    struct accessor accessor = accessor_for(MEMO_SETTER, self, key, cmd);
    if (value == nil &&
        (accessor.access == ACCESS_METHOD || accessor_reaches_ivar(&accessor, self)) &&
        !type_is_object(accessor.type))
        SEND(void, self, "setNilValueForKey:", key);
    else if (accessor.access == ACCESS_METHOD)
        set_by_method(&accessor, self, value,
                      objcrt_signature_messenger(accessor.method.signature));
    else if (accessor.is_observed && notifies_automatically(self, accessor.key))
        set_and_notify(&accessor, self, value);
    else
        accessor_set_quietly(&accessor, self, value);
}

void object_set_value_for_key(id self, SEL cmd, id value, id key)
{
    const struct accessor *known = memo_find(MEMO_SETTER, object_getClass(self), key);
    if (objcrt_unlikely(known == NULL || !known->is_word)) {
        set_in_general(self, cmd, value, key);
        return;
    }
    const objcrt_type *type = known->type;
    SEL setter = known->method.selector;
    if (type->kind == OBJCRT_KIND_OBJECT) {
        OBJCRT_SEND_AS(void (*)(id, SEL, id))(self, setter, value);
    } else if (objcrt_type_is_integer(type) && value != nil) {
        uint64_t word = 0;
        objcrt_number_read(value, type->code, &word);
        word = word_load(&word, type->size, type->kind == OBJCRT_KIND_SIGNED);
        OBJCRT_SEND_AS(void (*)(id, SEL, uint64_t))(self, setter, word);
    } else {
        set_in_general(self, cmd, value, key);
    }
}

__attribute__((noreturn)) static void raise_undefined(id self, SEL cmd, id key)
{
    id names[] = {OBJCRT_STRING("NSTargetObjectUserInfoKey"),
                  OBJCRT_STRING("NSUnknownUserInfoKey")};
    /* The exception would outlive an object that is in its dealloc. */
    id values[] = {_objc_rootIsDeallocating(self) ? objcrt_null() : self, null_for_nil(key)};
    OBJCRT_OWNED id details = objcrt_dictionary_new(values, names, 2);
    OBJCRT_OWNED id reason = objcrt_string_new_format(
        "[<%s %p> %s]: this class is not key value coding-compliant for the key %@.",
        class_getName(SEND(Class, self, "class")), self, sel_getName(cmd), key);
    objc_exception_throw(
        objc_autorelease(objcrt_exception_new(NSUndefinedKeyException, reason, details)));
}

static void object_set_undefined(id self, SEL cmd, id value, id key)
{
    raise_undefined(self, cmd, key);
}

static void object_set_nil(id self, SEL cmd, id key)
{
    objcrt_raise(NSInvalidArgumentException,
                 "[<%s %p> setNilValueForKey]: could not set nil as the value for the key %@.",
                 class_getName(SEND(Class, self, "class")), self, key);
}

static BOOL object_validate(id self, SEL cmd, id *value, id key, id *error)
{
    if (value == NULL)
        objcrt_raise(NSInvalidArgumentException, "%s needs a pointer to the value",
                     sel_getName(cmd));
    struct hook validator = hook_named(object_getClass(self), key_for(key, cmd), HOOK_VALIDATE);
    return validator.selector == NULL ||
           hook_call_for_integer(validator, self, (uintptr_t)value, (uintptr_t)error) != 0;
}

static id object_dictionary_for_keys(id self, SEL cmd, id keys)
{
    OBJCRT_OWNED id values = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    OBJCRT_ITEMS(items, keys);
    for (size_t i = 0; i < items.count; i++) {
        id value = null_for_nil(SEND(id, self, "valueForKey:", items.at[i]));
        SEND(void, values, "setObject:forKey:", value, items.at[i]);
    }
    return objc_autorelease(SEND(id, values, "copy"));
}

static void object_set_from_dictionary(id self, SEL cmd, id values)
{
    if (values == nil)
        return;
    OBJCRT_ITEMS(keys, values);
    for (size_t i = 0; i < keys.count; i++) {
        OBJCRT_OWNED id value = objc_retain(SEND(id, values, "objectForKey:", keys.at[i]));
        SEND(void, self, "setValue:forKey:", value != objcrt_null() ? value : (id)nil, keys.at[i]);
    }
}

static id object_mutable_array(id self, SEL cmd, id key)
{
    return array_proxy(self, key_for(key, cmd), true);
}

static id object_mutable_ordered_set(id self, SEL cmd, id key)
{
    return ordered_set_proxy(self, key_for(key, cmd), true);
}

static id object_mutable_set(id self, SEL cmd, id key)
{
    return set_proxy(self, key_for(key, cmd), true);
}

OBJCRT_DEFINE_CATEGORY(NSObject, NSKeyValueCoding,
    .methods = OBJCRT_METHODS(
        METHOD("valueForKey:", "@@:@", object_value_for_key),
        METHOD("setValue:forKey:", "v@:@@", object_set_value_for_key),
        METHOD("valueForUndefinedKey:", "@@:@", raise_undefined),
        METHOD("setValue:forUndefinedKey:", "v@:@@", object_set_undefined),
        METHOD("setNilValueForKey:", "v@:@", object_set_nil),
        METHOD("validateValue:forKey:error:", "c@:N^@@o^@", object_validate, .out = ARG(2) | ARG(4)),
        METHOD("dictionaryWithValuesForKeys:", "@@:@", object_dictionary_for_keys),
        METHOD("setValuesForKeysWithDictionary:", "v@:@", object_set_from_dictionary),
        METHOD("mutableArrayValueForKey:", "@@:@", object_mutable_array),
        METHOD("mutableOrderedSetValueForKey:", "@@:@", object_mutable_ordered_set),
        METHOD("mutableSetValueForKey:", "@@:@", object_mutable_set)),
    .class_methods = OBJCRT_METHODS(
        METHOD("accessInstanceVariablesDirectly", "c@:", method_yes, .leaf = true)));
