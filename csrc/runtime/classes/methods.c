/* methods.c: finding, adding and changing a class's methods. */
#include "runtime/blocks/block.h"
#include "runtime/classes/answers.h"
#include "runtime/classes/journal.h"
#include "runtime/classes/members.h"
#include "runtime/dispatch/cache.h"
#include "runtime/dispatch/lookup.h"
#include "runtime/support/host.h"

/* A Method does not say whose it is. So each one that the API hands out is mapped to its class, and
 * a swizzle then needs to visit only that class's subtree. */
static objcrt_table owners;

static Method hand_out(Method method, Class owner)
{
    if (method && objcrt_map_get(&owners, method) != owner)
        objcrt_map_set(&owners, method, owner);
    return method;
}

void method_forget_owner_locked(Method method)
{
    lock_assert_held(&runtime_lock);
    objcrt_map_remove(&owners, method);
}

Method class_attached_method_locked(const struct class_rw_ext *ext, SEL selector)
{
    if (ext->method_index.count)
        return objcrt_map_get(&ext->method_index, selector);
    Method method = NULL;
    for (size_t i = ext->lists[LIST_METHODS].count; i-- > 0 && method == NULL;)
        method = method_list_search(ext->lists[LIST_METHODS].items[i].list, selector);
    return method;
}

Method class_find_method_locked(Class cls, SEL selector, Class *owner)
{
    lock_assert_held(&runtime_lock);
    FOR_EACH_ANCESTOR (ancestor, cls) {
        Method method = class_own_method_locked(ancestor, selector);
        if (method && owner)
            *owner = ancestor;
        if (method)
            return method;
    }
    return NULL;
}

NOINLINE static Method find_and_hand_out(Class cls, SEL selector, Class *owner)
{
    class_realize_genuine(cls);
    HOLD(&runtime_lock);
    Class found_in = Nil;
    Method method = class_find_method_locked(cls, selector, &found_in);
    if (owner)
        *owner = found_in;
    return answer_keep_locked(ASK_METHOD, cls, selector, hand_out(method, found_in));
}

Method objcrt_find_method(Class cls, SEL selector, Class *owner)
{
    void *method = NULL;
    if (cls == Nil || selector == NULL ||
        (!owner && answer_recall(ASK_METHOD, cls, selector, &method)))
        return method;
    return find_and_hand_out(cls, selector, owner);
}

NOINLINE static Method find_or_resolve(Class cls, SEL selector)
{
    Method method = objcrt_find_method(cls, selector, NULL);
    if (method || cls == Nil || selector == NULL)
        return method;
    return lookup_resolves(cls, selector) ? objcrt_find_method(cls, selector, NULL) : NULL;
}

Method class_getInstanceMethod(Class cls, SEL selector)
{
    void *method;
    bool is_known = likely(selector) && answer_recall(ASK_METHOD, cls, selector, &method);
    return likely(is_known && method) ? method : find_or_resolve(cls, selector);
}

Method class_getClassMethod(Class cls, SEL selector)
{
    if (cls == Nil)
        return NULL;
    class_realize(cls); /* nothing may lead from the metaclass to a class that no image lists */
    return class_getInstanceMethod(class_is_meta(cls) ? cls : cls->isa, selector);
}

Method *class_copyMethodList(Class cls, unsigned *count)
{
    pointer_vector methods = {0};
    if (cls) {
        class_realize_genuine(cls);
        HOLD(&runtime_lock);
        methods = class_list_members_locked(cls, LIST_METHODS);
        if (unlikely(!class_has_flag(cls, RW_METHODS_HANDED_OUT))) {
            for (size_t i = 0; i < methods.count; i++)
                hand_out(methods.items[i], cls);
            class_change_flags_locked(cls, 0, RW_METHODS_HANDED_OUT);
        }
    }
    return pointer_vector_finish(&methods, count);
}

void class_methods_changed_locked(Class cls, SEL selector)
{
    lock_assert_held(&runtime_lock);
    cache_invalidate_subtree_locked(cls, selector);
    if (selector == NULL || traits_for_selector(selector)) {
        if (cls)
            class_update_traits_locked(cls, 0);
        if (cls == Nil || cls == OBJCRT_CLASS(__NSMallocBlock__))
            store_relaxed(&block_counting_was_changed, true);
    }
    class_note_change_locked();
}

