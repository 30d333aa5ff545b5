/* lines.c: follows each thread's frames and lines, and decides which are left out. */
#include "runtime/memory/accessors.h"
#include "runtime/memory/pool.h"
#include "runtime/stepping/stepper.h"
#include "runtime/threads/object_lock.h"
#include <errno.h>
#include <pthread.h>

/* A line may go on this often after a function that it called has returned. */
enum { MOST_RESUMPTIONS = 3 * OBJCRT_STEP_MOST_RUNS, STEPS_BETWEEN_POLLS = 1 << 16 };

static uint32_t recording; /* the number of the one in progress, or zero */
static bool is_full;
static objcrt_step_observer observer;
static uint64_t lines_left_out;
static uintptr_t last_serial;
static pthread_key_t stepper_key;

struct stepper *stepper_of_this_thread(void)
{
    uint32_t number = load_acquire(&recording);
    if (!number)
        return NULL;
    struct stepper *stepper = pthread_getspecific(stepper_key);
    if (!stepper)
        pthread_setspecific(stepper_key, stepper = checked_calloc(sizeof *stepper));
    if (stepper->recording != number)
        *stepper = (struct stepper){.recording = number};
    stepper->is_left_out |= load_relaxed(&is_full);
    return stepper->is_observing ? NULL : stepper;
}

/* Users' code runs under these: an atomic getter's retain, and a collection's hash or compare. */
static bool holds_lock_that_looking_needs(void)
{
    for (size_t i = 0; i < STRIPE_COUNT; i++)
        if (lock_is_mine(&property_stripes[i].lock))
            return true;
    return object_locks_are_held();
}

static size_t count_pool_pages(void)
{
    size_t count = 0;
    for (const pool_page *page = pool_first_page(&this_thread.pool); page; page = page->child)
        count++;
    return count;
}

static void end_observing(struct stepper **stepper)
{
    (*stepper)->is_observing = false;
}

static void observe(struct stepper *stepper, const objcrt_step_stop *stop)
{
    __attribute__((unused)) OBJCRT_CLEANUP(end_observing) struct stepper *observing = stepper;
    stepper->is_observing = true;
    if (!load_relaxed(&observer)(stop))
        store_relaxed(&is_full, true);
}

static void begin_stretch(struct stepper *stepper, objcrt_step_kind kind, bool is_left_out)
{
    if (load_relaxed(&is_full) || (is_left_out && stepper->is_left_out))
        return;
    objcrt_step_stop stop = {.kind = kind,
                             .thread = thread_number(),
                             .frames = stepper->frames,
                             .depth = stepper->depth,
                             .is_left_out = is_left_out,
                             .lines_left_out = stepper->stretch.lines_left_out,
                             .events_left_out = stepper->stretch.events_left_out,
                             .may_look = !holds_lock_that_looking_needs(),
                             .pool_pages = count_pool_pages()};
    stepper->stretch = (struct stretch){0};
    stepper->is_left_out = is_left_out;
    observe(stepper, &stop);
}

static void leave_line_out(struct stepper *stepper)
{
    begin_stretch(stepper, OBJCRT_STEP_LINE, true);
    stepper->stretch.lines_left_out++;
    __atomic_fetch_add(&lines_left_out, 1, __ATOMIC_RELAXED);
}

/* Threads may race to count a run, and then a line is shown a few more times. */
static bool has_run_enough(objcrt_step_site *site, uint32_t number)
{
    uint32_t runs = load_relaxed(&site->recording) == number ? load_relaxed(&site->runs) : 0;
    if (runs == OBJCRT_STEP_MOST_RUNS)
        return true;
    store_relaxed(&site->runs, runs + 1);
    store_relaxed(&site->recording, number);
    return false;
}

static void begin_line(struct stepper *stepper, objcrt_step_kind kind, objcrt_step_site *site)
{
    objcrt_step_frame *frame = &stepper->frames[stepper->depth - 1];
    frame->line = site;
    frame->resumptions = 0;
    frame->is_left_out = load_relaxed(&is_full) || has_run_enough(site, stepper->recording);
    if (frame->is_left_out)
        leave_line_out(stepper);
    else
        begin_stretch(stepper, kind, false);
}

