/* regular_expression.h: matching text against an NSRegularExpression, for strings' own methods. */
#ifndef FOUNDATION_REGULAR_EXPRESSION_H
#define FOUNDATION_REGULAR_EXPRESSION_H

#include "foundation/strings/text.h"
#include <Foundation/NSRegularExpression.h>

OBJCRT_DECLARE_CLASS(NSRegularExpression);
OBJCRT_DECLARE_CLASS(NSTextCheckingResult);

/* The first match in a range. */
NSRange regex_find(id expression, SEL cmd, span text, NSMatchingOptions options, NSRange range);

/* Appends a range to a vector with each match replaced by the template, and returns how many were.
 */
size_t regex_substitute(id expression, SEL cmd, span text, span template, NSMatchingOptions options,
                        NSRange range, struct vector **out);

/* NSNotFound if no group has that name. */
NSUInteger regex_group_named(id expression, SEL cmd, id name);

/* A new result, whose `count` ranges the caller fills in. */
id match_new(id expression, size_t count, NSRange **ranges);

#endif
