#include "files.h"

#include "foundation/collections/list.h"
#include "foundation/strings/text.h"
#include "foundation/values/data.h"
#include "foundation/values/error.h"
#include <Foundation/NSData.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>

/* Paths. */

bool path_of(id location, char path[PATH_MAX])
{
    if (location && is_instance_of(location, OBJCRT_CLASS(NSURL))) {
        if (!SEND(BOOL, location, "isFileURL"))
            return fail_with(EPROTONOSUPPORT);
        location = SEND(id, location, "path");
    }
    if (!location)
        return fail_with(EILSEQ);
    OBJCRT_UTF8(text, location);
    if (text.length >= PATH_MAX || strlen(text.bytes) != text.length)
        return fail_with(text.length >= PATH_MAX ? ENAMETOOLONG : EILSEQ);
    memcpy(path, text.bytes, text.length + 1);
    return true;
}

id string_from_system(const char *text)
{
    VECTOR(run);
    text_add_utf8(&run, text, strlen(text));
    return string_from_vector(run);
}

id path_join(id folder, id name)
{
    const char *format = SEND(BOOL, folder, "hasSuffix:", OBJCRT_STRING("/")) ? "%@%@" : "%@/%@";
    return objc_autorelease(objcrt_string_new_format(format, folder, name));
}

id url_for_path(id path)
{
    return path ? SEND(id, OBJCRT_CLASS(NSURL), "fileURLWithPath:", path) : nil;
}

id urls_for_paths(id paths)
{
    OBJCRT_ITEMS(each, paths);
    LIST(urls);
    for (size_t i = 0; i < each.count; i++)
        list_add(&urls, url_for_path(each.at[i]));
    return array_from_list(urls);
}

/* Folders. */

bool file_exists(id location)
{
    char path[PATH_MAX];
    return path_of(location, path) && access(path, F_OK) == 0;
}

