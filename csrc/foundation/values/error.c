/* error.c: NSError. */
#include "foundation/strings/text.h"
#include "report.h"
#include <Foundation/NSError.h>

OBJCRT_DEFINE_STRING(NSCocoaErrorDomain, "NSCocoaErrorDomain");
OBJCRT_DEFINE_STRING(NSPOSIXErrorDomain, "NSPOSIXErrorDomain");
OBJCRT_DEFINE_STRING(NSLocalizedDescriptionKey, "NSLocalizedDescription");
OBJCRT_DEFINE_STRING(NSLocalizedFailureReasonErrorKey, "NSLocalizedFailureReason");
OBJCRT_DEFINE_STRING(NSLocalizedRecoverySuggestionErrorKey, "NSLocalizedRecoverySuggestion");
OBJCRT_DEFINE_STRING(NSDebugDescriptionErrorKey, "NSDebugDescription");
OBJCRT_DEFINE_STRING(NSUnderlyingErrorKey, "NSUnderlyingError");

static id error_init(id self, SEL cmd, id domain, NSInteger code, id user_info)
{
    CONSUME_SELF;
    require_family(self, cmd, domain, OBJCRT_FAMILY_STRING);
    self = report_init(take(&consumed), cmd, domain, nil, user_info);
    ((struct report *)self)->code = code;
    return self;
}

static NSInteger error_code(id self, SEL cmd)
{
    return ((struct report *)self)->code;
}

static id error_user_info(id self, SEL cmd)
{
    id user_info = ((struct report *)self)->user_info;
    return user_info ? user_info : objcrt_dictionary_new(NULL, NULL, 0);
}

static id info_for(id self, id key)
{
    return SEND(id, SEND(id, self, "userInfo"), "objectForKey:", key);
}

static id error_failure_reason(id self, SEL cmd)
{
    return info_for(self, NSLocalizedFailureReasonErrorKey);
}

static id error_recovery_suggestion(id self, SEL cmd)
{
    return info_for(self, NSLocalizedRecoverySuggestionErrorKey);
}

static id error_localized_description(id self, SEL cmd)
{
    id given = info_for(self, NSLocalizedDescriptionKey);
    if (given)
        return given;
    id reason = SEND(id, self, "localizedFailureReason");
    OBJCRT_OWNED id source = objcrt_string_new_format("(%@ error %ld.)", SEND(id, self, "domain"),
                                                      SEND(NSInteger, self, "code"));
    return objc_autorelease(objcrt_string_new_format("The operation couldn’t be completed. %@",
                                                     reason ? reason : source));
}

static id error_description(id self, SEL cmd)
{
    NESTING(self, nil);
    id user_info = SEND(id, self, "userInfo"), summary = info_for(self, NSLocalizedDescriptionKey);
    OBJCRT_OWNED id start = objcrt_string_new_format(
        "Error Domain=%@ Code=%ld \"%@\"", SEND(id, self, "domain"), SEND(NSInteger, self, "code"),
        summary ? summary : info_for(self, NSDebugDescriptionErrorKey));
    RUN(text);
    text_add_description(&text, start);
    OBJCRT_ITEMS(keys, user_info ? user_info : objcrt_dictionary_new(NULL, NULL, 0));
    for (size_t i = 0; i < keys.count; i++) {
        text_add_ascii(&text, i ? ", " : " UserInfo={");
        text_add_description(&text, keys.at[i]);
        text_add_ascii(&text, "=");
        text_add_description(&text, info_for(self, keys.at[i]));
    }
    text_add_ascii(&text, keys.count ? "}" : "");
    return string_from_run(text);
}

static BOOL error_is_equal(id self, SEL cmd, id other)
{
    return (BOOL)(is_in_family(other, OBJCRT_FAMILY_ERROR) &&
                  SEND(NSInteger, self, "code") == SEND(NSInteger, other, "code") &&
                  objcrt_equal(SEND(id, self, "domain"), SEND(id, other, "domain")) &&
                  objcrt_equal(SEND(id, self, "userInfo"), SEND(id, other, "userInfo")));
}

static NSUInteger error_hash(id self, SEL cmd)
{
    return hash_mix(objcrt_hash(SEND(id, self, "domain")), SEND(NSInteger, self, "code"));
}

DEFINE_FACTORY(error_with_domain, "initWithDomain:code:userInfo:")

OBJCRT_DEFINE_CLASS(NSError, NSObject, sizeof(struct report),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithDomain:code:userInfo:", "@@:@q@", error_init),
         METHOD("domain", "@@:", report_name, .leaf = true),
         METHOD("code", "q@:", error_code, .leaf = true),
         METHOD("userInfo", "@@:", error_user_info),
         METHOD("localizedDescription", "@@:", error_localized_description),
         METHOD("localizedFailureReason", "@@:", error_failure_reason),
         METHOD("localizedRecoverySuggestion", "@@:", error_recovery_suggestion),
         METHOD("description", "@@:", error_description),
         METHOD("isEqual:", "c@:@", error_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", error_hash),
         METHOD("dealloc", "v@:", report_dealloc),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(
         COPY_PROPERTY("domain", NSString),
         {"code", "Tq,R"},
         COPY_PROPERTY("userInfo", NSDictionary),
         COPY_PROPERTY("localizedDescription", NSString),
         COPY_PROPERTY("localizedFailureReason", NSString),
         COPY_PROPERTY("localizedRecoverySuggestion", NSString)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("errorWithDomain:code:userInfo:", "@@:@q@", error_with_domain))));
