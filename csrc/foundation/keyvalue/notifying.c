#include "notifying.h"

#include "accessor.h"
#include "calling/checked_call.h"
#include "calling/hosted.h"
#include "calling/interned.h"
#include "change.h"
#include <objc/objc-tagged.h>
#include <objcrt/observers.h>
#include <objcrt/probes.h>
#include <objcrt/redefine.h>
#include <stdlib.h>
#include <string.h>

/* An accessor's override. It is shared by all classes that have that accessor, and is immortal,
 * since a swizzle may copy its function anywhere. */
struct wrapper {
    objcrt_closure *closure;
    const objcrt_signature *passed; /* what the closure takes, and passes on */
    struct hook method;
    const struct key *key;        /* null if the key is the last argument, as in a dictionary */
    const struct hook_form *form; /* null for a setter */
};

static struct interned *wrappers;

/* The class lock is held while subclasses are made and isas are changed. It must be recursive,
 * because those tell the host and the host may run anything. */
static struct objcrt_constant_string class_lock = OBJCRT_STRING_INIT("NSKVONotifying_");

bool objcrt_class_is_notifying(Class cls)
{
    return cls != Nil && cls->superclass != Nil &&
           (objcrt_class_traits(cls) & (OBJCRT_CLASS_REALIZED | OBJCRT_CLASS_META)) ==
               OBJCRT_CLASS_REALIZED &&
           objcrt_class_slot(cls->superclass, OBJCRT_SLOT_KVO) == cls;
}

Class notifying_ancestor(Class cls)
{
    while (cls != Nil && !objcrt_class_is_notifying(cls))
        cls = cls->superclass;
    return cls;
}

bool notifies_automatically(id object, const struct key *key)
{
    return SEND(BOOL, SEND(Class, object, "class"),
                "automaticallyNotifiesObserversForKey:", key_string(key));
}

/* It is looked up on every call, so that a later swizzle of the original class takes effect. */
static IMP inherited_imp(id self, Class cls, SEL selector)
{
    IMP imp = objcrt_cached_imp(cls, selector);
    return imp != NULL ? imp : objcrt_lookup_imp(self, cls, selector);
}

IMP notifying_bypass(id object, struct hook method)
{
    Class cls = object_getClass(object);
    IMP imp = objcrt_class_is_notifying(cls)
                  ? inherited_imp(object, cls->superclass, method.selector)
                  : NULL;
    return imp != NULL ? imp : objcrt_signature_messenger(method.signature);
}

/* The methods that every notifying subclass has. */

/* Another thread may have restored the isa since the message was sent. */
static Class original_class(id self)
{
    Class cls = object_getClass(self), notifying = notifying_ancestor(cls);
    return notifying != Nil ? notifying->superclass : cls;
}

/* What an override passes its message on to. If a swizzle has copied the override into an ordinary
 * class, that is itself again. */
static IMP overridden_imp(id self, Class original, SEL selector)
{
    require_stack("a method of a notifying subclass");
    return inherited_imp(self, original, selector);
}

static IMP overridden_imp_or_forwarder(id self, SEL selector)
{
    IMP imp = overridden_imp(self, original_class(self), selector);
    return imp != NULL ? imp : OBJCRT_CAST(IMP, _objc_msgForward);
}

/* As on Apple, it is the class that is asked, and not the instance as it was. */
static Class notifying_class(id self, SEL cmd)
{
    Class cls = object_getClass(self);
    if (objcrt_class_is_notifying(cls))
        return SEND(Class, cls->superclass, "class");
    IMP imp = overridden_imp_or_forwarder(self, cmd);
    Class stated = OBJCRT_CAST(Class(*)(id, SEL), imp)(self, cmd);
    return objcrt_class_is_notifying(stated) ? stated->superclass : stated;
}

static void notifying_dealloc(id self, SEL cmd)
{
    OBJCRT_CAST(void (*)(id, SEL), overridden_imp_or_forwarder(self, cmd))(self, cmd);
    registry_forget(self);
    change_forget_unheard();
}

