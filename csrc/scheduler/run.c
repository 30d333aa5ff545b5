#include "scheduler/run.h"

#include "scheduler/policy.h"
#include <objcrt/platform.h>
#include <string.h>
#include <time.h>

/* What the clock is charged, so that a loop which polls it, or waits on a sleeper, ends. */
enum { POINT_NS = 10, YIELD_NS = 100 * 1000, SECOND_NS = 1000 * 1000 * 1000 };

__thread struct player *this_scheduled_thread;
__thread int scheduler_pauses;

static int64_t real_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

void run_prepare(struct run *run, const struct client *client, const struct plan *plan,
                 struct record *record)
{
    static uint32_t runs;
    memset(&run->end_bell, 0, offsetof(struct run, threads) - offsetof(struct run, end_bell));
    __atomic_store_n(&run->turn, NOBODY_YET, __ATOMIC_RELEASE);
    if (!run->client)
        run->client = client;
    run->plan = *plan;
    run->record = record;
    run->number = __atomic_add_fetch(&runs, 1, __ATOMIC_RELAXED);
    run->random = plan->seed;
    run->now_ns = real_ns(CLOCK_MONOTONIC);
    run->wall_clock_offset_ns = real_ns(CLOCK_REALTIME) - run->now_ns;
    memset(record, 0, offsetof(struct record, turns));
}

void run_change_plan(struct run *run, const struct plan *plan)
{
    while (run->threads[run->thread_count - 1].is_finished)
        run->thread_count--;
    run->plan = *plan;
    run->random = plan->seed;
    run->choices = run->clock_jumps = run->next_turn = 0;
    run->taken = (struct position){0};
    for (uint32_t i = 0; i < run->thread_count; i++)
        run->threads[i].priority = policy_first_priority(run);
    memset(run->record, 0, offsetof(struct record, turns));
    run->record->current.thread = run_turn(run);
}

struct player *run_add_thread(struct run *run)
{
    uint32_t index = run->thread_count;
    if (index < MAX_THREADS)
        run->thread_count++;
    else
        for (index = 1; !run->threads[index].is_finished || run->threads[index].is_joinable;)
            if (++index == MAX_THREADS) {
                run->has_too_many_threads = true;
                return NULL;
            }
    struct player *thread = &run->threads[index];
    memset(&thread->is_finished, 0, sizeof *thread - offsetof(struct player, is_finished));
    if (!thread->run) { /* else its thread may be awaiting a turn already */
        thread->run = run;
        thread->index = index;
    }
    thread->priority = policy_first_priority(run);
    return thread;
}

/* Handing the turn on. Each thread sleeps on its own word, so that a switch wakes no other. */

static void ring(uint32_t *bell)
{
    __atomic_fetch_add(bell, 1, __ATOMIC_RELEASE);
    objcrt_wake(bell, 1);
}

static void await_turn(struct player *self)
{
    struct run *run = self->run;
    for (;;) {
        uint32_t rings = __atomic_load_n(&self->bell, __ATOMIC_ACQUIRE), turn = run_turn(run);
        if (turn == self->index || turn == EVERYONE)
            return;
        run->client->sleep(&(objcrt_wait){.word = &self->bell, .value = rings, .timeout_ns = -1});
    }
}

struct turn record_last_turn(const struct record *record)
{
    return (struct turn){record->current.thread, {record->current.length.steps + 1, 0}};
}

/* A null `next` ends the run. */
static void give_turn(struct run *run, uint32_t from, struct turn ended, struct player *next)
{
    struct record *record = run->record;
    if (from != NOBODY_YET && next && record->turn_count < MAX_TURNS)
        record->turns[record->turn_count++] = ended;
    if (record->turn_count == MAX_TURNS - 1) /* what cannot be recorded must need no record */
        run->plan.policy = ROUND_ROBIN;
    if (next)
        record->current = (struct turn){.thread = next->index};
    uint32_t to = next ? next->index : ALL_FINISHED;
    if (to != from && __atomic_compare_exchange_n(&run->turn, &from, to, false, __ATOMIC_RELEASE,
                                                  __ATOMIC_RELAXED))
        ring(next ? &next->bell : &run->end_bell);
}

static void switch_to(struct player *self, struct turn ended, struct player *next)
{
    const struct client *client = self->run->client;
    void *saved = client->before_switch ? client->before_switch() : NULL;
    give_turn(self->run, self->index, ended, next);
    await_turn(self);
    if (saved)
        client->after_switch(saved);
}

