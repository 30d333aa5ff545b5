/* notification.c: NSNotification and NSNotificationCenter.
 *
 * A center keeps its registrations in an NSMutableArray, of which a post takes a snapshot in
 * constant time. Removal marks a registration, so that a post under way skips it; marked ones are
 * swept out once they are half of the array. Changes to the array are made in @synchronized. */
#include "action.h"
#include "holdings.h"

#include <objc/objc-sync.h>

OBJCRT_DECLARE_CLASS(NSNotification);
OBJCRT_DECLARE_CLASS(NSNotificationCenter);
OBJCRT_DECLARE_CLASS(__NSObserver);

struct notification {
    Class isa;
    id name, object, user_info;
};

struct registration {
    Class isa;
    id observer, sender; /* weak */
    /* A weak reference is already nil in dealloc, which is where observers remove themselves. */
    const void *observer_address, *sender_address;
    id name;
    SEL selector;
    id block; /* an atomic property; for a block, the registration is its own observer */
    bool is_removed;
};

struct center {
    Class isa;
    id registrations;
    size_t removed;
};

/* Notifications. */

static id notification_create(Class cls, id name, id object, id user_info)
{
    if (name == nil)
        objcrt_raise(NSInvalidArgumentException, "a notification needs a name");
    OBJCRT_OWNED id owned = instance_new(cls, 0);
    struct notification *notification = (struct notification *)owned;
    notification->name = SEND(id, name, "copy");
    notification->object = objc_retain(object);
    notification->user_info = SEND(id, user_info, "copy");
    return take(&owned);
}

static id notification_with_info(Class cls, SEL cmd, id name, id object, id user_info)
{
    return objc_autorelease(notification_create(cls, name, object, user_info));
}

static id notification_with_name(Class cls, SEL cmd, id name, id object)
{
    return notification_with_info(cls, cmd, name, object, nil);
}

OBJCRT_LEAF static id notification_name(struct notification *self, SEL cmd)
{
    return self->name;
}

OBJCRT_LEAF static id notification_object(struct notification *self, SEL cmd)
{
    return self->object;
}

OBJCRT_LEAF static id notification_user_info(struct notification *self, SEL cmd)
{
    return self->user_info;
}

static void notification_dealloc(struct notification *self, SEL cmd)
{
    objc_release(self->name);
    objc_release(self->object);
    objc_release(self->user_info);
    instance_finish((id)self);
}

/* Registrations. */

static bool is_removed(const struct registration *registration)
{
    return __atomic_load_n(&registration->is_removed, __ATOMIC_RELAXED);
}

static void mark_removed(struct center *center, struct registration *registration)
{
    if (__atomic_exchange_n(&registration->is_removed, true, __ATOMIC_RELAXED))
        return;
    __atomic_fetch_add(&center->removed, 1, __ATOMIC_RELAXED);
    objc_setProperty_atomic((id)registration, NULL, nil, offsetof(struct registration, block));
}

static void registration_dealloc(struct registration *self, SEL cmd)
{
    objc_destroyWeak(&self->observer);
    objc_destroyWeak(&self->sender);
    objc_release(self->name);
    objc_release(self->block);
    instance_finish((id)self);
}

bool notification_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (object_getClass(object) == OBJCRT_CLASS(__NSObserver)) {
        id *block = &((struct registration *)object)->block;
        visit_one(__atomic_load_n(block, __ATOMIC_RELAXED), "block", visit, context);
        return true;
    }
    if (!is_instance_of(object, OBJCRT_CLASS(NSNotification)))
        return false;
    const struct notification *notification = (struct notification *)object;
    visit_one(notification->name, "name", visit, context);
    visit_one(notification->object, "object", visit, context);
    visit_one(notification->user_info, "userInfo", visit, context);
    return true;
}

/* Centers. */

static void leave_center(id *center)
{
    objc_sync_exit(*center);
}

#define CENTER_GUARD(center)                                                                       \
    __attribute__((unused)) OBJCRT_CLEANUP(leave_center) id center_guard =                         \
        (objc_sync_enter((id)(center)), (id)(center))

static id registrations_locked(struct center *center)
{
    if (center->registrations == nil)
        center->registrations = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    return center->registrations;
}

static void take_snapshot(struct center *center, objcrt_items *snapshot)
{
    CENTER_GUARD(center);
    if (center->registrations != nil)
        objcrt_items_open(snapshot, center->registrations);
}

#define SNAPSHOT(name, center)                                                                     \
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items name = {0};                                    \
    take_snapshot((center), &name)

static void sweep(struct center *center)
{
    CENTER_GUARD(center);
    SNAPSHOT(all, center);
    if (__atomic_load_n(&center->removed, __ATOMIC_RELAXED) * 2 <= all.count)
        return;
    __atomic_store_n(&center->removed, 0, __ATOMIC_RELAXED);
    objc_storeStrong(&center->registrations, nil);
    for (size_t i = 0; i < all.count; i++)
        if (!is_removed((struct registration *)all.at[i]))
            SEND(void, registrations_locked(center), "addObject:", all.at[i]);
}

static id add(struct center *center, id observer, SEL selector, id block, id name, id sender)
{
    struct registration *registration =
        (struct registration *)objc_autorelease(instance_new(OBJCRT_CLASS(__NSObserver), 0));
    registration->name = SEND(id, name, "copy");
    registration->selector = selector;
    registration->block = objc_retainBlock(block);
    observer = block != nil ? (id)registration : observer;
    registration->observer_address = objc_initWeakOrNil(&registration->observer, observer);
    objc_initWeakOrNil(&registration->sender, sender);
    registration->sender_address = sender;
    CENTER_GUARD(center);
    SEND(void, registrations_locked(center), "addObject:", (id)registration);
    return (id)registration;
}

