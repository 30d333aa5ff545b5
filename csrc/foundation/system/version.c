/* version.c: the release of Foundation that the headers describe, which is macOS 15's. */
#include <Foundation/NSObjCRuntime.h>

double NSFoundationVersionNumber = 3038.1;
