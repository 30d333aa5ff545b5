/* lifetime.c: making objects and blocks, and counting their references.
 *
 * A result that C returns retained is claimed by its proxy, as under ARC. An explicit retain or
 * release goes through the bridge, which lets Python give up only what it holds. */
#include "python/calls/send.h"
#include "python/capi/capi.h"
#include "python/objects/keep.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/objects/unretained.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/errors.h"

#include <Block_private.h>
#include <malloc.h>
#include <objc/objc-internal.h>
#include <objc/objc-tagged.h>
#include <objcrt/abi.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>

static int check_plain_class(struct call *call, Class cls, const char *advice)
{
    Class opaque = opaque_ancestor(cls);
    if (class_isMetaClass(cls))
        return call_refuse(call, PyExc_TypeError, "a class object cannot be made in this way");
    if (opaque == Nil)
        return 0;
    return call_refuse(call, PyExc_TypeError, "%s manages its own memory; send it %s instead",
                       class_getName(opaque), advice);
}

static int check_creation(struct call *call)
{
    return check_plain_class(call, call->argv[0].cls, "alloc");
}

static int check_copy(struct call *call)
{
    id object = call->argv[0].object;
    if (_objc_isTaggedPointerOrNil(object))
        return 0;
    Class cls = object_getClass(object);
    if (check_plain_class(call, cls, "copy") < 0)
        return -1;
    /* The extra bytes are copied too, so the original must have them. */
    size_t extra = call->argv[1].bits;
    if (extra == 0 || (objcrt_instance_is_live(object) &&
                       class_getInstanceSize(cls) + extra <= malloc_usable_size(object)))
        return 0;
    return call_refuse(call, PyExc_ValueError, "this %s was not made with %zu extra bytes",
                       class_getName(cls), extra);
}

/* The copy has the same unretained references, and must know as well when their objects die. */
static PyObject *copy_object(struct call *call)
{
    PyObject *copy = call_and_wrap(call);
    id object;
    if (copy != NULL && object_pin(copy, &object, &call->keep) > 0 &&
        !_objc_isTaggedPointerOrNil(object))
        unretained_copy(object, call->argv[0].object);
    return copy;
}

/* Freeing an object outright is safe only if nothing but its proxy refers to it. */
static int check_disposal(struct call *call)
{
    id object = call->argv[0].object;
    if (_objc_isTaggedPointerOrNil(object))
        return 0;
    size_t pins = keep_has_reference(&call->keep);
    if (check_plain_class(call, object_getClass(object), "release") < 0)
        return -1;
    if (_objc_rootIsDeallocating(object))
        return call_refuse(call, RuntimeFault, "this %s is already being deallocated",
                           object_getClassName(object));
    if (is_proxy(call->args[0]) && load_relaxed(&((Proxy *)call->args[0])->busy) > 1)
        return call_refuse(call, RuntimeFault, "a call that uses this %s is in progress",
                           object_getClassName(object));
    struct holdings holdings;
    object_holdings(object, &holdings);
    Py_XDECREF(holdings.proxy);
    Py_XDECREF(holdings.attributes);
    Py_XDECREF(holdings.payload);
    if (_objc_rootRetainCount(object) == holdings.retains + holdings.proxy_owns + pins) {
        if (pins)
            keep_forget_reference(&call->keep); /* it goes with the object */
        return 0;
    }
    return call_refuse(call, RuntimeFault, "this %s is still referred to from outside Python",
                       object_getClassName(object));
}

static PyObject *send_to_class(struct call *call, SEL selector)
{
    return send_message(call->args[0], Nil, selector, NULL, 0);
}

static PyObject *alloc(struct call *call)
{
    return send_to_class(call, OBJCRT_SEL("alloc"));
}

static PyObject *alloc_with_zone(struct call *call)
{
    PyObject *zone = Py_None;
    return send_message(call->args[0], Nil, OBJCRT_SEL("allocWithZone:"), &zone, 1);
}

static PyObject *alloc_init(struct call *call)
{
    PyObject *allocated = alloc(call);
    PyObject *result =
        allocated != NULL ? send_message(allocated, Nil, OBJCRT_SEL("init"), NULL, 0) : NULL;
    Py_XDECREF(allocated);
    return result;
}

