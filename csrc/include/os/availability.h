/* os/availability.h: another name for Availability.h. */
#include <Availability.h>