static void resume_line(struct stepper *stepper)
{
    objcrt_step_frame *frame = stepper->depth ? &stepper->frames[stepper->depth - 1] : NULL;
    if (frame && !frame->is_left_out)
        frame->is_left_out = ++frame->resumptions > MOST_RESUMPTIONS;
    begin_stretch(stepper, OBJCRT_STEP_LEAVE, frame && frame->is_left_out);
}

/* An exception leaves frames without a word. They lay deeper in the stack than any that is left. */
static bool drop_frames_below(struct stepper *stepper, const uintptr_t *slots)
{
    size_t depth = stepper->depth;
    while (stepper->depth && stepper->frames[stepper->depth - 1].slots < slots)
        stepper->depth--;
    return stepper->depth < depth;
}

static void enter(struct stepper *stepper, uintptr_t *slots, objcrt_step_site *site)
{
    drop_frames_below(stepper, slots + 1);
    if (stepper->depth == STEPPER_MOST_FRAMES) {
        leave_line_out(stepper);
        return;
    }
    journal_add_entry(stepper);
    slots[0] = __atomic_add_fetch(&last_serial, 1, __ATOMIC_RELAXED);
    stepper->frames[stepper->depth++] =
        (objcrt_step_frame){.serial = slots[0], .slots = slots, .function = site};
    begin_line(stepper, OBJCRT_STEP_ENTER, site);
}

static void go_on(struct stepper *stepper, objcrt_step_kind kind, uintptr_t *slots,
                  objcrt_step_site *site)
{
    bool has_caught = drop_frames_below(stepper, slots);
    objcrt_step_frame *frame = stepper->depth ? &stepper->frames[stepper->depth - 1] : NULL;
    if (!frame || frame->slots != slots) { /* it is too deep, or older than the recording */
        if (kind == OBJCRT_STEP_LINE)
            leave_line_out(stepper);
    } else if (kind == OBJCRT_STEP_LINE && site != frame->line) {
        begin_line(stepper, kind, site);
    } else if (kind == OBJCRT_STEP_LEAVE) {
        stepper->depth--;
        /* Whatever is calling it over and over stays left out, until a line makes another call. */
        if (!stepper->is_left_out)
            resume_line(stepper);
        slots[0] = 0;
    } else {
        if (has_caught || stepper->is_left_out)
            resume_line(stepper);
        if (kind != OBJCRT_STEP_LINE)
            journal_add_call(stepper, kind, site);
    }
}

void objcrt_step(objcrt_step_kind kind, uintptr_t *slots, objcrt_step_site *site)
{
    int error = errno;
    struct stepper *stepper = stepper_of_this_thread();
    if (stepper && kind == OBJCRT_STEP_ENTER)
        enter(stepper, slots, site);
    else if (stepper)
        go_on(stepper, kind, slots, site);
    if (stepper && ++stepper->steps_since_poll % STEPS_BETWEEN_POLLS == 0)
        observe(stepper, NULL);
    errno = error;
}

static void stop_in_child(void)
{
    recording = 0;
    journal_close_in_child();
}

static void prepare(void)
{
    pthread_key_create(&stepper_key, free);
    pthread_atfork(NULL, NULL, stop_in_child);
}

bool objcrt_stepping_start(int journal, objcrt_step_observer new_observer)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static uint32_t last_recording;
    pthread_once(&once, prepare);
    if (!journal_open(journal))
        return false;
    store_relaxed(&observer, new_observer);
    store_relaxed(&is_full, false);
    store_relaxed(&lines_left_out, 0);
    store_release(&recording, ++last_recording);
    return true;
}

uint64_t objcrt_stepping_stop(void)
{
    store_release(&recording, 0);
    journal_close();
    return load_relaxed(&lines_left_out);
}
