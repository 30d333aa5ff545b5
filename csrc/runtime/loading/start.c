/* start.c: what happens once, before the first image is read. */
#include "runtime/debug/options.h"
#include "runtime/loading/image.h"
#include "runtime/memory/isa.h"
#include "runtime/memory/weak.h"
#include "runtime/platform/cpu.h"
#include "runtime/threads/fork.h"
#include <objcrt/instances.h>

void runtime_start(void)
{
    options_read();
    cpu_inspect();
    threads_start();
    class_names_start();
    tagged_pointers_start();
    fork_install_handlers();
    objcrt_set_zombies(option_from_environment("NSZombieEnabled"));
    if (options.DEBUG_INSTANCES)
        objcrt_track_instances();
    if (options.DEBUG_SCAN_WEAK_TABLES)
        weak_start_background_scan();
}
