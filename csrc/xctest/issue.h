/* issue.h: failures, as XCTIssue objects. Results are autoreleased. */
#ifndef XCTEST_ISSUE_H
#define XCTEST_ISSUE_H

#include "support.h"

typedef enum {
    ISSUE_ASSERTION,
    ISSUE_THROWN_ERROR,
    ISSUE_EXCEPTION,
    ISSUE_PERFORMANCE,
    ISSUE_SYSTEM,
    ISSUE_UNMATCHED_EXPECTED_FAILURE,
} issue_type;

enum { MAX_FRAMES = 128 };

/* With a nil file, the runner finds the line in the call stack. */
id issue_make(issue_type type, id description, id file, NSUInteger line);

/* Its call stack is that of the throw. */
id issue_for_caught(const objcrt_caught *caught);

typedef struct {
    issue_type type;
    id description, file;
    NSUInteger line;
} issue_facts;

issue_facts issue_read(id issue);

/* Returns how many return addresses it stored, innermost first. */
size_t issue_call_stack(id issue, void *frames[MAX_FRAMES]);

#endif
