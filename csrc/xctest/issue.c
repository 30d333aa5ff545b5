/* issue.c: XCTIssue, and its place in the source. */
#include "issue.h"
#include <execinfo.h>

OBJCRT_DECLARE_CLASS(XCTSourceCodeLocation);
OBJCRT_DECLARE_CLASS(XCTSourceCodeFrame);
OBJCRT_DECLARE_CLASS(XCTSourceCodeContext);
OBJCRT_DECLARE_CLASS(XCTIssue);
OBJCRT_DECLARE_CLASS(XCTMutableIssue);

/* Locations. */

#define LOCATION_FIELDS(X) X(location, path)
struct location {
    Class isa;
    LOCATION_FIELDS(FIELD)
    NSInteger line;
};
DEFINE_FIELDS(location, LOCATION_FIELDS, NSObject)
DEFINE_SCALAR_GETTER(location, NSInteger, line)

static id location_init(struct location *self, SEL cmd, id path, NSInteger line)
{
    SET_COPY(location, self, path, path);
    self->line = line;
    return (id)self;
}

static id location_init_with_url(struct location *self, SEL cmd, id url, NSInteger line)
{
    return location_init(self, cmd, SEND(id, url, "path"), line);
}

static id location_url(id self, SEL cmd)
{
    id path = GET(location, self, path);
    return path ? SEND(id, objc_lookUpClass("NSURL"), "fileURLWithPath:", path) : nil;
}

OBJCRT_DEFINE_CLASS(XCTSourceCodeLocation, NSObject, sizeof(struct location),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithFilePath:lineNumber:", "@@:@q", location_init),
        METHOD("initWithFileURL:lineNumber:", "@@:@q", location_init_with_url),
        METHOD("fileURL", "@@:", location_url),
        METHOD("lineNumber", "q@:", location_line),
        METHOD("dealloc", "v@:", location_dealloc)),
     DESCRIBE_FIELDS(LOCATION_FIELDS)),
    ());

/* Call stacks. */

struct frame {
    Class isa;
    uint64_t address;
};
DEFINE_SCALAR_GETTER(frame, uint64_t, address)

OBJCRT_DEFINE_CLASS(XCTSourceCodeFrame, NSObject, sizeof(struct frame),
    (.methods = OBJCRT_METHODS(
        METHOD("address", "Q@:", frame_address))),
    ());

#define CONTEXT_FIELDS(X) X(context, location) X(context, frames)
struct context {
    Class isa;
    CONTEXT_FIELDS(FIELD)
};
DEFINE_FIELDS(context, CONTEXT_FIELDS, NSObject)

static void context_add_frame(struct context *self, uint64_t address)
{
    struct frame *frame = (struct frame *)NEW(XCTSourceCodeFrame);
    frame->address = address;
    list_append(&self->frames, (id)frame);
}

static id context_init_with_addresses(struct context *self, SEL cmd, id addresses, id location)
{
    SET(context, self, location, location);
    if (addresses) {
        OBJCRT_ITEMS(numbers, addresses);
        for (size_t i = 0; i < numbers.count; i++)
            context_add_frame(self, SEND(uint64_t, numbers.at[i], "unsignedLongLongValue"));
    } else {
        void *frames[MAX_FRAMES];
        for (int i = 0, count = backtrace(frames, MAX_FRAMES); i < count; i++)
            context_add_frame(self, (uintptr_t)frames[i]);
    }
    return (id)self;
}

static id context_init_with_location(struct context *self, SEL cmd, id location)
{
    return context_init_with_addresses(self, cmd, nil, location);
}

static id context_call_stack(struct context *self, SEL cmd)
{
    return list_members(&self->frames);
}

OBJCRT_DEFINE_CLASS(XCTSourceCodeContext, NSObject, sizeof(struct context),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithLocation:", "@@:@", context_init_with_location),
        METHOD("initWithCallStackAddresses:location:", "@@:@@", context_init_with_addresses),
        METHOD("location", "@@:", context_location),
        METHOD("callStack", "@@:", context_call_stack),
        METHOD("dealloc", "v@:", context_dealloc)),
     DESCRIBE_FIELDS(CONTEXT_FIELDS)),
    ());

static id context_make(id addresses, id location)
{
    struct context *context = (struct context *)NEW(XCTSourceCodeContext);
    return context_init_with_addresses(context, NULL, addresses, location);
}

/* Issues. */

#define ISSUE_FIELDS(X)                                                                            \
    X(issue, summary) X(issue, details) X(issue, context) X(issue, error) X(issue, attachments)
struct issue {
    Class isa;
    ISSUE_FIELDS(FIELD)
    NSInteger type;
};
DEFINE_FIELDS(issue, ISSUE_FIELDS, NSObject)
DEFINE_COPYING_SETTER(issue, summary)
DEFINE_COPYING_SETTER(issue, details)
DEFINE_COPYING_SETTER(issue, attachments)

static NSInteger issue_get_type(struct issue *self, SEL cmd)
{
    return self->type;
}

static void issue_set_type(struct issue *self, SEL cmd, NSInteger type)
{
    self->type = type;
}

static void issue_set_context(id self, SEL cmd, id context)
{
    SET(issue, self, context, context);
}

static void issue_set_error(id self, SEL cmd, id error)
{
    SET(issue, self, error, error);
}

