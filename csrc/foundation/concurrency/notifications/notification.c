/* notification.c: NSNotification. */
#include "notification.h"

#include "foundation/support/fields.h"
#include "foundation/values/coder.h"

/* A second initialization changes nothing. */
static id notification_init(id self, SEL cmd, id name, id object, id user_info)
{
    CONSUME_SELF;
    if (name == nil)
        objcrt_raise(NSInvalidArgumentException, "a notification needs a name");
    OBJCRT_OWNED id name_copy = SEND(id, name, "copy");
    OBJCRT_OWNED id info_copy = SEND(id, user_info, "copy");
    struct notification *notification = (struct notification *)self;
    if (name_copy != nil && __sync_bool_compare_and_swap(&notification->name, nil, name_copy)) {
        take(&name_copy);
        notification->object = objc_retain(object);
        notification->user_info = take(&info_copy);
    }
    return take(&consumed);
}

id notification_new(Class cls, id name, id object, id user_info)
{
    return notification_init(instance_new(cls, 0), NULL, name, object, user_info);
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

/* These go by the getters, which a subclass overrides. */

static BOOL notification_is_equal(id self, SEL cmd, id other)
{
    return is_instance_of(other, OBJCRT_CLASS(NSNotification)) &&
           SEND(id, self, "object") == SEND(id, other, "object") &&
           objcrt_equal(SEND(id, self, "name"), SEND(id, other, "name")) &&
           objcrt_equal(SEND(id, self, "userInfo"), SEND(id, other, "userInfo"));
}

static NSUInteger notification_hash(id self, SEL cmd)
{
    return hash_mix(objcrt_hash(SEND(id, self, "name")), (uintptr_t)SEND(id, self, "object"));
}

static id labelled(const char *label, id value)
{
    return value != nil ? objc_autorelease(objcrt_string_new_format("; %s = %@", label, value))
                        : OBJCRT_STRING("");
}

static id notification_description(id self, SEL cmd)
{
    NESTING(self, nil);
    return objc_autorelease(objcrt_string_new_format(
        "%s %p {name = %@%@%@}", object_getClassName(self), self, SEND(id, self, "name"),
        labelled("object", SEND(id, self, "object")),
        labelled("userInfo", SEND(id, self, "userInfo"))));
}

static void notification_encode(id self, SEL cmd, id coder)
{
    coder_is_keyed(coder, self, cmd);
    coder_put(coder, OBJCRT_STRING("NS.name"), SEND(id, self, "name"));
    coder_put(coder, OBJCRT_STRING("NS.object"), SEND(id, self, "object"));
    coder_put(coder, OBJCRT_STRING("NS.userinfo"), SEND(id, self, "userInfo"));
}

static id notification_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    coder_is_keyed(coder, self, cmd);
    id name = coder_get(coder, OBJCRT_STRING("NS.name"), OBJCRT_CLASS(NSString));
    id object = coder_get_any(coder, OBJCRT_STRING("NS.object"), nil);
    id user_info = coder_get(coder, OBJCRT_STRING("NS.userinfo"), OBJCRT_CLASS(NSDictionary));
    if (name == nil)
        return coder_fail(coder, "an archived notification has no name");
    return notification_init(take(&consumed), cmd, name, object, user_info);
}

DEFINE_FIELDS(notification, NSNotification, FIELD(notification, name), FIELD(notification, object),
              {"userInfo", offsetof(struct notification, user_info), false})

OBJCRT_DEFINE_CLASS(NSNotification, NSObject, sizeof(struct notification),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithName:object:userInfo:", "@@:@@@", notification_init),
         METHOD("name", "@@:", notification_name, .leaf = true),
         METHOD("object", "@@:", notification_object, .leaf = true),
         METHOD("userInfo", "@@:", notification_user_info, .leaf = true),
         METHOD("isEqual:", "c@:@", notification_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", notification_hash),
         METHOD("description", "@@:", notification_description),
         METHOD("encodeWithCoder:", "v@:@", notification_encode),
         METHOD("initWithCoder:", "@@:@", notification_decode),
         COPY_METHOD(method_retained_self),
         METHOD("dealloc", "v@:", notification_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"name", "T@\"NSString\",R,C"},
         {"object", "T@,R,&"},
         {"userInfo", "T@\"NSDictionary\",R,C"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("notificationWithName:object:", "@@:@@", notification_with_name),
         METHOD("notificationWithName:object:userInfo:", "@@:@@@", notification_with_info))));
