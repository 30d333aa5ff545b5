#include "reporter.h"
#include "driver.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static int channel = -1;
static pthread_mutex_t event_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic unsigned issue_count;

/* Events. Fields are written with no allocation, since a crash may have damaged the heap. */

static void put_bytes(const char *bytes, size_t length)
{
    for (ssize_t sent; length > 0; bytes += sent, length -= (size_t)sent) {
        if ((sent = send(channel, bytes, length, MSG_NOSIGNAL)) < 0)
            _exit(EXIT_FAILURE); /* the runner has gone */
    }
}

static void put(const char *text)
{
    put_bytes(text, strlen(text) + 1);
}

static void put_number(uintptr_t number)
{
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, "%lu", number);
    put(text);
}

static void put_frames(void *const *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Dl_info place;
        const uintptr_t *load_bias; /* the first field of a link map */
        if (dladdr1(frames[i], &place, (void **)&load_bias, RTLD_DL_LINKMAP)) {
            put(place.dli_fname);
            put_number((uintptr_t)frames[i] - *load_bias);
        }
    }
}

static void event_end(int *unused)
{
    put_bytes("\xff", 1);
    pthread_mutex_unlock(&event_lock);
}

#define EVENT(name)                                                                                \
    OBJCRT_CLEANUP(event_end) int event = pthread_mutex_lock(&event_lock);                         \
    put(name)

/* It lasts as long as the pool. A NUL would end the field early, so it is shown. */
static const char *c_string(id object)
{
    id text = object ? FORMAT("%@", object) : TEXT("");
    text =
        SEND(id, text, "stringByReplacingOccurrencesOfString:withString:", TEXT("\0"), TEXT("\\0"));
    OBJCRT_UTF8(utf8, text);
    return SEND(const char *, objc_autorelease(objcrt_data_new(utf8.bytes, utf8.length + 1)),
                "bytes");
}

void report_test(id suite, id test)
{
    const char *suite_name = c_string(SEND(id, suite, "name"));
    const char *name = c_string(SEND(id, test, "name"));
    SEL selector =
        SEND(SEL, IS_A(test, XCTestCase) ? SEND(id, test, "invocation") : nil, "selector");
    EVENT("test");
    put(suite_name);
    put(object_getClassName(test));
    put(name);
    put(sel_getName(selector));
}

void report_ready(void)
{
    fflush(NULL);
    EVENT("ready");
}

void report_time_allowance(double seconds)
{
    if (channel >= 0 && seconds > 0) {
        EVENT("allow");
        put_number(seconds < UINT32_MAX ? (uintptr_t)seconds + 1 : UINT32_MAX);
    }
}

static void report_with_place(const char *kind, id test, id issue)
{
    issue_facts facts = issue_read(issue);
    const char *description = c_string(facts.description), *file = c_string(facts.file);
    if (channel < 0) {
        printf("%s:%lu: %s: %s : %s\n", facts.file ? file : "<unknown>", facts.line, kind,
               c_string(SEND(id, test, "name")), description);
        return;
    }
    void *frames[MAX_FRAMES];
    size_t count = issue_call_stack(issue, frames);
    EVENT(kind);
    put(description);
    put(file);
    put_number(facts.line);
    put_frames(frames, count);
}

void report_issue(id test, id issue)
{
    if (!test || driver_knows(test)) {
        issue_count++;
        report_with_place("error", test, issue);
    }
}

void report_skip(id test, id skip)
{
    if (!IS_A(test, XCTestSuite) && driver_knows(test))
        report_with_place("skip", test, skip);
}

void report_expected_failure(id test, id reason)
{
    const char *text = c_string(reason);
    if (channel >= 0 && driver_knows(test)) {
        EVENT("expected");
        put(text);
    }
}

unsigned reported_issue_count(void)
{
    return issue_count;
}

/* Crashes and hangs. For a hang, the runner sends SIGQUIT to each thread in turn. */

static void report_stack(int signal)
{
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    enum { HANDLER_FRAMES = 2, PATIENCE = 1000, PAUSE_MICROSECONDS = 1000 };
    /* This very thread may hold the lock, so it does not wait for ever. */
    for (int tries = 0; pthread_mutex_trylock(&event_lock) != 0 && tries < PATIENCE; tries++)
        usleep(PAUSE_MICROSECONDS);
    put("stack");
    put_number((uintptr_t)signal);
    if (count > HANDLER_FRAMES) {
        /* The others are return addresses, from which the runner steps back. */
        frames[HANDLER_FRAMES] = (char *)frames[HANDLER_FRAMES] + 1;
        put_frames(frames + HANDLER_FRAMES, (size_t)count - HANDLER_FRAMES);
    }
    put_bytes("\xff", 1);
    if (signal != SIGQUIT)
        _exit(EXIT_FAILURE);
    pthread_mutex_unlock(&event_lock);
}

static void catch_signals(void)
{
    static char spare_stack[128 * 1024]; /* for a stack overflow */
    stack_t current;
    sigaltstack(NULL, &current);
    if (current.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    backtrace((void *[1]){0}, 1); /* its first call loads the unwinder */

    const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGQUIT};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
            continue; /* a sanitizer has more to say */
        action =
            (struct sigaction){.sa_handler = report_stack, .sa_flags = SA_ONSTACK | SA_RESTART};
        sigaction(signals[i], &action, NULL);
    }
}

/* Before +load and constructors, since they can crash and hang too. */
__attribute__((constructor)) static void open_channel(void)
{
    const char *number = getenv("PYOBJRT_XCTEST_CHANNEL");
    if (!number)
        return;
    channel = (int)strtol(number, NULL, 10);
    unsetenv("PYOBJRT_XCTEST_CHANNEL");
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    catch_signals();
}

int reporter_start(void)
{
    setvbuf(stdout, NULL, _IONBF, 0); /* or a crash would lose what was printed */
    return channel;
}
