// Selectors from two runs of addresses stay cached, and near at hand, however the runs overlap.
// MEMORY: mrc
// EXCEPT: tsan -- senders are shown no buckets
#include "_support.h"
#include <objcrt/layouts.h>

enum { METHODS = 1400 };

static long cached(id self, SEL cmd)
{
    return 1;
}

static long uncached(id self, SEL cmd)
{
    return 0;
}

static SEL fresh_selector(void)
{
    static int serial;
    char name[16];
    snprintf(name, sizeof name, "m%d", serial++);
    return sel_registerName(name);
}

/* As cache.h describes a probe. */
static size_t probes_for(const struct objc_class *cls, SEL selector)
{
    const struct objcrt_bucket *buckets = (void *)((uintptr_t)cls->cache << 16 >> 16);
    size_t index = (uintptr_t)selector / 16 & cls->mask, step = (cls->mask + 1) * 618 / 1000 | 1;
    if (buckets[index].selector == selector || buckets[index + 1].selector == selector)
        return buckets[index].selector == selector ? 1 : 2;
    size_t probes = 2;
    for (; buckets[index].selector != selector; probes++)
        index = (index + step) & cls->mask;
    return probes;
}

static long send_all(id object, const SEL *selectors)
{
    long total = 0;
    for (int i = 0; i < METHODS; i++)
        total += ((long (*)(id, SEL))objc_msgSend)(object, selectors[i]);
    return total;
}

int main(void)
{
    for (int gap = 0; gap < 2048; gap += 256) {
        Class cls = objc_allocateClassPair([NSObject class], "Wide", 0);
        objc_registerClassPair(cls);
        SEL selectors[METHODS];
        for (int i = 0; i < METHODS; i++) {
            for (int j = 0; i == METHODS / 2 && j < gap; j++)
                fresh_selector();
            class_addMethod(cls, selectors[i] = fresh_selector(), (IMP)cached, "q@:");
        }
        id object = [cls new];
        for (int round = 0; round < 4; round++)
            send_all(object, selectors);

        size_t probes = 0;
        for (int i = 0; i < METHODS; i++) {
            _method_setImplementationRawUnsafe(class_getInstanceMethod(cls, selectors[i]),
                                               (IMP)uncached);
            probes += probes_for((struct objc_class *)cls, selectors[i]);
        }
        CHECK_EQ(send_all(object, selectors), METHODS);
        CHECK(probes < 4 * METHODS);
        [object release];
        objc_disposeClassPair(cls);
    }
}
