// Raising sends the exception's parts none of these messages. If it did, one that raises in its
// turn would recurse without end. MEMORY: mrc
#include "_support.h"
#import <Foundation/Foundation.h>

static void raise_broken(id self, SEL cmd)
{
    [self doesNotRecognizeSelector:cmd];
}

int main(void)
{
    const char *const names[] = {
        "copy",  "copyWithZone:",  "mutableCopy", "init",   "initWithName:reason:userInfo:",
        "class", "isKindOfClass:", "description", "length", "raise"};
    @autoreleasepool {
        NSArray *empty = [NSArray array];
        unsigned count;
        Class *classes = objc_copyClassList(&count);
        for (unsigned i = 0; i < count; i++)
            for (size_t j = 0; j < COUNT(names); j++)
                class_replaceMethod(classes[i], sel_registerName(names[j]), (IMP)raise_broken,
                                    "v@:");
        free(classes);
        CHECK_THROWS([empty objectAtIndex:3]);
        CHECK_THROWS([empty copy]);
    }
}
