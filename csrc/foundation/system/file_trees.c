/* file_trees.c: copying, moving, removing and comparing whole folders. */
#include "file_manager.h"
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

enum { BUFFER_SIZE = 1 << 16, OPEN_FOLDERS = 32 };

/* A name in an open folder, so that no path can grow too long. */
struct entry {
    int folder;
    const char *name;
};

static int open_entry(struct entry entry, int flags)
{
    return openat(entry.folder, entry.name, flags | O_NOFOLLOW | O_CLOEXEC, 0600);
}

static DIR *open_folder(struct entry entry)
{
    int descriptor =
        stack_is_low() ? (errno = ELOOP, -1) : open_entry(entry, O_RDONLY | O_DIRECTORY);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder)
        close_local(&descriptor);
    return folder;
}

static bool describe(struct entry entry, struct stat *status)
{
    return fstatat(entry.folder, entry.name, status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* The caller frees it. */
static char *link_target(struct entry entry)
{
    char *target = allocate(PATH_MAX + 1, 1);
    if (readlinkat(entry.folder, entry.name, target, PATH_MAX) >= 0)
        return target;
    free(target);
    return NULL;
}

/* Removing. */

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

/* A path that ends in . or .. could be emptied but not removed, so like rm this refuses it. */
bool tree_remove(const char *path)
{
    size_t end = strlen(path);
    while (end && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start && path[start - 1] == '.')
        start--;
    if (*path && end - start <= 2 && (start == 0 || (start < end && path[start - 1] == '/')))
        return fail_with(EINVAL);
    return nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}

/* Copying. */

struct copy {
    bool links_files;
    bool has_begun;  /* something has been made at the destination */
    struct stat top; /* the first folder that was made */
};

static bool keep_metadata(int descriptor, const struct stat *status)
{
    return fchmod(descriptor, status->st_mode & ACCESSPERMS) == 0 &&
           futimens(descriptor, (struct timespec[]){status->st_atim, status->st_mtim}) == 0;
}

static bool copy_file(struct copy *copy, struct entry from, struct entry to,
                      const struct stat *status)
{
    CLOSED int source = open_entry(from, O_RDONLY);
    CLOSED int destination = source < 0 ? -1 : open_entry(to, O_WRONLY | O_CREAT | O_EXCL);
    if (destination < 0)
        return false;
    copy->has_begun = true;
    size_t size = MIN((size_t)status->st_size + 4096, (size_t)BUFFER_SIZE);
    FREED char *buffer = allocate(size, 1);
    ssize_t got = 0;
    while ((got = TEMP_FAILURE_RETRY(read(source, buffer, size))) > 0) {
        if (!descriptor_write(destination, buffer, got))
            return false;
    }
    return got == 0 && keep_metadata(destination, status);
}

static bool copy_entry(struct copy *copy, struct entry from, struct entry to);

static bool copy_folder(struct copy *copy, struct entry from, struct entry to,
                        const struct stat *status)
{
    if (copy->has_begun && status->st_dev == copy->top.st_dev && status->st_ino == copy->top.st_ino)
        return fail_with(EINVAL); /* the destination is inside the source */
    CLOSED_FOLDER DIR *source = open_folder(from);
    if (!source || mkdirat(to.folder, to.name, 0700) != 0)
        return false;
    if (!copy->has_begun)
        describe(to, &copy->top);
    copy->has_begun = true;
    CLOSED int destination = open_entry(to, O_RDONLY | O_DIRECTORY);
    for (const char *name; destination >= 0 && (name = folder_next(source));) {
        if (!copy_entry(copy, (struct entry){dirfd(source), name},
                        (struct entry){destination, name}))
            return false;
    }
    return errno == 0 && keep_metadata(destination, status);
}

static bool copy_entry(struct copy *copy, struct entry from, struct entry to)
{
    struct stat status;
    if (!describe(from, &status))
        return false;
    if (S_ISDIR(status.st_mode))
        return copy_folder(copy, from, to, &status);
    if (S_ISLNK(status.st_mode)) {
        FREED char *target = link_target(from);
        return target && symlinkat(target, to.folder, to.name) == 0;
    }
    if (copy->links_files)
        return linkat(from.folder, from.name, to.folder, to.name, 0) == 0;
    return S_ISREG(status.st_mode) ? copy_file(copy, from, to, &status) : fail_with(ENOTSUP);
}

static bool copy_or_undo(const char *source, const char *destination, bool links_files)
{
    struct copy copy = {.links_files = links_files};
    if (copy_entry(&copy, (struct entry){AT_FDCWD, source}, (struct entry){AT_FDCWD, destination}))
        return true;
    int cause = errno;
    if (copy.has_begun)
        tree_remove(destination);
    return fail_with(cause);
}

bool tree_copy(const char *source, const char *destination)
{
    return copy_or_undo(source, destination, false);
}

bool tree_link(const char *source, const char *destination)
{
    return copy_or_undo(source, destination, true);
}

bool tree_move(const char *source, const char *destination)
{
    if (renameat2(AT_FDCWD, source, AT_FDCWD, destination, RENAME_NOREPLACE) == 0)
        return true;
    /* Some file systems cannot refuse to replace. */
    struct stat status;
    if (errno == EINVAL)
        return lstat(destination, &status) == 0 ? fail_with(EEXIST)
                                                : rename(source, destination) == 0;
    return errno == EXDEV && tree_copy(source, destination) && tree_remove(source);
}

/* Comparing. */

static bool files_are_equal(struct entry a, struct entry b)
{
    CLOSED int first = open_entry(a, O_RDONLY);
    CLOSED int second = open_entry(b, O_RDONLY);
    FREED char *buffer = allocate(2, BUFFER_SIZE);
    for (;;) {
        ssize_t got = TEMP_FAILURE_RETRY(read(first, buffer, BUFFER_SIZE));
        if (got < 0 || got != TEMP_FAILURE_RETRY(read(second, buffer + BUFFER_SIZE, BUFFER_SIZE)) ||
            memcmp(buffer, buffer + BUFFER_SIZE, got) != 0)
            return false;
        if (got == 0)
            return true;
    }
}

static bool entries_are_equal(struct entry a, struct entry b);

static bool folders_are_equal(struct entry a, struct entry b)
{
    CLOSED_FOLDER DIR *first = open_folder(a);
    CLOSED_FOLDER DIR *second = open_folder(b);
    if (!first || !second)
        return false;
    for (const char *name; (name = folder_next(first));) {
        if (!folder_next(second) || !entries_are_equal((struct entry){dirfd(first), name},
                                                       (struct entry){dirfd(second), name}))
            return false;
    }
    return !folder_next(second);
}

static bool entries_are_equal(struct entry a, struct entry b)
{
    struct stat first, second;
    if (!describe(a, &first) || !describe(b, &second) || (first.st_mode ^ second.st_mode) & S_IFMT)
        return false;
    if (S_ISDIR(first.st_mode))
        return folders_are_equal(a, b);
    if (S_ISREG(first.st_mode))
        return first.st_size == second.st_size && files_are_equal(a, b);
    if (!S_ISLNK(first.st_mode))
        return first.st_rdev == second.st_rdev;
    FREED char *first_target = link_target(a);
    FREED char *second_target = link_target(b);
    return first_target && second_target && strcmp(first_target, second_target) == 0;
}

bool trees_are_equal(const char *first, const char *second)
{
    return entries_are_equal((struct entry){AT_FDCWD, first}, (struct entry){AT_FDCWD, second});
}
