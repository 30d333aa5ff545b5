/* dependencies.c: which operations wait for which. An operation holds those that it depends on. */
#include "operation.h"

#include "calling/hosted.h"
#include "foundation/collections/list.h"

#define DEPENDENCIES OBJCRT_STRING("dependencies")
#define IS_READY OBJCRT_STRING("isReady")

struct dependency {
    struct chained by_pair;
    struct link in_waiter, in_awaited;
    struct operation *waiter, *awaited;
    bool is_unfinished; /* it counts in the waiter's unfinished_dependencies */
};

static struct chained_table dependencies;

static uint64_t hash_of(const struct operation *waiter, const void *awaited)
{
    return hash_mix(hash_mix(0, (uintptr_t)waiter), (uintptr_t)awaited);
}

static struct dependency *find_locked(const struct operation *waiter, const void *awaited)
{
    struct link *link = chained_table_first(&dependencies, hash_of(waiter, awaited));
    while (link != NULL && (((struct dependency *)link)->waiter != waiter ||
                            ((struct dependency *)link)->awaited != awaited))
        link = link->next;
    return (struct dependency *)link;
}

/* Returns the reference that the waiter had. */
static id unlink_locked(struct dependency *dependency)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): one that was freed has left the list */
    id awaited = (id)dependency->awaited;
    dependency->waiter->unfinished_dependencies -= dependency->is_unfinished;
    chained_table_remove(&dependencies, &dependency->by_pair);
    link_remove(&dependency->in_waiter);
    link_remove(&dependency->in_awaited);
    free(dependency);
    return awaited;
}

static void link_operations(struct operation *waiter, struct operation *awaited, bool is_finished)
{
    GUARD(&operations_lock);
    if (find_locked(waiter, awaited) != NULL)
        return;
    struct dependency *dependency = zeroed_alloc(sizeof *dependency);
    dependency->waiter = waiter;
    dependency->awaited = (struct operation *)_objc_rootRetain((id)awaited);
    dependency->is_unfinished = !is_finished && !awaited->has_finished;
    waiter->unfinished_dependencies += dependency->is_unfinished;
    chained_table_insert(&dependencies, &dependency->by_pair, hash_of(waiter, awaited));
    link_insert(&waiter->dependencies, &dependency->in_waiter);
    link_insert(&awaited->dependents, &dependency->in_awaited);
}

static void operation_add_dependency(struct operation *self, SEL cmd, id other)
{
    if (other == nil)
        return;
    struct operation *awaited = expect_operation(other, cmd);
    require_keepable(other);
    bool is_finished = SEND(BOOL, other, "isFinished");
    {
        CHANGING_KEYS(self, DEPENDENCIES, IS_READY);
        link_operations(self, awaited, is_finished);
    }
    operation_reconsider(self);
}

static void operation_remove_dependency(struct operation *self, SEL cmd, id other)
{
    OBJCRT_OWNED id removed = nil;
    {
        CHANGING_KEYS(self, DEPENDENCIES, IS_READY);
        GUARD(&operations_lock);
        struct dependency *dependency = find_locked(self, other);
        if (dependency != NULL)
            removed = unlink_locked(dependency); /* NOLINT(clang-analyzer-deadcode.DeadStores) */
    }
    operation_reconsider(self);
}

static id operation_dependencies(struct operation *self, SEL cmd)
{
    LIST(found);
    {
        GUARD(&operations_lock);
        for (struct link *link = self->dependencies; link != NULL; link = link->next)
            list_adopt(&found,
                       _objc_rootRetain((id)OWNER_OF(link, struct dependency, in_waiter)->awaited));
    }
    id *objects = list_objects(found); /* newest first */
    for (size_t low = 0, high = vector_count(found); low + 1 < high; low++, high--) {
        id swapped = objects[low];
        objects[low] = objects[high - 1];
        objects[high - 1] = swapped;
    }
    return array_from_list(found);
}

void operation_release_dependents(struct operation *finished)
{
    /* Only the last of an operation's dependencies changes whether it is ready. */
    LIST(now_ready);
    {
        GUARD(&operations_lock);
        for (struct link *link = finished->dependents; link != NULL; link = link->next) {
            struct dependency *dependency = OWNER_OF(link, struct dependency, in_awaited);
            struct operation *waiter = dependency->waiter;
            if (!dependency->is_unfinished)
                continue;
            dependency->is_unfinished = false;
            if (waiter->unfinished_dependencies == 1 && _objc_rootTryRetain((id)waiter))
                list_adopt(&now_ready, (id)waiter);
            else
                waiter->unfinished_dependencies--;
        }
    }
    for (size_t i = vector_count(now_ready); i-- > 0;) {
        struct operation *waiter = (struct operation *)list_objects(now_ready)[i];
        {
            CHANGING_KEYS(waiter, IS_READY, nil);
            GUARD(&operations_lock);
            waiter->unfinished_dependencies--;
        }
        operation_reconsider(waiter);
    }
}

void operation_drop_dependencies(struct operation *dying)
{
    for (;;) {
        OBJCRT_OWNED id awaited = nil;
        GUARD(&operations_lock);
        if (dying->dependencies == NULL)
            return;
        /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the cleanup reads it */
        awaited = unlink_locked(OWNER_OF(dying->dependencies, struct dependency, in_waiter));
    }
}

void dependencies_visit_locked(struct operation *operation, objcrt_reference_visitor visit,
                               void *context)
{
    size_t index = 0;
    for (struct link *link = operation->dependencies; link != NULL; link = link->next)
        visit((id)OWNER_OF(link, struct dependency, in_waiter)->awaited, false, "dependency",
              index++, context);
}

OBJCRT_DEFINE_CATEGORY(NSOperation, NSDependencies,
    .methods = OBJCRT_METHODS(
        METHOD("addDependency:", "v@:@", operation_add_dependency),
        METHOD("removeDependency:", "v@:@", operation_remove_dependency, .borrows = ARG(2)),
        METHOD("dependencies", "@@:", operation_dependencies)));
