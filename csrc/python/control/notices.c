#include "python/control/notices.h"

void (*bridge_member_dropped)(const void *member);
