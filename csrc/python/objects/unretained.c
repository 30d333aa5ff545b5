#include "python/objects/unretained.h"

#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/support/compat.h"
#include "python/support/lock.h"

#include <objc/objc-internal.h>
#include <objc/objc-tagged.h>
#include <objcrt/host.h>
#include <objcrt/instances.h>
#include <objcrt/table.h>

/* Outlives its object, to tell a reused address from the object that had it first. */
struct referent {
    id object;
    size_t users;
    bool is_dead;
    bool is_text;          /* then `object` is a malloc block */
    struct referent *next; /* among a state's replaced texts */
};

static void referent_drop_locked(struct referent *referent)
{
    if (!referent || --referent->users)
        return;
    if (referent->is_text)
        free(referent->object);
    objcrt_free(referent);
}

static struct referent *referent_new(struct referent value)
{
    return memcpy(objcrt_malloc(sizeof value), &value, sizeof value);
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
        referent_drop_locked(objcrt_map_remove(&holder->notes, key));
    if (is_mortal) {
        struct state *target = state_of_locked(value);
        if (!target->referent)
            target->referent = referent_new((struct referent){.object = value, .users = 1});
        target->referent->users++;
        objcrt_map_set(&holder->notes, key, target->referent);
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

static void free_replaced_texts_locked(struct state *state)
{
    while (state->replaced_texts) {
        struct referent *link = state->replaced_texts;
        state->replaced_texts = link->next;
        referent_drop_locked((struct referent *)link->object);
        objcrt_free(link);
    }
}

/* A getter on another thread may have read the old pointer, and not yet the text. So while the
 * owner is in use, the old text waits for the last use to end. */
void unretained_keep_text(id owner, const void *key, char *text)
{
    objcrt_mark_host_state(owner);
    tables_lock();
    struct state *state = state_of_locked(owner);
    struct referent *old = objcrt_map_remove(&state->notes, key);
    if (text)
        objcrt_map_set(
            &state->notes, key,
            referent_new((struct referent){.object = (id)text, .users = 1, .is_text = true}));
    Proxy *proxy = objcrt_map_get(&proxies, owner);
    if (old && proxy && __atomic_load_n(&proxy->busy, __ATOMIC_SEQ_CST)) {
        state->replaced_texts =
            referent_new((struct referent){.object = (id)old, .next = state->replaced_texts});
        __atomic_or_fetch(&proxy->owed, OWES_TEXTS, __ATOMIC_SEQ_CST);
    } else {
        referent_drop_locked(old);
    }
    tables_unlock();
}

void unretained_free_replaced_texts(id owner)
{
    tables_lock();
    struct state *state = objcrt_map_get(&states, owner);
    Proxy *proxy = objcrt_map_get(&proxies, owner);
    if (state && proxy && __atomic_load_n(&proxy->busy, __ATOMIC_SEQ_CST))
        __atomic_or_fetch(&proxy->owed, OWES_TEXTS, __ATOMIC_SEQ_CST);
    else if (state)
        free_replaced_texts_locked(state);
    tables_unlock();
}

void unretained_copy(id copy, id original)
{
    size_t size = class_getInstanceSize(object_getClass(original));
    objcrt_mark_host_state(copy);
    tables_lock();
    const struct state *source = objcrt_map_get(&states, original);
    const objcrt_table notes = source ? source->notes : (objcrt_table){0};
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &notes) {
        struct referent *referent = entry->value;
        size_t offset = (uintptr_t)entry->key - (uintptr_t)original;
        if (offset < size) {
            referent->users++;
            objcrt_map_set(&state_of_locked(copy)->notes, (char *)copy + offset, referent);
        }
    }
    tables_unlock();
}

static struct referent *referent_of_locked(id owner, const void *key, id value)
{
    struct state *holder = objcrt_map_get(&states, owner);
    struct referent *referent = holder ? objcrt_map_get(&holder->notes, note_key(key)) : NULL;
    return referent && referent->object == value ? referent : NULL;
}

bool unretained_load(id owner, id *slot, id *value)
{
    tables_lock();
    *value = load_relaxed(slot);
    struct referent *referent = referent_of_locked(owner, slot, *value);
    enum pin pin = !referent           ? PIN_NEEDLESS
                   : referent->is_dead ? PIN_TOO_LATE
                                       : object_pin_locked(*value);
    tables_unlock();
    if (pin == PIN_TAKEN)
        objc_autoreleaseReturnValue(*value);
    return pin != PIN_TOO_LATE;
}

static bool has_note(id owner, const void *key, id value, bool must_be_dead)
{
    tables_lock();
    struct referent *referent = referent_of_locked(owner, key, value);
    bool found = referent && (referent->is_dead || !must_be_dead);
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

bool unretained_is_target_locked(id object)
{
    const struct state *state = objcrt_map_get(&states, object);
    return state && state->referent && state->referent->users > 1;
}

void unretained_forget_locked(struct state *state)
{
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &state->notes)
        referent_drop_locked(entry->value);
    if (state->referent)
        state->referent->is_dead = true;
    referent_drop_locked(state->referent);
    objcrt_table_destroy(&state->notes);
    free_replaced_texts_locked(state);
}
