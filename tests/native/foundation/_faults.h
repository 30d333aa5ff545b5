/* Turns faults into exceptions or notes, as a host does, so that a test can go on after one. */
#import <Foundation/Foundation.h>
#import <objcrt/fault.h>

#include "check.h"

static char last_fault[512];
static _Atomic int fault_count;

static void note_fault(const objcrt_fault *fault)
{
    snprintf(last_fault, sizeof(last_fault), "%s", fault->message);
    fault_count++;
    if (!fault->recoverable)
        @throw @"fault";
}

#define CHECK_FAULT(text, ...)                                                                     \
    do {                                                                                           \
        objcrt_fault_hook previous = objcrt_set_fault_hook(note_fault);                            \
        int before = fault_count;                                                                  \
        @try {                                                                                     \
            __VA_ARGS__;                                                                           \
        } @catch (NSString * thrown) {                                                             \
        }                                                                                          \
        objcrt_set_fault_hook(previous);                                                           \
        CHECK_EQ(fault_count, before + 1);                                                         \
        if (strstr(last_fault, text) == NULL)                                                      \
            CHECK_FAIL("the fault was: %s", last_fault);                                           \
    } while (0)

#define SOON dispatch_time(DISPATCH_TIME_NOW, 2 * NSEC_PER_MSEC)
#define AWAIT(semaphore)                                                                           \
    CHECK_EQ(dispatch_semaphore_wait(semaphore, dispatch_time(0, 20 * NSEC_PER_SEC)), 0)
