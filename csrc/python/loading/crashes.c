/* crashes.c: turns a crash in a notebook's own code into an exception.
 *
 * The signal handler walks up the stack to the nearest objcrt_try. The frames up to the outermost
 * one of a cell's are abandoned: compilers expect no exception at a load or a store, and a cell's
 * @catch should not see a crash. The thread then goes on as if that frame had thrown. With no
 * cell's frame, or with one of Python's in the way, the signal goes to its previous handler.
 *
 * The handler takes no lock of ours. The list of ranges only grows, under the GIL or atomically. */
#include "python/loading/crashes.h"

#include <link.h>
#include <objcrt/fault.h>
#include <signal.h>
#include <ucontext.h>
#include <unwind.h>

enum { MAX_FRAMES = 48, SIGNAL_STACK_SIZE = 256 * 1024 };

/* The registers that a function preserves, by their DWARF numbers. */
#if defined(__x86_64__)
static const int preserved[] = {3, 6, 12, 13, 14, 15};
#else
static const int preserved[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
                                29, 72, 73, 74, 75, 76, 77, 78, 79};
#endif
enum { PRESERVED_COUNT = sizeof preserved / sizeof *preserved };

struct range {
    uintptr_t start, end;
    struct range *next;
};

struct frame {
    uintptr_t pc, sp, registers[PRESERVED_COUNT];
};

struct crash {
    int signal;
    uintptr_t address;
    uintptr_t pcs[MAX_FRAMES]; /* innermost first, each within its instruction */
    size_t walked, abandoned;  /* frames */
    size_t foreign, foreign_abandoned;
    bool has_begun, was_in_cell, can_recover;
    const struct range *last_range;
    struct frame resume;
};

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
static struct sigaction previous_actions[NSIG];
static struct range *cells, python;
static PyObject *describe;

static bool holds(const struct range *range, uintptr_t pc)
{
    return range && range->start <= pc && pc < range->end;
}

static bool is_in_cell(struct crash *crash, uintptr_t pc)
{
    if (holds(crash->last_range, pc))
        return true;
    const struct range *range = __atomic_load_n(&cells, __ATOMIC_ACQUIRE);
    while (range && !holds(range, pc))
        range = range->next;
    crash->last_range = range ? range : crash->last_range;
    return range != NULL;
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument)
{
    struct crash *crash = argument;
    int was_interrupted = 0;
    uintptr_t next = _Unwind_GetIPInfo(context, &was_interrupted), pc = next - !was_interrupted;
    if (!(crash->has_begun |= was_interrupted)) /* still the handler's own frames */
        return _URC_NO_REASON;
    if (holds(&python, pc))
        return _URC_NORMAL_STOP;

    bool is_cell = is_in_cell(crash, pc);
    if (crash->was_in_cell && !is_cell) {
        crash->abandoned = crash->walked;
        crash->foreign_abandoned = crash->foreign;
        crash->resume = (struct frame){.pc = next, .sp = _Unwind_GetCFA(context)};
        for (size_t i = 0; i < PRESERVED_COUNT; i++)
            crash->resume.registers[i] = _Unwind_GetGR(context, preserved[i]);
    }
    if (_Unwind_GetRegionStart(context) == (uintptr_t)objcrt_try) {
        crash->can_recover = crash->abandoned > 0;
        return _URC_NORMAL_STOP;
    }
    if (crash->walked < MAX_FRAMES)
        crash->pcs[crash->walked] = pc;
    crash->walked++;
    crash->foreign += !is_cell;
    crash->was_in_cell = is_cell;
    return _URC_NO_REASON;
}

static void put_in_words(const struct crash *crash, char *text, size_t size)
{
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *pcs = PyBytes_FromStringAndSize(
        (const char *)crash->pcs, Py_MIN(crash->abandoned, MAX_FRAMES) * sizeof *crash->pcs);
    PyObject *words =
        PyObject_CallFunction(describe, "iKNn", crash->signal, (unsigned long long)crash->address,
                              pcs, (Py_ssize_t)crash->foreign_abandoned);
    const char *bytes = words ? PyUnicode_AsUTF8(words) : NULL;
    (void)snprintf(text, size, "%s", bytes ? bytes : "a cell's code crashed");
    if (!bytes)
        PyErr_WriteUnraisable(describe);
    Py_XDECREF(words);
    PyGILState_Release(state);
}

/* The outermost of the abandoned frames seems to have called this. */
static void throw_crash(const struct crash *left_by_handler)
{
    struct crash crash = *left_by_handler;
    char text[4096];
    put_in_words(&crash, text, sizeof text);
    objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL, "%s", text);
}

