/* closure.c: C functions made at run time.
 *
 * A closure with a direct signature takes one of a fixed bank of stubs, which saves the argument
 * registers and calls closure_enter with its own address. That is several times as fast as a libffi
 * closure, which serves the other signatures, and all of them once the bank is used up. */
#include "allocation.h"
#include "convention.h"
#include "type.h"
#include <objcrt/lock.h>
#include <pthread.h>
#include <stdlib.h>

#define STUB_COUNT 8192
#define STUB_SIZE 16
#define QUOTE(text) #text
#define NUMBER(macro) QUOTE(macro)

struct closure {
    objcrt_closure public;
    register_handler with_registers; /* if set, a stub calls this in place of the handler */
    union {
        ffi_closure *ffi;          /* for one outside the bank */
        struct closure *next_free; /* for one in it */
    };
};

static struct {
    objcrt_lock lock;
    struct closure *first_free;
    size_t used;
} bank = {.lock = OBJCRT_LOCK_INIT(LEAF)};

static struct closure bank_closures[STUB_COUNT];

__attribute__((visibility("hidden"))) extern const char closure_stubs[];

/* clang-format off */
#if defined(__x86_64__)
_Static_assert(sizeof(struct registers) == 112, "the stubs build this on the stack");
#define STUB_BODY "endbr64\n lea 0(%rip), %r11\n jmp closure_save_registers\n"
#define SAVE_REGISTERS_BODY                                                                        \
    "sub $120, %rsp\n .cfi_adjust_cfa_offset 120\n"                                                \
    "mov %rdi, 0(%rsp)\n mov %rsi, 8(%rsp)\n mov %rdx, 16(%rsp)\n"                                 \
    "mov %rcx, 24(%rsp)\n mov %r8, 32(%rsp)\n mov %r9, 40(%rsp)\n"                                 \
    "movq %xmm0, 48(%rsp)\n movq %xmm1, 56(%rsp)\n movq %xmm2, 64(%rsp)\n movq %xmm3, 72(%rsp)\n"  \
    "movq %xmm4, 80(%rsp)\n movq %xmm5, 88(%rsp)\n movq %xmm6, 96(%rsp)\n movq %xmm7, 104(%rsp)\n" \
    "mov %r11, %rdi\n mov %rsp, %rsi\n call closure_enter\n"                                       \
    "mov 0(%rsp), %rax\n mov 8(%rsp), %rdx\n movq 48(%rsp), %xmm0\n movq 56(%rsp), %xmm1\n"        \
    "add $120, %rsp\n .cfi_adjust_cfa_offset -120\n ret\n"
#else
_Static_assert(sizeof(struct registers) == 128, "the stubs build this on the stack");
#define STUB_BODY "hint 34\n adr x17, .\n b closure_save_registers\n" /* hint 34 is bti c */
#define SAVE_REGISTERS_BODY                                                                        \
    "stp x29, x30, [sp, -144]!\n .cfi_def_cfa_offset 144\n"                                        \
    ".cfi_offset x29, -144\n .cfi_offset x30, -136\n mov x29, sp\n"                                \
    "stp x0, x1, [sp, 16]\n stp x2, x3, [sp, 32]\n stp x4, x5, [sp, 48]\n stp x6, x7, [sp, 64]\n"  \
    "stp d0, d1, [sp, 80]\n stp d2, d3, [sp, 96]\n"                                                \
    "stp d4, d5, [sp, 112]\n stp d6, d7, [sp, 128]\n"                                              \
    "mov x0, x17\n add x1, sp, 16\n bl closure_enter\n"                                            \
    "ldp x0, x1, [sp, 16]\n ldp d0, d1, [sp, 80]\n ldp d2, d3, [sp, 96]\n"                         \
    "ldp x29, x30, [sp], 144\n .cfi_def_cfa_offset 0\n"                                            \
    ".cfi_restore x29\n .cfi_restore x30\n ret\n"
#endif

__asm__(".pushsection .text\n"
        ".balign " NUMBER(STUB_SIZE) "\n"
        ".globl closure_stubs\n .hidden closure_stubs\n .type closure_stubs, %function\n"
        "closure_stubs:\n .cfi_startproc\n"
        ".rept " NUMBER(STUB_COUNT) "\n" STUB_BODY ".balign " NUMBER(STUB_SIZE) "\n .endr\n"
        "closure_save_registers:\n" SAVE_REGISTERS_BODY
        ".cfi_endproc\n .size closure_stubs, . - closure_stubs\n"
        ".popsection\n");
/* clang-format on */

