/* report.h: what NSError and NSException have in common: three objects that are set once. */
#ifndef FOUNDATION_REPORT_H
#define FOUNDATION_REPORT_H

#include "foundation/support/support.h"

struct report {
    Class isa;
    id name; /* an error's domain */
    id reason;
    id user_info;
    NSInteger code;
    Class unrecognizing_class; /* these two are set by objcrt_raise_unrecognized */
    SEL unrecognized_selector;
    struct call_stack *call_stack; /* set once, when an exception is first thrown */
    bool is_initialized;
};

/* Copies the objects, any of which may be nil. It uses up a reference to self, like any init. */
id report_init(id self, SEL cmd, id name, id reason, id user_info);

id report_name(id self, SEL cmd);
void report_dealloc(id self, SEL cmd);

#endif
