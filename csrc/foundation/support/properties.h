/* properties.h: one list that gives both a class's getters and its properties.
 *
 *     #define GETTERS(X) \
 *         X(scheme, OBJECT(NSString), url_scheme) \
 *         X(fileURL, FLAG(isFileURL), url_is_file)
 *
 * Write GETTERS(GETTER_METHOD) among the methods, with no comma after it, and
 * GETTERS(GETTER_PROPERTY) among the properties. A kind is OBJECT(Class), ANY, INTEGER, UNSIGNED,
 * REAL, RANGE, BOOLEAN, or FLAG(getter) for a BOOL whose getter has a name of its own. */
#ifndef FOUNDATION_PROPERTIES_H
#define FOUNDATION_PROPERTIES_H

#include "support.h"

/* clang-format off */
#define GETTER_METHOD(name, kind, function, ...) \
    METHOD(GETTER_OF_##kind(#name), CODE_OF_##kind "@:", function, __VA_ARGS__),
#define GETTER_PROPERTY(name, kind, ...) \
    {#name, "T" CODE_OF_##kind CLASS_NAME_OF_##kind ",R" ATTRIBUTES_OF_##kind},
/* clang-format on */

#define SAME_NAME(name) name
#define OTHER_NAME(name)
#define GETTER_OF_OBJECT(Class) SAME_NAME
#define GETTER_OF_ANY SAME_NAME
#define GETTER_OF_INTEGER SAME_NAME
#define GETTER_OF_UNSIGNED SAME_NAME
#define GETTER_OF_REAL SAME_NAME
#define GETTER_OF_RANGE SAME_NAME
#define GETTER_OF_BOOLEAN SAME_NAME
#define GETTER_OF_FLAG(getter) #getter OTHER_NAME

#define CODE_OF_OBJECT(Class) "@"
#define CODE_OF_ANY "@"
#define CODE_OF_INTEGER "q"
#define CODE_OF_UNSIGNED "Q"
#define CODE_OF_REAL "d"
#define CODE_OF_RANGE RANGE_TYPE
#define CODE_OF_BOOLEAN "c"
#define CODE_OF_FLAG(getter) "c"

#define CLASS_NAME_OF_OBJECT(Class) "\"" #Class "\""
#define CLASS_NAME_OF_ANY
#define CLASS_NAME_OF_INTEGER
#define CLASS_NAME_OF_UNSIGNED
#define CLASS_NAME_OF_REAL
#define CLASS_NAME_OF_RANGE
#define CLASS_NAME_OF_BOOLEAN
#define CLASS_NAME_OF_FLAG(getter)

#define ATTRIBUTES_OF_OBJECT(Class) ",C"
#define ATTRIBUTES_OF_ANY ",&"
#define ATTRIBUTES_OF_INTEGER
#define ATTRIBUTES_OF_UNSIGNED
#define ATTRIBUTES_OF_REAL
#define ATTRIBUTES_OF_RANGE
#define ATTRIBUTES_OF_BOOLEAN
#define ATTRIBUTES_OF_FLAG(getter) ",G" #getter

#endif