/* The overrides of accessors. */

static IMP wrapped_imp(const struct wrapper *wrapper, id self)
{
    Class original = original_class(self);
    struct hook method = wrapper->method;
    id current = method_signature_in_class(original, method.selector);
    if (objcrt_unlikely(current != method_signature_for(method.signature) && current != nil) &&
        !objcrt_signature_matches(objcrt_method_signature_parsed(current), method.signature))
        objcrt_raise(NSInternalInconsistencyException,
                     "-[%s %s] has changed its type since it was first observed, from '%s'",
                     class_getName(original), sel_getName(method.selector),
                     method.signature->types);
    IMP imp = overridden_imp(self, original, method.selector);
    return imp != NULL ? imp : objcrt_signature_forwarder(method.signature);
}

/* Nil if the argument is not what the method's name suggests. */
static id new_operand(const struct wrapper *wrapper, void *const *arguments)
{
    const struct hook_form *form = wrapper->form;
    const void *argument = arguments[form->operand];
    if (form->takes_one && form->kind != 0) {
        NSUInteger index = 0;
        memcpy(&index, argument, wrapper->method.signature->arguments[form->operand].size);
        return index < (NSUInteger)NSNotFound ? objcrt_index_set_new(NSMakeRange(index, 1)) : nil;
    }
    id object = *(const id *)argument;
    if (form->takes_one)
        return object != nil ? objcrt_set_new(&object, 1) : nil;
    objcrt_family family = form->kind != 0 ? OBJCRT_FAMILY_INDEX_SET : OBJCRT_FAMILY_SET;
    return objcrt_family_of(object) == family ? objc_retain(object) : nil;
}

/* Returns false if this call has nothing to tell. */
static bool describe_call(const struct wrapper *wrapper, void *const *arguments,
                          struct change *change)
{
    if (wrapper->form != NULL) {
        change->kind = wrapper->form->kind;
        change->mutation = wrapper->form->mutation;
        change->operand = new_operand(wrapper, arguments);
        return change->operand != nil;
    }
    change->key = *(id *)arguments[wrapper->method.signature->argument_count - 1];
    return registry_has_listener(change->object, change->key);
}

/* The arguments of a signature from signature_to_pass, up to the one that is on the stack. */
enum { PASSED_IN_REGISTERS = 8 };

/* If the struct was passed by address, these bytes are whatever else lies on the caller's stack,
 * which AddressSanitizer must not see being read. */
__attribute__((no_sanitize_address, noinline)) static void
copy_unseen(char *copy, const volatile char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        copy[i] = bytes[i];
}

static void pass_on_with_stack(const objcrt_signature *signature, IMP imp, void *const *arguments)
{
    size_t size = signature->arguments[PASSED_IN_REGISTERS].size;
    max_align_t copy[size / sizeof(max_align_t) + 1];
    void *passed[PASSED_IN_REGISTERS + 1] = {[PASSED_IN_REGISTERS] = copy};
    memcpy(passed, arguments, PASSED_IN_REGISTERS * sizeof(void *));
    copy_unseen((char *)copy, arguments[PASSED_IN_REGISTERS], size);
    objcrt_signature_call(signature, imp, NULL, passed);
}

static void call_and_notify(void *context, void *result, void *const *arguments)
{
    const struct wrapper *wrapper = context;
    id self = *(id *)arguments[0];
    *(SEL *)arguments[1] = wrapper->method.selector; /* a swizzle may have renamed the method */
    bool is_setter = wrapper->key != NULL && wrapper->form == NULL;
    CHANGE_SCOPE(change, self, wrapper->key != NULL ? key_string(wrapper->key) : nil);
    bool notifies = is_setter || describe_call(wrapper, arguments, &change);
    OBJCRT_OWNED id operand = change.operand;
    OBJCRT_OWNED id key = wrapper->key == NULL ? objc_retain(change.key) : nil;
    if (notifies)
        change_will(&change);
    IMP imp = wrapped_imp(wrapper, self);
    if (objcrt_unlikely(wrapper->passed->argument_count > PASSED_IN_REGISTERS))
        pass_on_with_stack(wrapper->passed, imp, arguments);
    else
        objcrt_signature_call(wrapper->passed, imp, result, arguments);
    if (is_setter && wrapper->passed == wrapper->method.signature)
        note_setter_call(original_class(self), arguments);
    if (notifies)
        change_did(&change);
}

