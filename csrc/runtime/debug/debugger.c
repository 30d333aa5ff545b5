/* debugger.c: the symbols of objc-gdb.h, by which a debugger learns the runtime's layouts. */
#include "runtime/loading/image.h"
#include "runtime/memory/isa.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/side_table.h"

uintptr_t objc_debug_realized_class_generation_count;

const uint32_t objc_class_abi_version = 1;
const uintptr_t objc_debug_class_rw_data_mask = OBJCRT_DATA_MASK;
const uintptr_t objc_debug_swift_stable_abi_bit = OBJCRT_DATA_IS_SWIFT_STABLE;
void *const objc_debug_side_tables_map = side_tables;

const uintptr_t objc_debug_isa_class_mask = ISA_CLASS_MASK;
const uintptr_t objc_debug_isa_magic_mask = ISA_MAGIC_MASK | ISA_NONPOINTER;
const uintptr_t objc_debug_isa_magic_value = ISA_MAGIC | ISA_NONPOINTER;
const uintptr_t objc_debug_indexed_isa_magic_mask = 0, objc_debug_indexed_isa_magic_value = 0;
const uintptr_t objc_debug_indexed_isa_index_mask = 0, objc_debug_indexed_isa_index_shift = 0;

#define PAGE_OFFSET(name, field)                                                                   \
    const uint32_t objc_debug_autoreleasepoolpage_##name##_offset =                                \
        offsetof(struct objcrt_pool_page, field)
PAGE_OFFSET(magic, magic);
PAGE_OFFSET(next, next);
PAGE_OFFSET(thread, thread);
PAGE_OFFSET(parent, parent);
PAGE_OFFSET(child, child);
PAGE_OFFSET(depth, depth);
PAGE_OFFSET(hiwat, hiwat);
PAGE_OFFSET(begin, slots);
const uintptr_t objc_debug_autoreleasepoolpage_ptr_mask = POOL_ONE_MORE - 1;

const char *objc_debug_class_getNameRaw(Class cls)
{
    return objcrt_class_name(cls);
}

Class gdb_class_getClass(Class candidate)
{
    if (address_is_realized_class(candidate))
        return candidate;
    HOLD(&runtime_lock);
    FOR_EACH_IMAGE (image) {
        FOR_EACH_IN_SECTION (Class, place, image, classlist) {
            if (*place && (*place == candidate || (*place)->isa == candidate))
                return candidate;
        }
    }
    return Nil;
}

Class gdb_object_getClass(id object)
{
    return gdb_class_getClass(object_getClass(object));
}
