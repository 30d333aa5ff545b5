/* AvailabilityMacros.h: an older name for Availability.h. */
#include <Availability.h>