static id issue_init(id self, SEL cmd, NSInteger type, id summary, id details, id context, id error,
                     id attachments)
{
    ((struct issue *)self)->type = type;
    SET_COPY(issue, self, summary, summary);
    SET_COPY(issue, self, details, details);
    SET(issue, self, context, context);
    SET(issue, self, error, error);
    SET_COPY(issue, self, attachments, attachments ? attachments : NEW(NSArray));
    return self;
}

static id issue_init_simply(id self, SEL cmd, NSInteger type, id summary)
{
    return issue_init(self, cmd, type, summary, nil, context_make(nil, nil), nil, nil);
}

static id issue_new_copy(struct issue *self, Class cls)
{
    return issue_init(objc_alloc(cls), NULL, self->type, GET(issue, self, summary),
                      GET(issue, self, details), GET(issue, self, context), GET(issue, self, error),
                      GET(issue, self, attachments));
}

static id issue_copy(struct issue *self, SEL cmd, void *zone)
{
    return issue_new_copy(self, OBJCRT_CLASS(XCTIssue));
}

static id issue_mutable_copy(struct issue *self, SEL cmd, void *zone)
{
    return issue_new_copy(self, OBJCRT_CLASS(XCTMutableIssue));
}

static void issue_add_attachment(id self, SEL cmd, id attachment)
{
    id more = SEND(id, GET(issue, self, attachments), "arrayByAddingObject:", attachment);
    SET(issue, self, attachments, more);
}

static id issue_description(id self, SEL cmd)
{
    issue_facts facts = issue_read(self);
    if (!facts.file)
        return facts.description;
    return FORMAT("%@:%lu: %@", facts.file, facts.line, facts.description);
}

OBJCRT_DEFINE_CLASS(XCTIssue, NSObject, sizeof(struct issue),
    (.methods = OBJCRT_METHODS(
        METHOD("initWithType:compactDescription:", "@@:q@", issue_init_simply),
        METHOD("initWithType:compactDescription:detailedDescription:sourceCodeContext:associatedError:attachments:", "@@:q@@@@@", issue_init),
        METHOD("type", "q@:", issue_get_type),
        METHOD("compactDescription", "@@:", issue_summary),
        METHOD("detailedDescription", "@@:", issue_details),
        METHOD("sourceCodeContext", "@@:", issue_context),
        METHOD("associatedError", "@@:", issue_error),
        METHOD("attachments", "@@:", issue_attachments),
        METHOD("description", "@@:", issue_description),
        METHOD("copyWithZone:", "@@:^{_NSZone=}", issue_copy, .opaque = ARG(2)),
        METHOD("mutableCopyWithZone:", "@@:^{_NSZone=}", issue_mutable_copy, .opaque = ARG(2)),
        METHOD("dealloc", "v@:", issue_dealloc)),
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSCopying), OBJCRT_PROTOCOL_DATA(NSMutableCopying)),
     DESCRIBE_FIELDS(ISSUE_FIELDS)),
    ());

OBJCRT_DEFINE_CLASS(XCTMutableIssue, XCTIssue, sizeof(struct issue),
    (.methods = OBJCRT_METHODS(
        METHOD("setType:", "v@:q", issue_set_type),
        METHOD("setCompactDescription:", "v@:@", issue_set_summary),
        METHOD("setDetailedDescription:", "v@:@", issue_set_details),
        METHOD("setSourceCodeContext:", "v@:@", issue_set_context),
        METHOD("setAssociatedError:", "v@:@", issue_set_error),
        METHOD("setAttachments:", "v@:@", issue_set_attachments),
        METHOD("addAttachment:", "v@:@", issue_add_attachment))),
    ());

id issue_make(issue_type type, id description, id file, NSUInteger line)
{
    struct location *location = file ? (struct location *)NEW(XCTSourceCodeLocation) : NULL;
    if (location)
        location_init(location, NULL, file, (NSInteger)line);
    id context = context_make(nil, (id)location);
    return issue_init(NEW(XCTIssue), NULL, type, description, nil, context, nil, nil);
}

id issue_for_caught(const objcrt_caught *caught)
{
    id thrown = caught->object, description, addresses = nil;
    if (IS_A(thrown, NSException)) {
        description = FORMAT("failed: caught \"%@\", \"%@\"", SEND(id, thrown, "name"),
                             SEND(id, thrown, "reason"));
        addresses = SEND(id, thrown, "callStackReturnAddresses");
    } else if (caught->other) {
        description = FORMAT("failed: caught a C++ exception of type %s", caught->other);
    } else {
        description = FORMAT("failed: caught \"%@\"", thrown);
    }
    id context = context_make(addresses, nil);
    return issue_init(NEW(XCTIssue), NULL, ISSUE_EXCEPTION, description, nil, context, nil, nil);
}

issue_facts issue_read(id issue)
{
    id location = SEND(id, SEND(id, issue, "sourceCodeContext"), "location");
    id description = SEND(id, issue, "compactDescription");
    return (issue_facts){
        (issue_type)SEND(NSInteger, issue, "type"), description ? description : TEXT("failed"),
        IS_A(location, XCTSourceCodeLocation) ? GET(location, location, path) : nil,
        SEND(NSUInteger, location, "lineNumber")};
}

size_t issue_call_stack(id issue, void *frames[MAX_FRAMES])
{
    id stack = SEND(id, SEND(id, issue, "sourceCodeContext"), "callStack");
    size_t count = SEND(NSUInteger, stack, "count");
    count = count < MAX_FRAMES ? count : MAX_FRAMES;
    for (size_t i = 0; i < count; i++)
        frames[i] = SEND(void *, SEND(id, stack, "objectAtIndex:", i), "address");
    return count;
}
