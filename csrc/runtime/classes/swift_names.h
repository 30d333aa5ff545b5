/* swift_names.h: between "Module.Name" and early Swift's "_TtC6Module4Name" for a class, or
 * "_TtP6Module4Name_" for a protocol. */
#ifndef RUNTIME_SWIFT_NAMES_H
#define RUNTIME_SWIFT_NAMES_H

/* Each gives a string to be freed, or null if the name is not of that form. */
char *swift_class_mangle(const char *name);
char *swift_protocol_mangle(const char *name);

/* Each gives a string that is never freed, or the name itself if it is not of that form. */
const char *swift_class_demangle(const char *name);
const char *swift_protocol_demangle(const char *name);

#endif
