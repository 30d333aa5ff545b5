/* trace_words.c: the one wording of events, for OBJC_TRACE and for Python. */
#include <objcrt/trace.h>

#include "runtime/blocks/block.h"
#include "runtime/threads/lock.h"
#include <inttypes.h>
#include <stdio.h>

/* %o is the object and %a its address, %c the class, %m the method, and %s the selector or key.
 * The detail is %d as a number, %x as an address, %n by its name and %r as a lock's rank.
 *
 * The functions are objc4-951's. For forwarding, blocks and observing they are those of Apple's
 * other libraries, as backtraces show them. */
static const struct wording {
    const char *objc4_name, *usual, *without_detail;
} wordings[OBJCRT_EVENT_COUNT] = {
#define WORDS(kind, name, ...) [OBJCRT_EVENT_##kind] = {.objc4_name = name, .usual = __VA_ARGS__}
    WORDS(CACHE_HIT, "objc_msgSend", "%m is in the cache"),
    WORDS(CACHE_MISS, "lookUpImpOrForward", "%m is not in the cache"),
    WORDS(CACHE_FILL, "cache_t::insert", "%m goes into the cache"),
    WORDS(CACHE_GROW, "cache_t::reallocate",
          "the cache of %c grows to %d buckets and drops its entries"),
    WORDS(CACHE_INVALIDATE, "flushCaches", "the cache of %c loses entries: %d"),
    WORDS(CLASS_SEARCH, "getMethodNoSuper_nolock", "%c has a method for %s",
          "%c has no method for %s"),
    WORDS(RESOLVE, "resolveMethod_locked", "the resolver added %m", "the resolver did not add %m"),
    WORDS(FORWARD, "_objc_msgForward", "%o starts to forward %s"),
    WORDS(FORWARD_TARGET, "___forwarding___", "%o names <%n %x> as the target for %s",
          "%o names no target for %s"),
    WORDS(FORWARD_SIGNATURE, "___forwarding___", "%o gives a signature for %s",
          "%o gives no signature for %s"),
    WORDS(FORWARD_INVOCATION, "___forwarding___", "%o gets %s as the invocation %x"),
    WORDS(UNRECOGNIZED, "___forwarding___", "%o does not recognize %s"),
    WORDS(REALIZE, "realizeClassWithoutSwift", "%c is realized"),
    WORDS(LOAD, "call_load_methods", "+[%c(%n) load] is called", "+[%c load] is called"),
    WORDS(INITIALIZE, "callInitialize", "%c is sent +initialize"),
    WORDS(CATEGORY_ATTACH, "attachCategories", "%c(%n) is attached"),
    WORDS(METHOD_CHANGE, "method_t::setImp or addMethod", "%m gets the IMP %x"),
    WORDS(ISA_CHANGE, "changeIsa", "%o was an instance of %n until now"),
    WORDS(ALLOC, "_class_createInstance_realized", "%o is allocated, %d bytes"),
    WORDS(RETAIN, "rootRetain", "%o is retained, to %d"),
    WORDS(RELEASE, "rootRelease", "%o is released, to %d"),
    WORDS(RETAIN_OVERFLOW, "sidetable_addExtraRC_nolock",
          "%o overflows its isa; the side table holds %d"),
    WORDS(RELEASE_BORROW, "sidetable_subExtraRC_nolock",
          "%o borrows from the side table, which keeps %d"),
    WORDS(WEAK_REGISTER, "weak_register_no_lock", "%o gains the weak variable at %x"),
    WORDS(WEAK_UNREGISTER, "weak_unregister_no_lock", "%o loses the weak variable at %x"),
    WORDS(WEAK_LOAD, "objc_loadWeakRetained", "%o is read from the weak variable at %x"),
    WORDS(WEAK_CLEAR, "weak_clear_no_lock", "%o is cleared from the weak variable at %x"),
    WORDS(POOL_PUSH, "AutoreleasePoolPage::push", "pool %x is pushed"),
    WORDS(POOL_POP, "AutoreleasePoolPage::pop", "pool %x is popped"),
    WORDS(AUTORELEASE, "autoreleaseFast", "%o goes into the pool"),
    WORDS(HANDSHAKE_OFFER, "prepareOptimizedReturn", "%o is offered to the caller"),
    WORDS(HANDSHAKE_CLAIM, "acceptOptimizedReturn", "%o is claimed, and skips the pool"),
    WORDS(HANDSHAKE_MISS, "moveTLSAutoreleaseToPool", "%o was not claimed"),
    WORDS(ASSOCIATE, "_object_set_associative_reference",
          "%o has its association for the key %x set"),
    WORDS(DEALLOC, "performDealloc", "%o starts to deallocate"),
    WORDS(CXX_DESTRUCT, "object_cxxDestructFromClass",
          "the ivars that %c gives to %a are destroyed"),
    WORDS(ASSOCIATIONS_REMOVE, "_object_remove_associations", "%o loses its associations: %d"),
    WORDS(FREE, "object_dispose", "%o is freed"),
    WORDS(BLOCK_COPY, "_Block_copy", "the stack block at %x is copied to %o"),
    WORDS(BYREF_COPY, "_Block_byref_copy", "the __block variable at %x moves to the heap, at %a"),
    WORDS(KVO_SUBCLASS, "_NSKVONotifyingCreateInfoWithOriginalClass",
          "%c is made as a subclass of %n"),
    WORDS(KVO_WILL_CHANGE, "NSKeyValueWillChange", "%o will change %s"),
    WORDS(KVO_DID_CHANGE, "NSKeyValueDidChange", "%o did change %s"),
    WORDS(KVO_NOTIFY, "NSKeyValueNotifyObserver", "%o tells <%n %x> about %s"),
    WORDS(WILL_COUNT, "", "%o is about to be retained", "%o is about to be released"),
    WORDS(LOCK, "", "the %r at %a is asked for"),
    WORDS(UNLOCK, "", "the %r at %a is given up"),
#undef WORDS
};