static void center_add(struct center *self, SEL cmd, id observer, SEL selector, id name, id sender)
{
    action_check(observer, selector, SOME_OBJECT);
    add(self, observer, selector, nil, name, sender);
}

static id center_add_block(struct center *self, SEL cmd, id name, id sender, id queue, void *block)
{
    if (queue != nil)
        objcrt_raise(NSInvalidArgumentException, "%s: the queue must be nil", sel_getName(cmd));
    return add(self, nil, NULL, expect_block(block, sel_getName(cmd)), name, sender);
}

static void center_remove_matching(struct center *self, SEL cmd, id observer, id name, id sender)
{
    SNAPSHOT(all, self);
    for (size_t i = 0; i < all.count; i++) {
        struct registration *registration = (struct registration *)all.at[i];
        if (registration->observer_address == observer &&
            (sender == nil || registration->sender_address == sender) &&
            (name == nil || objcrt_equal(registration->name, name)))
            mark_removed(self, registration);
    }
    sweep(self);
}

static void center_remove(struct center *self, SEL cmd, id observer)
{
    center_remove_matching(self, cmd, observer, nil, nil);
}

static void deliver(struct center *center, struct registration *registration, id notification)
{
    OBJCRT_OWNED id observer = objc_loadWeakRetained(&registration->observer);
    OBJCRT_OWNED id sender = objc_loadWeakRetained(&registration->sender);
    id poster = (id)registration->sender_address;
    bool sender_is_gone = poster != nil && sender == nil && !_objc_rootIsDeallocating(poster);
    if (observer == nil || sender_is_gone) { /* the poster merely has the dead sender's address */
        mark_removed(center, registration);
        return;
    }
    struct action action = {observer, registration->selector, nil};
    if (action.selector == NULL)
        action.target = objc_getProperty(observer, NULL, offsetof(struct registration, block), YES);
    action_call(&action, notification);
}

static void center_post(struct center *self, SEL cmd, id notification)
{
    const struct notification *posted =
        scheduler_expect(notification, OBJCRT_CLASS(NSNotification), sel_getName(cmd));
    SNAPSHOT(all, self);
    for (size_t i = 0; i < all.count; i++) {
        struct registration *registration = (struct registration *)all.at[i];
        const void *sender = registration->sender_address;
        if (!is_removed(registration) && (sender == NULL || sender == posted->object) &&
            (registration->name == nil || objcrt_equal(registration->name, posted->name)))
            deliver(self, registration, notification);
    }
    sweep(self);
}

static void center_post_with_info(id self, SEL cmd, id name, id object, id user_info)
{
    /* Not autoreleased, since a sender may post from its dealloc. */
    OBJCRT_OWNED id notification =
        notification_create(OBJCRT_CLASS(NSNotification), name, object, user_info);
    SEND(void, self, "postNotification:", notification);
}

static void center_post_name(id self, SEL cmd, id name, id object)
{
    center_post_with_info(self, cmd, name, object, nil);
}

static void center_dealloc(struct center *self, SEL cmd)
{
    objc_release(self->registrations);
    instance_finish((id)self);
}

static void create_default(void *slot)
{
    *(id *)slot = create_unregistered(OBJCRT_CLASS(NSNotificationCenter));
}

static id center_default(Class cls, SEL cmd)
{
    static dispatch_once_t once;
    static id center;
    dispatch_once_f(&once, &center, create_default);
    return center;
}

OBJCRT_DEFINE_CLASS(
    NSNotification, NSObject, sizeof(struct notification),
    (.methods = OBJCRT_METHODS(METHOD("name", "@@:", notification_name),
                               METHOD("object", "@@:", notification_object),
                               METHOD("userInfo", "@@:", notification_user_info),
                               COPY_METHOD(method_retained_self),
                               METHOD("dealloc", "v@:", notification_dealloc)),
     .properties = OBJCRT_PROPERTIES({"name", "T@\"NSString\",R,C"}, {"object", "T@,R,&"},
                                     {"userInfo", "T@\"NSDictionary\",R,C"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("notificationWithName:object:", "@@:@@", notification_with_name),
         METHOD("notificationWithName:object:userInfo:", "@@:@@@", notification_with_info))));

OBJCRT_DEFINE_CLASS(__NSObserver, NSObject, sizeof(struct registration),
                    (.methods = OBJCRT_METHODS(METHOD("dealloc", "v@:", registration_dealloc))),
                    ());

OBJCRT_DEFINE_CLASS(
    NSNotificationCenter, NSObject, sizeof(struct center),
    (.methods = OBJCRT_METHODS(
         METHOD("addObserver:selector:name:object:", "v@:@:@@", center_add),
         METHOD("addObserverForName:object:queue:usingBlock:", "@@:@@@@?<v@?@>", center_add_block),
         METHOD("removeObserver:", "v@:@", center_remove),
         METHOD("removeObserver:name:object:", "v@:@@@", center_remove_matching),
         METHOD("postNotification:", "v@:@", center_post),
         METHOD("postNotificationName:object:", "v@:@@", center_post_name),
         METHOD("postNotificationName:object:userInfo:", "v@:@@@", center_post_with_info),
         METHOD("dealloc", "v@:", center_dealloc))),
    (.methods = OBJCRT_METHODS(METHOD("defaultCenter", "@@:", center_default)),
     .properties = OBJCRT_PROPERTIES({"defaultCenter", "T@\"NSNotificationCenter\",R,&"})));