static PyObject *new_instance(struct call *call)
{
    return send_to_class(call, OBJCRT_SEL("new"));
}

/* Counting. */

/* With `start`, the class's own override is passed over. Gives the object, or None for release. */
static PyObject *count(struct call *call, Class start, SEL selector)
{
    return send_message(call->args[0], start, selector, NULL, 0);
}

#define COUNTER(function, start, name)                                                             \
    static PyObject *function(struct call *call)                                                   \
    {                                                                                              \
        return count(call, (start), OBJCRT_SEL(name));                                             \
    }

COUNTER(retain, Nil, "retain")
COUNTER(release, Nil, "release")
COUNTER(autorelease, Nil, "autorelease")
COUNTER(root_retain, OBJCRT_CLASS(NSObject), "retain")
COUNTER(root_release, OBJCRT_CLASS(NSObject), "release")
COUNTER(root_autorelease, OBJCRT_CLASS(NSObject), "autorelease")

static int check_counted(struct call *call, Class cls)
{
    const void *address = NULL;
    if (object_address(call->args[0], &address) < 0)
        return -1;
    if (!class_isMetaClass(cls) && !_objc_isTaggedPointer(address))
        return 0;
    return call_refuse(call, PyExc_TypeError, "%R has no retain count", call->args[0]);
}

static int check_instance(struct call *call)
{
    return check_counted(call, object_getClass(call->argv[0].object));
}

static int check_counted_by_root(struct call *call)
{
    Class cls = call->argv[0].cls;
    return check_counted(call, cls) < 0 ? -1 : check_plain_class(call, cls, "the message");
}

static PyObject *root_retain_count(struct call *call)
{
    return PyLong_FromSize_t(_objc_rootRetainCount(call->argv[0].object) -
                             keep_has_reference(&call->keep));
}

static PyObject *is_uniquely_referenced(struct call *call)
{
    if (!keep_has_reference(&call->keep))
        return call_and_wrap(call);
    return PyBool_FromLong(_objc_rootRetainCount(call->argv[0].object) == 2);
}

static PyObject *identity(struct call *call)
{
    return Py_NewRef(call->args[0]);
}

static PyObject *from_address(struct call *call)
{
    return call->argv[0].pointer != NULL ? object_wrap_address(call->argv[0].pointer)
                                         : Py_NewRef(Py_None);
}

static int check_block_class(struct call *call, Class cls)
{
    if (objcrt_class_descends_from(cls, objc_lookUpClass("NSBlock")))
        return 0;
    return call_refuse(call, PyExc_TypeError, "expected a block, not a %s", class_getName(cls));
}

static int check_block(struct call *call)
{
    return check_block_class(call, object_getClass(call->argv[0].object));
}

