/* pthread/qos.h: the quality-of-service classes, which dispatch declares. */
#include <sys/qos.h>
