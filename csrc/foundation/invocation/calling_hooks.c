/* calling_hooks.c: gives the calling layer, which lies below, what it needs of Foundation. */
#include "calling/checked_call.h"
#include "invocation.h"

static void refuse(const char *reason)
{
    objcrt_raise(NSInvalidArgumentException, "%s", reason);
}

__attribute__((constructor)) static void install_calling_hooks(void)
{
    calling_hooks = (struct calling_hooks){refuse, require_stack, objcrt_method_signature_callee};
}