const char *objcrt_event_name(objcrt_event_kind kind)
{
#define EVENT_NAME(name, detail) #name,
    static const char *const names[] = {OBJCRT_EVENTS(EVENT_NAME)};
    return names[kind];
}

const char *objcrt_trace_objc4_name(const objcrt_trace_record *record)
{
    const objcrt_event *event = &record->event;
    /* A heap block keeps its own count, and has no isa bits or side table. */
    if (event->cls == OBJCRT_CLASS(__NSMallocBlock__)) {
        if (event->kind == OBJCRT_EVENT_RETAIN)
            return "_Block_copy";
        if (event->kind == OBJCRT_EVENT_RELEASE || event->kind == OBJCRT_EVENT_DEALLOC ||
            event->kind == OBJCRT_EVENT_FREE)
            return "_Block_release";
    }
    return wordings[event->kind].objc4_name;
}

static void put_field(FILE *out, char field, const objcrt_trace_record *record)
{
    const objcrt_event *event = &record->event;
    const char *cls = record->class_name ? record->class_name : "Nil";
    switch (field) {
    case 'o':
        if (record->is_meta)
            fprintf(out, "the class %s", cls);
        else
            fprintf(out, "<%s %p>", cls, event->object);
        break;
    case 'a':
        fprintf(out, "%p", event->object);
        break;
    case 'c':
        fprintf(out, "%s%s", cls, record->is_meta ? " (meta)" : "");
        break;
    case 'm':
        fprintf(out, "%c[%s %s]", record->is_meta ? '+' : '-', cls, sel_getName(event->selector));
        break;
    case 's':
        fputs(sel_getName(event->selector), out);
        break;
    case 'd':
        fprintf(out, "%" PRIuPTR, event->detail);
        break;
    case 'x':
        fprintf(out, "0x%" PRIxPTR, event->detail);
        break;
    case 'r':
        fputs(lock_rank_names[event->detail], out);
        break;
    default:
        fputs(record->detail_name ? record->detail_name : "nil", out);
    }
}

char *objcrt_trace_describe(const objcrt_trace_record *record)
{
    objcrt_event_kind kind = record->event.kind;
    const struct wording *wording = &wordings[kind];
    const char *words = record->event.detail == 0 && wording->without_detail
                            ? wording->without_detail
                            : wording->usual;
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (out == NULL)
        halt("no memory is left to describe an event");
    for (; *words; words++) {
        if (*words == '%')
            put_field(out, *++words, record);
        else
            fputc(*words, out);
    }
    if (record->detail_name && (kind == OBJCRT_EVENT_CACHE_HIT || kind == OBJCRT_EVENT_CACHE_FILL))
        fprintf(out, " as %s", record->detail_name);
    fclose(out);
    return text;
}
