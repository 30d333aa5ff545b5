/* hashtable.h: an old name, which existing code still includes. */
#include <objc/hashtable2.h>
