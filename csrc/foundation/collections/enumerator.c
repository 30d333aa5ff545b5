/* enumerator.c: NSEnumerator, and the enumerators of arrays and tables. */
#include "array.h"
#include "calling/hosted.h"
#include "table_classes.h"

OBJCRT_DECLARE_CLASS(__NSCollectionEnumerator);

OBJCRT_DEFINE_PROTOCOL(NSFastEnumeration,
    .methods = OBJCRT_METHODS(
        FAST_ENUMERATION_METHOD(NULL)));

/* One object at a time, so that a loop which breaks leaves the enumerator where it stopped. */
static NSUInteger give_next(id self, SEL cmd, id enumerator, NSFastEnumerationState *state,
                            id *buffer, NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    require_pointer(self, cmd, buffer, "the buffer");
    state->itemsPtr = buffer;
    state->mutationsPtr = &no_mutations;
    state->state = 1;
    if (capacity)
        buffer[0] = SEND(id, enumerator, "nextObject");
    return capacity && buffer[0];
}

static NSUInteger enumerator_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state,
                                            id *buffer, NSUInteger capacity)
{
    return give_next(self, cmd, self, state, buffer, capacity);
}

id enumerator_from(id collection, SEL primitive)
{
    id enumerator = OBJCRT_SEND_AS(id(*)(id, SEL))(collection, primitive);
    if (checks_overrides() && enumerator && !is_in_family(enumerator, OBJCRT_FAMILY_ENUMERATOR))
        raise_in(collection, primitive, NSInternalInconsistencyException,
                 "the result is an instance of %s, not an NSEnumerator",
                 object_getClassName(enumerator));
    return enumerator;
}

NSUInteger enumerate_through(id self, SEL cmd, SEL selector, NSFastEnumerationState *state,
                             id *buffer, NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    if (!state->state)
        state->extra[0] = (unsigned long)objc_retainAutorelease(enumerator_from(self, selector));
    return give_next(self, cmd, (id)state->extra[0], state, buffer, capacity);
}

enum { BATCH = 16 };

struct enumerator {
    Class isa;
    struct watch watch; /* its collection is retained */
    size_t position;    /* in reverse, how many members are left */
    bool is_table, is_reversed, gives_values;
    int8_t
        step; /* of the position, for each member of a batch; a table's has moved past it already */
    uint8_t taken, batched;
    id batch[BATCH]; /* the next members, with no references: good until it changes */
};

static id enumerator_all_objects(id self, SEL cmd)
{
    const struct enumerator *enumerator = (const void *)self;
    if (enumerator_collection(self) && enumerator->is_table) {
        const struct table *table = TABLE(enumerator->watch.collection);
        if ((enumerator->gives_values ? table->values : table->keys).is_raw)
            raise_in(self, cmd, NSInvalidArgumentException,
                     "the table holds pointers that are not objects");
    }
    LIST(list);
    for (id object; (object = SEND(id, self, "nextObject"));)
        list_add(&list, object);
    return array_taking_list(&list);
}

OBJCRT_DEFINE_CLASS(NSEnumerator, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("nextObject", "@@:", abstract_method),
         METHOD("allObjects", "@@:", enumerator_all_objects),
         FAST_ENUMERATION_METHOD(enumerator_fast_enumerate)),
     .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("allObjects", NSArray)),
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSFastEnumeration))),
    ());

static struct enumerator *enumerator_for(id collection)
{
    require_keepable(collection);
    struct enumerator *enumerator =
        (void *)objc_autorelease(instance_new(OBJCRT_CLASS(__NSCollectionEnumerator), 0));
    enumerator->watch = watch_start(objc_retain(collection));
    return enumerator;
}

id array_enumerator(id array, bool is_reversed)
{
    struct enumerator *enumerator = enumerator_for(array);
    enumerator->is_reversed = is_reversed;
    enumerator->step = (int8_t)(is_reversed ? -1 : 1);
    enumerator->position = is_reversed ? SEND(NSUInteger, array, "count") : 0;
    return (id)enumerator;
}