void method_store_imp_locked(Class cls, Method method, IMP imp)
{
    lock_assert_held(&runtime_lock);
    store_release(&method->imp, imp);
    OBJCRT_PROBE(METHOD_CHANGE, NULL, cls, method->name, imp);
    class_methods_changed_locked(cls, method->name);
}

NOINLINE static void record_imp_change_locked(Class cls, Method method)
{
    uint32_t swizzled = cls ? class_rw(cls)->swizzled_traits : 0;
    if (journal_record_locked((struct change){
            .kind = CHANGE_IMP, .cls = cls, .imp = {method, method->imp, swizzled}}))
        TELL_HOST(retain_imp, method->imp);
}

static void change_imp_locked(Class cls, Method method, IMP imp)
{
    if (journal_is_recording_locked())
        record_imp_change_locked(cls, method);
    /* In any other class, having the method at all is what turns a fast path off. */
    if (class_is_nsobject(cls) &&
        method == method_list_search(class_ro(cls)->methods, method->name))
        class_rw(cls)->swizzled_traits |= traits_for_selector(method->name);
    method_store_imp_locked(cls, method, imp);
}

static IMP set_imp_locked(Class cls, Method method, IMP imp)
{
    IMP old = method->imp;
    TELL_HOST(retain_imp, imp);
    change_imp_locked(cls, method, imp);
    return old;
}

IMP method_setImplementation(Method method, IMP imp)
{
    if (method == NULL || imp == NULL)
        return NULL;
    HOLD(&runtime_lock);
    return set_imp_locked(objcrt_map_get(&owners, method), method, imp);
}

void method_exchangeImplementations(Method one, Method other)
{
    if (one == NULL || other == NULL)
        return;
    HOLD(&runtime_lock);
    IMP imp = one->imp;
    change_imp_locked(objcrt_map_get(&owners, one), one, other->imp);
    change_imp_locked(objcrt_map_get(&owners, other), other, imp);
}

void _method_setImplementationRawUnsafe(Method method, IMP imp)
{
    store_release(&method->imp, imp);
}

/* The IMP may be null, which hides an inherited method so that the message is forwarded. */
static void add_method_locked(Class cls, struct objc_method new)
{
    OBJCRT_PROBE(METHOD_CHANGE, NULL, cls, new.name, new.imp);
    class_attach_locked(cls, LIST_METHODS,
                        (struct attached_list){method_list_create(&new, 1), NULL, true});
}

BOOL class_addMethod(Class cls, SEL name, IMP imp, const char *types)
{
    if (cls == Nil || name == NULL)
        return NO;
    class_realize_genuine(cls);
    HOLD(&runtime_lock);
    if (class_own_method_locked(cls, name))
        return NO;
    add_method_locked(cls, (struct objc_method){name, types, imp});
    return YES;
}

IMP class_replaceMethod(Class cls, SEL name, IMP imp, const char *types)
{
    if (cls == Nil || name == NULL)
        return NULL;
    class_realize_genuine(cls);
    HOLD(&runtime_lock);
    Method existing = class_own_method_locked(cls, name);
    if (existing)
        return imp ? set_imp_locked(cls, existing, imp) : NULL;
    add_method_locked(cls, (struct objc_method){name, types, imp});
    return NULL;
}

SEL *class_addMethodsBulk(Class cls, const SEL *names, const IMP *imps, const char **types,
                          uint32_t count, uint32_t *failed_count)
{
    pointer_vector failed = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!class_addMethod(cls, names[i], imps[i], types[i]))
            vector_push(&failed, names[i]);
    return pointer_vector_finish(&failed, failed_count);
}

void class_replaceMethodsBulk(Class cls, const SEL *names, const IMP *imps, const char **types,
                              uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        class_replaceMethod(cls, names[i], imps[i], types[i]);
}

SEL method_getName(Method method)
{
    return method ? method->name : NULL;
}

IMP method_getImplementation(Method method)
{
    return method ? load_acquire(&method->imp) : NULL;
}

const char *method_getTypeEncoding(Method method)
{
    return method ? method->types : NULL;
}

struct objc_method_description *method_getDescription(Method method)
{
    return (struct objc_method_description *)method;
}
