// Constants that hold each other by association, and an object each.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>
int main(void)
{
    static char next, payload;
    id constants[] = {@"first constant", @"second constant"};
    for (int i = 0; i < 2; i++) {
        objc_setAssociatedObject(constants[i], &next, constants[!i], OBJC_ASSOCIATION_RETAIN);
        objc_setAssociatedObject(constants[i], &payload, [NSObject new], OBJC_ASSOCIATION_RETAIN);
    }
}
