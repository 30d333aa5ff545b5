/* foundation.h: Foundation's strings, values and collections, for callers in C.
 *
 * A function with `new` in its name returns a reference that the caller owns. Functions that read
 * an object accept any subclass, reach it through its primitive methods, and raise
 * NSInvalidArgumentException for nil or an object of another kind. Anything else is a message:
 * OBJCRT_SEND(id, dictionary, "objectForKey:", key). */
#ifndef OBJCRT_FOUNDATION_H
#define OBJCRT_FOUNDATION_H

#include <Foundation/NSGeometry.h>
#include <Foundation/NSRange.h>
#include <objc/objc-internal.h>
#include <objcrt/define.h>
#include <stdarg.h>

/* Each family, with the class at its head. */
#define OBJCRT_FAMILIES(X)                                                                         \
    X(STRING, NSString)                                                                            \
    X(NUMBER, NSNumber)                                                                            \
    X(VALUE, NSValue)                                                                              \
    X(DATA, NSData)                                                                                \
    X(NULL, NSNull)                                                                                \
    X(ARRAY, NSArray)                                                                              \
    X(DICTIONARY, NSDictionary)                                                                    \
    X(SET, NSSet)                                                                                  \
    X(ORDERED_SET, NSOrderedSet)                                                                   \
    X(HASH_TABLE, NSHashTable)                                                                     \
    X(MAP_TABLE, NSMapTable)                                                                       \
    X(INDEX_SET, NSIndexSet)                                                                       \
    X(CHARACTER_SET, NSCharacterSet)                                                               \
    X(ENUMERATOR, NSEnumerator)                                                                    \
    X(ERROR, NSError)                                                                              \
    X(EXCEPTION, NSException)

#define OBJCRT_FAMILY_CLASS(NAME, Class) OBJCRT_DECLARE_CLASS(Class);
OBJCRT_FAMILIES(OBJCRT_FAMILY_CLASS)
OBJCRT_DECLARE_CLASS(NSConstantString);
OBJCRT_DECLARE_CLASS(NSMutableString);
OBJCRT_DECLARE_CLASS(NSMutableData);
OBJCRT_DECLARE_CLASS(NSMutableArray);
OBJCRT_DECLARE_CLASS(NSMutableDictionary);
OBJCRT_DECLARE_CLASS(NSMutableSet);
OBJCRT_DECLARE_CLASS(NSMutableOrderedSet);
OBJCRT_DECLARE_CLASS(NSMutableIndexSet);
OBJCRT_DECLARE_PROTOCOL(NSCopying);
OBJCRT_DECLARE_PROTOCOL(NSMutableCopying);
OBJCRT_DECLARE_PROTOCOL(NSFastEnumeration);

#define OBJCRT_FAMILY_ENUM(NAME, Class) OBJCRT_FAMILY_##NAME,
typedef enum { OBJCRT_FAMILY_NONE, OBJCRT_FAMILIES(OBJCRT_FAMILY_ENUM) } objcrt_family;

/* These go by the real class and send no message. Nil belongs to no family. */
OBJCRT_EXPORT objcrt_family objcrt_family_of(id object);
OBJCRT_EXPORT objcrt_family objcrt_family_of_class(Class cls);

/* Whether an object of some family is of one of Foundation's own concrete classes, so that reading
 * it runs no user's code. */
OBJCRT_EXPORT bool objcrt_is_built_in(id object);

/* -hash and -isEqual:, with no message for built-in strings and numbers. Nil equals only nil. */
OBJCRT_EXPORT NSUInteger objcrt_hash(id object);
OBJCRT_EXPORT bool objcrt_equal(id a, id b);

/* A local that owns its object, however its scope is left: OBJCRT_OWNED id s = ..._new(...). */
static inline void objcrt_release_local(id *local)
{
    if (*local)
        objc_release(*local);
}
#define OBJCRT_OWNED OBJCRT_CLEANUP(objcrt_release_local)

/* Strings. */

struct objcrt_constant_string {
    Class isa;
    const char *bytes;
    uint32_t length;
};

#define OBJCRT_STRING_INIT(text)                                                                   \
    {                                                                                              \
        OBJCRT_CLASS(NSConstantString), text, sizeof(text) - 1                                     \
    }

/* @"text", inside a function. The asm stops clang from folding this in an initializer list, where
 * it would leave the variable zeroed. */
#define OBJCRT_STRING(text)                                                                        \
    (__extension__({                                                                               \
        static struct objcrt_constant_string objcrt_literal = OBJCRT_STRING_INIT(text);            \
        __asm__("");                                                                               \
        (id) & objcrt_literal;                                                                     \
    }))

/* NSString *const name = @"text", exported. */
#define OBJCRT_DEFINE_STRING(name, text)                                                           \
    OBJCRT_EXPORT NSString *const name;                                                            \
    NSString *const name = (id) & (struct objcrt_constant_string)OBJCRT_STRING_INIT(text)

/* Tagged where Apple's would be. Ill-formed UTF-8 gives nil. */
OBJCRT_EXPORT id objcrt_string_new(const char *utf8, size_t length);
OBJCRT_EXPORT id objcrt_string_new_utf16(const uint16_t *units, size_t length);

/* The format is NSString's, so it may hold %@. */
OBJCRT_EXPORT id objcrt_string_new_format(const char *format, ...);

/* Whether this is a constant or tagged string, whose address always stands for the same text. */
OBJCRT_EXPORT bool objcrt_string_is_immortal(id object);

