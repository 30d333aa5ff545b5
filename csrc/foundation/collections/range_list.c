#include "range_list.h"

enum { MAX_CHUNK = 256 };

/* Past the last range, `index` is the count of the last chunk. */
struct position {
    size_t chunk, index;
};

static struct vector **chunks_of(const struct range_list *list)
{
    return vector_elements(list->chunks);
}

static NSRange *ranges_of(const struct vector *chunk)
{
    return vector_elements(chunk);
}

static NSRange last_of(const struct vector *chunk)
{
    return ranges_of(chunk)[chunk->count - 1];
}

/* Of the first range that ends after the index. */
static struct position position_of(const struct range_list *list, NSUInteger index)
{
    if (list->range_count == 0)
        return (struct position){0, 0};
    size_t low = 0, high = list->chunks->count - 1;
    const struct vector *chunk = chunks_of(list)[high];
    if (last_of(chunk).location <= index)
        return (struct position){high, chunk->count - (NSMaxRange(last_of(chunk)) > index)};
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (NSMaxRange(last_of(chunks_of(list)[middle])) > index)
            high = middle;
        else
            low = middle + 1;
    }
    struct position found = {low, 0};
    const NSRange *ranges = ranges_of(chunks_of(list)[low]);
    for (size_t left = chunks_of(list)[low]->count; left > 1; left -= left / 2)
        found.index += NSMaxRange(ranges[found.index + left / 2 - 1]) <= index ? left / 2 : 0;
    return found;
}

static NSRange *range_at(const struct range_list *list, struct position at)
{
    bool exists =
        at.chunk < vector_count(list->chunks) && at.index < chunks_of(list)[at.chunk]->count;
    return exists ? &ranges_of(chunks_of(list)[at.chunk])[at.index] : NULL;
}

static struct position after(const struct range_list *list, struct position at)
{
    bool is_last = at.index + 1 == chunks_of(list)[at.chunk]->count;
    return is_last ? (struct position){at.chunk + 1, 0} : (struct position){at.chunk, at.index + 1};
}

NSRange range_list_at_or_after(const struct range_list *list, NSUInteger index)
{
    const NSRange *range = range_at(list, position_of(list, index));
    return range ? *range : NSMakeRange(NSNotFound, 0);
}

NSRange range_list_at_or_before(const struct range_list *list, NSUInteger index)
{
    struct position at = position_of(list, index);
    const NSRange *range = range_at(list, at);
    if (range && range->location <= index)
        return *range;
    if (at.index)
        return ranges_of(chunks_of(list)[at.chunk])[at.index - 1];
    return at.chunk ? last_of(chunks_of(list)[at.chunk - 1]) : NSMakeRange(NSNotFound, 0);
}

static void add_chunk(struct range_list *list, size_t number, const NSRange *ranges, size_t count)
{
    VECTOR(chunk);
    vector_append(&chunk, sizeof(NSRange), ranges, count);
    *(struct vector **)vector_splice(&list->chunks, sizeof(void *), NSMakeRange(number, 0), 1) =
        chunk;
    chunk = NULL;
}

static void insert_at(struct range_list *list, struct position at, NSRange range)
{
    if (list->range_count == 0)
        add_chunk(list, 0, &range, 1);
    else
        *(NSRange *)vector_splice(&chunks_of(list)[at.chunk], sizeof range,
                                  NSMakeRange(at.index, 0), 1) = range;
    list->range_count++;
    list->index_count += range.length;
    struct vector *chunk = chunks_of(list)[at.chunk];
    if (chunk->count > MAX_CHUNK) {
        add_chunk(list, at.chunk + 1, ranges_of(chunk) + MAX_CHUNK / 2,
                  chunk->count - MAX_CHUNK / 2);
        chunk->count = MAX_CHUNK / 2;
    }
}

static void remove_at(struct range_list *list, struct position at)
{
    list->range_count--;
    list->index_count -= range_at(list, at)->length;
    struct vector **chunk = &chunks_of(list)[at.chunk];
    if ((*chunk)->count > 1) {
        vector_splice(chunk, sizeof(NSRange), NSMakeRange(at.index, 1), 0);
        return;
    }
    vector_drop(chunk);
    vector_splice(&list->chunks, sizeof(void *), NSMakeRange(at.chunk, 1), 0);
}

static void set_bounds(struct range_list *list, NSRange *range, NSUInteger low, NSUInteger high)
{
    list->index_count += high - low - range->length;
    *range = NSMakeRange(low, high - low);
}

void range_list_add(struct range_list *list, NSRange range)
{
    NSUInteger low = range.location, high = NSMaxRange(range);
    while (low < high) {
        struct position at = position_of(list, low ? low - 1 : 0);
        NSRange *touched = range_at(list, at);
        if (!touched || touched->location > high) {
            insert_at(list, at, NSMakeRange(low, high - low));
            return;
        }
        low = MIN(low, touched->location);
        high = MAX(high, NSMaxRange(*touched));
        const NSRange *next = range_at(list, after(list, at));
        if (!next || next->location > high) {
            set_bounds(list, touched, low, high);
            return;
        }
        remove_at(list, at);
    }
}

void range_list_remove(struct range_list *list, NSRange range)
{
    NSUInteger low = range.location, high = NSMaxRange(range);
    while (low < high) {
        struct position at = position_of(list, low);
        NSRange *hit = range_at(list, at);
        if (!hit || hit->location >= high)
            return;
        NSUInteger start = hit->location, end = NSMaxRange(*hit);
        if (start >= low && end <= high)
            remove_at(list, at);
        else if (start >= low)
            set_bounds(list, hit, high, end);
        else
            set_bounds(list, hit, start, low);
        if (start < low && end > high)
            insert_at(list, (struct position){at.chunk, at.index + 1},
                      NSMakeRange(high, end - high));
        low = end;
    }
}

void range_list_clear(struct range_list *list)
{
    for (size_t i = 0; i < vector_count(list->chunks); i++)
        vector_drop(&chunks_of(list)[i]);
    vector_drop(&list->chunks);
    *list = (struct range_list){0};
}

void range_list_flatten(const struct range_list *list, NSUInteger low, NSUInteger high,
                        struct vector **ranges)
{
    const NSRange *range;
    for (struct position at = position_of(list, low);
         low < high && (range = range_at(list, at)) && range->location < high;
         at = after(list, at)) {
        NSUInteger start = MAX(low, range->location), end = MIN(high, NSMaxRange(*range));
        *(NSRange *)vector_extend(ranges, sizeof(NSRange), 1) = NSMakeRange(start, end - start);
    }
}
