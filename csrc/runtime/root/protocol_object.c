/* protocol_object.c: the classes of protocols, which are objects that live for ever. */
#include "runtime/classes/protocol.h"
#include "runtime/root/root.h"

static BOOL protocol_is_equal(id self, SEL cmd, id other)
{
    return protocol_isEqual((Protocol *)self, (Protocol *)other);
}

static uintptr_t protocol_hash(id self, SEL cmd)
{
    const char *name = ((struct objcrt_protocol *)self)->name;
    return objcrt_hash_text(name, strlen(name));
}

static id refuse_alloc(Class self, SEL cmd)
{
    objcrt_fail(OBJCRT_FAULT_MISUSE, self, cmd, "protocols are made with objc_allocateProtocol");
}

#define PROTOCOL_CLASS_SIDE                                                                        \
    (.methods = OBJCRT_METHODS(                                                                    \
         METHOD("allocWithZone:", "@24@0:8" ZONE "16", refuse_alloc, .opaque = ARG(2))))

OBJCRT_DEFINE_CLASS(Protocol, NSObject, sizeof(struct objcrt_protocol),
    (.methods = OBJCRT_METHODS(
         IMMORTAL_METHODS,
         METHOD("hash", "Q16@0:8", protocol_hash, .leaf = true),
         METHOD("isEqual:", "c24@0:8@16", protocol_is_equal, .borrows = ARG(2)))),
    PROTOCOL_CLASS_SIDE);
OBJCRT_NONLAZY_CLASS(Protocol);

OBJCRT_DEFINE_CLASS(__IncompleteProtocol, NSObject, sizeof(struct objcrt_protocol),
    (.methods = OBJCRT_METHODS(IMMORTAL_METHODS)),
    PROTOCOL_CLASS_SIDE);
OBJCRT_NONLAZY_CLASS(__IncompleteProtocol);
