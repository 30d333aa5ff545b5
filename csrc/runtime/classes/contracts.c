#include "runtime/classes/contracts.h"

#include "runtime/classes/class.h"
#include "runtime/classes/list.h"
#include "runtime/threads/lock.h"

struct entry {
    objcrt_contract contract;
    struct entry *next_for_imp, *next_for_name;
};

/* Each maps a key to a chain of entries, newest first. A host's entries are only in the first. */
static objcrt_table by_imp, by_name;

/* What declares a method: a class or metaclass, or one side of a protocol. */
static uintptr_t protocol_declarer(const char *name, bool is_class_method)
{
    return objcrt_hash_text(name, strlen(name)) + is_class_method;
}

static uintptr_t declarer_of(const objcrt_contract *contract)
{
    return contract->protocol ? protocol_declarer(contract->protocol, contract->is_class_method)
                              : (uintptr_t)contract->owner;
}

static const void *name_key(uintptr_t declarer, SEL selector)
{
    return (const void *)(objcrt_hash_word(objcrt_hash_word(declarer) ^ (uintptr_t)selector) | 1);
}

static struct entry *push(objcrt_table *table, const void *key, struct entry *entry)
{
    objcrt_map_entry *slot = objcrt_table_find_or_add(table, key, sizeof *slot);
    struct entry *next = slot->value;
    slot->value = entry;
    return next;
}

static void file_locked(struct entry *entry)
{
    const objcrt_contract *contract = &entry->contract;
    if (contract->imp)
        entry->next_for_imp = push(&by_imp, (const void *)contract->imp, entry);
    if (contract->origin != OBJCRT_ORIGIN_HOST)
        entry->next_for_name =
            push(&by_name, name_key(declarer_of(contract), contract->selector), entry);
}

static struct entry *declared_locked(uintptr_t declarer, SEL selector)
{
    struct entry *entry = objcrt_map_get(&by_name, name_key(declarer, selector));
    while (entry &&
           (entry->contract.selector != selector || declarer_of(&entry->contract) != declarer))
        entry = entry->next_for_name;
    return entry;
}

/* On Apple's platforms a method's own encoding has a bare @? for a block, and libraries rely on it.
 */
static const char *without_block_types(const char *types)
{
    if (types == NULL || strstr(types, "@?<") == NULL)
        return types;
    char *plain = checked_calloc(strlen(types) + 1), *end = plain;
    for (int depth = 0; *types; types++) {
        depth += *types == '<';
        if (depth == 0)
            *end++ = *types;
        depth -= *types == '>';
    }
    return plain;
}

void contracts_add_rows(const struct objcrt_list *list, Class owner)
{
    if (list_entry_size(list) != sizeof(struct objcrt_row))
        return;
    HOLD_AGAIN(&runtime_lock);
    struct entry *entry = checked_calloc(list->count * sizeof *entry);
    FOR_EACH_ENTRY (struct objcrt_row, row, list) {
        entry->contract = (objcrt_contract){.imp = row->method.imp,
                                            .selector = row->method.name,
                                            .owner = owner,
                                            .types = row->method.types,
                                            .origin = OBJCRT_ORIGIN_BUILT_IN,
                                            .facts = row->facts};
        file_locked(entry++);
        row->method.types = without_block_types(row->method.types);
    }
}

void objcrt_contract_declare(const objcrt_contract *contract)
{
    HOLD_AGAIN(&runtime_lock);
    struct entry *entry = contract->origin == OBJCRT_ORIGIN_HOST
                              ? objcrt_map_get(&by_imp, (const void *)contract->imp)
                              : declared_locked(declarer_of(contract), contract->selector);
    if (entry && entry->contract.imp == contract->imp &&
        entry->contract.origin == contract->origin) {
        entry->contract = *contract;
    } else {
        entry = checked_calloc(sizeof *entry);
        entry->contract = *contract;
        file_locked(entry);
    }
    if (contract->origin == OBJCRT_ORIGIN_DECLARED) /* what is known of the class has changed */
        __atomic_add_fetch(&objcrt_class_epoch, 1, __ATOMIC_RELEASE);
}

/* A root class's methods need nothing of an instance, and of a class only that it is one. */
bool objcrt_class_suits_owner(Class cls, Class owner)
{
    if (cls != Nil && owner == OBJCRT_CLASS(NSObject))
        return true;
    if (owner == OBJCRT_CLASS(NSObject)->isa)
        return class_isMetaClass(cls);
    return objcrt_class_descends_from(cls, owner);
}

static bool are_of_one_family(SEL name, SEL other, bool is_class_method)
{
    return name && other &&
           objcrt_family_role(name, is_class_method) ==
               objcrt_family_role(other, is_class_method) &&
           objcrt_family_result(name, is_class_method) ==
               objcrt_family_result(other, is_class_method);
}

static size_t colons_in(SEL selector)
{
    size_t count = 0;
    for (const char *name = sel_getName(selector); *name; name++)
        count += *name == ':';
    return count;
}

