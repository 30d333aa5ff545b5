/* literals.c: the value of the string or number at an address that may hold anything. */
#include "runtime/heap/graph.h"
#include "runtime/memory/isa.h"
#include "runtime/platform/platform.h"
#include <objcrt/instances.h>
#include <objcrt/platform.h>

static void spell_instance(id object, void *text)
{
    if (_objc_rootRetainCount(object) != 0) /* a dying one may have let its characters go */
        heap_helpers->spell(object, text);
}

bool heap_spell(const void *address, char text[OBJCRT_VALUE_TEXT_SIZE])
{
    text[0] = '\0';
    if (!heap_helpers || !address)
        return false;
    if (objcrt_visit_instance(address, spell_instance, text))
        return text[0] != '\0';
    /* What is not registered is read only if it can never have been freed. */
    const void *isa = NULL; /* the address may be that of a smaller variable */
    if ((uintptr_t)address % sizeof(id) == 0 && platform_image_containing(address))
        platform_read((void *)&isa, address, sizeof isa);
    bool is_constant = is_tagged((id)address) || (isa && platform_image_containing(isa));
    return is_constant && heap_helpers->spell((id)address, text);
}
