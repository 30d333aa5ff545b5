/* choosing.h: which call a new operation makes.
 *
 * That is decided when the operation is reached, so that it can suit the objects then at hand. */
#ifndef FUZZER_CHOOSING_H
#define FUZZER_CHOOSING_H

#include "fuzzer/catalog.h"
#include "fuzzer/program.h"

struct call *call_of(struct operation *operation);

#endif
