#include "explorer/shadow.h"

#include "explorer/explorer.h"
#include "explorer/order.h"
#include "explorer/queue_labels.h"
#include <objcrt/table.h>

enum { ACCESSES_KEPT = 4, CHUNK_SIZE = 256 };

/* All zeros is none. */
struct access {
    uint32_t moment, site, caller;      /* the last two are offsets in the program */
    uint8_t thread, bytes, kind, queue; /* `bytes` has a bit for each of the word's */
};

struct word {
    struct access accesses[ACCESSES_KEPT];
};

struct chunk {
    uintptr_t number; /* counted from 1 */
    struct word *words;
};

static objcrt_table chunks;

static struct word *word_at(uintptr_t address, bool creates)
{
    const void *key = (const void *)(address / CHUNK_SIZE + 1);
    struct chunk *chunk = objcrt_table_find(&chunks, key, sizeof *chunk);
    if (!chunk && creates) {
        UNSCHEDULED;
        chunk = objcrt_table_find_or_add(&chunks, key, sizeof *chunk);
        if (!(chunk->words = calloc(CHUNK_SIZE / 8, sizeof(struct word))))
            child_end("out of memory");
    }
    return chunk ? &chunk->words[address % CHUNK_SIZE / 8] : NULL;
}

static bool is_write(const struct access *access)
{
    return access->kind == WRITE || access->kind == WRITE_CONTENTS;
}

static struct access access_now(struct player *self, enum access_kind kind, uintptr_t site)
{
    struct past *past = past_of(self);
    uintptr_t caller = past->depth ? past->callers[(past->depth - 1) % MOST_CALLS] : 0;
    return (struct access){past->clock[self->index] + 1,
                           program_offset(site),
                           program_offset(caller),
                           (uint8_t)self->index,
                           0xff,
                           (uint8_t)kind,
                           current_queue_number(past)};
}

static void tell_pair(const char *event, struct player *self, uintptr_t address,
                      const struct access *earlier, const struct access *later)
{
    UNSCHEDULED;
    shared->has_news = true;
    tell("%s", event);
    tell_variable((const void *)address, later->kind >= READ_CONTENTS && later->kind != FREED);
    for (const struct access *each = earlier; each; each = each == earlier ? later : NULL) {
        tell("%u", each->thread);
        tell("%s", each->kind == FREED ? "frees" : is_write(each) ? "writes" : "reads");
        tell("%s", label_of_queue_number(each->queue));
        tell("%u %u", each->site, each->caller);
    }
    tell_stack(current_stack());
    tell_end();
}

static void check_word(struct player *self, uintptr_t address, struct access now, uintptr_t site)
{
    /* What a lone thread does happens before all that later threads do. */
    const struct past *past = past_of(self);
    bool is_remembered = self->run->thread_count > 1 && !past->ignoring;
    struct word *word = word_at(address, is_remembered);
    if (word && word->accesses[0].kind == FREED) {
        tell_pair("freed", self, address, &word->accesses[0], &now);
        child_end("use after free");
    }
    if (!word || !is_remembered)
        return;
    struct access *spare = NULL, *empty = NULL;
    for (struct access *old = word->accesses; old < word->accesses + ACCESSES_KEPT; old++) {
        bool is_ordered = old->thread == now.thread || old->moment <= past->clock[old->thread];
        if (is_ordered && !(old->bytes & ~now.bytes) && (is_write(&now) || !is_write(old)))
            *old = (struct access){0}; /* whatever races with it races with this one too */
        if (!old->moment)
            empty = old;
        else if (!is_write(old))
            spare = old;
        if (is_ordered || !(old->bytes & now.bytes) || !(is_write(old) || is_write(&now)))
            continue;
        number_set_add(&shared->contended_sites, program_address(old->site));
        number_set_add(&shared->contended_sites, site);
        uint64_t low = old->site < now.site ? old->site : now.site;
        if (number_set_add(&shared->races, low << 32 | (old->site ^ now.site ^ low) | 1ULL << 63))
            tell_pair("race", self, address + (unsigned)__builtin_ctz(old->bytes & now.bytes), old,
                      &now);
    }
    *(empty ? empty : spare ? spare : &word->accesses[now.site % ACCESSES_KEPT]) = now;
}

void shadow_check_unwatched(const void *address, enum access_kind kind, uintptr_t site)
{
    const struct word *word = chunks.count ? word_at((uintptr_t)address, false) : NULL;
    struct player *self = word && word->accesses[0].kind == FREED ? scheduled_thread() : NULL;
    if (self)
        check_word(self, (uintptr_t)address & ~(uintptr_t)7, access_now(self, kind, site), site);
}

void shadow_access(struct player *self, const void *address, size_t size, enum access_kind kind,
                   uintptr_t site)
{
    if (is_unwatched) {
        shadow_check_unwatched(address, kind, site);
        return;
    }
    static const char *const descriptions[] = {"a read", "a write", "reading a collection",
                                               "changing a collection"};
    struct past *past = past_of(self);
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (!past->lowest_frame || frame < past->lowest_frame)
        past->lowest_frame = frame;
    past->site = site;

    bool has_raced = number_set_has(&shared->contended_sites, site);
    thread_pass(self,
                (struct point){.site = site, .is_choice = has_raced, .what = descriptions[kind]});
    struct access now = access_now(self, kind, site);
    past->is_after_race |= has_raced;
    for (uintptr_t at = (uintptr_t)address, end = at + size; at < end; at = (at | 7) + 1) {
        size_t count = end - at < 8 - at % 8 ? end - at : 8 - at % 8;
        now.bytes = (uint8_t)(((1U << count) - 1) << at % 8);
        if (has_raced)
            order_note_use(self, (const void *)(at | 7), is_write(&now));
        check_word(self, at & ~(uintptr_t)7, now, site);
    }
}

void shadow_forget(uintptr_t start, size_t size)
{
    for (uintptr_t at = start & ~(uintptr_t)7, end = start + size; at < end;) {
        uintptr_t next = (at | (CHUNK_SIZE - 1)) + 1;
        struct word *word = word_at(at, false);
        if (word)
            memset(word, 0, ((next < end ? next : end) - at + 7) / 8 * sizeof *word);
        at = next;
    }
}

void shadow_forget_all(void)
{
    OBJCRT_FOR_EACH_SLOT (struct chunk, chunk, &chunks)
        free(chunk->words);
    objcrt_table_destroy(&chunks);
}

void shadow_poison(struct player *self, uintptr_t start, size_t size, uintptr_t site)
{
    /* With none of the program's functions running, its last line has nothing to do with this. */
    struct access now = access_now(self, FREED, past_of(self)->depth ? site : 0);
    for (uintptr_t at = start; at < start + size; at += 8) {
        struct word *word = word_at(at, true);
        if (word->accesses[0].kind == FREED) {
            tell_pair("freed", self, at, &word->accesses[0], &now);
            child_end("use after free");
        }
        word->accesses[0] = now;
    }
}
