/* coder.h: what a built-in class needs to adopt NSCoding, and what coders share. */
#ifndef FOUNDATION_CODER_H
#define FOUNDATION_CODER_H

#include "foundation/support/support.h"
#include <objcrt/encoding.h>

OBJCRT_DECLARE_CLASS(NSCoder);
OBJCRT_DECLARE_PROTOCOL(NSCoding);
OBJCRT_DECLARE_PROTOCOL(NSSecureCoding);
OBJCRT_EXPORT NSString *const NSInvalidArchiveOperationException;
OBJCRT_EXPORT NSString *const NSInvalidUnarchiveOperationException;

#define CODING_PROTOCOL OBJCRT_PROTOCOL_DATA(NSCoding)
#define SECURE_CODING_PROTOCOL OBJCRT_PROTOCOL_DATA(NSSecureCoding)

/* A class method. */
#define SECURE_CODING_METHOD METHOD("supportsSecureCoding", "c@:", method_yes, .leaf = true)

/* -allowsKeyedCoding. It raises, in the name of `cmd`, if the object is no NSCoder. */
bool coder_is_keyed(id coder, id self, SEL cmd);

/* These two pass over the key, and go in order, if the coder has no keys. The second gives nil, and
 * tells the coder to fail, for an object of another class, whether or not the coder is secure. */
void coder_put(id coder, id key, id object);
id coder_get(id coder, id key, Class cls);

/* The same, for an object that may be or hold those of a set of classes. It checks none itself. */
id coder_get_any(id coder, id key, id classes);

/* Sends -failWithError:, which raises or returns as the coder's policy says. Gives nil. */
id coder_fail(id coder, const char *format, ...) __attribute__((cold));

/* Raises the exception of that name which stands for an error. */
void coder_raise(id name, id error) __attribute__((noreturn, cold));

/* Runs a body. If that raises what bad data or an uncodable object would cause, this stores an
 * error and returns false. Other exceptions go on. */
bool coder_try(void (*body)(void *), void *context, id *error);

/* The same for a body that decodes into `result`. It gives that, or nil and the coder's error. */
id coder_decode_top_level(id coder, void (*body)(void *), void *context, const id *result,
                          id *error);

/* Gives the object, unless the coder is secure and must refuse it. */
id coder_expect_classes(id coder, id object, id classes, id key);

/* Whether a class is, or descends from, one in a set, which may be nil. */
bool class_is_among(Class cls, id classes);

/* Autoreleased sets. */
id set_of_class(Class cls);
id property_list_classes(void);
id common_value_classes(void); /* those, with sets, URLs, null and the like */

/* Returns what follows the first type. It raises if that is malformed. */
const char *coder_parse_type(id self, SEL cmd, const char *text, objcrt_encoding *type);

#endif
