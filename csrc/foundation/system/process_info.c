/* process_info.c: NSProcessInfo. Its instances hold nothing, and are all alike. */
#include "files.h"
#include "foundation/collections/list.h"
#include "foundation/support/fields.h"
#include "foundation/support/shared.h"
#include <Foundation/NSSystemDirectories.h>
#include <mach/mach_time.h>
#include <sched.h>
#include <sys/utsname.h>

OBJCRT_DECLARE_CLASS(NSProcessInfo);

struct version {
    NSInteger major, minor, patch;
};

static const struct version described_version = {__MAC_OS_X_VERSION_MAX_ALLOWED / 10000, 0, 0};
static char **argument_vector;
static id chosen_name; /* used under @synchronized on the class */

/* glibc gives these to the constructors of every image, however it is loaded. */
__attribute__((constructor)) static void note_arguments(int count, char **arguments)
{
    argument_vector = arguments;
}

static id process_shared(id cls, SEL cmd)
{
    static id shared;
    return shared_instance(&shared, OBJCRT_CLASS(NSProcessInfo));
}

static id process_arguments(id self, SEL cmd)
{
    static id known;
    if (__atomic_load_n(&known, __ATOMIC_ACQUIRE))
        return known;
    SYNCHRONIZED(OBJCRT_CLASS(NSProcessInfo));
    if (!known) {
        LIST(arguments);
        for (char **each = argument_vector; each && *each; each++)
            list_add(&arguments, string_from_system(*each));
        __atomic_store_n(&known, objcrt_array_new(list_objects(arguments), vector_count(arguments)),
                         __ATOMIC_RELEASE);
    }
    return known;
}

static id environment_new(void)
{
    LIST(names);
    LIST(values);
    for (char **each = environ; each && *each; each++) {
        const char *equals = strchr(*each, '=');
        id name = equals ? objcrt_string_new(*each, equals - *each) : nil;
        if (name) {
            list_adopt(&names, name);
            list_add(&values, string_from_system(equals + 1));
        }
    }
    return objcrt_dictionary_new(list_objects(values), list_objects(names), vector_count(names));
}

/* setenv gives each new value a new address, and never frees one, so addresses show any change. */
static id process_environment(id self, SEL cmd)
{
    static id known;
    static struct vector *addresses;
    SYNCHRONIZED(OBJCRT_CLASS(NSProcessInfo));
    char *const *now = environ ? environ : (char *const[]){NULL}, *const *then =
                                                                      vector_elements(addresses);
    size_t count = 0, known_count = vector_count(addresses);
#pragma GCC unroll 8
    for (; count < known_count; count++) {
        if (now[count] != then[count])
            break;
    }
    if (!known || count < known_count || now[count]) {
        while (now[count])
            count++;
        OBJCRT_OWNED id current = environment_new();
        objc_storeStrong(&known, current);
        vector_drop(&addresses);
        vector_append(&addresses, sizeof *now, now, count);
    }
    return objc_retainAutorelease(known);
}

static id process_name(id self, SEL cmd)
{
    SYNCHRONIZED(OBJCRT_CLASS(NSProcessInfo));
    return chosen_name ? objc_retainAutorelease(chosen_name)
                       : string_from_system(program_invocation_short_name);
}

static void process_set_name(id self, SEL cmd, id name)
{
    require_family(self, cmd, name, OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id copy = SEND(id, name, "copy");
    SYNCHRONIZED(OBJCRT_CLASS(NSProcessInfo));
    objc_storeStrong(&chosen_name, copy);
}

static int process_identifier(id self, SEL cmd)
{
    return getpid();
}

static id process_unique_string(id self, SEL cmd)
{
    uint16_t r[8];
    if (getentropy(r, sizeof r) != 0)
        raise_in(self, cmd, NSGenericException, "the system gave no random bytes");
    return objc_autorelease(
        objcrt_string_new_format("%04X%04X-%04X-%04X-%04X-%04X%04X%04X-%d-%016lX", r[0], r[1], r[2],
                                 r[3], r[4], r[5], r[6], r[7], getpid(), mach_absolute_time()));
}

static id process_host_name(id self, SEL cmd)
{
    struct utsname system;
    return string_from_system(uname(&system) == 0 ? system.nodename : "localhost");
}

static id process_user_name(id self, SEL cmd)
{
    return NSUserName();
}

static id process_full_user_name(id self, SEL cmd)
{
    return NSFullUserName();
}

static NSUInteger process_processors(id self, SEL cmd)
{
    return sysconf(_SC_NPROCESSORS_ONLN);
}

static NSUInteger process_active_processors(id self, SEL cmd)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (NSUInteger)CPU_COUNT(&allowed)
                                                               : process_processors(self, cmd);
}

