/* measuring.c: performance tests. They print their times, and there is no baseline to fail. */
#include "case.h"
#include <math.h>
#include <stdio.h>
#include <time.h>

OBJCRT_DECLARE_CLASS(XCTClockMetric);
OBJCRT_DECLARE_CLASS(XCTCPUMetric);
OBJCRT_DECLARE_CLASS(XCTMeasureOptions);
OBJCRT_DEFINE_STRING(XCTPerformanceMetric_WallClockTime,
                     "com.apple.XCTPerformanceMetric_WallClockTime");

OBJCRT_DEFINE_CLASS(XCTClockMetric, NSObject, sizeof(Class), (), ());
OBJCRT_DEFINE_CLASS(XCTCPUMetric, NSObject, sizeof(Class), (), ());

enum { STARTS_MANUALLY = 1, CLASSIC_ITERATIONS = 10, DEFAULT_ITERATIONS = 5 };

struct options {
    Class isa;
    NSUInteger invocation, iterations;
};
DEFINE_SCALAR(options, NSUInteger, invocation)
DEFINE_SCALAR(options, NSUInteger, iterations)

static id options_init(struct options *self, SEL cmd)
{
    self->iterations = DEFAULT_ITERATIONS;
    return (id)self;
}

static id options_default(id cls, SEL cmd)
{
    return NEW(XCTMeasureOptions);
}

OBJCRT_DEFINE_CLASS(XCTMeasureOptions, NSObject, sizeof(struct options),
    (.methods = OBJCRT_METHODS(
        METHOD("init", "@@:", options_init),
        METHOD("invocationOptions", "Q@:", options_invocation),
        METHOD("setInvocationOptions:", "v@:Q", options_set_invocation),
        METHOD("iterationCount", "Q@:", options_iterations),
        METHOD("setIterationCount:", "v@:Q", options_set_iterations))),
    (.methods = OBJCRT_METHODS(
        METHOD("defaultOptions", "@@:", options_default))));

enum { WALL, CPU, CLOCK_COUNT };
static const struct {
    clockid_t id;
    const char *name;
} CLOCKS[] = {[WALL] = {CLOCK_MONOTONIC, "Time"}, [CPU] = {CLOCK_PROCESS_CPUTIME_ID, "CPU Time"}};

struct measurement {
    struct test_case *test;
    enum { WAITING, STARTED, STOPPED } state;
    double seconds[CLOCK_COUNT];
};

static void read_clocks(struct measurement *measurement)
{
    for (int i = 0; i < CLOCK_COUNT; i++) {
        struct timespec now;
        clock_gettime(CLOCKS[i].id, &now);
        measurement->seconds[i] =
            (double)now.tv_sec + (double)now.tv_nsec / 1e9 - measurement->seconds[i];
    }
    measurement->state++;
}

static void case_start_measuring(struct test_case *self, SEL cmd)
{
    if (!self->measurement || self->measurement->state != WAITING)
        VIOLATION("startMeasuring must be sent once, inside a block that is measured manually.");
    read_clocks(self->measurement);
}

static void case_stop_measuring(struct test_case *self, SEL cmd)
{
    if (!self->measurement || self->measurement->state != STARTED)
        VIOLATION("stopMeasuring must be sent once, after measuring has started.");
    read_clocks(self->measurement);
}

static void measurement_end(struct measurement *measurement)
{
    measurement->test->measurement = NULL;
}

static void measure_once(struct test_case *self, id block, bool starts, double seconds[CLOCK_COUNT])
{
    if (self->measurement)
        VIOLATION("one measured block cannot run inside another.");
    OBJCRT_CLEANUP(measurement_end) struct measurement measurement = {.test = self};
    self->measurement = &measurement;
    void *pool = objc_autoreleasePoolPush();
    if (starts)
        case_start_measuring(self, NULL);
    CALL_BLOCK(void, block);
    if (measurement.state != STOPPED)
        case_stop_measuring(self, NULL);
    objc_autoreleasePoolPop(pool);
    memcpy(seconds, measurement.seconds, sizeof measurement.seconds);
}

