/* error.c: NSError. */
#include "error.h"

#include "foundation/strings/text.h"
#include "report.h"
#include <Block.h>

OBJCRT_DEFINE_STRING(NSCocoaErrorDomain, "NSCocoaErrorDomain");
OBJCRT_DEFINE_STRING(NSPOSIXErrorDomain, "NSPOSIXErrorDomain");
OBJCRT_DEFINE_STRING(NSLocalizedDescriptionKey, "NSLocalizedDescription");
OBJCRT_DEFINE_STRING(NSLocalizedFailureReasonErrorKey, "NSLocalizedFailureReason");
OBJCRT_DEFINE_STRING(NSLocalizedRecoverySuggestionErrorKey, "NSLocalizedRecoverySuggestion");
OBJCRT_DEFINE_STRING(NSDebugDescriptionErrorKey, "NSDebugDescription");
OBJCRT_DEFINE_STRING(NSUnderlyingErrorKey, "NSUnderlyingError");
OBJCRT_DEFINE_STRING(NSOSStatusErrorDomain, "NSOSStatusErrorDomain");
OBJCRT_DEFINE_STRING(NSMachErrorDomain, "NSMachErrorDomain");
OBJCRT_DEFINE_STRING(NSURLErrorDomain, "NSURLErrorDomain");
OBJCRT_DEFINE_STRING(NSLocalizedFailureErrorKey, "NSLocalizedFailure");
OBJCRT_DEFINE_STRING(NSLocalizedRecoveryOptionsErrorKey, "NSLocalizedRecoveryOptions");
OBJCRT_DEFINE_STRING(NSRecoveryAttempterErrorKey, "NSRecoveryAttempter");
OBJCRT_DEFINE_STRING(NSHelpAnchorErrorKey, "NSHelpAnchor");
OBJCRT_DEFINE_STRING(NSMultipleUnderlyingErrorsKey, "NSMultipleUnderlyingErrorsKey");
OBJCRT_DEFINE_STRING(NSStringEncodingErrorKey, "NSStringEncoding");
OBJCRT_DEFINE_STRING(NSURLErrorKey, "NSURL");
OBJCRT_DEFINE_STRING(NSFilePathErrorKey, "NSFilePath");

id error_make(id domain, NSInteger code, id user_info)
{
    return SEND(id, OBJCRT_CLASS(NSError), "errorWithDomain:code:userInfo:", domain, code,
                user_info);
}

void set_cocoa_error(id *error, NSInteger code, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    OBJCRT_OWNED id detail = string_new_c_format(format, &arguments);
    va_end(arguments);
    OBJCRT_OWNED id user_info = objcrt_dictionary_new(&detail, &NSDebugDescriptionErrorKey, 1);
    *error = error_make(NSCocoaErrorDomain, code, user_info);
}

id error_detail(id error)
{
    id detail = SEND(id, SEND(id, error, "userInfo"), "objectForKey:", NSDebugDescriptionErrorKey);
    return detail ? detail : SEND(id, error, "localizedDescription");
}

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

/* From domains to blocks. It is used under @synchronized on the class. */
static id providers;

static id provider_for(id cls, SEL cmd, id domain)
{
    SYNCHRONIZED(OBJCRT_CLASS(NSError));
    return objc_retainAutorelease(SEND(id, providers, "objectForKey:", domain));
}

