/* cxx_abi.h: the parts of libstdc++'s Itanium C++ ABI that exceptions are built on. */
#ifndef RUNTIME_CXX_ABI_H
#define RUNTIME_CXX_ABI_H

#include <stddef.h>
#include <unwind.h>

#pragma GCC visibility push(default)

/* std::type_info */
struct cxx_type_info {
    const void *vtable;
    const char *name;
};

void *__cxa_allocate_exception(size_t size);
void __cxa_throw(void *thrown, void *type, void (*destroy)(void *));
void __cxa_rethrow(void) __attribute__((noreturn));
void *__cxa_begin_catch(void *unwind_exception);
void __cxa_end_catch(void);
struct cxx_type_info *__cxa_current_exception_type(void);
_Unwind_Reason_Code __gxx_personality_v0(int version, _Unwind_Action actions,
                                         _Unwind_Exception_Class, struct _Unwind_Exception *,
                                         struct _Unwind_Context *);

typedef void (*cxx_terminate_handler)(void);
cxx_terminate_handler cxx_set_terminate(cxx_terminate_handler) __asm__("_ZSt13set_terminatePFvvE");
void cxx_terminate(void) __asm__("_ZSt9terminatev") __attribute__((noreturn));

#pragma GCC visibility pop

/* "GNUCC++" and one more byte. */
static inline _Bool cxx_is_native(const struct _Unwind_Exception *exception)
{
    return exception->exception_class >> 8 == 0x474e5543432b2b;
}

#endif
