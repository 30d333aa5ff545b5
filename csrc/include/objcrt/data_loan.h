/* data_loan.h: lending the bytes of a data object to a host, with no copy.
 *
 * The bytes stay in place until the loan is returned, whatever befalls the object. A built-in
 * NSMutableData shares them with the borrower, who may write to them, until its length changes;
 * then it moves to new storage. Of a user's subclass, the loan is a copy. */
#ifndef OBJCRT_DATA_LOAN_H
#define OBJCRT_DATA_LOAN_H

#include <objcrt/base.h>

typedef struct {
    id data; /* owned */
    void *bytes;
    size_t length;
    bool is_writable;
    void *storage;
} objcrt_data_loan;

/* The loan must start as all zeros, and be returned even if this raises. */
OBJCRT_EXPORT void objcrt_data_lend(id data, objcrt_data_loan *loan);

/* It sends no message, and leaves the release of `data` to the caller. */
OBJCRT_EXPORT void objcrt_data_return(objcrt_data_loan *loan);

#endif
