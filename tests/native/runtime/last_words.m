// OUTPUT: buffered before the throw
// CRASH: terminating due to uncaught exception
#import <objc/NSObject.h>
#import <stdio.h>

int main(void)
{
    puts("buffered before the throw");
    @throw [NSObject new];
}
