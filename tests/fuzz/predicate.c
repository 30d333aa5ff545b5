/* predicate.c: a libFuzzer target for the formats of predicates.
 *
 * A format is either refused, or gives a predicate that can be evaluated without a crash and whose
 * own format reads back. */
#include <objcrt/fault.h>
#include <objcrt/foundation.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* Writing adds brackets, which could take a longer format past the limit on nesting. */
enum { MAX_REWRITTEN = 100 };

OBJCRT_DECLARE_CLASS(NSPredicate);

struct trial {
    id format, predicate;
};

static void parse(void *context)
{
    struct trial *trial = context;
    id key = OBJCRT_STRING("a"), keys[] = {key, key, key};
    OBJCRT_OWNED id arguments = objcrt_array_new(keys, 3);
    trial->predicate = OBJCRT_SEND(id, OBJCRT_CLASS(NSPredicate),
                                   "predicateWithFormat:argumentArray:", trial->format, arguments);
}

static void evaluate(void *context)
{
    static const char sample[] = "{\"a\": \"text\", \"b\": [1, 2.5, null], \"c\": {\"a\": -7}}";
    OBJCRT_OWNED id data = objcrt_data_new(sample, sizeof sample - 1);
    id object = OBJCRT_SEND(id, objc_getClass("NSJSONSerialization"),
                            "JSONObjectWithData:options:error:", data, 0UL, (id *)NULL);
    OBJCRT_SEND(BOOL, ((struct trial *)context)->predicate,
                "evaluateWithObject:substitutionVariables:", object, object);
}

static bool attempt(void (*step)(void *), struct trial *trial)
{
    objcrt_caught caught = {0};
    bool is_done = objcrt_try(step, trial, &caught);
    REQUIRE(is_done || step == evaluate ||
            objcrt_equal(OBJCRT_SEND(id, caught.object, "name"), NSInvalidArgumentException));
    objc_release(caught.object);
    return is_done;
}

static struct trial rewritten(struct trial trial)
{
    struct trial again = {OBJCRT_SEND(id, trial.predicate, "predicateFormat"), nil};
    REQUIRE(attempt(parse, &again));
    return again;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *pool = objc_autoreleasePoolPush();
    struct trial trial = {objc_autorelease(objcrt_string_new((const char *)data, size)), nil};
    if (trial.format && attempt(parse, &trial)) {
        if (size <= MAX_REWRITTEN) {
            struct trial second = rewritten(trial);
            REQUIRE(objcrt_equal(rewritten(second).predicate, second.predicate));
        }
        /* A key or a function may name any method, such as -autorelease. Short words cannot. */
        size_t longest = 0;
        for (size_t i = 0, run = 0; i < size; i++) {
            run = (data[i] >= 'a' && data[i] <= 'z') || data[i] == '\\' ? run + 1 : 0;
            longest = MAX(longest, run);
        }
        if (longest <= strlen("count") && !memchr(data, '\\', size))
            attempt(evaluate, &trial);
    }
    objc_autoreleasePoolPop(pool);
    return 0;
}
