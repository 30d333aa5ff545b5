/* objc-class.h: an old name, which existing code still includes. */
#include <objc/message.h>
#include <objc/runtime.h>
