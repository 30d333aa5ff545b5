/* files.h: paths, whole files, and the errors that they give.
 *
 * A location is a path as an NSString, or a file's NSURL, so one function serves a method's two
 * forms. Functions that return false or nil leave the cause in errno. */
#ifndef FOUNDATION_FILES_H
#define FOUNDATION_FILES_H

#include "foundation/support/support.h"
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <unistd.h>

OBJCRT_DECLARE_CLASS(NSURL);

static inline bool fail_with(int cause)
{
    errno = cause;
    return false;
}

/* Gives the location's path for the C library. It fails for nil, for a path that has a NUL or is
 * too long, and for a URL of another scheme. It raises for an object of another class. */
bool path_of(id location, char path[PATH_MAX]);

/* Autoreleased. Bytes that are not UTF-8 become U+FFFD. */
id string_from_system(const char *text);
id path_join(id folder, id name);
id url_for_path(id path); /* nil for nil */
id urls_for_paths(id paths);

bool file_exists(id location);
bool is_folder(id location);

/* A folder's entries by name, in order, as an autoreleased array. */
id folder_names(id location);

/* Makes a folder and those above it. One that exists will do. */
bool make_folders(const char *path, mode_t mode);

/* These two go on after an interruption. The first gives an autoreleased data object, with `limit`
 * bytes or as many as there are before the end. */
id descriptor_read(int descriptor, size_t limit);
bool descriptor_write(int descriptor, const char *bytes, size_t length);

/* The first waits briefly until a read would not block, and the second as long as it takes. A host
 * can interrupt either. */
bool descriptor_becomes_readable(int descriptor);
ssize_t descriptor_read_some(int descriptor, char *buffer, size_t length);

id file_read(id location);

/* Writes atomically. With ANY_FILE_MODE, a file that exists keeps its permissions. */
#define ANY_FILE_MODE ((mode_t)-1)
bool file_replace(const char *path, const char *bytes, size_t length, mode_t mode);

/* The options are NSDataWritingOptions. */
bool file_write(id location, const char *bytes, size_t length, NSUInteger options);

enum file_use { FILE_READING, FILE_WRITING, FILE_MANAGING };

/* Stores the Cocoa error for errno, unless `error` is null, and gives NO. */
BOOL file_failed(id *error, id location, enum file_use use);

/* Gives what has been read, after storing an error if that is nil. */
static inline id file_result(id result, id *error, id location)
{
    if (!result)
        file_failed(error, location, FILE_READING);
    return result;
}

static inline void close_local(const int *descriptor)
{
    int cause = errno;
    if (*descriptor >= 0)
        close(*descriptor);
    errno = cause;
}
#define CLOSED OBJCRT_CLEANUP(close_local)

static inline void close_folder_local(DIR **folder)
{
    int cause = errno;
    if (*folder)
        closedir(*folder);
    errno = cause;
}
#define CLOSED_FOLDER OBJCRT_CLEANUP(close_folder_local)

/* The next name but for . and .., or null with errno zero at the end. */
const char *folder_next(DIR *folder);

/* The folder that an XDG variable names, or else that one in the user's home. */
id user_folder(const char *variable, const char *in_home);

#endif
