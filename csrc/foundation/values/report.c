#include "report.h"

#include "foundation/strings/text.h"

/* Built-in strings get no message, so that raising works even when a user has broken -copy. */
static id checked_copy(id self, SEL cmd, id object, objcrt_family family)
{
    if (object)
        require_family(self, cmd, object, family);
    return string_is_plain(object) ? objc_retain(object) : SEND(id, object, "copy");
}

id report_init(id self, SEL cmd, id name, id reason, id user_info)
{
    CONSUME_SELF;
    struct report *report = (void *)self;
    OBJCRT_OWNED id name_copy = checked_copy(self, cmd, name, OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id reason_copy = checked_copy(self, cmd, reason, OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id info_copy = checked_copy(self, cmd, user_info, OBJCRT_FAMILY_DICTIONARY);
    if (__atomic_exchange_n(&report->is_initialized, true, __ATOMIC_RELAXED))
        raise_in(self, cmd, NSInvalidArgumentException, "the object is already initialized");
    report->name = take(&name_copy);
    report->reason = take(&reason_copy);
    report->user_info = take(&info_copy);
    return take(&consumed);
}

id report_name(id self, SEL cmd)
{
    return ((struct report *)self)->name;
}

void report_dealloc(id self, SEL cmd)
{
    struct report *report = (void *)self;
    objc_release(take(&report->name));
    objc_release(take(&report->reason));
    objc_release(take(&report->user_info));
    free(report->call_stack);
    instance_finish(self);
}