static void set_provider(id cls, SEL cmd, id domain, id block)
{
    require_family(cls, cmd, domain, OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id copy = _Block_copy(block);
    SYNCHRONIZED(OBJCRT_CLASS(NSError));
    providers = providers ? providers : objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    SEND(void, providers, "setObject:forKeyedSubscript:", copy, domain);
}

static id given_or_provided(id self, id key)
{
    id given = info_for(self, key);
    id block = given ? nil : provider_for(nil, NULL, SEND(id, self, "domain"));
    return block
               ? OBJCRT_CAST(id(*)(id, id, id), block_function(nil, NULL, block))(block, self, key)
               : given;
}

#define DEFINE_INFO_GETTER(function, key)                                                          \
    static id function(id self, SEL cmd)                                                           \
    {                                                                                              \
        return given_or_provided(self, key);                                                       \
    }

DEFINE_INFO_GETTER(error_recovery_suggestion, NSLocalizedRecoverySuggestionErrorKey)
DEFINE_INFO_GETTER(error_recovery_options, NSLocalizedRecoveryOptionsErrorKey)
DEFINE_INFO_GETTER(error_recovery_attempter, NSRecoveryAttempterErrorKey)
DEFINE_INFO_GETTER(error_help_anchor, NSHelpAnchorErrorKey)

static const char *cocoa_reason(NSInteger code)
{
    switch (code) {
    case NSFileNoSuchFileError:
    case NSFileReadNoSuchFileError:
        return "The file doesn’t exist.";
    case NSFileReadNoPermissionError:
    case NSFileWriteNoPermissionError:
        return "You don’t have permission.";
    case NSFileReadInvalidFileNameError:
    case NSFileWriteInvalidFileNameError:
        return "The file name is invalid.";
    case NSFileReadUnsupportedSchemeError:
    case NSFileWriteUnsupportedSchemeError:
        return "The specified URL type isn’t supported.";
    case NSFileReadTooLargeError:
        return "The file is too large.";
    case NSFileWriteFileExistsError:
        return "A file with that name already exists.";
    case NSFileWriteOutOfSpaceError:
        return "There isn’t enough space.";
    case NSFileWriteVolumeReadOnlyError:
        return "The volume is read only.";
    case NSFileReadCorruptFileError:
    case NSPropertyListReadCorruptError:
    case NSCoderReadCorruptError:
        return "The data isn’t in the correct format.";
    case NSCoderValueNotFoundError:
        return "The data is missing.";
    default:
        return NULL;
    }
}

/* What the code means, in the domains that Foundation knows; or nil. */
static id standard_reason(id self)
{
    id domain = SEND(id, self, "domain");
    NSInteger code = SEND(NSInteger, self, "code");
    char buffer[128];
    const char *text = objcrt_equal(domain, NSCocoaErrorDomain) ? cocoa_reason(code)
                       : objcrt_equal(domain, NSPOSIXErrorDomain)
                           ? strerror_r((int)code, buffer, sizeof buffer)
                           : NULL;
    return text ? objc_autorelease(objcrt_string_new(text, strlen(text))) : nil;
}

static id error_failure_reason(id self, SEL cmd)
{
    id reason = given_or_provided(self, NSLocalizedFailureReasonErrorKey);
    return reason ? reason : standard_reason(self);
}

static id error_localized_description(id self, SEL cmd)
{
    /* All that the error was given comes before what is provided. */
    id failure = info_for(self, NSLocalizedFailureErrorKey);
    id whole = (failure ? info_for : given_or_provided)(self, NSLocalizedDescriptionKey);
    if (whole)
        return whole;
    failure = failure ? failure : given_or_provided(self, NSLocalizedFailureErrorKey);
    id reason = SEND(id, self, "localizedFailureReason");
    if (failure)
        return reason ? objc_autorelease(objcrt_string_new_format("%@ %@", failure, reason))
                      : failure;
    id domain = SEND(id, self, "domain");
    OBJCRT_OWNED id source = objcrt_string_new_format(
        "(%@ error %ld.)",
        objcrt_equal(domain, NSCocoaErrorDomain) ? OBJCRT_STRING("Cocoa") : domain,
        SEND(NSInteger, self, "code"));
    return objc_autorelease(objcrt_string_new_format("The operation couldn’t be completed. %@",
                                                     reason ? reason : source));
}

static id error_underlying_errors(id self, SEL cmd)
{
    id one = info_for(self, NSUnderlyingErrorKey),
       more = info_for(self, NSMultipleUnderlyingErrorsKey);
    id errors = objc_autorelease(objcrt_array_new(&one, one != nil));
    return more ? SEND(id, errors, "arrayByAddingObjectsFromArray:", more) : errors;
}

static id error_description(id self, SEL cmd)
{
    NESTING(self, nil);
    id user_info = SEND(id, self, "userInfo"), summary = info_for(self, NSLocalizedDescriptionKey);
    summary = summary ? summary : info_for(self, NSDebugDescriptionErrorKey);
    OBJCRT_OWNED id start = objcrt_string_new_format(
        "Error Domain=%@ Code=%ld \"%@\"", SEND(id, self, "domain"), SEND(NSInteger, self, "code"),
        summary ? summary : standard_reason(self));
    VECTOR(text);
    text_add_description(&text, start);
    OBJCRT_ITEMS(keys, user_info ? user_info : objcrt_dictionary_new(NULL, NULL, 0));
    for (size_t i = 0; i < keys.count; i++) {
        text_add_ascii(&text, i ? ", " : " UserInfo={");
        text_add_description(&text, keys.at[i]);
        text_add_ascii(&text, "=");
        text_add_description(&text, info_for(self, keys.at[i]));
    }
    text_add_ascii(&text, keys.count ? "}" : "");
    return string_from_vector(text);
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
         METHOD("localizedRecoveryOptions", "@@:", error_recovery_options),
         METHOD("recoveryAttempter", "@@:", error_recovery_attempter),
         METHOD("helpAnchor", "@@:", error_help_anchor),
         METHOD("underlyingErrors", "@@:", error_underlying_errors),
         METHOD("description", "@@:", error_description),
         METHOD("isEqual:", "c@:@", error_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", error_hash),
         METHOD("dealloc", "v@:", report_dealloc),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(
         {"domain", "T@\"NSString\",R,C"},
         {"code", "Tq,R"},
         {"userInfo", "T@\"NSDictionary\",R,C"},
         {"localizedDescription", "T@\"NSString\",R,C"},
         {"localizedFailureReason", "T@\"NSString\",R,C"},
         {"localizedRecoverySuggestion", "T@\"NSString\",R,C"},
         {"localizedRecoveryOptions", "T@\"NSArray\",R,C"},
         {"recoveryAttempter", "T@,R,&"},
         {"helpAnchor", "T@\"NSString\",R,C"},
         {"underlyingErrors", "T@\"NSArray\",R,C"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("errorWithDomain:code:userInfo:", "@@:@q@", error_with_domain),
         METHOD("setUserInfoValueProviderForDomain:provider:", "v@:@@?<@@?@@>", set_provider),
         METHOD("userInfoValueProviderForDomain:", "@?<@@?@@>@:@", provider_for))));
