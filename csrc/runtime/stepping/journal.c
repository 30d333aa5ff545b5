/* journal.c: writes each call and event, with the calls that were in progress when it happened.
 *
 * A record is a line of fields, with tabs between. pyobjrt/stepping/journal.py lists them. */
#include "runtime/blocks/block.h"
#include "runtime/debug/trace.h"
#include "runtime/heap/places.h"
#include "runtime/heap/users_code.h"
#include "runtime/platform/process_memory.h"
#include "runtime/stepping/stepper.h"
#include "runtime/threads/lock.h"
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>
#include <unwind.h>

enum {
    MOST_RECORDS = 60000,
    MOST_RECORDS_IN_STRETCH = 600,
    /* Of those in one call that concern only Foundation's own objects. */
    MOST_FOUNDATION_EVENTS = 150,
    /* To tell whose an event is takes a walk of the stack. Past this many, all are only counted. */
    MOST_EVENTS_SEEN = 5000,
    MOST_CALLS = 96,
};

void objcrt_send_miss(void);
#ifdef __x86_64__
void objcrt_send_miss_stret(void);
#else
#define objcrt_send_miss_stret objcrt_send_miss
#endif

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int journal = -1;
static size_t records;
static objcrt_extent foundation;

/* The calls in progress since the innermost line, innermost first. Each is known by a hash of where
 * it returns to and of its place in the stack, both of which a tail call keeps. */
struct calls {
    uintptr_t limit;
    uint32_t keys[MOST_CALLS];
    size_t count;
    size_t send; /* the index of the message that is being looked up, or zero */
    bool is_in_foundation;
};

static _Unwind_Reason_Code note_call(struct _Unwind_Context *frame, void *context)
{
    struct calls *calls = context;
    uintptr_t pc = _Unwind_GetIP(frame), sp = _Unwind_GetCFA(frame);
    if (sp > calls->limit || calls->count == MOST_CALLS)
        return _URC_END_OF_STACK;
    calls->keys[calls->count++] = (uint32_t)objcrt_hash_word(objcrt_hash_word(pc) ^ sp);
    calls->is_in_foundation |= extent_holds(foundation, (const void *)pc);
    uintptr_t function = _Unwind_GetRegionStart(frame);
    bool is_miss =
        function == (uintptr_t)objcrt_send_miss || function == (uintptr_t)objcrt_send_miss_stret;
    if (is_miss && !calls->send)
        calls->send = calls->count;
    return _URC_NO_REASON;
}

static struct calls calls_in_progress(const struct stepper *stepper)
{
    struct calls calls = {0};
    if (stepper->depth) {
        calls.limit = (uintptr_t)stepper->frames[stepper->depth - 1].slots;
        _Unwind_Backtrace(note_call, &calls);
    }
    return calls;
}

struct record {
    FILE *out;
    char *text;
    size_t length;
};

static void begin_record(struct record *record, const char *kind)
{
    record->out = report_open(&record->text, &record->length);
    (void)fprintf(record->out, "%s\t%" PRIu32, kind, thread_number());
}

static void put_text(const struct record *record, const char *text)
{
    (void)fputc('\t', record->out);
    write_escaped(record->out, text ? text : "");
}

static void put_number(const struct record *record, uintptr_t number)
{
    (void)fprintf(record->out, "\t%" PRIuPTR, number);
}

static void put_calls(const struct record *record, const struct calls *calls, size_t innermost)
{
    (void)fputc('\t', record->out);
    for (size_t i = calls->count; i-- > innermost;)
        (void)fprintf(record->out, "%" PRIx32 " ", calls->keys[i]);
}

static void end_record(struct record *record)
{
    (void)fputc('\n', record->out);
    (void)fclose(record->out);
    pthread_mutex_lock(&mutex);
    /* After a short write, whatever followed would be misread. */
    if (journal >= 0 && write(journal, record->text, record->length) != (ssize_t)record->length)
        store_relaxed(&records, MOST_RECORDS);
    pthread_mutex_unlock(&mutex);
    free(record->text);
}

static bool has_room(const struct stepper *stepper)
{
    return stepper->stretch.records < MOST_RECORDS_IN_STRETCH &&
           stepper->stretch.events_seen < MOST_EVENTS_SEEN && load_relaxed(&records) < MOST_RECORDS;
}

static void count_record(struct stepper *stepper)
{
    stepper->stretch.records++;
    __atomic_fetch_add(&records, 1, __ATOMIC_RELAXED);
}

