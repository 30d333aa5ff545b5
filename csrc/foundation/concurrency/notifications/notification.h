/* notification.h: a notification, which never changes once it has been made. */
#ifndef FOUNDATION_NOTIFICATION_H
#define FOUNDATION_NOTIFICATION_H

#include "foundation/support/support.h"

OBJCRT_DECLARE_CLASS(NSNotification);

struct notification {
    Class isa;
    id name, object, user_info;
};

id notification_new(Class cls, id name, id object, id user_info);
id default_notification_center(void);

#endif
