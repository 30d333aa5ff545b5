/* os/object.h: OS_OBJECT_USE_OBJC, which says that dispatch objects are Objective-C objects. */
#include <dispatch/dispatch.h>
#include <os/base.h>
