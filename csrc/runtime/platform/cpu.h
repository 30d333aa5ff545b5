/* cpu.h: what the assembly needs to know about the processor that it runs on. */
#ifndef RUNTIME_CPU_H
#define RUNTIME_CPU_H

void cpu_inspect(void);

#endif