id table_enumerator(id owner, bool gives_values)
{
    struct enumerator *enumerator = enumerator_for(owner);
    enumerator->is_table = true;
    enumerator->gives_values = gives_values;
    return (id)enumerator;
}

id enumerator_collection(id object)
{
    return is_exactly(object, OBJCRT_CLASS(__NSCollectionEnumerator))
               ? ((struct enumerator *)object)->watch.collection
               : nil;
}

static inline id take_from_batch(struct enumerator *enumerator)
{
    /* Threads that share an enumerator may race here, and must still stay within the batch. */
    unsigned taken = enumerator->taken++;
    enumerator->position += enumerator->step;
    return enumerator
        ->batch[(enumerator->is_reversed ? enumerator->batched - 1U - taken : taken) % BATCH];
}

static __attribute__((noinline)) id fetch_next(id self)
{
    struct enumerator *enumerator = (void *)self;
    id collection = enumerator->watch.collection;
    enumerator->taken = enumerator->batched = 0;
    if (!collection || enumerator->position == SIZE_MAX)
        return nil;
    id lender = lends_through_pool(self) ? self : collection;
    if (enumerator->is_table) {
        watch_check(&enumerator->watch);
        struct table *table = TABLE(collection);
        if (!enumerator->gives_values && is_plain_table_class(real_class(collection)) &&
            !lends_through_pool(lender)) {
            enumerator->batched =
                (uint8_t)table_peek_keys(table, &enumerator->position, enumerator->batch, BATCH);
            if (enumerator->batched)
                return take_from_batch(enumerator);
        }
        id pointer = table_copy_one(table, &enumerator->position, enumerator->gives_values);
        enumerator->position = pointer ? enumerator->position : SIZE_MAX;
        return column_lend(lender, enumerator->gives_values ? &table->values : &table->keys,
                           pointer);
    }
    /* Walking backwards in order to remove as one goes is a common idiom, and is safe. */
    if (!enumerator->is_reversed)
        watch_check(&enumerator->watch);
    struct watch watch = watch_start(collection);
    size_t next = enumerator->position - enumerator->is_reversed;
    size_t count = enumerator->is_reversed ? MIN(enumerator->position, (size_t)BATCH) : BATCH;
    size_t start = enumerator->is_reversed ? next + 1 - count : next;
    size_t batched =
        lends_through_pool(lender) ? 0 : array_peek(collection, start, enumerator->batch, count);
    if (batched && (!enumerator->is_reversed || batched == count)) {
        if (enumerator->is_reversed)
            enumerator->watch = watch;
        enumerator->batched = (uint8_t)batched;
        return take_from_batch(enumerator);
    }
    id member = sequence_copy_member(collection, enumerator->is_reversed ? --enumerator->position
                                                                         : enumerator->position++);
    enumerator->position = member ? enumerator->position : SIZE_MAX;
    /* A subclass may have made the member just now. */
    return objcrt_is_built_in(collection) ? lend(lender, member)
                                          : objc_autoreleaseReturnValue(member);
}

static id concrete_next(id self, SEL cmd)
{
    struct enumerator *enumerator = (void *)self;
    if (enumerator->taken >= enumerator->batched || watch_has_fired(&enumerator->watch))
        return fetch_next(self);
    return take_from_batch(enumerator);
}

static void concrete_dealloc(id self, SEL cmd)
{
    objc_release(take(&((struct enumerator *)self)->watch.collection));
    instance_finish(self);
}

OBJCRT_DEFINE_CLASS(__NSCollectionEnumerator, NSEnumerator, sizeof(struct enumerator),
    (.methods = OBJCRT_METHODS(
         METHOD("nextObject", "@@:", concrete_next),
         METHOD("dealloc", "v@:", concrete_dealloc))),
    ());
