/* activity.c: named steps and attachments, which are printed with the test's output. */
#include "test.h"
#include <stdio.h>

OBJCRT_DECLARE_CLASS(XCTAttachment);
OBJCRT_DECLARE_CLASS(XCTContext);
OBJCRT_DECLARE_CLASS(XCActivityRecord);

static void print_line(id line)
{
    OBJCRT_UTF8(text, line);
    puts(text.bytes);
}

#define ATTACHMENT_FIELDS(X) X(attachment, content) X(attachment, name) X(attachment, user_info)
struct attachment {
    Class isa;
    ATTACHMENT_FIELDS(FIELD)
    NSInteger lifetime;
};
DEFINE_FIELDS(attachment, ATTACHMENT_FIELDS, NSObject)
DEFINE_COPYING_SETTER(attachment, name)
DEFINE_COPYING_SETTER(attachment, user_info)
DEFINE_SCALAR(attachment, NSInteger, lifetime)

static id attachment_with(id cls, SEL cmd, id content)
{
    enum { DELETE_ON_SUCCESS = 1 };
    id attachment = objc_autorelease(objc_alloc_init((Class)cls));
    SET_COPY(attachment, attachment, content, content);
    attachment_set_lifetime(attachment, cmd, DELETE_ON_SUCCESS);
    return attachment;
}

static id attachment_describe(id self, SEL cmd)
{
    id name = GET(attachment, self, name);
    return FORMAT("%@: %@", name ? name : TEXT("Attachment"), GET(attachment, self, content));
}

OBJCRT_DEFINE_CLASS(XCTAttachment, NSObject, sizeof(struct attachment),
    (.methods = OBJCRT_METHODS(
        METHOD("name", "@@:", attachment_name),
        METHOD("setName:", "v@:@", attachment_set_name),
        METHOD("userInfo", "@@:", attachment_user_info),
        METHOD("setUserInfo:", "v@:@", attachment_set_user_info),
        METHOD("lifetime", "q@:", attachment_lifetime),
        METHOD("setLifetime:", "v@:q", attachment_set_lifetime),
        METHOD("description", "@@:", attachment_describe),
        METHOD("dealloc", "v@:", attachment_dealloc)),
     DESCRIBE_FIELDS(ATTACHMENT_FIELDS)),
    (.methods = OBJCRT_METHODS(
        METHOD("attachmentWithString:", "@@:@", attachment_with),
        METHOD("attachmentWithData:", "@@:@", attachment_with),
        METHOD("attachmentWithPlistObject:", "@@:@", attachment_with))));

static void add_attachment(id self, SEL cmd, id attachment)
{
    print_line(FORMAT("%@", attachment));
}

OBJCRT_DEFINE_CATEGORY(XCTestCase, Activity,
    .methods = OBJCRT_METHODS(
        METHOD("addAttachment:", "v@:@", add_attachment)));

#define ACTIVITY_FIELDS(X) X(activity, name)
struct activity {
    Class isa;
    ACTIVITY_FIELDS(FIELD)
};
DEFINE_FIELDS(activity, ACTIVITY_FIELDS, NSObject)

OBJCRT_DEFINE_CLASS(XCActivityRecord, NSObject, sizeof(struct activity),
    (.methods = OBJCRT_METHODS(
        METHOD("name", "@@:", activity_name),
        METHOD("addAttachment:", "v@:@", add_attachment),
        METHOD("dealloc", "v@:", activity_dealloc)),
     DESCRIBE_FIELDS(ACTIVITY_FIELDS)),
    ());

static void run_activity(id cls, SEL cmd, id name, id block)
{
    id activity = NEW(XCActivityRecord);
    SET_COPY(activity, activity, name, name);
    print_line(FORMAT("Activity: %@", name));
    CALL_BLOCK(void, block, activity);
}

OBJCRT_DEFINE_CLASS(XCTContext, NSObject, sizeof(Class), (),
    (.methods = OBJCRT_METHODS(
        METHOD("runActivityNamed:block:", "v@:@@?<v@?@>", run_activity))));
