// LeakSanitizer sees that a pool holds an object, however many times it does.
// MEMORY: mrc
#include "_support.h"

int main(void)
{
    for (int i = 0; i < 100; i++)
        CHECK_EQ([[[[NSObject new] retain] autorelease] autorelease].retainCount, 2);
}
