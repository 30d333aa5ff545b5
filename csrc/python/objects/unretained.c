/* unretained.c: knowing when the object behind an unretained reference has died. */
#include "python/objects/objects.h"

#include <objc/objc-internal.h>
#include <objcrt/host.h>
#include <objcrt/instances.h>

/* Outlives its object, to tell a reused address from the object that had it first. */
struct grave {
    id object;
    size_t users;
    bool is_dead;
};

static void grave_leave_locked(struct grave *grave)
{
    if (grave && --grave->users == 0)
        objcrt_free(grave);
}

/* Null is a fine key for an association, but not for a table. */
static const void *note_key(const void *key)
{
    return key ? key : &states;
}

static void note(id owner, const void *key, id value, id *slot)
{
    bool is_mortal = !_objc_isTaggedPointerOrNil(value) && !object_isClass(value);
    if (is_mortal) {
        objcrt_mark_host_state(value);
        if (!_objc_isTaggedPointer(owner))
            objcrt_mark_host_state(owner);
    }
    key = note_key(key);

    tables_lock();
    struct state *holder = is_mortal ? state_of_locked(owner) : objcrt_map_get(&states, owner);
    if (holder)
        grave_leave_locked(objcrt_map_remove(&holder->notes, key));
    if (is_mortal) {
        struct state *target = state_of_locked(value);
        if (!target->grave) {
            target->grave = objcrt_malloc(sizeof *target->grave);
            *target->grave = (struct grave){value, 1, false};
        }
        target->grave->users++;
        objcrt_map_set(&holder->notes, key, target->grave);
    }
    if (slot)
        store_relaxed(slot, value);
    tables_unlock();
}

void unretained_note(id owner, const void *key, id value)
{
    note(owner, key, value, NULL);
}

void unretained_store(id owner, id *slot, id value)
{
    note(owner, slot, value, slot);
}

void unretained_copy(id copy, id original)
{
    size_t size = class_getInstanceSize(object_getClass(original));
    objcrt_mark_host_state(copy);
    tables_lock();
    const struct state *source = objcrt_map_get(&states, original);
    const objcrt_table notes = source ? source->notes : (objcrt_table){0};
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &notes) {
        struct grave *grave = entry->value;
        size_t offset = (uintptr_t)entry->key - (uintptr_t)original;
        if (offset < size) {
            grave->users++;
            objcrt_map_set(&state_of_locked(copy)->notes, (char *)copy + offset, grave);
        }
    }
    tables_unlock();
}

static struct grave *grave_of_locked(id owner, const void *key, id value)
{
    struct state *holder = objcrt_map_get(&states, owner);
    struct grave *grave = holder ? objcrt_map_get(&holder->notes, note_key(key)) : NULL;
    return grave && grave->object == value ? grave : NULL;
}

bool unretained_load(id owner, id *slot, id *value)
{
    tables_lock();
    *value = load_relaxed(slot);
    struct grave *grave = grave_of_locked(owner, slot, *value);
    enum pin pin = !grave           ? PIN_NEEDLESS
                   : grave->is_dead ? PIN_TOO_LATE
                                    : object_pin_locked(*value);
    tables_unlock();
    if (pin == PIN_TAKEN)
        objc_autoreleaseReturnValue(*value);
    return pin != PIN_TOO_LATE;
}

static bool has_note(id owner, const void *key, id value, bool must_be_dead)
{
    tables_lock();
    struct grave *grave = grave_of_locked(owner, key, value);
    bool found = grave && (grave->is_dead || !must_be_dead);
    tables_unlock();
    return found;
}

bool unretained_is_noted(id owner, const void *key, id value)
{
    return has_note(owner, key, value, false);
}

bool unretained_is_dead(id owner, const void *key, id value)
{
    return has_note(owner, key, value, true);
}

void unretained_bury_locked(struct state *state)
{
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &state->notes)
        grave_leave_locked(entry->value);
    if (state->grave)
        state->grave->is_dead = true;
    grave_leave_locked(state->grave);
    objcrt_table_destroy(&state->notes);
}