/* An encoding does not tell whether a struct is a C++ class, which is passed by its address, and
 * must not be moved. So whatever registers or stack a struct might be in are passed on as they are.
 */
static const objcrt_signature *signature_to_pass(const objcrt_signature *signature)
{
    const objcrt_type *type = signature->arguments[2].type;
    if (type->kind != OBJCRT_KIND_STRUCT || type->alignment > sizeof(void *) ||
        signature->result.size != 0)
        return signature;
#ifdef __x86_64__
    const char *on_stack = type->size > 2 * sizeof(void *) ? type->encoding : "";
#else
    const char *on_stack = "";
#endif
    OBJCRT_OWNED id types = objcrt_string_new_format("v@:^v^vdddd%s", on_stack);
    OBJCRT_UTF8(text, types);
    const objcrt_signature *wider = objcrt_signature_get(text.bytes, NULL);
    return wider != NULL ? wider : signature;
}

static void *make_wrapper(const char *name, void *model)
{
    struct wrapper *wrapper = memcpy(zeroed_alloc(sizeof *wrapper), model, sizeof *wrapper);
    wrapper->closure = closure_require(wrapper->passed, call_and_notify, wrapper);
    return wrapper;
}

/* It does nothing if the subclass has a method of that name already. */
static void wrap_locked(Class subclass, struct hook method, const struct key *key,
                        const struct hook_form *form)
{
    if (method.selector == NULL)
        return;
    struct wrapper model = {NULL, signature_to_pass(method.signature), method, key, form};
    objcrt_span identity = {(const char *)&model, sizeof model};
    const struct wrapper *wrapper = interned_get(&wrappers, identity, make_wrapper, &model);
    class_addMethod(subclass, method.selector, wrapper->closure->function, method.signature->types);
}

/* A class's KVO slot holds its notifying subclass. */
static void forget_subclass(Class subclass)
{
    objcrt_class_set_slot(subclass->superclass, OBJCRT_SLOT_KVO, NULL);
}

static Class make_subclass_locked(Class cls)
{
    OBJCRT_OWNED id name = objcrt_string_new_format("NSKVONotifying_%s", class_getName(cls));
    OBJCRT_UTF8(text, name);
    Class subclass = objcrt_allocate_replacement_class(cls, text.bytes);
    if (subclass == Nil)
        objcrt_raise(NSInvalidArgumentException,
                     "%.200s cannot be observed, for want of a subclass", class_getName(cls));
    /* Methods are listed newest first, and this gives Apple's order. */
    class_addMethod(subclass, OBJCRT_SEL("_isKVOA"), OBJCRT_CAST(IMP, method_yes), "c@:");
    class_addMethod(subclass, OBJCRT_SEL("dealloc"), OBJCRT_CAST(IMP, notifying_dealloc), "v@:");
    class_addMethod(subclass, OBJCRT_SEL("class"), OBJCRT_CAST(IMP, notifying_class), "#@:");
    if (objcrt_class_descends_from(cls, OBJCRT_CLASS(NSMutableDictionary))) {
        wrap_locked(
            subclass,
            (struct hook){OBJCRT_SEL("setObject:forKey:"), objcrt_signature_get("v@:@@", NULL)},
            NULL, NULL);
        wrap_locked(
            subclass,
            (struct hook){OBJCRT_SEL("removeObjectForKey:"), objcrt_signature_get("v@:@", NULL)},
            NULL, NULL);
    }
    objcrt_class_set_dependent(subclass, forget_subclass);
    objcrt_class_set_slot(cls, OBJCRT_SLOT_KVO, subclass);
    objc_registerClassPair(subclass);
    OBJCRT_PROBE(KVO_SUBCLASS, NULL, subclass, NULL, cls);
    return subclass;
}

