/* objc-load.h: an old name, which existing code still includes. */
#include <objc/objc-class.h>