static bool is_folder_at(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_folder(id location)
{
    char path[PATH_MAX];
    return path_of(location, path) && is_folder_at(path);
}

const char *folder_next(DIR *folder)
{
    for (struct dirent *entry; errno = 0, (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    }
    return NULL;
}

static int compare_names(const void *a, const void *b, void *names)
{
    return strcmp((char *)names + *(const size_t *)a, (char *)names + *(const size_t *)b);
}

id folder_names(id location)
{
    char path[PATH_MAX];
    CLOSED_FOLDER DIR *folder = path_of(location, path) ? opendir(path) : NULL;
    if (!folder)
        return nil;
    VECTOR(text);
    VECTOR(starts);
    for (const char *name; (name = folder_next(folder));) {
        vector_append(&starts, sizeof(size_t), &(size_t){vector_count(text)}, 1);
        vector_append(&text, 1, name, strlen(name) + 1);
    }
    if (errno)
        return nil;
    size_t *offsets = vector_elements(starts);
    qsort_r(offsets, vector_count(starts), sizeof(size_t), compare_names, vector_elements(text));
    LIST(names);
    for (size_t i = 0; i < vector_count(starts); i++)
        list_add(&names, string_from_system((char *)vector_elements(text) + offsets[i]));
    return array_from_list(names);
}

bool make_folders(const char *path, mode_t mode)
{
    char partial[PATH_MAX];
    for (size_t length = 1; length <= strnlen(path, PATH_MAX - 1); length++) {
        if (path[length] != '/' && path[length] != '\0')
            continue;
        *(char *)mempcpy(partial, path, length) = '\0';
        if (mkdir(partial, mode) == 0)
            continue;
        int cause = errno;
        if (!is_folder_at(partial))
            return fail_with(cause);
    }
    return *path || fail_with(ENOENT);
}

/* Contents. */

bool descriptor_becomes_readable(int descriptor)
{
    enum { POLL_MILLISECONDS = 20 };
    static const uint32_t unchanging;
    if (descriptor < 0 || poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, POLL_MILLISECONDS) > 0)
        return true;
    objcrt_wait_once(
        &(objcrt_wait){.what = "a file", .word = &unchanging, .timeout_ns = 1, .may_throw = true});
    return false;
}

ssize_t descriptor_read_some(int descriptor, char *buffer, size_t length)
{
    while (!descriptor_becomes_readable(descriptor))
        continue;
    return TEMP_FAILURE_RETRY(read(descriptor, buffer, length));
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not know that FREED frees. */
id descriptor_read(int descriptor, size_t limit)
{
    /* A byte to spare finds a regular file's end with no second allocation. */
    struct stat status;
    off_t size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    size_t left = size ? (size_t)MAX(size - lseek(descriptor, 0, SEEK_CUR), 0) : 4096;
    size_t capacity = MIN(left + 1, limit), length = 0;
    FREED char *bytes = NULL;
    for (;; capacity = MIN(MIN(2 * capacity, limit), (size_t)MAX_LENGTH + 2)) {
        if (capacity > (size_t)MAX_LENGTH + 1)
            return fail_with(EFBIG), nil;
        char *larger = realloc(bytes, capacity + 1);
        if (!larger)
            return nil;
        bytes = larger;
        ssize_t got = 1;
        while (length < capacity && got > 0 && !(size && length == left && left)) {
            got = size ? TEMP_FAILURE_RETRY(read(descriptor, bytes + length, capacity - length))
                       : descriptor_read_some(descriptor, bytes + length, capacity - length);
            length += MAX(got, 0);
        }
        if (got < 0)
            return nil;
        if (length < capacity || length == limit)
            break;
    }
    id data = data_new_adopting(bytes, length);
    bytes = NULL;
    return objc_autorelease(data);
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

bool descriptor_write(int descriptor, const char *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t put = TEMP_FAILURE_RETRY(write(descriptor, bytes + done, length - done));
        if (put < 0)
            return false;
        done += put;
    }
    return true;
}

id file_read(id location)
{
    char path[PATH_MAX];
    CLOSED int descriptor = path_of(location, path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return descriptor < 0 ? nil : descriptor_read(descriptor, SIZE_MAX);
}

/* Some file systems report a failed write only on closing. */
static bool finish_writing(int descriptor, bool is_written)
{
    int cause = errno;
    return close(descriptor) == 0 ? is_written || fail_with(cause) : false;
}

/* The bytes reach the disk under another name in the same folder, which then replaces the file. So
 * a reader, or a crash, finds all of the old contents or all of the new. */
static bool replace_file(const char *path, const struct stat *old, const char *bytes, size_t length,
                         mode_t mode)
{
    static unsigned serial;
    const char *slash = strrchr(path, '/');
    char partial[PATH_MAX + 64];
    int descriptor = -1;
    do {
        (void)snprintf(partial, sizeof partial, "%.*s.partial.%d.%u",
                       slash ? (int)(slash + 1 - path) : 0, path, getpid(),
                       __atomic_add_fetch(&serial, 1, __ATOMIC_RELAXED));
        descriptor = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          old || mode != ANY_FILE_MODE ? 0600 : 0666);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        return false;
    /* Only a privileged process can keep another's ownership, and then it should. */
    bool keeps_owner = old && fchown(descriptor, old->st_uid, old->st_gid) == 0;
    if (old && mode == ANY_FILE_MODE)
        mode = old->st_mode & (keeps_owner ? ALLPERMS : ACCESSPERMS);
    bool is_written = (mode == ANY_FILE_MODE || fchmod(descriptor, mode) == 0) &&
                      descriptor_write(descriptor, bytes, length) && fsync(descriptor) == 0;
    if (finish_writing(descriptor, is_written) && rename(partial, path) == 0)
        return true;
    int cause = errno;
    unlink(partial);
    return fail_with(cause);
}

static bool write_in_place(const char *path, const char *bytes, size_t length, int creation)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | creation, 0666);
    return descriptor >= 0 &&
           finish_writing(descriptor, descriptor_write(descriptor, bytes, length));
}

/* A link stays a link, and a device or a pipe cannot be replaced. */
bool file_replace(const char *path, const char *bytes, size_t length, mode_t mode)
{
    char target[PATH_MAX];
    struct stat old;
    if (stat(path, &old) != 0)
        return replace_file(path, NULL, bytes, length, mode);
    if (!S_ISREG(old.st_mode))
        return write_in_place(path, bytes, length, 0);
    return realpath(path, target) && replace_file(target, &old, bytes, length, mode);
}

bool file_write(id location, const char *bytes, size_t length, NSUInteger options)
{
    char path[PATH_MAX];
    if (!path_of(location, path))
        return false;
    if (options & NSDataWritingAtomic)
        return file_replace(path, bytes, length, ANY_FILE_MODE);
    return write_in_place(path, bytes, length,
                          options & NSDataWritingWithoutOverwriting ? O_EXCL : O_TRUNC);
}

/* Errors. */

static NSInteger cocoa_code(int cause, bool is_reading)
{
    switch (cause) {
    case ENOENT:
        return is_reading ? NSFileReadNoSuchFileError : NSFileNoSuchFileError;
    case EACCES:
    case EPERM:
        return is_reading ? NSFileReadNoPermissionError : NSFileWriteNoPermissionError;
    case EILSEQ:
    case ENAMETOOLONG:
        return is_reading ? NSFileReadInvalidFileNameError : NSFileWriteInvalidFileNameError;
    case EPROTONOSUPPORT:
        return is_reading ? NSFileReadUnsupportedSchemeError : NSFileWriteUnsupportedSchemeError;
    case EFBIG:
        return is_reading ? NSFileReadTooLargeError : NSFileWriteOutOfSpaceError;
    case EEXIST:
        return NSFileWriteFileExistsError;
    case ENOSPC:
    case EDQUOT:
        return NSFileWriteOutOfSpaceError;
    case EROFS:
        return NSFileWriteVolumeReadOnlyError;
    default:
        return is_reading ? NSFileReadUnknownError : NSFileWriteUnknownError;
    }
}

BOOL file_failed(id *error, id location, enum file_use use)
{
    static const char *const verbs[] = {"opened", "saved", "changed"};
    if (!error)
        return NO;
    int cause = errno;
    NSInteger code = cocoa_code(cause, use == FILE_READING);
    id underlying = error_make(NSPOSIXErrorDomain, cause, nil);
    bool is_url = location && is_instance_of(location, OBJCRT_CLASS(NSURL));
    id path = is_url ? SEND(id, location, "path") : location;
    OBJCRT_OWNED id failure =
        path ? objcrt_string_new_format("The file “%@” couldn’t be %s.", path, verbs[use])
             : objcrt_string_new_format("The file couldn’t be %s.", verbs[use]);
    OBJCRT_OWNED id info = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    id keys[] = {NSLocalizedFailureErrorKey, NSUnderlyingErrorKey, NSFilePathErrorKey,
                 NSURLErrorKey, NSLocalizedFailureReasonErrorKey};
    bool is_vague = code == NSFileReadUnknownError || code == NSFileWriteUnknownError;
    id values[] = {failure, underlying, path, is_url ? location : nil,
                   is_vague ? SEND(id, underlying, "localizedFailureReason") : nil};
    for (size_t i = 0; i < sizeof keys / sizeof(id); i++)
        SEND(void, info, "setObject:forKeyedSubscript:", values[i], keys[i]);
    *error = error_make(NSCocoaErrorDomain, code, info);
    return NO;
}