uint32_t run_let_go(struct run *run)
{
    uint32_t last = __atomic_exchange_n(&run->turn, EVERYONE, __ATOMIC_ACQ_REL);
    for (uint32_t i = 0; i < run->thread_count; i++)
        ring(&run->threads[i].bell);
    return last;
}

/* Choosing. */

static bool word_has_changed(const struct player *thread)
{
    uint32_t word = thread->wait.word ? __atomic_load_n(thread->wait.word, __ATOMIC_RELAXED) : 0;
    return thread->waits_for_zero ? word == 0 : thread->wait.word && word != thread->wait.value;
}

bool thread_can_run(const struct player *thread)
{
    return !thread->is_finished &&
           (!thread->is_waiting || word_has_changed(thread) ||
            (thread->deadline_ns >= 0 && thread->deadline_ns <= thread->run->now_ns));
}

static uint32_t find_runnable(const struct run *run, struct thread_set *runnable)
{
    uint32_t count = 0;
    *runnable = (struct thread_set){0};
    for (uint32_t i = 0; i < run->thread_count; i++)
        if (thread_can_run(&run->threads[i])) {
            runnable->words[i / 64] |= UINT64_C(1) << i % 64;
            count++;
        }
    return count;
}

static void note_decision(struct run *run, struct decision *decision, const struct player *chosen)
{
    struct record *record = run->record;
    record->is_truncated |= record->decision_count == MAX_DECISIONS;
    if (record->is_truncated)
        return;
    decision->turns_before = record->turn_count;
    bool is_whole_turn = !decision->would_preempt && run_turn(run) != NOBODY_YET;
    decision->so_far = is_whole_turn ? record_last_turn(record) : record->current;
    decision->chosen = chosen->index;
    decision->state = run->client->state ? run->client->state(run) : 0;
    record->decisions[record->decision_count++] = *decision;
}

static struct player *next_in_schedule(struct run *run)
{
    while (run->next_turn < run->plan.turn_count) {
        struct turn turn = run->plan.turns[run->next_turn++];
        run->limit = turn.length;
        if (turn.thread < run->thread_count && thread_can_run(&run->threads[turn.thread]))
            return &run->threads[turn.thread];
    }
    return NULL;
}

static struct player *soonest_to_time_out(struct run *run)
{
    struct player *soonest = NULL;
    for (struct player *each = run->threads; each < run->threads + run->thread_count; each++)
        if (!each->is_finished && each->deadline_ns >= 0 &&
            (!soonest || each->deadline_ns < soonest->deadline_ns))
            soonest = each;
    return soonest;
}

/* For when a turn has ended. Gives null if the run is over. */
static struct player *choose(struct run *run, struct player *self, bool is_voluntary)
{
    struct decision decision = {0};
    uint32_t count = find_runnable(run, &decision.runnable);
    if (count == 0) {
        if (run->client->is_over(run))
            return NULL;
        struct player *soonest = soonest_to_time_out(run);
        if (!soonest || run->waits_in_real_time ||
            (soonest->index < run->real_waiters && soonest->wait.word))
            return soonest ? soonest : run->client->when_stuck(run);
        run->now_ns = soonest->deadline_ns;
        run->clock_jumps++;
        count = find_runnable(run, &decision.runnable);
    }
    run->taken = (struct position){0};
    struct player *next = next_in_schedule(run);
    run->is_past_schedule = run->next_turn == run->plan.turn_count;
    if (next)
        return next;
    run->limit = (struct position){run->client->default_turn_steps, 0};
    next = policy_after_turn(run, self, &decision.runnable, count);
    if (count > 1 && is_voluntary)
        note_decision(run, &decision, next);
    return next;
}

/* For a choice in the middle of a turn. */
static struct player *reconsider(struct run *run, struct player *self, uintptr_t site)
{
    struct decision decision = {.would_preempt = true, .site = site};
    uint32_t count = find_runnable(run, &decision.runnable);
    if (count < 2)
        return self;
    run->choices++;
    struct player *next = policy_at_choice(run, self, site, &decision.runnable, count);
    note_decision(run, &decision, next);
    if (next != self)
        run->taken = (struct position){0};
    return next;
}

void run_start(struct run *run)
{
    give_turn(run, NOBODY_YET, (struct turn){0}, choose(run, NULL, true));
}

/* What a thread does. */