static const struct entry *best_for_imp_locked(IMP imp, Class cls, SEL selector)
{
    const struct entry *best = NULL;
    int best_score = -1;
    for (const struct entry *each = imp ? objcrt_map_get(&by_imp, (const void *)imp) : NULL; each;
         each = each->next_for_imp) {
        /* Under a new name, a function that several rows share takes one of that name's family and
         * number of arguments, or else the plainest. */
        SEL name = each->contract.selector;
        int score = 16 * objcrt_class_suits_owner(cls, each->contract.owner) +
                    8 * (name == selector) +
                    4 * are_of_one_family(name, selector, class_isMetaClass(cls)) +
                    2 * (colons_in(name) == colons_in(selector)) +
                    (name && objcrt_family_role(name, false) == OBJCRT_ROLE_PLAIN &&
                     objcrt_family_result(name, false) == OBJCRT_RESULT_LENT);
        if (score >= best_score) { /* the oldest wins, so that realizing a class changes nothing */
            best = each;
            best_score = score;
        }
    }
    return best;
}

static bool find_in_protocols(Protocol **protocols, bool is_class_method, SEL selector,
                              objcrt_contract *found)
{
    bool is_found = false;
    for (Protocol **each = protocols; each && *each && !is_found; each++) {
        {
            HOLD_AGAIN(&runtime_lock);
            const struct entry *entry = declared_locked(
                protocol_declarer(protocol_getName(*each), is_class_method), selector);
            if ((is_found = entry != NULL))
                *found = entry->contract;
        }
        is_found = is_found || find_in_protocols(protocol_copyProtocolList(*each, NULL),
                                                 is_class_method, selector, found);
    }
    free((void *)protocols);
    return is_found;
}

static bool find_in_ancestors(Class cls, SEL selector, objcrt_contract *found)
{
    HOLD_AGAIN(&runtime_lock);
    const struct entry *entry = NULL;
    for (; cls && !entry; cls = cls->superclass)
        entry = declared_locked((uintptr_t)cls, selector);
    if (entry)
        *found = entry->contract;
    return entry != NULL;
}

static bool find_declaration(Class cls, SEL selector, objcrt_contract *found)
{
    if (find_in_ancestors(cls, selector, found))
        return true;
    bool is_meta = class_isMetaClass(cls);
    for (; cls; cls = cls->superclass)
        if (find_in_protocols(class_copyProtocolList(cls, NULL), is_meta, selector, found))
            return true;
    return false;
}

static bool find_for_imp(IMP imp, Class cls, SEL selector, objcrt_contract *found)
{
    HOLD_AGAIN(&runtime_lock);
    const struct entry *entry = best_for_imp_locked(imp, cls, selector);
    if (entry)
        *found = entry->contract;
    return entry != NULL;
}

/* A declaration says what a caller must do, but nothing of what some other function does. */
static void take_from_declaration(objcrt_contract *contract, const objcrt_contract *declared)
{
    objcrt_facts own = contract->facts, *facts = &contract->facts;
    *facts = declared->facts;
    facts->leaf = own.leaf;
    facts->role = own.role;
    facts->borrows = 0;
    contract->types = declared->types;
    contract->unsupported = declared->unsupported;
    if (contract->origin == OBJCRT_ORIGIN_HOST)
        facts->variadic = OBJCRT_NOT_VARIADIC;
    else
        contract->origin = OBJCRT_ORIGIN_DECLARED;
}

objcrt_contract objcrt_contract_for(IMP imp, Class cls, SEL selector)
{
    objcrt_contract contract = {.imp = imp, .selector = selector}, declared;
    if ((!find_for_imp(imp, cls, selector, &contract) || contract.origin == OBJCRT_ORIGIN_HOST) &&
        selector && find_declaration(cls, selector, &declared))
        take_from_declaration(&contract, &declared);
    SEL name = contract.selector ? contract.selector : selector;
    bool is_class_method = class_isMetaClass(cls);
    if (contract.facts.result == OBJCRT_RESULT_BY_FAMILY)
        contract.facts.result =
            name ? objcrt_family_result(name, is_class_method) : OBJCRT_RESULT_LENT;
    if (name && contract.facts.role == OBJCRT_ROLE_PLAIN)
        contract.facts.role = objcrt_family_role(name, is_class_method);
    return contract;
}

objcrt_origin objcrt_imp_origin(IMP imp)
{
    HOLD_AGAIN(&runtime_lock);
    const struct entry *entry = imp ? objcrt_map_get(&by_imp, (const void *)imp) : NULL;
    return entry ? entry->contract.origin : OBJCRT_ORIGIN_UNKNOWN;
}

IMP objcrt_built_in_imp(Class cls, SEL selector)
{
    HOLD_AGAIN(&runtime_lock);
    for (const struct entry *entry = objcrt_map_get(&by_name, name_key((uintptr_t)cls, selector));
         entry; entry = entry->next_for_name) {
        const objcrt_contract *row = &entry->contract;
        if (row->origin == OBJCRT_ORIGIN_BUILT_IN && row->owner == cls && row->selector == selector)
            return row->imp;
    }
    return NULL;
}
