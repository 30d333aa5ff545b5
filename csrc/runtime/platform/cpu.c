#include "runtime/platform/cpu.h"

#ifdef __x86_64__
#include "asm/layout.h"
#include <cpuid.h>

int cpu_vector_mode = VECTORS_ARE_SSE;

enum { XSAVE_LEAF = 0xd, CAN_TELL_STATE_IN_USE = 1 << 2, SSE_AND_AVX_STATE = 6 };

void cpu_inspect(void)
{
    unsigned eax, ebx, ecx, edx;
    __cpuid(1, eax, ebx, ecx, edx);
    if (!(ecx & bit_OSXSAVE) || !(ecx & bit_AVX))
        return;
    __asm__("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    if ((eax & SSE_AND_AVX_STATE) != SSE_AND_AVX_STATE)
        return;
    __cpuid_count(XSAVE_LEAF, 1, eax, ebx, ecx, edx);
    cpu_vector_mode = eax & CAN_TELL_STATE_IN_USE ? VECTORS_ASK_CPU : VECTORS_ARE_AVX;
}
#else
void cpu_inspect(void) {}
#endif
