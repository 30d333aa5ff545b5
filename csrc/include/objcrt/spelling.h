/* spelling.h: from type encodings back to the source text that would declare them.
 *
 * Each function gives a string to be freed, and takes no lock. An encoding has lost its typedefs,
 * so NSInteger comes back as long, and both BOOL and signed char as BOOL. One that is null or
 * malformed comes back as "?". */
#ifndef OBJCRT_SPELLING_H
#define OBJCRT_SPELLING_H

#include <objcrt/base.h>

/* "int (*name)[4]". With an empty name, the type alone. */
OBJCRT_EXPORT char *objcrt_spell_variable(const char *encoding, const char *name);

/* "- (void)setName:(id)arg1;" */
OBJCRT_EXPORT char *objcrt_spell_method(const char *name, const char *types, bool is_class_method);

/* "@property (copy, nonatomic) NSString *name;" */
OBJCRT_EXPORT char *objcrt_spell_property(objc_property_t property, bool is_class_property);

#endif
