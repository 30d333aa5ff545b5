/* notification.c: NSNotification. */
#include "notification.h"

#include "foundation/support/holdings.h"

id notification_new(Class cls, id name, id object, id user_info)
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
    return objc_autorelease(notification_new(cls, name, object, user_info));
}

static id notification_with_name(Class cls, SEL cmd, id name, id object)
{
    return notification_with_info(cls, cmd, name, object, nil);
}

static id notification_name(struct notification *self, SEL cmd)
{
    return self->name;
}

static id notification_object(struct notification *self, SEL cmd)
{
    return self->object;
}

static id notification_user_info(struct notification *self, SEL cmd)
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

bool notification_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSNotification)))
        return false;
    const struct notification *notification = (struct notification *)object;
    visit_one(notification->name, "name", visit, context);
    visit_one(notification->object, "object", visit, context);
    visit_one(notification->user_info, "userInfo", visit, context);
    return true;
}

OBJCRT_DEFINE_CLASS(NSNotification, NSObject, sizeof(struct notification),
    (.methods = OBJCRT_METHODS(
         METHOD("name", "@@:", notification_name, .leaf = true),
         METHOD("object", "@@:", notification_object, .leaf = true),
         METHOD("userInfo", "@@:", notification_user_info, .leaf = true),
         COPY_METHOD(method_retained_self),
         METHOD("dealloc", "v@:", notification_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"name", "T@\"NSString\",R,C"},
         {"object", "T@,R,&"},
         {"userInfo", "T@\"NSDictionary\",R,C"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("notificationWithName:object:", "@@:@@", notification_with_name),
         METHOD("notificationWithName:object:userInfo:", "@@:@@@", notification_with_info))));
