#include "runtime/support/host.h"

objcrt_host host;

void objcrt_set_host(const objcrt_host *new_host)
{
    host = *new_host;
}