static unsigned long long process_memory(id self, SEL cmd)
{
    return (unsigned long long)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

static double process_uptime(id self, SEL cmd)
{
    return (double)mach_absolute_time() / 1e9;
}

static struct version process_version(id self, SEL cmd)
{
    return described_version;
}

static id process_version_string(id self, SEL cmd)
{
    struct utsname system = {0};
    uname(&system);
    return objc_autorelease(objcrt_string_new_format(
        "Version %ld.0 (%s %s)", described_version.major, system.sysname, system.release));
}

static BOOL process_is_at_least(id self, SEL cmd, struct version wanted)
{
    struct version own = described_version;
    return (BOOL)(own.major != wanted.major   ? own.major > wanted.major
                  : own.minor != wanted.minor ? own.minor > wanted.minor
                                              : own.patch >= wanted.patch);
}

static id process_begin_activity(id self, SEL cmd, uint64_t options, id reason)
{
    return objc_autorelease(objc_alloc_init(OBJCRT_CLASS(NSObject)));
}

static void process_perform_activity(id self, SEL cmd, uint64_t options, id reason, id block)
{
    OBJCRT_CAST(void (*)(id), block_function(self, cmd, block))(block);
}

OBJCRT_DEFINE_CLASS(NSProcessInfo, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("environment", "@@:", process_environment),
         METHOD("arguments", "@@:", process_arguments),
         METHOD("processName", "@@:", process_name),
         METHOD("setProcessName:", "v@:@", process_set_name),
         METHOD("processIdentifier", "i@:", process_identifier, .leaf = true),
         METHOD("globallyUniqueString", "@@:", process_unique_string),
         METHOD("hostName", "@@:", process_host_name),
         METHOD("userName", "@@:", process_user_name),
         METHOD("fullUserName", "@@:", process_full_user_name),
         METHOD("processorCount", "Q@:", process_processors, .leaf = true),
         METHOD("activeProcessorCount", "Q@:", process_active_processors, .leaf = true),
         METHOD("physicalMemory", "Q@:", process_memory, .leaf = true),
         METHOD("systemUptime", "d@:", process_uptime, .leaf = true),
         METHOD("operatingSystemVersion", "{?=qqq}@:", process_version, .leaf = true),
         METHOD("operatingSystemVersionString", "@@:", process_version_string),
         METHOD("isOperatingSystemAtLeastVersion:", "c@:{?=qqq}", process_is_at_least, .leaf = true),
         METHOD("thermalState", "q@:", method_zero, .leaf = true),
         METHOD("isLowPowerModeEnabled", "c@:", method_zero, .leaf = true),
         METHOD("isMacCatalystApp", "c@:", method_zero, .leaf = true),
         METHOD("isiOSAppOnMac", "c@:", method_zero, .leaf = true),
         METHOD("disableSuddenTermination", "v@:", method_nothing, .leaf = true),
         METHOD("enableSuddenTermination", "v@:", method_nothing, .leaf = true),
         METHOD("disableAutomaticTermination:", "v@:@", method_nothing, .leaf = true),
         METHOD("enableAutomaticTermination:", "v@:@", method_nothing, .leaf = true),
         METHOD("beginActivityWithOptions:reason:", "@@:Q@", process_begin_activity),
         METHOD("endActivity:", "v@:@", method_nothing, .leaf = true),
         METHOD("performActivityWithOptions:reason:usingBlock:", "v@:Q@@?<v@?>", process_perform_activity)),
     .properties = OBJCRT_PROPERTIES(
         {"environment", "T@\"NSDictionary\",R,C"},
         {"arguments", "T@\"NSArray\",R,C"},
         {"processName", "T@\"NSString\",C"},
         {"processIdentifier", "Ti,R"},
         {"globallyUniqueString", "T@\"NSString\",R,C"},
         {"hostName", "T@\"NSString\",R,C"},
         {"userName", "T@\"NSString\",R,C"},
         {"fullUserName", "T@\"NSString\",R,C"},
         {"processorCount", "TQ,R"},
         {"activeProcessorCount", "TQ,R"},
         {"physicalMemory", "TQ,R"},
         {"systemUptime", "Td,R"},
         {"operatingSystemVersion", "T{?=qqq},R"},
         {"operatingSystemVersionString", "T@\"NSString\",R,C"},
         {"thermalState", "Tq,R"},
         {"lowPowerModeEnabled", "Tc,R,GisLowPowerModeEnabled"},
         {"macCatalystApp", "Tc,R,GisMacCatalystApp"},
         {"iOSAppOnMac", "Tc,R,GisiOSAppOnMac"})),
    (.methods = OBJCRT_METHODS(
         METHOD("processInfo", "@@:", process_shared)),
     .properties = OBJCRT_PROPERTIES(
         {"processInfo", "T@\"NSProcessInfo\",R,&"})));
