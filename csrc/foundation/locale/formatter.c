/* formatter.c: NSFormatter, the abstract class. */
#include "formatter.h"

#include "foundation/values/coder.h"
#include "foundation/values/error.h"
#include <Foundation/FoundationErrors.h>

static id formatter_attributed_string(id self, SEL cmd, id value, id attributes)
{
    return nil;
}

static id formatter_editing_string(id self, SEL cmd, id value)
{
    return SEND(id, self, "stringForObjectValue:", value);
}

static BOOL formatter_accepts_edit(id self, SEL cmd, id *partial, NSRange *selection, id original,
                                   NSRange original_selection, id *complaint)
{
    require_pointer(self, cmd, partial, "the partial string");
    id replacement = nil;
    BOOL is_valid =
        SEND(BOOL, self, "isPartialStringValid:newEditingString:errorDescription:", *partial,
             &replacement, complaint);
    if (!is_valid && replacement)
        *partial = replacement;
    return is_valid;
}

static id formatter_copy(id self, SEL cmd, NSZone *zone)
{
    return objc_alloc_init(SEND(Class, self, "class"));
}

OBJCRT_DEFINE_CLASS(NSFormatter, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("stringForObjectValue:", "@@:@", abstract_method),
         METHOD("getObjectValue:forString:errorDescription:", "c@:^@@^@", abstract_method, .out = ARG(2) | ARG(4)),
         METHOD("attributedStringForObjectValue:withDefaultAttributes:", "@@:@@", formatter_attributed_string, .leaf = true),
         METHOD("editingStringForObjectValue:", "@@:@", formatter_editing_string),
         METHOD("isPartialStringValid:newEditingString:errorDescription:", "c@:@^@^@", method_yes, .out = ARG(3) | ARG(4)),
         METHOD("isPartialStringValid:proposedSelectedRange:originalString:originalSelectedRange:errorDescription:", "c@:^@^" RANGE_TYPE "@" RANGE_TYPE "^@", formatter_accepts_edit, .out = ARG(2) | ARG(3) | ARG(6)),
         METHOD("encodeWithCoder:", "v@:@", method_nothing),
         METHOD("initWithCoder:", "@@:@", method_self),
         COPY_METHOD(formatter_copy)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, CODING_PROTOCOL)),
    ());

void report_invalid_value(id string, id *complaint, id *error)
{
    if (!complaint && !error)
        return;
    id message = objc_autorelease(objcrt_string_new_format("The value “%@” is invalid.", string));
    if (complaint)
        *complaint = message;
    if (error) {
        id keys[] = {OBJCRT_STRING("NSInvalidValue"), NSLocalizedDescriptionKey};
        OBJCRT_OWNED id info =
            objcrt_dictionary_new((id[]){string ? string : objcrt_null(), message}, keys, 2);
        *error = error_make(NSCocoaErrorDomain, NSFormattingError, info);
    }
}

BOOL formatter_read(id self, SEL cmd, id (*parse)(id self, SEL cmd, span text, size_t *used),
                    id *value, id string, NSRange *range, id *complaint, id *error)
{
    TEXT(text, string ? string : OBJCRT_STRING(""));
    NSRange within = range ? *range : NSMakeRange(0, text.length);
    require_range(self, cmd, within, text.length);
    size_t used = 0;
    id result = parse(self, cmd, span_part(text, within.location, within.length), &used);
    size_t end = used;
    span_accept_many(text, &end, " \t");
    if (!result || (!range && end < text.length)) {
        report_invalid_value(string, complaint, error);
        return NO;
    }
    if (range)
        range->length = used;
    if (value)
        *value = result;
    return YES;
}
