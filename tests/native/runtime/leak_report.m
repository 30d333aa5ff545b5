// OBJC_DEBUG_LEAKS=FATAL fails a program that would have passed, and loses none of its output.
// MEMORY: mrc
// ENV: OBJC_DEBUG_LEAKS=FATAL GLIBC_TUNABLES=glibc.malloc.tcache_count=0
// OUTPUT: LEAKS: 1 cause
// OUTPUT: A missing release leaks 1 NSObject
// OUTPUT: LEAKS: none
#include "_support.h"

static id volatile singleton;

/* The leak is meant, and LeakSanitizer would exit with a status of its own. */
int __lsan_is_turned_off(void)
{
    return singleton != nil;
}

/* On a thread of its own, since a stale word on a live stack could hide the leak. */
static void *leak(void *unused)
{
    singleton = [NSObject new];
    [NSObject new];
    return NULL;
}

static int status_after_leaking(int status, FILE *file)
{
    if (fork() == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, leak, NULL);
        pthread_join(thread, NULL);
        fputs("buffered", file);
        exit(status);
    }
    wait(&status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int main(void)
{
    FILE *file = tmpfile();
    CHECK_EQ(status_after_leaking(0, file), 23);
    CHECK_EQ(status_after_leaking(5, file), 5);
    CHECK_EQ(lseek(fileno(file), 0, SEEK_END), 2 * strlen("buffered"));
    fclose(file);
}
