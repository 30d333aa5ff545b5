/* CFURL.h: percent encoding. For URLs themselves, use NSURL. */
#ifndef COREFOUNDATION_CFURL_H
#define COREFOUNDATION_CFURL_H

#include <CoreFoundation/CFString.h>

CF_IMPLICIT_BRIDGING_ENABLED

typedef const struct CF_BRIDGED_TYPE(id) __CFURL *CFURLRef;

CF_EXPORT CFStringRef CFURLCreateStringByAddingPercentEscapes(CFAllocatorRef allocator,
                                                              CFStringRef string,
                                                              CFStringRef leftAlone,
                                                              CFStringRef alsoEscaped,
                                                              CFStringEncoding encoding);
CF_EXPORT CFStringRef CFURLCreateStringByReplacingPercentEscapesUsingEncoding(
    CFAllocatorRef allocator, CFStringRef string, CFStringRef leftEscaped,
    CFStringEncoding encoding);
CF_EXPORT CFStringRef CFURLCreateStringByReplacingPercentEscapes(CFAllocatorRef allocator,
                                                                 CFStringRef string,
                                                                 CFStringRef leftEscaped);

CF_IMPLICIT_BRIDGING_DISABLED

#endif
