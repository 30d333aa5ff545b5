/* objc-gdb.h: what a debugger needs to make sense of an object pointer. */
#ifndef OBJC_OBJC_GDB_H
#define OBJC_OBJC_GDB_H

#include <objc/maptable.h>
#include <objc/runtime.h>

OBJC_HEADER_BEGIN

/* Each gives the class, or Nil if the argument does not lead to one that the runtime knows. */
OBJC_EXPORT Class gdb_class_getClass(Class cls);
OBJC_EXPORT Class gdb_object_getClass(id object);

/* The name in the class_ro, still mangled. It takes no lock and does not realize the class. */
OBJC_EXPORT const char *objc_debug_class_getNameRaw(Class cls);

/* From name to class, for every class that has a name, realized or not. */
OBJC_EXPORT NXMapTable *gdb_objc_realized_classes;

/* It changes whenever a class is realized, allocated or disposed of. */
OBJC_EXPORT uintptr_t objc_debug_realized_class_generation_count;

/* objcrt/layouts.h declares the structures that these describe. */
OBJC_EXPORT const uint32_t objc_class_abi_version;
OBJC_EXPORT const uintptr_t objc_debug_class_rw_data_mask;
OBJC_EXPORT const uintptr_t objc_debug_swift_stable_abi_bit;
OBJC_EXPORT void *const objc_debug_side_tables_map;
OBJC_EXPORT const uint32_t objc_debug_autoreleasepoolpage_magic_offset;
OBJC_EXPORT const uint32_t objc_debug_autoreleasepoolpage_next_offset;
OBJC_EXPORT const uint32_t objc_debug_autoreleasepoolpage_thread_offset;
OBJC_EXPORT const uint32_t objc_debug_autoreleasepoolpage_parent_offset;
OBJC_EXPORT const uint32_t objc_debug_autoreleasepoolpage_child_offset;
OBJC_EXPORT const uint32_t objc_debug_autoreleasepoolpage_depth_offset;
OBJC_EXPORT const uint32_t objc_debug_autoreleasepoolpage_hiwat_offset;
OBJC_EXPORT const uint32_t objc_debug_autoreleasepoolpage_begin_offset;
OBJC_EXPORT const uintptr_t objc_debug_autoreleasepoolpage_ptr_mask;

/* All zero: only 32-bit watches keep a class's index in the isa. */
OBJC_EXPORT const uintptr_t objc_debug_indexed_isa_magic_mask;
OBJC_EXPORT const uintptr_t objc_debug_indexed_isa_magic_value;
OBJC_EXPORT const uintptr_t objc_debug_indexed_isa_index_mask;
OBJC_EXPORT const uintptr_t objc_debug_indexed_isa_index_shift;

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