#if defined(__x86_64__)
/* A call through a bad pointer leaves no frame to unwind, so the crash is put back at the call. */
static void undo_wild_call(mcontext_t *machine, uintptr_t address)
{
    greg_t *registers = machine->gregs;
    if ((uintptr_t)registers[REG_RIP] == address) {
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1;
        registers[REG_RSP] += sizeof(greg_t);
    }
}

static void call_from(mcontext_t *machine, const struct frame *frame, const struct crash *crash)
{
    static const int slots[] = {REG_RBX, REG_RBP, REG_R12, REG_R13, REG_R14, REG_R15};
    greg_t *registers = machine->gregs;
    for (size_t i = 0; i < PRESERVED_COUNT; i++)
        registers[slots[i]] = (greg_t)frame->registers[i];
    registers[REG_RSP] = (greg_t)(frame->sp - sizeof(greg_t)); /* at the return address */
    registers[REG_RDI] = (greg_t)crash;
    registers[REG_RIP] = (greg_t)throw_crash;
}
#else
static void undo_wild_call(mcontext_t *machine, uintptr_t address)
{
    if (machine->pc == address)
        machine->pc = machine->regs[30] - 4;
}

static void call_from(mcontext_t *machine, const struct frame *frame, const struct crash *crash)
{
    enum { FIRST_VECTOR = 64, LINK_REGISTER = 30 };
    struct fpsimd_context *vectors = (struct fpsimd_context *)machine->__reserved;
    for (size_t i = 0; i < PRESERVED_COUNT; i++)
        if (preserved[i] < FIRST_VECTOR)
            machine->regs[preserved[i]] = frame->registers[i];
        else
            vectors->vregs[preserved[i] - FIRST_VECTOR] = frame->registers[i];
    machine->sp = frame->sp;
    machine->regs[LINK_REGISTER] = frame->pc;
    machine->regs[0] = (uintptr_t)crash;
    machine->pc = (uintptr_t)throw_crash;
}
#endif

static void pass_on(int number, siginfo_t *info, void *context)
{
    const struct sigaction *action = &previous_actions[number];
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    } else if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, context);
    } else {
        action->sa_handler(number);
    }
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    /* Every thread of a race may crash at once, and each needs its record for a moment only. */
    static struct crash records[64];
    static unsigned next_record;

    bool is_fault = info->si_code > 0;
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    const mcontext_t original = *machine;
    struct crash crash = {.signal = number, .address = is_fault ? (uintptr_t)info->si_addr : 0};
    if (is_fault && number == SIGSEGV)
        undo_wild_call(machine, crash.address);
    if (is_fault || (info->si_code == SI_TKILL && info->si_pid == getpid()))
        _Unwind_Backtrace(visit_frame, &crash);
    if (!crash.can_recover) {
        *machine = original;
        pass_on(number, info, context);
        return;
    }
    unsigned index = __atomic_fetch_add(&next_record, 1, __ATOMIC_RELAXED);
    struct crash *record = &records[index % (sizeof records / sizeof *records)];
    *record = crash;
    call_from(machine, &crash.resume, record);
}

static int find_python(struct dl_phdr_info *image, size_t size, void *unused)
{
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &image->dlpi_phdr[i];
        uintptr_t start = image->dlpi_addr + segment->p_vaddr;
        python = (struct range){start, start + segment->p_memsz, NULL};
        if (segment->p_type == PT_LOAD && holds(&python, (uintptr_t)PyEval_EvalCode))
            return 1;
    }
    return 0;
}

/* Endless recursion leaves no stack for the handler, so the thread that runs cells gets another. */
static int install_handlers(void)
{
    static char signal_stack[SIGNAL_STACK_SIZE];
    dl_iterate_phdr(find_python, NULL);
    if (sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL) < 0)
        return -1;
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (sigaction(signals[i], &action, &previous_actions[signals[i]]) < 0)
            return -1;
    return 0;
}

PyObject *survive_crashes_in(PyObject *module, PyObject *args)
{
    unsigned long long start, end;
    PyObject *function, *none = NULL;
    if (!PyArg_ParseTuple(args, "KKO", &start, &end, &function))
        return NULL;
    struct range *range = malloc(sizeof *range);
    if (!range)
        return PyErr_NoMemory();
    *range = (struct range){start, end, __atomic_load_n(&cells, __ATOMIC_RELAXED)};
    while (!__atomic_compare_exchange_n(&cells, &range->next, range, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
    if (__atomic_compare_exchange_n(&describe, &none, function, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST)) {
        Py_INCREF(function);
        if (install_handlers() < 0)
            return PyErr_SetFromErrno(PyExc_OSError);
    }
    Py_RETURN_NONE;
}