/* `stub` is an address inside the stub that was called. The result replaces the arguments. */
__attribute__((used)) void closure_enter(const char *stub, struct registers *registers)
{
    const struct closure *own = &bank_closures[(stub - closure_stubs) / STUB_SIZE];
    const objcrt_closure *closure = &own->public;
    const struct signature *signature = signature_private(closure->signature);

    /* A value in one register is read where it lies. One in several is put together first. */
    uint64_t joined[REGISTER_COUNT], *next_joined = joined;
    void *arguments[REGISTER_COUNT];
    for (unsigned i = 0; i < signature->argument_move_count; i++) {
        struct move move = signature->argument_moves[i];
        size_t size = signature->public.arguments[move.argument].size;
        if (objcrt_likely(move.size == size)) {
            arguments[move.argument] = &registers->words[move.word];
            continue;
        }
        if (move.offset == 0) {
            arguments[move.argument] = next_joined;
            next_joined += (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
        }
        move_from_register(move, arguments[move.argument], registers);
    }

    uint64_t in_registers[MAX_PIECES] = {0};
    void *result = in_registers;
    if (signature->public.is_stret)
        result = memset((void *)registers->words[0], 0, signature->public.result.size);
    if (objcrt_likely(own->with_registers == NULL))
        closure->handler(closure->context, result, arguments);
    else if (own->with_registers(closure->context, result, arguments, registers))
        return;
    for (unsigned i = 0; i < signature->result_move_count; i++)
        move_to_register(signature->result_moves[i], result, registers);
}

static void closure_enter_from_libffi(ffi_cif *cif, void *result, void **arguments, void *context)
{
    const objcrt_closure *closure = context;
    const objcrt_type *type = closure->signature->result.type;
    memset(result, 0, type->size);
    closure->handler(closure->context, result, arguments);
    if (objcrt_type_is_integer(type))
        *(ffi_arg *)result = word_load(result, type->size, type->kind == OBJCRT_KIND_SIGNED);
}

/* The bank changes by single stores, so it is whole whenever a fork comes. */
static void unlock_bank_in_child(void)
{
    bank.lock = (objcrt_lock)OBJCRT_LOCK_INIT(LEAF);
}

__attribute__((constructor)) static void prepare_bank_for_fork(void)
{
    pthread_atfork(NULL, NULL, unlock_bank_in_child);
}

static struct closure *take_from_bank(void)
{
    objcrt_lock_acquire(&bank.lock);
    struct closure *closure = bank.first_free;
    if (closure != NULL)
        bank.first_free = closure->next_free;
    else if (bank.used < STUB_COUNT)
        closure = &bank_closures[bank.used++];
    objcrt_lock_release(&bank.lock);
    if (closure != NULL)
        closure->public.function = (IMP)&closure_stubs[(closure - bank_closures) * STUB_SIZE];
    return closure;
}

static struct closure *take_from_libffi(const objcrt_signature *signature)
{
    struct closure *closure = zeroed_alloc(sizeof *closure);
    void *code;
    closure->ffi = ffi_closure_alloc(sizeof(ffi_closure), &code);
    if (closure->ffi != NULL &&
        ffi_prep_closure_loc(closure->ffi, signature->cif, closure_enter_from_libffi, closure,
                             code) == FFI_OK) {
        closure->public.function = (IMP)code;
        return closure;
    }
    objcrt_closure_destroy(&closure->public);
    return NULL;
}

objcrt_closure *objcrt_closure_create(const objcrt_signature *signature,
                                      objcrt_closure_handler handler, void *context)
{
    struct closure *closure = signature->is_direct ? take_from_bank() : NULL;
    if (closure == NULL && (closure = take_from_libffi(signature)) == NULL)
        return NULL;
    closure->with_registers = NULL;
    closure->public.signature = signature;
    closure->public.handler = handler;
    closure->public.context = context;
    return &closure->public;
}

void closure_set_register_handler(objcrt_closure *closure, register_handler handler)
{
    ((struct closure *)closure)->with_registers = handler;
}

void objcrt_closure_destroy(objcrt_closure *public)
{
    struct closure *closure = (struct closure *)public;
    if ((uintptr_t)closure - (uintptr_t)bank_closures < sizeof bank_closures) {
        objcrt_lock_acquire(&bank.lock);
        closure->next_free = bank.first_free;
        __atomic_store_n(&bank.first_free, closure, __ATOMIC_RELEASE);
        objcrt_lock_release(&bank.lock);
    } else if (closure != NULL) {
        if (closure->ffi != NULL)
            ffi_closure_free(closure->ffi);
        free(closure);
    }
}
