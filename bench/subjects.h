/* subjects.h: classes that both native.m and sends.m time. */
#ifndef BENCH_SUBJECTS_H
#define BENCH_SUBJECTS_H

#include "root.h"
#include <stdio.h>

static Class make_class(Class superclass)
{
    static int serial;
    char name[32];
    snprintf(name, sizeof name, "Made%d", serial++);
    Class cls = objc_allocateClassPair(superclass, name, 0);
    objc_registerClassPair(cls);
    return cls;
}

// Each selector has its own function, so that the jump to it is as hard to predict as in real code.
// clang-format off
#define TEN(X, p) X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7) X(p##8) X(p##9)
#define HUNDRED(X, p) TEN(X, p##0) TEN(X, p##1) TEN(X, p##2) TEN(X, p##3) TEN(X, p##4) \
                      TEN(X, p##5) TEN(X, p##6) TEN(X, p##7) TEN(X, p##8) TEN(X, p##9)
#define THOUSAND(X) HUNDRED(X, a) HUNDRED(X, b) HUNDRED(X, c) HUNDRED(X, d) HUNDRED(X, e) \
                    HUNDRED(X, f) HUNDRED(X, g) HUNDRED(X, h) HUNDRED(X, j) HUNDRED(X, k)
#define DEFINE(name) - (long)name { return __COUNTER__; }
// clang-format on
#define SEND(name) KEEP([o name]);
@interface Wide : NSObject
@end
@implementation Wide
THOUSAND(DEFINE)
@end

#endif
