#include "runtime/heap/users_code.h"

#include "runtime/platform/process_memory.h"
#include <objcrt/heap.h>
#include <pthread.h>
#include <unwind.h>

/* A search for users' frames gives up here, so that it costs little under deep recursion. */
enum { MOST_FRAMES = 64 };

static extent_vector built_in;

image_kind image_kind_of(const char *name)
{
    static const struct {
        const char *prefix;
        image_kind kind;
    } known[] = {{"libobjcrt.", IMAGE_OWNING_NOTHING},
                 {"libobjcrt-fuzzer.", IMAGE_OWNING_NOTHING},
                 {"libobjcrt-", IMAGE_BUILT_IN},
                 {"libXCTest.", IMAGE_BUILT_IN},
                 {"libc.", IMAGE_BUILT_IN},
                 {"libstdc++.", IMAGE_BUILT_IN},
                 {"libgcc_s.", IMAGE_OWNING_NOTHING},
                 {"libffi", IMAGE_OWNING_NOTHING},
                 {"libicu", IMAGE_OWNING_NOTHING},
                 {"ld-linux", IMAGE_OWNING_NOTHING},
                 {"_core.", IMAGE_OWNING_NOTHING}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strncmp(name, known[i].prefix, strlen(known[i].prefix)) == 0)
            return known[i].kind;
    return IMAGE_OF_USER;
}

static void note_segment(const struct segment *segment, void *unused)
{
    if (image_kind_of(segment->image_name) != IMAGE_OF_USER && !segment->is_thread_local)
        vector_push(&built_in, segment->extent);
}

static void find_built_in(void)
{
    vector_push(&built_in, platform_entry_code());
    platform_each_segment(note_segment, NULL);
}

void users_code_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_built_in);
}

bool is_built_in_address(const void *address)
{
    for (size_t i = 0; i < built_in.count; i++)
        if (extent_holds(built_in.items[i], address))
            return true;
    return false;
}

struct search {
    struct callers callers;
    size_t found, wanted, depth;
};

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *context)
{
    struct search *search = context;
    const void *address = (const void *)_Unwind_GetIP(frame);
    if (address && !is_built_in_address(address))
        search->callers.at[search->found++] = address;
    bool is_done = search->found == search->wanted || ++search->depth == MOST_FRAMES;
    return is_done ? _URC_END_OF_STACK : _URC_NO_REASON;
}

struct callers users_callers(size_t wanted)
{
    struct search search = {.wanted = wanted};
    _Unwind_Backtrace(note_frame, &search);
    return search.callers;
}

const void *objcrt_users_caller(void)
{
    users_code_prepare();
    return users_callers(1).at[0];
}
