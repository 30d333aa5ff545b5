// Each autorelease takes a slot.
// MEMORY: mrc
// ENV: OBJC_DISABLE_AUTORELEASE_COALESCING=YES
#include "_coalescing.h"

int main(void)
{
    CHECK_EQ(slots_for_a_a_b_a(), 4);
}