static int check_counted_block(struct call *call)
{
    return check_block_class(call, call->argv[0].cls);
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define COUNTING(name, result, function, doc)                                                      \
    {                                                                                              \
        CUSTOM(name), result "(counted? object)", (doc), .body = (function)                        \
    }
#define RETAINS "Retains an object. It leaks unless Python releases it again."
#define RELEASES "Gives up one of Python's retains, or else the proxy's own reference."
#define AUTORELEASES "Hands one of Python's references to the innermost pool."

const struct entry lifetime_entries[] = {
    {NATIVE(class_createInstance), "owned(Registered cls, size= extraBytes)",
     "Makes a zeroed instance, sending no message.", check_creation, .runs_code = true},
    {NATIVE(class_createInstanceFromZone), "owned(Registered cls, size= extraBytes, any?= zone)",
     "An old form of class_createInstance.", check_creation, .runs_code = true},
    {NATIVE(objc_constructInstance), "id(Registered cls, address bytes)",
     "Makes an instance in zeroed memory that the caller provides and later frees.", check_creation,
     .runs_code = true},
    {NATIVE(object_copy), "owned(object? object, size= extraBytes)",
     "Copies an object's ivars into a new instance.", check_copy, copy_object, .runs_code = true},
    {NATIVE(object_copyFromZone), "owned(object? object, size= extraBytes, any?= zone)",
     "An old form of object_copy.", check_copy, copy_object, .runs_code = true},
    {NATIVE(object_dispose), "void(object? object)",
     "Tears down and frees an object that only Python holds, without sending dealloc.",
     check_disposal, .runs_code = true},
    {NATIVE(objc_destructInstance), "address?(object? object)",
     "Tears down an object that only Python holds, and returns its memory, which is not freed.",
     check_disposal, .runs_code = true},
    {CUSTOM(objc_alloc), "any(Registered cls)", "[cls alloc].", .body = alloc},
    {CUSTOM(objc_allocWithZone), "any(Registered cls)", "[cls allocWithZone:nil].",
     .body = alloc_with_zone},
    {CUSTOM(objc_alloc_init), "any(Registered cls)", "[[cls alloc] init].", .body = alloc_init},
    {CUSTOM(objc_opt_new), "any(Registered cls)", "[cls new].", .body = new_instance},

    COUNTING(objc_retain, "any", retain, RETAINS),
    COUNTING(objc_retainBlock, "any", retain, RETAINS),
    COUNTING(objc_retainAutoreleasedReturnValue, "any", retain, RETAINS),
    COUNTING(objc_claimAutoreleasedReturnValue, "any", retain, RETAINS),
    COUNTING(objc_unsafeClaimAutoreleasedReturnValue, "any", identity,
             "Returns its argument: every result has been claimed by the time Python sees it."),
    COUNTING(objc_release, "void", release, RELEASES),
    COUNTING(objc_autorelease, "any", autorelease, AUTORELEASES),
    COUNTING(objc_autoreleaseReturnValue, "any", autorelease, AUTORELEASES),
    {NATIVE(objc_retainAutorelease), "id(kept? object)",
     "Keeps an object alive until the innermost pool is popped.", .runs_code = true},
    {ADAPTED(objc_retainAutoreleaseReturnValue, objc_retainAutorelease), "id(kept? object)",
     "Keeps an object alive until the innermost pool is popped.", .runs_code = true},
    {NATIVE(objc_storeStrong), "void(address location, kept? object)",
     "Retains an object, stores it, and releases what was there.", .runs_code = true},
    {CUSTOM(_objc_rootRetain), "any(counted object)", "NSObject's retain, whatever the class's is.",
     check_counted_by_root, root_retain},
    {CUSTOM(_objc_rootRelease), "void(counted object)",
     "NSObject's release, whatever the class's is.", check_counted_by_root, root_release},
    {CUSTOM(_objc_rootAutorelease), "any(counted object)",
     "NSObject's autorelease, whatever the class's is.", check_counted_by_root, root_autorelease},
    {NATIVE(_objc_rootRetainCount), "word(object object)",
     "The count in the isa and the side table.", check_instance, root_retain_count},
    {NATIVE(_objc_rootIsDeallocating), "bool(object object)",
     "Whether the object's last reference has gone.", check_instance},
    {NATIVE(objc_isUniquelyReferenced), "bool(object object)", "Whether the retain count is 1.",
     .body = is_uniquely_referenced, .runs_code = true},
    {CUSTOM(objc_retainedObject), "any(address? pointer)", "The object at an address.",
     .body = from_address},
    {CUSTOM(objc_unretainedObject), "any(address? pointer)", "The object at an address.",
     .body = from_address},
    {NATIVE(objc_unretainedPointer), "address?(object? object)", "The object's address."},

    {NATIVE(_objc_autoreleasePoolPrint), "void()", "Prints this thread's pools to standard error."},

    {CUSTOM(_Block_copy), "any(counted block)", RETAINS, check_counted_block, retain},
    {CUSTOM(_Block_release), "void(counted block)", RELEASES, check_counted_block, release},
    {NATIVE(_Block_signature), "text?(object block)", "A block's type encoding.", check_block},
    {NATIVE(_Block_object_assign), "void(address destination, address? object, int flags)",
     "Copies one captured variable, as a block's copy helper does.", .runs_code = true},
    {NATIVE(_Block_object_dispose), "void(address? object, int flags)",
     "Gives up one captured variable, as a block's dispose helper does.", .runs_code = true},
    {NULL},
};
