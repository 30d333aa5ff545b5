/* snippet.h: what pyobjrt puts around the statements of a notebook's cell or of a pasted snippet.
 *
 * The statements become one function, so their variables are real locals, which blocks capture as
 * they would in any method. When the last statement has run, each variable is moved to the heap,
 * where later cells and Python find it. */
#ifndef OBJCRT_SNIPPET_H
#define OBJCRT_SNIPPET_H
#ifdef __OBJC__

#import <Foundation/Foundation.h>
#import <libkern/OSAtomic.h>
#import <malloc/malloc.h>
#import <objcrt/pending_work.h>
#import <objcrt/show.h>
#import <os/lock.h>

#define OBJCRT_SNIPPET_PRAGMA(text) _Pragma(#text)
#define OBJCRT_SNIPPET_ALLOW(warning) OBJCRT_SNIPPET_PRAGMA(clang diagnostic ignored warning)

/* Pasted from main or from a method, the statements may return a number or nothing. The value of
 * the last one is kept in an `auto` variable. */
#define OBJCRT_SNIPPET_BEGIN(name)                                                                 \
    OBJCRT_SNIPPET_ALLOW("-Wunknown-warning-option")                                               \
    OBJCRT_SNIPPET_ALLOW("-Wreturn-mismatch")                                                      \
    OBJCRT_SNIPPET_ALLOW("-Wreturn-type")                                                          \
    OBJCRT_SNIPPET_ALLOW("-Wauto-var-id")                                                          \
    __attribute__((used)) static int name(void)                                                    \
    {                                                                                              \
        __attribute__((unused)) SEL _cmd = @selector(viewDidLoad);
#define OBJCRT_SNIPPET_END                                                                         \
    return 0;                                                                                      \
    }

static inline int objcrt_snippet_run(int (*statements)(void))
{
    /* A thread that an earlier cell keeps alive for good must not hold up every later cell. */
    NSTimeInterval patience = objcrt_has_pending_work() ? 0.5 : 10;
    @autoreleasepool {
        statements();
    }
    objcrt_wait_for_pending_work(patience);
    return 0;
}

static inline void objcrt_snippet_print(id value)
{
    puts(value ? [value description].UTF8String : "nil");
}

/* pyobjrt/notebook/variables.py reads a table of these. */
typedef struct {
    void *address;
    const void *former_address;
    size_t size;
    const char *encoding;
} objcrt_snippet_variable;

#define OBJCRT_SNIPPET_RECORD(record, x, home)                                                     \
    ((record) = (objcrt_snippet_variable) {                                                        \
        (void *)(home), (const void *)&(x), sizeof(x), @encode(__typeof__(x))                      \
    })

static inline void *objcrt_snippet_move(void *variable, size_t size, size_t alignment)
{
    void *home = NULL;
    if (posix_memalign(&home, MAX(alignment, sizeof home), MAX(size, (size_t)1)) != 0)
        abort();
    memcpy(home, variable, size);
    memset(variable, 0, size); /* so that ARC releases nothing */
    return home;
}

#define OBJCRT_KEEP_GLOBAL(record, x) OBJCRT_SNIPPET_RECORD(record, x, &(x))

#define OBJCRT_KEEP_MOVED(record, x)                                                               \
    OBJCRT_SNIPPET_RECORD(record, x, objcrt_snippet_move((void *)&(x), sizeof(x), __alignof__(x)))

#define OBJCRT_KEEP_WEAK(record, x)                                                                \
    do {                                                                                           \
        __weak id *pyobjrt_home = (__weak id *)calloc(1, sizeof(id));                              \
        *pyobjrt_home = (x);                                                                       \
        OBJCRT_SNIPPET_RECORD(record, x, pyobjrt_home);                                            \
    } while (0)

/* Copying a block that uses a __block variable moves the variable, and the copy is never freed. */
#define OBJCRT_KEEP_SHARED(record, x)                                                              \
    do {                                                                                           \
        (void)_Block_copy((__bridge const void *)^{                                                \
            (void)(x);                                                                             \
        });                                                                                        \
        OBJCRT_KEEP_GLOBAL(record, x);                                                             \
    } while (0)

/* Without ARC, a block may still be on the stack. */
#define OBJCRT_KEEP_BLOCK(record, x)                                                               \
    do {                                                                                           \
        *(void **)&(x) = _Block_copy(*(void **)&(x));                                              \
        OBJCRT_KEEP_MOVED(record, x);                                                              \
    } while (0)

#ifdef __cplusplus
#define OBJCRT_KEEP_CXX(record, x)                                                                 \
    OBJCRT_SNIPPET_RECORD(record, x, new decltype(x)(static_cast<decltype(x) &&>(x)))
#endif

#endif
#endif