void thread_begin(struct player *self)
{
    await_turn(self);
    self->id = objcrt_thread_id();
    self->number = objcrt_thread_number();
    self->history++;
    this_scheduled_thread = self;
}

/* Forgets the locks that were released, or were tried and not taken. */
bool thread_holds_internal_lock(struct player *self)
{
    size_t held = 0;
    for (size_t i = 0; i < self->lock_count; i++)
        if (__atomic_load_n(&self->locks[i]->owner, __ATOMIC_RELAXED) == self->number)
            self->locks[held++] = self->locks[i];
    self->lock_count = held;
    return held || (self->run->client->holds_own_lock && self->run->client->holds_own_lock());
}

static void advance(struct position *position, bool is_step)
{
    *position = is_step ? (struct position){position->steps + 1, 0}
                        : (struct position){position->steps, position->points + 1};
}

static void pass(struct player *self, const struct point *point, bool yields)
{
    struct run *run = self->run;
    if (run_turn(run) == EVERYONE || thread_holds_internal_lock(self))
        return;
    bool is_step = point->is_step || run->client->every_point_is_a_step;
    advance(&run->taken, is_step);
    advance(&run->record->current.length, is_step);
    run->now_ns += POINT_NS;
    self->history++;

    struct player *next = self;
    bool is_turn_over =
        run->taken.steps >= run->limit.steps && run->taken.points >= run->limit.points;
    if (is_turn_over || run->taken.points >= run->client->default_turn_steps ||
        (yields && run->is_past_schedule))
        next = choose(run, self, false);
    else if (point->is_choice && run->is_past_schedule)
        next = reconsider(run, self, point->site);
    if (next == self)
        return;
    run->client->will_stop(self, point);
    switch_to(self, run->record->current, next);
}

void thread_pass(struct player *self, struct point point)
{
    pass(self, &point, false);
}

void thread_yield(struct player *self, uintptr_t site)
{
    self->run->now_ns += YIELD_NS;
    pass(self, &(struct point){.site = site, .is_choice = true, .what = "yielding"}, true);
}

static void set_wait(struct player *self, const objcrt_wait *wait, bool waits_for_zero)
{
    self->is_waiting = true;
    self->waits_for_zero = waits_for_zero;
    self->wait = *wait;
    if (wait->timeout_ns < 0 ||
        __builtin_add_overflow(self->run->now_ns, wait->timeout_ns, &self->deadline_ns))
        self->deadline_ns = -1;
}

static void wait_for_turn(struct player *self, const objcrt_wait *wait)
{
    struct run *run = self->run;
    if (run_turn(run) != EVERYONE) {
        self->history++;
        struct player *next = choose(run, self, true);
        run->client->will_wait(self);
        switch_to(self, record_last_turn(run->record), next);
        self->history++;
    }
    bool is_ready = thread_can_run(self);
    self->is_waiting = false;
    if (self->is_deadlocked || run_turn(run) == EVERYONE) {
        run->client->give_up(self, wait);
    } else if (!is_ready) {
        objcrt_wait real = self->wait;
        real.word = real.word ? real.word : &self->bell;
        real.value = __atomic_load_n(real.word, __ATOMIC_RELAXED);
        int64_t start = real_ns(CLOCK_MONOTONIC);
        run->client->sleep(&real);
        run->now_ns += real_ns(CLOCK_MONOTONIC) - start;
    }
}

void thread_wait(struct player *self, const objcrt_wait *wait)
{
    set_wait(self, wait, false);
    wait_for_turn(self, wait);
}

void thread_pass_when_free(struct player *self, const objcrt_wait *wait, uintptr_t site)
{
    set_wait(self, wait, true);
    if (!thread_can_run(self)) {
        wait_for_turn(self, wait);
        return;
    }
    thread_pass(self, (struct point){.site = site, .is_choice = true, .what = wait->what});
    self->is_waiting = false;
    if (self->is_deadlocked) {
        self->run->client->will_wait(self);
        self->run->client->give_up(self, wait);
    }
}

void thread_finish(struct player *self)
{
    struct run *run = self->run;
    this_scheduled_thread = NULL;
    if (run_turn(run) != EVERYONE)
        run->client->will_finish(self);
    self->history++;
    __atomic_store_n(&self->is_finished, true, __ATOMIC_RELAXED);
    if (run_turn(run) != EVERYONE) {
        struct player *next = choose(run, self, true);
        give_turn(run, self->index, record_last_turn(run->record), next);
    }
}
