/* What the runtime's tests share: a log of events, threads, fatal errors and a counted class. */
#ifndef RUNTIME_SUPPORT_H
#define RUNTIME_SUPPORT_H

#include "check.h"
#include <objc/objc-internal.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma clang diagnostic ignored "-Wcast-of-sel-type"
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#pragma clang diagnostic ignored "-Wincomplete-implementation"
#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define INCREMENT(counter) __atomic_add_fetch(&(counter), 1, __ATOMIC_SEQ_CST)
#define READ(counter) __atomic_load_n(&(counter), __ATOMIC_SEQ_CST)

#define WAIT_UNTIL(condition)                                                                      \
    while (!(condition))                                                                           \
    sched_yield()

/* Sends a message that the compiler may not see, or would turn into a call. */
#define SEND(result, receiver, name)                                                               \
    ((result(*)(id, SEL))objc_msgSend)((receiver), sel_registerName(name))

static char event_log[4096];

static inline void note(const char *event)
{
    size_t used = strlen(event_log);
    snprintf(event_log + used, sizeof event_log - used, "%s%s", used ? " " : "", event);
}

/* Checks what was noted since the last check. */
#define CHECK_LOG(expected) (CHECK_STR(event_log, expected), (void)(event_log[0] = 0))

struct job {
    __unsafe_unretained void (^body)(int index);
    int index;
    pthread_t thread;
};

static inline void *run_job(void *argument)
{
    struct job *job = (struct job *)argument;
    job->body(job->index);
    return NULL;
}

static inline void on_threads(int count, void (^body)(int index))
{
    struct job jobs[8];
    for (int i = 0; i < count; i++) {
        jobs[i].body = body;
        jobs[i].index = i;
        CHECK_EQ(pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]), 0);
    }
    for (int i = 0; i < count; i++)
        pthread_join(jobs[i].thread, NULL);
}

/* Runs the body in a child. It must print the text, and end by that signal or, given 0, return. */
static inline void expect_in_child(int ending, const char *text, void (^body)(void))
{
    FILE *capture = tmpfile();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        struct rlimit no_core = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        dup2(fileno(capture), STDERR_FILENO);
        alarm(60);
        body();
        _exit(0);
    }
    int status;
    char output[4096] = "";
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK(pread(fileno(capture), output, sizeof output - 1, 0) >= 0);
    fclose(capture);
    bool ended_so = ending ? WIFSIGNALED(status) && WTERMSIG(status) == ending : status == 0;
    if (!ended_so || !strstr(output, text))
        CHECK_FAIL("expected signal %d and \"%s\", got status %#x and:\n%s", ending, text, status,
                   output);
}

#define CHECK_FATAL(text, ...)                                                                     \
    expect_in_child(SIGABRT, text, ^{                                                              \
        __VA_ARGS__;                                                                               \
    })
#define CHECK_WARNS(text, ...)                                                                     \
    expect_in_child(0, text, ^{                                                                    \
        __VA_ARGS__;                                                                               \
    })

static long live_count;

/* Counts its live instances, and can run a block as it dies. */
@interface Counted : NSObject {
  @public
    void (^last_words)(__unsafe_unretained id dying);
}
@end

@implementation Counted
- (instancetype)init
{
    INCREMENT(live_count);
    return [super init];
}

- (id)copyWithZone:(struct _NSZone *)zone
{
    return [Counted new];
}

- (void)dealloc
{
    if (last_words)
        last_words(self);
    __atomic_sub_fetch(&live_count, 1, __ATOMIC_SEQ_CST);
#if !__has_feature(objc_arc)
    [last_words release];
    [super dealloc];
#endif
}
@end

static inline NS_RETURNS_RETAINED Counted *
new_with_last_words(void (^words)(__unsafe_unretained id))
{
    Counted *object = [Counted new];
    object->last_words = [words copy];
    return object;
}

#endif
