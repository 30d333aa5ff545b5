/* files.c: reading strings from files, and writing them, by way of NSData. */
#include "encodings.h"
#include "foundation/values/data.h"
#include "foundation/values/error.h"

#include <Foundation/FoundationErrors.h>

static void set_encoding_error(id *error, NSInteger code, id place, bool is_url,
                               NSStringEncoding encoding)
{
    if (!error)
        return;
    OBJCRT_OWNED id number = objcrt_number_new('Q', &encoding);
    id keys[] = {is_url ? NSURLErrorKey : NSFilePathErrorKey, NSStringEncodingErrorKey};
    OBJCRT_OWNED id info = objcrt_dictionary_new((id[]){place, number}, keys, encoding ? 2 : 1);
    *error = error_make(NSCocoaErrorDomain, code, info);
}

/* With an encoding of zero, a byte order mark decides, and text without one must be UTF-8. */
static id init_from(id self, SEL cmd, id place, bool is_url, NSStringEncoding encoding,
                    NSStringEncoding *used, id *error)
{
    CONSUME_SELF;
    if (!place) {
        set_cocoa_error(error, NSFileReadInvalidFileNameError, "The file's name is nil.");
        return nil;
    }
    id cls = (id)OBJCRT_CLASS(NSData);
    id data = is_url ? SEND(id, cls, "dataWithContentsOfURL:options:error:", place, 0ul, error)
                     : SEND(id, cls, "dataWithContentsOfFile:options:error:", place, 0ul, error);
    if (!data)
        return nil;
    BYTES(contents, data);
    NSStringEncoding chosen = encoding ? encoding : encoding_by_mark(contents.at, contents.length);
    chosen = chosen ? chosen : NSUTF8StringEncoding;
    OBJCRT_OWNED id string = string_new_decoded(contents.at, contents.length, chosen);
    if (!string) {
        set_encoding_error(error,
                           encoding ? NSFileReadInapplicableStringEncodingError
                                    : NSFileReadUnknownStringEncodingError,
                           place, is_url, encoding);
        return nil;
    }
    if (used)
        *used = chosen;
    return SEND(id, take(&consumed), "initWithString:", string);
}

static BOOL write_to(id self, SEL cmd, id place, bool is_url, BOOL is_atomic,
                     NSStringEncoding encoding, id *error)
{
    require_pointer(self, cmd, place, is_url ? "the URL" : "the path");
    id data = SEND(id, self, "dataUsingEncoding:", encoding);
    if (!data) {
        set_encoding_error(error, NSFileWriteInapplicableStringEncodingError, place, is_url,
                           encoding);
        return NO;
    }
    NSUInteger options = is_atomic != NO; /* NSDataWritingAtomic */
    return is_url ? SEND(BOOL, data, "writeToURL:options:error:", place, options, error)
                  : SEND(BOOL, data, "writeToFile:options:error:", place, options, error);
}

#define DEFINE_FILE_METHODS(place, is_url, Place)                                                  \
    static id init_from_##place(id self, SEL cmd, id where, NSStringEncoding encoding, id *error)  \
    {                                                                                              \
        return init_from(self, cmd, where, is_url, encoding, NULL, error);                         \
    }                                                                                              \
    static id init_guessing_##place(id self, SEL cmd, id where, NSStringEncoding *used, id *error) \
    {                                                                                              \
        return init_from(self, cmd, where, is_url, 0, used, error);                                \
    }                                                                                              \
    static BOOL write_to_##place(id self, SEL cmd, id where, BOOL is_atomic,                       \
                                 NSStringEncoding encoding, id *error)                             \
    {                                                                                              \
        return write_to(self, cmd, where, is_url, is_atomic, encoding, error);                     \
    }                                                                                              \
    DEFINE_FACTORY(string_from_##place, "initWithContentsOf" Place ":encoding:error:")             \
    DEFINE_FACTORY(string_guessing_##place, "initWithContentsOf" Place ":usedEncoding:error:")
DEFINE_FILE_METHODS(file, false, "File")
DEFINE_FILE_METHODS(url, true, "URL")

OBJCRT_DEFINE_CATEGORY(NSString, NSStringFiles,
    .methods = OBJCRT_METHODS(
        METHOD("initWithContentsOfFile:encoding:error:", "@@:@Q^@", init_from_file, .out = ARG(4)),
        METHOD("initWithContentsOfURL:encoding:error:", "@@:@Q^@", init_from_url, .out = ARG(4)),
        METHOD("initWithContentsOfFile:usedEncoding:error:", "@@:@^Q^@", init_guessing_file, .out = ARG(3) | ARG(4)),
        METHOD("initWithContentsOfURL:usedEncoding:error:", "@@:@^Q^@", init_guessing_url, .out = ARG(3) | ARG(4)),
        METHOD("writeToFile:atomically:encoding:error:", "c@:@cQ^@", write_to_file, .out = ARG(5)),
        METHOD("writeToURL:atomically:encoding:error:", "c@:@cQ^@", write_to_url, .out = ARG(5))),
    .class_methods = OBJCRT_METHODS(
        METHOD("stringWithContentsOfFile:encoding:error:", "@@:@Q^@", string_from_file, .out = ARG(4)),
        METHOD("stringWithContentsOfURL:encoding:error:", "@@:@Q^@", string_from_url, .out = ARG(4)),
        METHOD("stringWithContentsOfFile:usedEncoding:error:", "@@:@^Q^@", string_guessing_file, .out = ARG(3) | ARG(4)),
        METHOD("stringWithContentsOfURL:usedEncoding:error:", "@@:@^Q^@", string_guessing_url, .out = ARG(3) | ARG(4))));
