/* proxy.c: NSProxy, a root class that has little but a reference count and forwards the rest. */
#include "invocation.h"
#include <objcrt/lookup.h>

/* Methods that do just what NSObject's do. Both sides take the first list. */
static const char *const borrowed_by_both[] = {"retain",
                                               "release",
                                               "autorelease",
                                               "retainCount",
                                               "dealloc",
                                               "zone",
                                               "_tryRetain",
                                               "_isDeallocating",
                                               "allowsWeakReference",
                                               "retainWeakReference",
                                               "class",
                                               "superclass",
                                               "self",
                                               "hash",
                                               "isEqual:",
                                               "description",
                                               "debugDescription",
                                               "performSelector:",
                                               "performSelector:withObject:",
                                               "performSelector:withObject:withObject:",
                                               "doesNotRecognizeSelector:",
                                               NULL};

static const char *const borrowed_by_class[] = {"initialize",
                                                "alloc",
                                                "allocWithZone:",
                                                "copyWithZone:",
                                                "isProxy",
                                                "isKindOfClass:",
                                                "isMemberOfClass:",
                                                "isSubclassOfClass:",
                                                "conformsToProtocol:",
                                                "respondsToSelector:",
                                                "instancesRespondToSelector:",
                                                "methodForSelector:",
                                                "instanceMethodForSelector:",
                                                "methodSignatureForSelector:",
                                                "instanceMethodSignatureForSelector:",
                                                "forwardInvocation:",
                                                "resolveClassMethod:",
                                                "resolveInstanceMethod:",
                                                NULL};

static void borrow(Class borrower, Class lender, const char *const *names)
{
    for (; *names != NULL; names++) {
        SEL selector = sel_registerName(*names);
        Method method = objcrt_find_method(lender, selector, NULL);
        class_addMethod(borrower, selector, method_getImplementation(method),
                        method_getTypeEncoding(method));
    }
}

static void proxy_load(Class self, SEL cmd)
{
    Class metaclass = object_getClass((id)self), root = OBJCRT_CLASS(NSObject);
    borrow(self, root, borrowed_by_both);
    borrow(metaclass, object_getClass((id)root), borrowed_by_both);
    borrow(metaclass, object_getClass((id)root), borrowed_by_class);
}

static void proxy_abstract(id self, SEL cmd, const void *argument)
{
    objcrt_raise(NSInvalidArgumentException, "*** -[NSProxy %s] called! %s must override it",
                 sel_getName(cmd), object_getClassName(self));
}

/* Questions about what the object is are for the object that it stands for. A proxy may find that
 * object only when it is asked for a signature, so it is asked, though the answer is known. */
static BOOL proxy_forward_question(id self, SEL cmd, const void *argument)
{
    SEND(id, self, "methodSignatureForSelector:", cmd);
    id known = method_signature_in_class(OBJCRT_CLASS(NSProxy), cmd);
    BOOL answer = NO;
    objcrt_forward_invocation(known, &answer, (void *[]){&self, &cmd, &argument});
    return answer;
}

OBJCRT_DEFINE_ROOT_CLASS(NSProxy, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("isProxy", "c@:", method_yes, .leaf = true),
         METHOD("methodSignatureForSelector:", "@@::", proxy_abstract, .borrows = ARG(2)),
         METHOD("forwardInvocation:", "v@:@", proxy_abstract),
         METHOD("isKindOfClass:", "c@:#", proxy_forward_question, .borrows = ARG(2)),
         METHOD("isMemberOfClass:", "c@:#", proxy_forward_question, .borrows = ARG(2)),
         METHOD("conformsToProtocol:", "c@:@", proxy_forward_question, .borrows = ARG(2)),
         METHOD("respondsToSelector:", "c@::", proxy_forward_question, .borrows = ARG(2))),
     .ivars = OBJCRT_IVARS(OBJCRT_IVAR(struct objc_class, isa, "isa", "#")),
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSObject))),
    (.methods = OBJCRT_METHODS(
         METHOD("load", "v@:", proxy_load))));
OBJCRT_NONLAZY_CLASS(NSProxy);