static void measure(struct test_case *self, id block, bool starts, NSUInteger iterations,
                    const bool is_shown[CLOCK_COUNT])
{
    double sums[CLOCK_COUNT] = {0}, squares[CLOCK_COUNT] = {0}, seconds[CLOCK_COUNT];
    for (NSUInteger done = 0; done < iterations; done++) {
        measure_once(self, block, starts, seconds);
        for (int i = 0; i < CLOCK_COUNT; i++) {
            sums[i] += seconds[i];
            squares[i] += seconds[i] * seconds[i];
        }
    }
    OBJCRT_UTF8(name, SEND(id, self, "name"));
    for (int i = 0; i < CLOCK_COUNT && iterations > 0; i++) {
        double mean = sums[i] / (double)iterations;
        double deviation = sqrt(fmax(0, squares[i] / (double)iterations - mean * mean));
        if (is_shown[i])
            printf("Test Case '%s' measured [%s, seconds] average: %.6f, relative standard "
                   "deviation: %.1f%%\n",
                   name.bytes, CLOCKS[i].name, mean, mean > 0 ? 100 * deviation / mean : 0);
    }
}

static void case_measure_classically(struct test_case *self, SEL cmd, id metrics, BOOL starts,
                                     id block)
{
    measure(self, block, starts, CLASSIC_ITERATIONS, (bool[CLOCK_COUNT]){[WALL] = true});
}

static void case_measure_block(id self, SEL cmd, id block)
{
    id metrics = SEND(id, objc_opt_class(self), "defaultPerformanceMetrics");
    SEND(void, self, "measureMetrics:automaticallyStartMeasuring:forBlock:", metrics, (BOOL)YES,
         block);
}

static void case_measure(struct test_case *self, SEL cmd, id metrics, id options, id block)
{
    bool is_shown[CLOCK_COUNT] = {false};
    OBJCRT_ITEMS(all, metrics);
    for (size_t i = 0; i < all.count; i++)
        is_shown[IS_A(all.at[i], XCTCPUMetric) ? CPU : WALL] = true;
    bool starts = !(SEND(NSUInteger, options, "invocationOptions") & STARTS_MANUALLY);
    measure_once(self, block, starts, (double[CLOCK_COUNT]){0}); /* to warm up */
    measure(self, block, starts, SEND(NSUInteger, options, "iterationCount"), is_shown);
}

static void case_measure_metrics(struct test_case *self, SEL cmd, id metrics, id block)
{
    id options = SEND(id, objc_opt_class((id)self), "defaultMeasureOptions");
    case_measure(self, cmd, metrics, options, block);
}

static void case_measure_with_options(struct test_case *self, SEL cmd, id options, id block)
{
    case_measure(self, cmd, SEND(id, objc_opt_class((id)self), "defaultMetrics"), options, block);
}

static id case_default_metric_names(id cls, SEL cmd)
{
    return objc_autorelease(objcrt_array_new(&(id){XCTPerformanceMetric_WallClockTime}, 1));
}

static id case_default_metrics(id cls, SEL cmd)
{
    return objc_autorelease(objcrt_array_new(&(id){NEW(XCTClockMetric)}, 1));
}

OBJCRT_DEFINE_CATEGORY(XCTestCase, Performance,
    .methods = OBJCRT_METHODS(
        METHOD("measureBlock:", "v@:@?<v@?>", case_measure_block),
        METHOD("measureMetrics:automaticallyStartMeasuring:forBlock:", "v@:@c@?<v@?>", case_measure_classically),
        METHOD("measureWithMetrics:block:", "v@:@@?<v@?>", case_measure_metrics),
        METHOD("measureWithOptions:block:", "v@:@@?<v@?>", case_measure_with_options),
        METHOD("measureWithMetrics:options:block:", "v@:@@@?<v@?>", case_measure),
        METHOD("startMeasuring", "v@:", case_start_measuring),
        METHOD("stopMeasuring", "v@:", case_stop_measuring)),
    .class_methods = OBJCRT_METHODS(
        METHOD("defaultPerformanceMetrics", "@@:", case_default_metric_names),
        METHOD("defaultMetrics", "@@:", case_default_metrics),
        METHOD("defaultMeasureOptions", "@@:", options_default)));
