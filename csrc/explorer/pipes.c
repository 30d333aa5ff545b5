/* pipes.c: what a thread did before it wrote to a pipe or socket happens before a later read.
 *
 * Which descriptor is the other end is not known, so all of them count as one. */
#include "explorer/explorer.h"

#include <errno.h>
#include <objcrt/thread_sanitizer.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static const char all_pipes;

static bool joins_threads(int descriptor)
{
    const struct player *self = scheduled_thread();
    int saved_errno = errno;
    struct stat status;
    bool is_pipe = self && self->run->thread_count > 1 && fstat(descriptor, &status) == 0 &&
                   (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
    errno = saved_errno;
    return is_pipe;
}

static void will_send(int descriptor)
{
    if (joins_threads(descriptor))
        objcrt_happens_before(&all_pipes);
}

static ssize_t did_receive(int descriptor, ssize_t count)
{
    if (count > 0 && joins_threads(descriptor))
        objcrt_happens_after(&all_pipes);
    return count;
}

static ssize_t scheduled_write(int descriptor, const void *bytes, size_t size)
{
    will_send(descriptor);
    return write(descriptor, bytes, size);
}

static ssize_t scheduled_send(int descriptor, const void *bytes, size_t size, int flags)
{
    will_send(descriptor);
    return send(descriptor, bytes, size, flags);
}

static ssize_t scheduled_read(int descriptor, void *bytes, size_t size)
{
    return did_receive(descriptor, read(descriptor, bytes, size));
}

static ssize_t scheduled_recv(int descriptor, void *bytes, size_t size, int flags)
{
    return did_receive(descriptor, recv(descriptor, bytes, size, flags));
}

const struct stand_in pipe_stand_ins[] = {
    STAND_IN(write), STAND_IN(send), STAND_IN(read), STAND_IN(recv), {0}};
