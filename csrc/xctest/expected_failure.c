/* expected_failure.c: XCTExpectFailure. */
#include "case.h"
#include "reporter.h"

OBJCRT_DECLARE_CLASS(XCTExpectedFailureOptions);
OBJCRT_DECLARE_CLASS(XCTExpectedFailure);
OBJCRT_EXPORT void XCTExpectFailureWithOptionsInBlock(id reason, id options, id block);

#define OPTIONS_FIELDS(X) X(options, matcher)
struct options {
    Class isa;
    OPTIONS_FIELDS(FIELD)
    BOOL is_enabled, is_strict;
};
DEFINE_FIELDS(options, OPTIONS_FIELDS, NSObject)
DEFINE_COPYING_SETTER(options, matcher)
DEFINE_SCALAR(options, BOOL, is_enabled)
DEFINE_SCALAR(options, BOOL, is_strict)

static id options_init(struct options *self, SEL cmd)
{
    self->is_enabled = self->is_strict = YES;
    return (id)self;
}

static id options_not_strict(id cls, SEL cmd)
{
    id options = NEW(XCTExpectedFailureOptions);
    options_set_is_strict(options, cmd, NO);
    return options;
}

OBJCRT_DEFINE_CLASS(XCTExpectedFailureOptions, NSObject, sizeof(struct options),
    (.methods = OBJCRT_METHODS(
        METHOD("init", "@@:", options_init),
        METHOD("issueMatcher", "@?<c@?@>@:", options_matcher),
        METHOD("setIssueMatcher:", "v@:@?<c@?@>", options_set_matcher),
        METHOD("isEnabled", "c@:", options_is_enabled),
        METHOD("setEnabled:", "v@:c", options_set_is_enabled),
        METHOD("isStrict", "c@:", options_is_strict),
        METHOD("setStrict:", "v@:c", options_set_is_strict),
        METHOD("dealloc", "v@:", options_dealloc)),
     DESCRIBE_FIELDS(OPTIONS_FIELDS)),
    (.methods = OBJCRT_METHODS(
        METHOD("nonStrictOptions", "@@:", options_not_strict))));

/* Its issue is the latest that it has claimed. */
#define FAILURE_FIELDS(X) X(failure, reason) X(failure, options) X(failure, issue)
struct failure {
    Class isa;
    FAILURE_FIELDS(FIELD)
};
DEFINE_FIELDS(failure, FAILURE_FIELDS, NSObject)

OBJCRT_DEFINE_CLASS(XCTExpectedFailure, NSObject, sizeof(struct failure),
    (.methods = OBJCRT_METHODS(
        METHOD("failureReason", "@@:", failure_reason),
        METHOD("issue", "@@:", failure_issue),
        METHOD("dealloc", "v@:", failure_dealloc)),
     DESCRIBE_FIELDS(FAILURE_FIELDS)),
    ());

static id *failures_of(id test_case)
{
    return &((struct test_case *)test_case)->expected_failures;
}

bool expected_failures_claim(id test_case, id issue)
{
    if (issue_read(issue).type == ISSUE_UNMATCHED_EXPECTED_FAILURE)
        return false;
    OBJCRT_ITEMS(all, list_members(failures_of(test_case)));
    for (size_t i = all.count; i-- > 0;) {
        id failure = all.at[i], matcher = SEND(id, GET(failure, failure, options), "issueMatcher");
        if (!matcher || CALL_BLOCK(BOOL, matcher, issue)) {
            SET(failure, failure, issue, issue);
            report_expected_failure(test_case, GET(failure, failure, reason));
            observers_notify(OBJCRT_SEL("testCase:didRecordExpectedFailure:"), test_case, failure);
            return true;
        }
    }
    return false;
}

static void check(id test_case, id failure)
{
    if (!GET(failure, failure, issue) && SEND(BOOL, GET(failure, failure, options), "isStrict")) {
        id text = FORMAT("Expected failure '%@' but none recorded", GET(failure, failure, reason));
        test_record(test_case, issue_make(ISSUE_UNMATCHED_EXPECTED_FAILURE, text, nil, 0));
    }
}

void expected_failures_check(void *test_case)
{
    OBJCRT_ITEMS(all, list_take(failures_of(test_case)));
    for (size_t i = 0; i < all.count && !run_skip_of(SEND(id, test_case, "testRun")); i++)
        check(test_case, all.at[i]);
}

void XCTExpectFailureWithOptionsInBlock(id reason, id options, id block)
{
    id test_case = current_case(), failure = NEW(XCTExpectedFailure);
    if (!test_case)
        VIOLATION("XCTExpectFailure was called with no test running.");
    SET_COPY(failure, failure, reason, reason);
    SET(failure, failure, options, options ? options : NEW(XCTExpectedFailureOptions));
    bool is_enabled = SEND(BOOL, GET(failure, failure, options), "isEnabled");
    if (is_enabled)
        list_append(failures_of(test_case), failure);
    if (block) {
        CALL_BLOCK(void, block);
        list_remove(failures_of(test_case), failure);
        if (is_enabled)
            check(test_case, failure);
    }
}
