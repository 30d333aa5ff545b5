/* start.c: linked into every image, to announce it to the runtime before its other constructors.
 *
 * The linker defines each section's bounds; those of an empty section are equal. */
#include <objcrt/abi.h>
#include <objcrt/thread_sanitizer.h>

#define LOCAL_IF_PRESENT __attribute__((weak, visibility("hidden")))

#define DECLARE_BOUNDS(name)                                                                       \
    extern void *__start_objc_##name[] LOCAL_IF_PRESENT, *__stop_objc_##name[] LOCAL_IF_PRESENT;
OBJCRT_SECTIONS(DECLARE_BOUNDS)

/* GNU ld lists even hidden bounds among a library's dynamic symbols, and if two libraries on its
 * command line have a section that this image lacks, the link fails. So none is lacking. */
#define EMPTY_SECTION(name) __asm__(".pushsection objc_" #name ",\"a\",%progbits\n.popsection");
OBJCRT_SECTIONS(EMPTY_SECTION)

extern const char __ehdr_start[] __attribute__((visibility("hidden")));

static void announce(void)
{
#define BOUNDS(name) .name = {__start_objc_##name, __stop_objc_##name},
    objcrt_image_announce(&(struct objcrt_image_record){
        .layout_version = OBJCRT_LAYOUT_VERSION, .header = __ehdr_start, OBJCRT_SECTIONS(BOUNDS)});
}

/* After the sanitizers, which use priorities up to 99, and before programs, which start at 101. */
__attribute__((section(".init_array.00100"),
               used)) static void (*const first_constructor)(void) = announce;

#if !OBJCRT_UNDER_TSAN
/* ThreadSanitizer sees the calls that these libraries make to free and memcpy, but not the atomic
 * operations that make them safe. It looks for this function in the executable alone. */
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libobjcrt.so\n"
           "called_from_lib:libobjcrt-foundation.so\n"
           "called_from_lib:libicuuc\n"
           "called_from_lib:libicui18n\n";
}
#endif