/* A string's text as UTF-8, with a NUL after it. A lone surrogate becomes U+FFFD. It allocates
 * nothing for an immutable ASCII string, which must outlive it. */
typedef struct {
    const char *bytes;
    size_t length;
    char *allocated;
    char small[40];
} objcrt_utf8;

OBJCRT_EXPORT void objcrt_utf8_open(objcrt_utf8 *text, id string);
OBJCRT_EXPORT void objcrt_utf8_close(objcrt_utf8 *text);

#define OBJCRT_UTF8(name, string)                                                                  \
    OBJCRT_CLEANUP(objcrt_utf8_close) objcrt_utf8 name = {0};                                      \
    objcrt_utf8_open(&name, (string))

/* Calls `read` once with a string's UTF-16 units, which take a byte each unless they are wide. */
OBJCRT_EXPORT void objcrt_string_read(id string,
                                      void (*read)(const void *units, size_t length, bool is_wide,
                                                   void *context),
                                      void *context);

typedef struct {
    size_t units, code_points;
    uint64_t edits; /* how often the string has been changed */
} objcrt_string_measures;

/* It takes constant time and sends no message. Returns false for a string that is not built in. */
OBJCRT_EXPORT bool objcrt_string_measure(id string, objcrt_string_measures *measures);

/* What a format takes after it: one of "iIqQdD@*^" for each argument, in order ('^' is %p, and
 * 'S' is the UTF-16 text of %S). The caller frees the result. A malformed format raises. */
OBJCRT_EXPORT char *objcrt_format_argument_types(id format);

/* The same, for the format of a predicate or an expression. */
OBJCRT_EXPORT char *objcrt_predicate_argument_types(id format);

/* Numbers and values. `type` is one of "cCsSiIlLqQfdB"; 'B' gives @YES or @NO. */

OBJCRT_EXPORT id objcrt_number_new(char type, const void *value);
OBJCRT_EXPORT id objcrt_number_new_integer(long long value);
OBJCRT_EXPORT id objcrt_number_new_double(double value);

/* Stores what -intValue or its kin would give. Any object that has that method will do. */
OBJCRT_EXPORT void objcrt_number_read(id number, char type, void *value);

/* The first character of -objCType, but 'B' for @YES and @NO. */
OBJCRT_EXPORT char objcrt_number_type(id number);

/* An NSValue. Its -getValue:size: raises if the size is wrong. */
OBJCRT_EXPORT id objcrt_value_new(const void *bytes, const char *encoding);

OBJCRT_EXPORT id objcrt_data_new(const void *bytes, size_t length);

/* Calls `read` once, with bytes that no other thread can change meanwhile. */
OBJCRT_EXPORT void objcrt_data_read(id data,
                                    void (*read)(const void *bytes, size_t length, void *context),
                                    void *context);

/* [NSNull null], which is immortal. */
OBJCRT_EXPORT id objcrt_null(void);

/* Collections. These make the immutable kinds, and raise for a nil member. For a mutable one, use
 * objc_alloc_init(OBJCRT_CLASS(NSMutableArray)). */

OBJCRT_EXPORT id objcrt_array_new(const id *objects, size_t count);
OBJCRT_EXPORT id objcrt_set_new(const id *objects, size_t count);
OBJCRT_EXPORT id objcrt_ordered_set_new(const id *objects, size_t count);
OBJCRT_EXPORT id objcrt_dictionary_new(const id *objects, const id *keys, size_t count);
OBJCRT_EXPORT id objcrt_index_set_new(NSRange range);

/* Gives a dictionary's keys and its values, in step, as two new arrays. */
OBJCRT_EXPORT void objcrt_dictionary_split(id dictionary, id *keys, id *values);

/* The members of an array, set or hash table (or the keys of a dictionary or map table) as they
 * were on opening. They stay alive and in place until closing, whatever befalls the collection.
 * Opening a built-in array takes constant time. */
typedef struct {
    const id *at;
    size_t count;
    void *storage;
} objcrt_items;

OBJCRT_EXPORT void objcrt_items_open(objcrt_items *items, id collection);
OBJCRT_EXPORT void objcrt_items_close(objcrt_items *items);

#define OBJCRT_ITEMS(name, collection)                                                             \
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items name = {0};                                    \
    objcrt_items_open(&name, (collection))

/* Visits each reference that one of Foundation's objects holds, and returns false for one that is
 * not known to hold any. It sends no message and changes no count. `role` is static
 * text such as "element", "key" or "value"; `index` numbers the entry. The visitor runs under the
 * collection's lock, so it should only take notes. */
typedef void (*objcrt_reference_visitor)(id target, bool weak, const char *role, size_t index,
                                         void *context);
OBJCRT_EXPORT bool objcrt_each_held_reference(id object, objcrt_reference_visitor visit,
                                              void *context);

/* Exceptions. The names, such as NSInvalidArgumentException, are in NSObjCRuntime.h. */

/* The format is NSString's, so it may hold %@. */
OBJCRT_EXPORT void objcrt_raise(id name, const char *format, ...) __attribute__((noreturn, cold));
OBJCRT_EXPORT id objcrt_exception_new(id name, id reason, id user_info);

/* Raises "-[Class selector]: unrecognized selector sent to instance 0x...". */
OBJCRT_EXPORT void objcrt_raise_unrecognized(id receiver, SEL selector)
    __attribute__((noreturn, cold));

/* Whether that function made this exception; if so it gives the receiver's class (a metaclass for
 * a class) and the selector. */
OBJCRT_EXPORT bool objcrt_exception_is_unrecognized(id exception, Class *cls, SEL *selector);

#endif
