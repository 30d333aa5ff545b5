#include "runtime/heap/history.h"

#include "runtime/debug/options.h"
#include "runtime/heap/places.h"
#include "runtime/support/vector.h"
#include <objc/runtime.h>
#include <objcrt/heap.h>
#include <objcrt/instances.h>
#include <objcrt/lock.h>
#include <objcrt/probes.h>
#include <objcrt/table.h>
#include <pthread.h>
#include <sched.h>

/* A long history keeps its start and its end. */
enum { KEPT_AT_START = 16, KEPT_AT_END = 48, TRIMMED_AT = 128 };

struct entry {
    const void *caller;
    uint32_t count, thread;
    objcrt_event_kind kind;
};

struct record {
    uintptr_t key; /* the address, negated so that a scan does not take it for a reference */
    struct origin origin;
    VECTOR(struct entry) entries;
    size_t left_out;
};

unsigned origins_are_recorded;
static objcrt_table records;
static uint64_t last_serial;
static bool is_locked;

static void lock_records(void)
{
    while (__atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE))
        sched_yield();
}

static void unlock_records(void)
{
    store_release(&is_locked, false);
}

static const void *key_for(const void *object)
{
    return (const void *)-(uintptr_t)object;
}

void origin_note(const void *object)
{
    struct callers callers = users_callers(CALLERS_KEPT);
    lock_records();
    struct record *record = objcrt_table_find_or_add(&records, key_for(object), sizeof *record);
    record->origin = (struct origin){callers, ++last_serial};
    record->entries.count = record->left_out = 0;
    unlock_records();
}

struct origin origin_of(const void *object)
{
    lock_records();
    const struct record *record = objcrt_table_find(&records, key_for(object), sizeof *record);
    struct origin origin = record ? record->origin : (struct origin){0};
    unlock_records();
    return origin;
}

static void start_recording(void)
{
    users_code_prepare();
    objcrt_at_fork(lock_records, unlock_records, unlock_records);
    objcrt_track_instances();
}

void objcrt_record_origins(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_recording);
    __atomic_fetch_add(&origins_are_recorded, 1, __ATOMIC_RELEASE);
}

void objcrt_stop_recording_origins(void)
{
    __atomic_fetch_sub(&origins_are_recorded, 1, __ATOMIC_RELEASE);
}

const void *objcrt_made_at(const void *object)
{
    return origin_of(object).callers.at[0];
}

static void note_event(const objcrt_event *event)
{
    if (event->kind != OBJCRT_EVENT_RETAIN && event->kind != OBJCRT_EVENT_RELEASE &&
        event->kind != OBJCRT_EVENT_AUTORELEASE && event->kind != OBJCRT_EVENT_DEALLOC)
        return;
    struct entry entry = {users_callers(1).at[0], (uint32_t)event->detail, objcrt_thread_number(),
                          event->kind};
    lock_records();
    struct record *record = objcrt_table_find(&records, key_for(event->object), sizeof *record);
    if (record)
        vector_push(&record->entries, entry);
    if (record && record->entries.count == TRIMMED_AT) {
        memmove(&record->entries.items[KEPT_AT_START],
                &record->entries.items[TRIMMED_AT - KEPT_AT_END], KEPT_AT_END * sizeof entry);
        record->entries.count = KEPT_AT_START + KEPT_AT_END;
        record->left_out += TRIMMED_AT - record->entries.count;
    }
    unlock_records();
}

__attribute__((constructor)) static void start_history(void)
{
    if (options.DEBUG_HISTORY) {
        objcrt_record_origins();
        objcrt_add_listener(note_event);
    }
}

static void write_origin(FILE *report, const struct callers *callers, const char *indent)
{
    write_callers(report, callers, indent);
    if (!callers->at[0])
        (void)fputs("outside your code", report);
}

static void write_entry(FILE *report, const struct entry *entry, bool shows_thread)
{
    if (entry->kind == OBJCRT_EVENT_RETAIN || entry->kind == OBJCRT_EVENT_RELEASE)
        (void)fprintf(report, "\n  %-12s%4u  ",
                      entry->kind == OBJCRT_EVENT_RETAIN ? "retain" : "release", entry->count);
    else
        (void)fprintf(report, "\n  %-18s",
                      entry->kind == OBJCRT_EVENT_DEALLOC ? "dealloc" : "autorelease");
    write_origin(report, &(struct callers){{entry->caller}}, "");
    if (shows_thread)
        (void)fprintf(report, " (thread %u)", entry->thread);
}

void history_print(const void *zombie, const char *class_name, SEL selector)
{
    struct entry entries[TRIMMED_AT] = {0};
    lock_records();
    const struct record *found = objcrt_table_find(&records, key_for(zombie), sizeof *found);
    struct record record = found ? *found : (struct record){0};
    for (size_t i = 0; i < record.entries.count; i++)
        entries[i] = record.entries.items[i];
    unlock_records();
    if (!record.entries.count)
        return;

    static const char indent[] = "                    ";
    char *text;
    size_t length;
    FILE *report = report_open(&text, &length);
    (void)fputs("History of the dead ", report);
    write_escaped(report, class_name);
    (void)fprintf(report, " %p:\n  alloc          1  ", zombie);
    write_origin(report, &record.origin.callers, indent);
    bool has_threads = false;
    for (size_t i = 0; i < record.entries.count; i++)
        has_threads |= entries[i].thread != objcrt_thread_number();
    for (size_t i = 0; i < record.entries.count; i++) {
        if (i == KEPT_AT_START && record.left_out)
            (void)fprintf(report, "\n  (%zu more)", record.left_out);
        write_entry(report, &entries[i], has_threads);
    }
    (void)fputs("\nand then it was sent ", report);
    write_escaped(report, sel_getName(selector));
    (void)fputs(" ", report);
    struct callers callers = users_callers(CALLERS_KEPT);
    write_origin(report, &callers, "  ");
    (void)fputs("\n", report);
    (void)fclose(report);
    report_print(text);
    free(text);
}
