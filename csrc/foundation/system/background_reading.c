/* background_reading.c: waiting for an NSFileHandle on a thread of its own.
 *
 * A request is answered on the run loop that made it, where a source keeps the loop running
 * meanwhile. Closing the handle ends the wait, and nothing is posted. */
#include "file_handle.h"
#include "foundation/collections/list.h"
#include "foundation/support/fields.h"
#include <Block.h>
#include <CoreFoundation/CFRunLoop.h>

OBJCRT_DECLARE_CLASS(__NSFileHandleRequest);
OBJCRT_DECLARE_CLASS(NSNotificationCenter);
OBJCRT_DECLARE_CLASS(NSThread);
OBJCRT_DEFINE_STRING(NSFileHandleReadCompletionNotification,
                     "NSFileHandleReadCompletionNotification");
OBJCRT_DEFINE_STRING(NSFileHandleReadToEndOfFileCompletionNotification,
                     "NSFileHandleReadToEndOfFileCompletionNotification");
OBJCRT_DEFINE_STRING(NSFileHandleDataAvailableNotification,
                     "NSFileHandleDataAvailableNotification");
OBJCRT_DEFINE_STRING(NSFileHandleNotificationDataItem, "NSFileHandleNotificationDataItem");

/* Its thread sets `info` before signalling the source, whose callout then reads it. */
struct request {
    Class isa;
    id handle, loop, source, info;
    id name; /* of the notification; nil to call the handle's readability handler */
};

DEFINE_FIELDS(request, __NSFileHandleRequest, FIELD(request, handle), FIELD(request, loop),
              FIELD(request, source), FIELD(request, info))

static void post(void *context)
{
    OBJCRT_OWNED id kept = objc_retain(context);
    struct request *request = context;
    CFRunLoopSourceInvalidate((CFRunLoopSourceRef)request->source);
    SEND(void, SEND(id, OBJCRT_CLASS(NSNotificationCenter), "defaultCenter"),
         "postNotificationName:object:userInfo:", request->name, request->handle, request->info);
}

/* Nil if the last read failed. */
static id read_for(const struct request *request, id data)
{
    for (;;) {
        while (!descriptor_becomes_readable(descriptor_of(request->handle)))
            continue;
        if (request->name == NSFileHandleDataAvailableNotification)
            return data;
        id piece = handle_read_available(request->handle);
        SEND(void, data, "appendData:", piece);
        if (request->name == NSFileHandleReadCompletionNotification ||
            !SEND(NSUInteger, piece, "length"))
            return piece;
    }
}

static void answer(struct request *request)
{
    OBJCRT_OWNED id data = objc_alloc_init(OBJCRT_CLASS(NSMutableData));
    bool has_failed = !read_for(request, data);
    OBJCRT_OWNED id cause = objcrt_number_new_integer(errno);
    if (descriptor_of(request->handle) < 0) {
        CFRunLoopSourceInvalidate((CFRunLoopSourceRef)request->source);
    } else {
        if (request->name != NSFileHandleDataAvailableNotification)
            request->info = objcrt_dictionary_new(
                (id[]){data, cause},
                (id[]){NSFileHandleNotificationDataItem, OBJCRT_STRING("NSFileHandleError")},
                1 + has_failed);
        CFRunLoopSourceSignal((CFRunLoopSourceRef)request->source);
    }
    CFRunLoopWakeUp((CFRunLoopRef)request->loop);
}

/* Nil once there is no more to do, and then the handle is no longer watched. */
static id copy_handler(struct handle *handle)
{
    SYNCHRONIZED(handle);
    handle->is_watched = handle->readability_handler && descriptor_of((id)handle) >= 0;
    return handle->is_watched ? objc_retain(handle->readability_handler) : nil;
}

static void call_handler_while_set(id handle)
{
    for (;;) {
        bool is_ready = descriptor_becomes_readable(descriptor_of(handle));
        OBJCRT_OWNED id handler = copy_handler((struct handle *)handle);
        if (!handler)
            return;
        void *pool = objc_autoreleasePoolPush();
        if (is_ready)
            OBJCRT_CAST(void (*)(id, id), block_function(nil, NULL, handler))(handler, handle);
        objc_autoreleasePoolPop(pool);
    }
}

