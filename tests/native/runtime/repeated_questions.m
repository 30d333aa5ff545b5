// MEMORY: mrc
// The runtime remembers its answers about classes. Each must follow every change all the same.
#include "check.h"
#include <objc/NSObject.h>
#include <objc/runtime.h>
#include <pthread.h>

#define TWICE(...)                                                                                 \
    for (int time = 0; time < 2; time++)                                                           \
    __VA_ARGS__

static long answer(id self, SEL cmd)
{
    return 1;
}

static Class new_class(Class superclass, const char *name)
{
    Class cls = objc_allocateClassPair(superclass, name, 0);
    objc_registerClassPair(cls);
    return cls;
}

static unsigned times_listed(Class cls)
{
    unsigned count, found = 0;
    Class *all = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++)
        found += all[i] == cls;
    CHECK(all[count] == Nil);
    free(all);
    return found;
}

static void one_buffer_holds_many_names(void)
{
    char name[200] = "";
    Class classes[sizeof name];
    for (size_t length = 1; length < sizeof name; length++) {
        name[length - 1] = 'Q';
        classes[length] = new_class([NSObject class], name);
    }
    for (size_t length = sizeof name - 1; length > 0; name[--length] = '\0')
        TWICE(CHECK(objc_getClass(name) == classes[length]));
    for (size_t length = 1; length < sizeof name; length++) {
        name[length - 1] = 'Q';
        TWICE(CHECK(objc_getClass(name) == classes[length]));
        name[length - 1] = 'R';
        CHECK(objc_getClass(name) == Nil);
        name[length - 1] = 'Q';
    }
}

static void members_come_and_go(void)
{
    SEL selector = sel_registerName("size");
    const char *name = "size";
    for (int life = 0; life < 3; life++) { /* which malloc gives the same addresses */
        Class parent = objc_allocateClassPair([NSObject class], "Parent", 0);
        TWICE(CHECK(!class_getInstanceVariable(parent, name) && !times_listed(parent)));
        CHECK(class_addIvar(parent, name, 8, 3, "q"));
        objc_registerClassPair(parent);
        Class child = new_class(parent, "Child");
        TWICE(CHECK(objc_getClass("Child") == child && times_listed(child) == 1));
        TWICE(CHECK_STR(ivar_getName(class_getInstanceVariable(child, name)), name));
        TWICE(CHECK(!class_getProperty(child, name) && !class_getInstanceMethod(child, selector)));

        CHECK(class_addProperty(parent, name, NULL, 0));
        TWICE(CHECK_STR(property_getName(class_getProperty(child, name)), name));
        class_addMethod(parent, selector, (IMP)answer, "q@:");
        Method inherited = class_getInstanceMethod(parent, selector);
        TWICE(CHECK(inherited && class_getInstanceMethod(child, selector) == inherited));
        class_addMethod(child, selector, (IMP)answer, "q@:");
        TWICE(CHECK(class_getInstanceMethod(child, selector) != inherited));

        objc_disposeClassPair(child);
        objc_disposeClassPair(parent);
        CHECK(objc_getClass("Child") == Nil && !times_listed(child));
    }
}

static void protocols_are_adopted_later(void)
{
    Class parent = new_class([NSObject class], "Adopter"), child = new_class(parent, "Heir");
    TWICE(CHECK(objc_getProtocol("Inner") == NULL));
    Protocol *inner = objc_allocateProtocol("Inner"), *outer = objc_allocateProtocol("Outer");
    objc_registerProtocol(inner);
    TWICE(CHECK(objc_getProtocol("Inner") == inner));
    class_addProtocol(parent, outer);
    TWICE(CHECK(![child conformsToProtocol:inner]));
    protocol_addProtocol(outer, inner);
    TWICE(CHECK([child conformsToProtocol:inner] && !class_conformsToProtocol(child, inner)));
    class_setSuperclass(child, [NSObject class]);
    TWICE(CHECK(![child conformsToProtocol:inner]));
}

/* More names than the runtime has room for, so that the threads overwrite each other's. */
enum { NAMES = 600 };
static char names[NAMES][16];
static Class named[NAMES];

static void *ask_for_each(void *unused)
{
    for (int i = 0; i < NAMES * 100; i++)
        CHECK(objc_getClass(names[i / 2 % NAMES]) == named[i / 2 % NAMES]);
    return NULL;
}

static void threads_ask_at_once(void)
{
    for (int i = 0; i < NAMES; i++) {
        snprintf(names[i], sizeof names[i], "Named%d", i);
        named[i] = new_class([NSObject class], names[i]);
    }
    pthread_t thread;
    pthread_create(&thread, NULL, ask_for_each, NULL);
    ask_for_each(NULL);
    pthread_join(thread, NULL);
}

int main(void)
{
    one_buffer_holds_many_names();
    members_come_and_go();
    protocols_are_adopted_later();
    threads_ask_at_once();
}
