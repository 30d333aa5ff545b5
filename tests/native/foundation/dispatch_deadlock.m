// With no host to take the fault, a deadlock ends the program instead of hanging it.
// CRASH: dispatch_sync called on queue already owned by current thread
#import <dispatch/dispatch.h>

int main(void)
{
    dispatch_sync(dispatch_get_main_queue(), ^{
                  });
}
