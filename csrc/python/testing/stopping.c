/* stopping.c: stopping a thread that loops in compiled code.
 *
 * Nothing can unwind it, so it is put to sleep for good. That is safe only while it is in a user's
 * own image, where it holds neither the GIL nor a lock of the C library's. */
#include "python/testing/crew.h"

#include "scheduler/takeover.h"

#include <dlfcn.h>
#include <objcrt/platform.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

enum { MOST_TRIES = 200, TRY_MICROSECONDS = 1000 };

static uintptr_t seen_at;
static objcrt_extent users_image;
static bool is_parked;

static void on_signal(int number, siginfo_t *info, void *context)
{
#if defined(__x86_64__)
    uintptr_t place = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
#else
    uintptr_t place = ((ucontext_t *)context)->uc_mcontext.pc;
#endif
    __atomic_store_n(&seen_at, place, __ATOMIC_RELAXED);
    if (place < users_image.start || place >= users_image.end)
        return;
    __atomic_store_n(&is_parked, true, __ATOMIC_RELAXED);
    for (;;)
        pause();
}

static bool is_in_users_image(uintptr_t place)
{
    Dl_info image, own;
    void *handle =
        dladdr((void *)place, &image) ? dlopen(image.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    bool uses_runtime = handle && dlsym(handle, "objcrt_modes");
    if (handle)
        dlclose(handle);
    return uses_runtime && dladdr((void *)on_signal, &own) && image.dli_fbase != own.dli_fbase &&
           !strstr(image.dli_fname, "libobjcrt");
}

PyObject *stop_compiled_loop(PyObject *module, PyObject *thread_id)
{
    pid_t thread = (pid_t)PyLong_AsLong(thread_id);
    if (PyErr_Occurred())
        return NULL;
    /* The handler stays, since a signal may still be pending when this returns. */
    sigaction(SIGRTMAX - 1,
              &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
    is_parked = false;
    for (int i = 0; i < MOST_TRIES && !__atomic_load_n(&is_parked, __ATOMIC_RELAXED); i++) {
        if (!signal_thread(thread, SIGRTMAX - 1))
            break;
        usleep(TRY_MICROSECONDS);
        uintptr_t place = __atomic_load_n(&seen_at, __ATOMIC_RELAXED);
        if (!users_image.end && is_in_users_image(place))
            users_image = objcrt_image_extent((const void *)place);
    }
    users_image = (objcrt_extent){0};
    return PyBool_FromLong(is_parked);
}