static void request_run(struct request *self, SEL cmd, id unused)
{
    if (self->source)
        answer(self);
    else if (self->handle)
        call_handler_while_set(self->handle);
}

OBJCRT_DEFINE_CLASS(__NSFileHandleRequest, NSObject, sizeof(struct request),
    (.methods = OBJCRT_METHODS(
         METHOD("run:", "v@:@", request_run),
         METHOD("dealloc", "v@:", request_dealloc))),
    ());

static void start(id self, SEL cmd, id name, id modes)
{
    SEND(int, self, "fileDescriptor"); /* it raises if the handle is closed */
    ITEMS_OF(each, modes, ARRAY);
    for (size_t i = 0; i < each.count; i++)
        require_family(self, cmd, each.at[i], OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id made = instance_new(OBJCRT_CLASS(__NSFileHandleRequest), 0);
    struct request *request = (void *)made;
    request->handle = objc_retain(self);
    request->name = name;
    if (name) {
        CFRunLoopSourceContext context = {
            .info = request, .retain = CFRetain, .release = CFRelease, .perform = post};
        request->loop = objc_retain((id)CFRunLoopGetCurrent());
        request->source = (id)CFRunLoopSourceCreate(NULL, 0, &context);
        for (size_t i = 0; i < MAX(each.count, (size_t)1); i++)
            CFRunLoopAddSource((CFRunLoopRef)request->loop, (CFRunLoopSourceRef)request->source,
                               each.count ? (CFRunLoopMode)each.at[i] : kCFRunLoopDefaultMode);
    }
    SEND(void, OBJCRT_CLASS(NSThread),
         "detachNewThreadSelector:toTarget:withObject:", OBJCRT_SEL("run:"), made, (id)nil);
}

#define DEFINE_REQUESTS(function, name)                                                            \
    static void function##_in_modes(id self, SEL cmd, id modes)                                    \
    {                                                                                              \
        start(self, cmd, name, modes);                                                             \
    }                                                                                              \
    static void function(id self, SEL cmd)                                                         \
    {                                                                                              \
        start(self, cmd, name, nil);                                                               \
    }

DEFINE_REQUESTS(read_some, NSFileHandleReadCompletionNotification)
DEFINE_REQUESTS(read_all, NSFileHandleReadToEndOfFileCompletionNotification)
DEFINE_REQUESTS(wait_for_data, NSFileHandleDataAvailableNotification)

static id get_handler(struct handle *self, SEL cmd)
{
    SYNCHRONIZED(self);
    return objc_retainAutorelease(self->readability_handler);
}

static void set_handler(struct handle *self, SEL cmd, id block)
{
    OBJCRT_OWNED id copy = _Block_copy(block);
    SYNCHRONIZED(self);
    if (copy && !self->is_watched)
        start((id)self, cmd, nil, nil);
    self->is_watched |= copy != nil;
    objc_storeStrong(&self->readability_handler, copy);
}

OBJCRT_DEFINE_CATEGORY(NSFileHandle, NSFileHandleAsynchronousAccess,
    .methods = OBJCRT_METHODS(
        METHOD("readInBackgroundAndNotify", "v@:", read_some),
        METHOD("readInBackgroundAndNotifyForModes:", "v@:@", read_some_in_modes),
        METHOD("readToEndOfFileInBackgroundAndNotify", "v@:", read_all),
        METHOD("readToEndOfFileInBackgroundAndNotifyForModes:", "v@:@", read_all_in_modes),
        METHOD("waitForDataInBackgroundAndNotify", "v@:", wait_for_data),
        METHOD("waitForDataInBackgroundAndNotifyForModes:", "v@:@", wait_for_data_in_modes),
        METHOD("readabilityHandler", "@?@:", get_handler),
        METHOD("setReadabilityHandler:", "v@:@?<v@?@>", set_handler)),
    .properties = OBJCRT_PROPERTIES(
        {"readabilityHandler", "T@?,C"}));
