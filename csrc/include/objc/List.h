/* List.h: an old name, which existing code still includes. */
#include <objc/objc.h>
