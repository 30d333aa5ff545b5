/* objc-gdb.h: what a debugger needs to make sense of an object pointer. */
#ifndef OBJC_OBJC_GDB_H
#define OBJC_OBJC_GDB_H

#include <objc/maptable.h>
#include <objc/runtime.h>

OBJC_HEADER_BEGIN

/* Each gives the class, or Nil if the argument does not lead to one that the runtime knows. */
OBJC_EXPORT Class gdb_class_getClass(Class cls);
OBJC_EXPORT Class gdb_object_getClass(id object);

/* An isa is not a plain pointer if (isa & magic_mask) == magic_value. */
OBJC_EXPORT const uintptr_t objc_debug_isa_class_mask;
OBJC_EXPORT const uintptr_t objc_debug_isa_magic_mask;
OBJC_EXPORT const uintptr_t objc_debug_isa_magic_value;

/* A pointer p is tagged if p & mask; the mask is 0 when tagged pointers are disabled.
 *     class:   classes[(p >> slot_shift) & slot_mask]
 *     payload: ((p ^ obfuscator) << payload_lshift) >> payload_rshift
 * If ((p ^ obfuscator) & ext_mask) == ext_mask, the ext_ variables apply instead. */
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_mask;
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_obfuscator;
OBJC_EXPORT unsigned int objc_debug_taggedpointer_slot_shift;
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_slot_mask;
OBJC_EXPORT unsigned int objc_debug_taggedpointer_payload_lshift;
OBJC_EXPORT unsigned int objc_debug_taggedpointer_payload_rshift;
OBJC_EXPORT Class objc_debug_taggedpointer_classes[16];

OBJC_EXPORT uintptr_t objc_debug_taggedpointer_ext_mask;
OBJC_EXPORT unsigned int objc_debug_taggedpointer_ext_slot_shift;
OBJC_EXPORT uintptr_t objc_debug_taggedpointer_ext_slot_mask;
OBJC_EXPORT unsigned int objc_debug_taggedpointer_ext_payload_lshift;
OBJC_EXPORT unsigned int objc_debug_taggedpointer_ext_payload_rshift;
OBJC_EXPORT Class objc_debug_taggedpointer_ext_classes[256];

OBJC_HEADER_END

#endif
