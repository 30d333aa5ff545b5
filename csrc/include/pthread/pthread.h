/* pthread/pthread.h: Darwin's other name for <pthread.h>. */
#include <pthread/darwin.h>
#if __has_include_next(<pthread/pthread.h>)
#include_next <pthread/pthread.h> /* a ported program may bring a fuller one */
#endif