static void resume_journal(const bool *unused)
{
    objcrt_journal_resume();
}

/* A host's method may have a result only because its language gives every function one. */
static struct hook notifiable_setter(Class cls, const struct key *key)
{
    struct hook setter = accessor_setter_method(cls, key);
    if (setter.selector == NULL || setter.signature->result.size == 0 ||
        objcrt_callee_in_class(cls, setter.selector).leads_to_host)
        return setter;
    NSLog(OBJCRT_STRING("KVO autonotifying only supports -set<Key>: methods that return void. "
                        "Autonotifying will not be done for invocations of -[%s %s]."),
          class_getName(cls), sel_getName(setter.selector));
    return (struct hook){0};
}

/* Gives the notifying subclass of `cls`, with the accessors for the key overridden. */
static Class subclass_for_key(Class cls, const struct key *key)
{
    const Class *known = memo_find(MEMO_WRAPPED, cls, key);
    if (known != NULL)
        return *known;

    /* Finding a method may run a resolver, so that comes before the lock and the pause. */
    uint64_t epoch = memo_epoch();
    struct hook setter = notifiable_setter(cls, key), mutators[HOOK_LAST_MUTATOR + 1];
    for (enum hook_name name = 0; name <= HOOK_LAST_MUTATOR; name++)
        mutators[name] = hook_find(cls, key, hook_forms[name].pattern);

    SYNCHRONIZED(&class_lock);
    objcrt_journal_pause();
    OBJCRT_CLEANUP(resume_journal) const bool paused = true;
    Class subclass = objcrt_class_slot(cls, OBJCRT_SLOT_KVO);
    if (subclass == Nil)
        subclass = make_subclass_locked(cls);
    wrap_locked(subclass, setter, key, NULL);
    for (enum hook_name name = 0; name <= HOOK_LAST_MUTATOR; name++) {
        if (mutators[name].selector != NULL && hook_fits(mutators[name], name))
            wrap_locked(subclass, mutators[name], key, &hook_forms[name]);
    }
    memo_store(MEMO_WRAPPED, cls, key, epoch, &subclass, sizeof(Class));
    return subclass;
}

/* Values may be tagged, shared or in read-only memory, and have nothing to set. */
static bool can_change_class(id object)
{
    switch (objcrt_family_of(object)) {
    case OBJCRT_FAMILY_NONE:
        return !_objc_isTaggedPointer(object) && !object_isClass(object) &&
               !object_is_block(object);
    case OBJCRT_FAMILY_DICTIONARY:
        return is_instance_of(object, OBJCRT_CLASS(NSMutableDictionary));
    case OBJCRT_FAMILY_ERROR:
    case OBJCRT_FAMILY_EXCEPTION:
        return true;
    default:
        return false;
    }
}

void notifying_prepare(id object, const struct key *key)
{
    if (!can_change_class(object) || !notifies_automatically(object, key))
        return;
    /* A key that is not pinned is a dictionary's, and has no accessors. */
    key = key_is_pinned(key) ? key : key_for(OBJCRT_STRING(""), NULL);
    Class original = original_class(object), subclass = subclass_for_key(original, key);
    SEND(id, subclass, "self"); /* so that +initialize does not run under the lock */
    SYNCHRONIZED(&class_lock);
    if (object_getClass(object) == original && registry_has_subject(object))
        object_setClass(object, subclass);
}

void notifying_restore(id object)
{
    if (registry_has_subject(object))
        return;
    SYNCHRONIZED(&class_lock);
    Class cls = object_getClass(object);
    if (objcrt_class_is_notifying(cls) && !registry_has_subject(object))
        object_setClass(object, cls->superclass);
}
