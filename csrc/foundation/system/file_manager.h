/* file_manager.h: what NSFileManager's files share. Failures are as in files.h. */
#ifndef FOUNDATION_FILE_MANAGER_H
#define FOUNDATION_FILE_MANAGER_H

#include "files.h"

OBJCRT_DECLARE_CLASS(NSFileManager);

/* An autoreleased dictionary, of a symbolic link itself and not of what it leads to. */
id file_attributes(id location);

/* The attributes may be nil. These raise for a value of the wrong class. */
bool file_set_attributes(const char *path, id attributes);
mode_t file_mode_in(id attributes, mode_t usual);

/* These take a file, a link, or a folder with all that is in it, and follow no link. A copy or a
 * move that fails leaves nothing at the destination, which must not exist. */
bool tree_copy(const char *source, const char *destination);
bool tree_link(const char *source, const char *destination);
bool tree_move(const char *source, const char *destination);
bool tree_remove(const char *path);
bool trees_are_equal(const char *first, const char *second);

#endif
