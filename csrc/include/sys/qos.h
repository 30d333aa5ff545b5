/* sys/qos.h: the quality-of-service classes. They can be set and read, but all threads are equal.
 */
#ifndef OBJCRT_SYS_QOS_H
#define OBJCRT_SYS_QOS_H

#include <objcrt/base.h>

typedef unsigned int qos_class_t;
enum {
    QOS_CLASS_UNSPECIFIED = 0x00,
    QOS_CLASS_BACKGROUND = 0x09,
    QOS_CLASS_UTILITY = 0x11,
    QOS_CLASS_DEFAULT = 0x15,
    QOS_CLASS_USER_INITIATED = 0x19,
    QOS_CLASS_USER_INTERACTIVE = 0x21,
};

#define QOS_MIN_RELATIVE_PRIORITY (-15)

/* That of the current queue, or else of the first of its targets that has one. */
OBJCRT_EXPORT qos_class_t qos_class_self(void);
OBJCRT_EXPORT qos_class_t qos_class_main(void);

#endif
