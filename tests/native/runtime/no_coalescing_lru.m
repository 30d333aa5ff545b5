// An autorelease shares only the newest slot.
// MEMORY: mrc
// ENV: OBJC_DISABLE_AUTORELEASE_COALESCING_LRU=YES OBJC_DISABLE_AUTORELEASE_COALESCING=NO
#include "_coalescing.h"

int main(void)
{
    CHECK_EQ(slots_for_a_a_b_a(), 3);
}