void journal_add_call(struct stepper *stepper, objcrt_step_kind kind, const objcrt_step_site *site)
{
    if (stepper->is_left_out || !has_room(stepper))
        return;
    stepper->foundation_events = 0;
    count_record(stepper);
    struct record record;
    begin_record(&record, kind == OBJCRT_STEP_CALL ? "call" : "claim");
    put_text(&record, site->text);
    end_record(&record);
}

void journal_add_entry(const struct stepper *stepper)
{
    if (stepper->is_left_out)
        return;
    struct calls calls = calls_in_progress(stepper);
    struct record record;
    begin_record(&record, "entry");
    put_calls(&record, &calls, 0);
    end_record(&record);
}

static bool concerns_user(const objcrt_event *event)
{
    switch (event->kind) {
    case OBJCRT_EVENT_LOAD:
    case OBJCRT_EVENT_WEAK_CLEAR:
    case OBJCRT_EVENT_BYREF_COPY:
        return true;
    case OBJCRT_EVENT_CATEGORY_ATTACH:
        return !is_built_in_address(event->object);
    case OBJCRT_EVENT_RETAIN:
    case OBJCRT_EVENT_RELEASE:
    case OBJCRT_EVENT_DEALLOC:
    case OBJCRT_EVENT_FREE:
    case OBJCRT_EVENT_BLOCK_COPY:
        /* Foundation is written in C, so every block is a user's. */
        if (event->cls == OBJCRT_CLASS(__NSMallocBlock__))
            return true;
        break;
    default:
        break;
    }
    return event->cls && !is_built_in_address(event->cls);
}

static bool has_found_users_method(const objcrt_event *event)
{
    return (event->kind == OBJCRT_EVENT_CACHE_HIT || event->kind == OBJCRT_EVENT_CLASS_SEARCH) &&
           event->detail && !is_built_in_address((const void *)event->detail);
}

static void add_event(struct stepper *stepper, const objcrt_event *event)
{
    bool is_users = concerns_user(event);
    if (!stepper->depth && !is_users) /* such as a run loop that has nothing to do */
        return;
    stepper->stretch.events_left_out++;
    if (stepper->is_left_out || !has_room(stepper))
        return;
    stepper->stretch.events_seen++;
    struct calls calls = calls_in_progress(stepper);
    if (calls.is_in_foundation && !is_users &&
        stepper->foundation_events++ >= MOST_FOUNDATION_EVENTS)
        return;
    stepper->stretch.events_left_out--;
    count_record(stepper);

    objcrt_trace_record facts = trace_record_of(event);
    char *words = objcrt_trace_describe(&facts);
    bool is_send = calls.send && event_begins_lookup(event);
    struct record record;
    begin_record(&record, "event");
    put_text(&record, objcrt_event_name(event->kind));
    put_number(&record, (uintptr_t)event->object);
    put_number(&record, (uintptr_t)event->cls);
    put_text(&record, facts.class_name);
    put_number(&record, facts.is_meta);
    put_text(&record, event->selector ? sel_getName(event->selector) : NULL);
    put_number(&record, event->detail);
    put_text(&record, facts.detail_name);
    put_text(&record, words);
    put_text(&record, objcrt_trace_objc4_name(&facts));
    put_number(&record, is_send);
    put_number(&record, calls.is_in_foundation);
    put_number(&record, is_users);
    put_number(&record, has_found_users_method(event));
    put_calls(&record, &calls, is_send ? calls.send : 0);
    end_record(&record);
    free(words);
}

static void listen(const objcrt_event *event)
{
    int error = errno;
    struct stepper *stepper = event_is_for_schedulers(event) ? NULL : stepper_of_this_thread();
    if (stepper)
        add_event(stepper, event);
    errno = error;
}

static void note_foundation(const struct segment *segment, void *unused)
{
    static const char name[] = "libobjcrt-foundation";
    if (strncmp(segment->image_name, name, strlen(name)) == 0 && !foundation.end)
        foundation = objcrt_image_extent(segment->image_header);
}

static bool replace_journal(int old, int new)
{
    pthread_mutex_lock(&mutex);
    bool is_replaced = journal == old;
    if (is_replaced) {
        journal = new;
        store_relaxed(&records, 0);
    }
    pthread_mutex_unlock(&mutex);
    return is_replaced;
}

bool journal_open(int file)
{
    if (!replace_journal(-1, file))
        return false;
    users_code_prepare();
    platform_each_segment(note_foundation, NULL);
    if (objcrt_add_listener(listen))
        return true;
    replace_journal(file, -1);
    return false;
}

void journal_close(void)
{
    objcrt_remove_listener(listen);
    replace_journal(journal, -1);
}

void journal_close_in_child(void)
{
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    journal = -1;
}
