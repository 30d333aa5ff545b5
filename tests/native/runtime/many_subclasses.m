// MEMORY: mrc
// Above many classes, a change to a method visits only the caches that hold its selector. Random
// changes, sends, seals and disposals must leave every send agreeing with a search.
#include "check.h"
#include <objc/NSObject.h>
#include <objc/message.h>
#include <objc/runtime.h>
#include <objcrt/check.h>
#include <objcrt/lookup.h>

enum { FAMILIES = 3, CLASSES = 150, SELECTORS = 12, STEPS = 20000 };

static long zero(id self, SEL cmd)
{
    return 0;
}
static long one(id self, SEL cmd)
{
    return 1;
}
static long two(id self, SEL cmd)
{
    return 2;
}
static const IMP imps[] = {(IMP)zero, (IMP)one, (IMP)two};

static Class new_class(Class superclass)
{
    static int serial;
    char name[32];
    snprintf(name, sizeof name, "Made%d", serial++);
    Class cls = objc_allocateClassPair(superclass, name, 0);
    objc_registerClassPair(cls);
    return cls;
}

int main(void)
{
    Class top = new_class([NSObject class]), parents[FAMILIES];
    SEL selectors[SELECTORS];
    id objects[CLASSES];
    for (int i = 0; i < SELECTORS; i++) {
        selectors[i] = sel_registerName((char[]){'s', 'a' + i, '\0'});
        class_addMethod(top, selectors[i], imps[0], "q@:");
    }
    for (int i = 0; i < FAMILIES; i++)
        parents[i] = new_class(top);
    for (int i = 0; i < CLASSES; i++)
        objects[i] = [new_class(parents[i % FAMILIES]) new];

    srandom(1);
    for (int step = 0; step < STEPS; step++) {
        id *object = &objects[random() % CLASSES];
        Class cls = object_getClass(*object);
        SEL selector = selectors[random() % SELECTORS];
        IMP imp = imps[random() % 3];
        long choice = step < 1000 ? 10 + random() % 90 : random() % 100;
        if (choice < 2) {
            class_replaceMethod(top, selector, imp, "q@:");
        } else if (choice < 5) {
            method_setImplementation(class_getInstanceMethod(cls, selector), imp);
        } else if (choice == 5) {
            class_replaceMethod(step % 10 ? cls : class_getSuperclass(cls), selector, imp, "q@:");
        } else if (choice < 10) {
            [*object release];
            objc_disposeClassPair(cls);
            *object = [new_class(parents[step % FAMILIES]) new];
        } else if (choice == 10 && step % 10 == 0) {
            CHECK(objcrt_class_seal(cls));
        } else {
            long sent = ((long (*)(id, SEL))objc_msgSend)(*object, selector);
            CHECK(imps[sent] == method_getImplementation(class_getInstanceMethod(cls, selector)));
        }
        if (step % 2000 == 0)
            CHECK_EQ(objcrt_check(NULL, NULL), 0);
    }
    for (int i = 0; i < CLASSES; i++)
        [objects[i] release];
}
