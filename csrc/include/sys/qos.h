/* sys/qos.h: the quality-of-service classes, which dispatch declares. */
#include <dispatch/dispatch.h>
