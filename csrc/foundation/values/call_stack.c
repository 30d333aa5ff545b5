#include "call_stack.h"

#include "foundation/collections/list.h"
#include <dlfcn.h>
#include <objcrt/fault.h>
#include <objcrt/table.h>
#include <unwind.h>

OBJCRT_DECLARE_CLASS(NSThread);

/* This bounds what a throw costs in a deep recursion. */
enum { MAX_FRAMES = 128 };

struct call_stack {
    size_t count;
    char *addresses[];
};

struct walk {
    const void *first;
    bool ends_at_host, follows_catch_frame;
    size_t count;
    char *addresses[MAX_FRAMES];
};

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *context)
{
    struct walk *walk = context;
    char *address = (char *)_Unwind_GetIP(frame);
    if (walk->follows_catch_frame && !is_in_this_image(address))
        return _URC_END_OF_STACK;
    walk->follows_catch_frame =
        walk->ends_at_host && _Unwind_GetRegionStart(frame) == (uintptr_t)objcrt_try;
    if (address && (walk->count || address == walk->first))
        walk->addresses[walk->count++] = address;
    return walk->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct call_stack *call_stack_copy(const void *first, bool ends_at_host)
{
    struct walk walk = {.first = first, .ends_at_host = ends_at_host};
    _Unwind_Backtrace(note_frame, &walk);
    struct call_stack *stack = malloc(sizeof *stack + walk.count * sizeof(char *));
    if (stack) {
        stack->count = walk.count;
        memcpy(stack->addresses, walk.addresses, walk.count * sizeof(char *));
    }
    return stack;
}

id call_stack_addresses(const struct call_stack *stack)
{
    LIST(numbers);
    for (size_t i = 0; stack && i < stack->count; i++)
        list_adopt(&numbers, objcrt_number_new('Q', &stack->addresses[i]));
    return stack ? array_from_list(numbers) : nil;
}

/* A function that is on the stack, and the method that it implements, if any. */
struct function {
    const void *start;
    Class cls;
    SEL selector;
};

static void find_methods_in(Class cls, const objcrt_table *functions)
{
    unsigned count = 0;
    FREED Method *methods = class_copyMethodList(cls, &count);
    for (unsigned i = 0; i < count; i++) {
        const void *start = (const void *)method_getImplementation(methods[i]);
        struct function *function = objcrt_table_find(functions, start, sizeof *function);
        if (function && !function->cls)
            *function = (struct function){start, cls, method_getName(methods[i])};
    }
}

/* Methods have no dynamic symbols, so the runtime is asked for their names. */
static void find_methods(const objcrt_table *functions)
{
    unsigned count = 0;
    FREED Class *classes = objc_copyClassList(&count);
    for (unsigned i = 0; i < count; i++) {
        find_methods_in(classes[i], functions);
        find_methods_in(object_getClass((id)classes[i]), functions);
    }
}

/* As on Darwin, a function with no known name is given as an offset into its image. */
static id new_line(size_t index, const char *address, const struct function *function)
{
    Dl_info place = {0};
    dladdr(address - 1, &place);
    const char *image = place.dli_fname ? basename(place.dli_fname) : "???";
    const char *start = place.dli_sname ? place.dli_saddr : place.dli_fbase;
    OBJCRT_OWNED id symbol = nil;
    if (function && function->cls) {
        start = function->start;
        symbol =
            objcrt_string_new_format("%c[%s %s]", class_isMetaClass(function->cls) ? '+' : '-',
                                     class_getName(function->cls), sel_getName(function->selector));
    } else {
        symbol = objcrt_string_new_format("%s", place.dli_sname ? place.dli_sname : image);
    }
    return objcrt_string_new_format("%-4zu%-35.35s 0x%016lx %@ + %lu", index, image,
                                    (uintptr_t)address, symbol,
                                    (uintptr_t)address - (uintptr_t)start);
}

id call_stack_symbols(const struct call_stack *stack)
{
    if (!stack)
        return nil;
    const void *starts[MAX_FRAMES];
    OBJCRT_CLEANUP(objcrt_table_destroy) objcrt_table functions = {0};
    for (size_t i = 0; i < stack->count; i++) {
        starts[i] = _Unwind_FindEnclosingFunction(stack->addresses[i]);
        if (starts[i])
            objcrt_table_find_or_add(&functions, starts[i], sizeof(struct function));
    }
    find_methods(&functions);
    LIST(lines);
    for (size_t i = 0; i < stack->count; i++)
        list_adopt(&lines,
                   new_line(i, stack->addresses[i],
                            objcrt_table_find(&functions, starts[i], sizeof(struct function))));
    return array_from_list(lines);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not know that FREED frees. */
static id thread_addresses(id cls, SEL cmd)
{
    FREED struct call_stack *stack = call_stack_copy(__builtin_return_address(0), false);
    return call_stack_addresses(stack);
}

static id thread_symbols(id cls, SEL cmd)
{
    FREED struct call_stack *stack = call_stack_copy(__builtin_return_address(0), false);
    return call_stack_symbols(stack);
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

OBJCRT_DEFINE_CATEGORY(NSThread, NSCallStack,
    .class_methods = OBJCRT_METHODS(
        METHOD("callStackReturnAddresses", "@@:", thread_addresses),
        METHOD("callStackSymbols", "@@:", thread_symbols)),
    .class_properties = OBJCRT_PROPERTIES(
        {"callStackReturnAddresses", "T@\"NSArray\",R,C"},
        {"callStackSymbols", "T@\"NSArray\",R,C"}));
