/* swift.h: what the runtime does for Swift's classes. swift_names.h has their names.
 *
 * A Swift class is a class with a bit in its data word, and Swift's own metadata around it. Swift
 * may lay such a class out only when it is first needed, in a metadata initializer, and may make it
 * elsewhere than the image has it. A stub stands for a class of which the image has nothing else.
 * Initializers and handlers are a user's code, and run with no lock held. */
#ifndef RUNTIME_SWIFT_H
#define RUNTIME_SWIFT_H

#include "runtime/classes/class.h"

static inline bool class_is_stub(Class cls)
{
    return (uintptr_t)load_relaxed(&cls->isa) - 1 < OBJCRT_STUB_ISA_LIMIT - 1;
}

/* Null if the class or stub has none. */
_objc_swiftMetadataInitializer swift_initializer_of(Class cls);

/* For a class or stub that has one. Gives the realized class, or Nil if it is missing. */
Class swift_run_initializer(Class cls);

/* Zeroed memory for a class object, with a copy of the Swift metadata of `model` if it has any.
 * The block starts `*prefix` bytes before the class, as some of that metadata lies there. */
Class class_object_allocate(Class model, size_t extra_bytes, uint32_t *prefix);

/* Tells the fix-up handlers of a class that class_object_allocate gave. */
void swift_report_copy(Class model, Class copy);

#endif
