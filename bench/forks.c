/* forks COUNT THREADS: forks that many children in turn, which each start and join some threads. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *do_nothing(void *unused)
{
    return NULL;
}

int main(int argc, char **argv)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    for (int left = atoi(argv[1]), count = atoi(argv[2]); left > 0; left--) {
        if (fork() == 0) {
            pthread_t threads[count + 1];
            for (int i = 0; i < count; i++)
                pthread_create(&threads[i], NULL, do_nothing, NULL);
            for (int i = 0; i < count; i++)
                pthread_join(threads[i], NULL);
            _exit(EXIT_SUCCESS);
        }
        wait(NULL);
    }
}
