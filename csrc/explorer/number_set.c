#include "explorer/explorer.h"

#include <objcrt/table.h>

static size_t slot_of(const struct number_set *set, uint64_t number)
{
    size_t slot = objcrt_hash_word(number) % SET_SIZE;
    while (set->slots[slot] && set->slots[slot] != number)
        slot = (slot + 1) % SET_SIZE;
    return slot;
}

bool number_set_has(const struct number_set *set, uint64_t number)
{
    return set->count && set->slots[slot_of(set, number)];
}

bool number_set_add(struct number_set *set, uint64_t number)
{
    if (set->count == SET_SIZE / 2 || number_set_has(set, number))
        return false;
    set->slots[slot_of(set, number)] = number;
    set->count++;
    return true;
}
