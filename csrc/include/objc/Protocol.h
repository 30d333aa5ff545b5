/* Protocol.h: the class of protocol objects. Use the protocol_ functions of runtime.h on them. */
#ifndef OBJC_PROTOCOL_H
#define OBJC_PROTOCOL_H

#include <objc/NSObject.h>

#ifdef __OBJC__
OBJC_VISIBLE
@interface Protocol : NSObject
@end
#endif

#endif
