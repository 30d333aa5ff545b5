/* file_manager.c: NSFileManager. Its instances hold nothing, and are all alike. */
#include "file_manager.h"

#include "foundation/support/shared.h"
#include "foundation/values/data.h"
#include <Foundation/NSData.h>
#include <Foundation/NSSystemDirectories.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>

enum { USES_NEW_METADATA = 1 << 0, KEEPS_BACKUP = 1 << 1 };

static BOOL outcome(bool succeeded, id *error, id location)
{
    return succeeded ? YES : file_failed(error, location, FILE_MANAGING);
}

static id manager_default(id cls, SEL cmd)
{
    static id shared;
    return shared_instance(&shared, OBJCRT_CLASS(NSFileManager));
}

/* Asking. */

#define DEFINE_ACCESS_TEST(function, mode)                                                         \
    static BOOL function(id self, SEL cmd, id location)                                            \
    {                                                                                              \
        char path[PATH_MAX];                                                                       \
        return (BOOL)(path_of(location, path) && access(path, mode) == 0);                         \
    }

DEFINE_ACCESS_TEST(manager_exists, F_OK)
DEFINE_ACCESS_TEST(manager_is_readable, R_OK)
DEFINE_ACCESS_TEST(manager_is_writable, W_OK)
DEFINE_ACCESS_TEST(manager_is_executable, X_OK)

static BOOL manager_exists_as(id self, SEL cmd, id location, BOOL *is_directory)
{
    char path[PATH_MAX];
    struct stat status;
    bool exists = path_of(location, path) && stat(path, &status) == 0;
    if (is_directory)
        *is_directory = (BOOL)(exists && S_ISDIR(status.st_mode));
    return (BOOL)exists;
}

static BOOL manager_is_deletable(id self, SEL cmd, id location)
{
    char path[PATH_MAX];
    struct stat status;
    return (BOOL)(path_of(location, path) && lstat(path, &status) == 0 &&
                  access(dirname(path), W_OK | X_OK) == 0);
}

static id manager_contents(id self, SEL cmd, id location)
{
    return file_read(location);
}

static BOOL manager_contents_equal(id self, SEL cmd, id a, id b)
{
    char first[PATH_MAX], second[PATH_MAX];
    return (BOOL)(path_of(a, first) && path_of(b, second) && trees_are_equal(first, second));
}

static id manager_link_destination(id self, SEL cmd, id location, id *error)
{
    char path[PATH_MAX], target[PATH_MAX + 1] = {0};
    bool is_read = path_of(location, path) && readlink(path, target, PATH_MAX) >= 0;
    return file_result(is_read ? string_from_system(target) : nil, error, location);
}

/* Making. */

static BOOL manager_create_file(id self, SEL cmd, id location, id data, id attributes)
{
    char path[PATH_MAX];
    BYTES(contents, data ? data : data_from_vector(NULL));
    mode_t mode = file_mode_in(attributes, ANY_FILE_MODE);
    return (BOOL)(path_of(location, path) &&
                  file_replace(path, contents.at, contents.length, mode) &&
                  file_set_attributes(path, attributes));
}

static BOOL manager_create_folder(id self, SEL cmd, id location, BOOL makes_parents, id attributes,
                                  id *error)
{
    char path[PATH_MAX];
    mode_t mode = file_mode_in(attributes, 0777);
    if (makes_parents && is_folder(location))
        return YES;
    return outcome(
        path_of(location, path) &&
            (makes_parents ? make_folders(path, mode | S_IRWXU) : mkdir(path, mode) == 0) &&
            file_set_attributes(path, attributes),
        error, location);
}

static BOOL manager_create_link(id self, SEL cmd, id location, id destination, id *error)
{
    char path[PATH_MAX], target[PATH_MAX];
    return outcome(path_of(location, path) && path_of(destination, target) &&
                       symlink(target, path) == 0,
                   error, location);
}

/* Changing. */

static BOOL transfer(bool (*operation)(const char *, const char *), id source, id destination,
                     id *error)
{
    char from[PATH_MAX], to[PATH_MAX];
    struct stat status;
    if (!path_of(source, from) || lstat(from, &status) != 0)
        return file_failed(error, source, operation == tree_move ? FILE_MANAGING : FILE_READING);
    return outcome(path_of(destination, to) && operation(from, to), error, destination);
}

#define DEFINE_TRANSFER(name)                                                                      \
    static BOOL manager_##name(id self, SEL cmd, id source, id destination, id *error)             \
    {                                                                                              \
        return transfer(tree_##name, source, destination, error);                                  \
    }

DEFINE_TRANSFER(copy)
DEFINE_TRANSFER(move)
DEFINE_TRANSFER(link)

static BOOL manager_remove(id self, SEL cmd, id location, id *error)
{
    char path[PATH_MAX];
    return outcome(path_of(location, path) && tree_remove(path), error, location);
}

static id parent_of(const char *path)
{
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    return string_from_system(dirname(copy));
}

/* The two change places in one step, so the original's name never leads nowhere. */
static bool replace(const char *original, const char *replacement, id backup_name,
                    NSUInteger options)
{
    struct stat old, new;
    char backup[PATH_MAX];
    if (lstat(replacement, &new) != 0)
        return false;
    if (lstat(original, &old) != 0)
        return tree_move(replacement, original);
    if (old.st_dev == new.st_dev && old.st_ino == new.st_ino)
        return fail_with(EINVAL);
    bool keeps_backup = backup_name && options & KEEPS_BACKUP;
    if (keeps_backup && !path_of(path_join(parent_of(original), backup_name), backup))
        return false;
    if (keeps_backup && access(backup, F_OK) == 0)
        return fail_with(EEXIST);
    if (renameat2(AT_FDCWD, replacement, AT_FDCWD, original, RENAME_EXCHANGE) != 0)
        return false;
    if (!(options & USES_NEW_METADATA) && (old.st_mode & S_IFMT) == (new.st_mode &S_IFMT) &&
        !S_ISLNK(old.st_mode))
        chmod(original, old.st_mode & ACCESSPERMS);
    return keeps_backup ? tree_move(replacement, backup) : tree_remove(replacement);
}

static BOOL manager_replace(id self, SEL cmd, id original, id replacement, id backup_name,
                            NSUInteger options, id *result, id *error)
{
    char old[PATH_MAX], new[PATH_MAX];
    bool is_done = path_of(original, old) && path_of(replacement, new) &&
                   replace(old, new, backup_name, options);
    if (is_done && result)
        *result = original;
    return outcome(is_done, error, original);
}

/* Places. */

static id manager_current_folder(id self, SEL cmd)
{
    char path[PATH_MAX];
    return getcwd(path, sizeof path) ? string_from_system(path) : nil;
}

static BOOL manager_change_folder(id self, SEL cmd, id location)
{
    char path[PATH_MAX];
    return (BOOL)(path_of(location, path) && chdir(path) == 0);
}

static id manager_temporary_folder(id self, SEL cmd)
{
    return url_for_path(NSTemporaryDirectory());
}

static id manager_home_folder(id self, SEL cmd)
{
    return url_for_path(NSHomeDirectory());
}

static id manager_standard_folders(id self, SEL cmd, NSSearchPathDirectory directory,
                                   NSSearchPathDomainMask domains)
{
    return urls_for_paths(NSSearchPathForDirectoriesInDomains(directory, domains, YES));
}

/* It is made on the item's file system, so that what is put there can replace that in one step. */
static id replacement_folder(id item, id *error)
{
    char path[PATH_MAX], temporary[PATH_MAX];
    struct stat beside, usual;
    if (!path_of(item, path) || stat(dirname(path), &beside) != 0)
        return outcome(false, error, item), nil;
    bool suits = path_of(NSTemporaryDirectory(), temporary) && stat(temporary, &usual) == 0 &&
                 usual.st_dev == beside.st_dev;
    id parent = suits ? NSTemporaryDirectory() : path_of(item, path) ? parent_of(path) : nil;
    if (!path_of(path_join(parent, OBJCRT_STRING(".replacement.XXXXXX")), path) || !mkdtemp(path))
        return outcome(false, error, parent), nil;
    return url_for_path(string_from_system(path));
}

static id manager_standard_folder(id self, SEL cmd, NSSearchPathDirectory directory,
                                  NSSearchPathDomainMask domain, id item, BOOL creates, id *error)
{
    if (directory == NSItemReplacementDirectory)
        return replacement_folder(item, error);
    id folder =
        SEND(id, NSSearchPathForDirectoriesInDomains(directory, domain, YES), "firstObject");
    if (!folder)
        return outcome(fail_with(ENOENT), error, nil), nil;
    return !creates || manager_create_folder(self, cmd, folder, YES, nil, error)
               ? url_for_path(folder)
               : nil;
}

/* Names. */

static const char *manager_representation(id self, SEL cmd, id location)
{
    char path[PATH_MAX];
    if (!path_of(location, path) || !*path)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "the path is nil, empty, too long or has a NUL");
    return SEND(const char *, objc_autorelease(objcrt_data_new(path, strlen(path) + 1)), "bytes");
}

static id manager_display_name(id self, SEL cmd, id location)
{
    char path[PATH_MAX];
    return path_of(location, path) && *path ? string_from_system(basename(path)) : location;
}

static id manager_string(id self, SEL cmd, const char *bytes, NSUInteger length)
{
    require_bytes(self, cmd, bytes, length);
    return objc_autorelease(objcrt_string_new(length ? bytes : "", length));
}

OBJCRT_DEFINE_CLASS(NSFileManager, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("fileExistsAtPath:", "c@:@", manager_exists),
         METHOD("fileExistsAtPath:isDirectory:", "c@:@^c", manager_exists_as, .out = ARG(3)),
         METHOD("isReadableFileAtPath:", "c@:@", manager_is_readable),
         METHOD("isWritableFileAtPath:", "c@:@", manager_is_writable),
         METHOD("isExecutableFileAtPath:", "c@:@", manager_is_executable),
         METHOD("isDeletableFileAtPath:", "c@:@", manager_is_deletable),
         METHOD("contentsAtPath:", "@@:@", manager_contents),
         METHOD("contentsEqualAtPath:andPath:", "c@:@@", manager_contents_equal),
         METHOD("destinationOfSymbolicLinkAtPath:error:", "@@:@^@", manager_link_destination, .out = ARG(3)),
         METHOD("createFileAtPath:contents:attributes:", "c@:@@@", manager_create_file),
         METHOD("createDirectoryAtPath:withIntermediateDirectories:attributes:error:", "c@:@c@^@", manager_create_folder, .out = ARG(5)),
         METHOD("createDirectoryAtURL:withIntermediateDirectories:attributes:error:", "c@:@c@^@", manager_create_folder, .out = ARG(5)),
         METHOD("createSymbolicLinkAtPath:withDestinationPath:error:", "c@:@@^@", manager_create_link, .out = ARG(4)),
         METHOD("createSymbolicLinkAtURL:withDestinationURL:error:", "c@:@@^@", manager_create_link, .out = ARG(4)),
         METHOD("copyItemAtPath:toPath:error:", "c@:@@^@", manager_copy, .out = ARG(4)),
         METHOD("copyItemAtURL:toURL:error:", "c@:@@^@", manager_copy, .out = ARG(4)),
         METHOD("moveItemAtPath:toPath:error:", "c@:@@^@", manager_move, .out = ARG(4)),
         METHOD("moveItemAtURL:toURL:error:", "c@:@@^@", manager_move, .out = ARG(4)),
         METHOD("linkItemAtPath:toPath:error:", "c@:@@^@", manager_link, .out = ARG(4)),
         METHOD("linkItemAtURL:toURL:error:", "c@:@@^@", manager_link, .out = ARG(4)),
         METHOD("removeItemAtPath:error:", "c@:@^@", manager_remove, .out = ARG(3)),
         METHOD("removeItemAtURL:error:", "c@:@^@", manager_remove, .out = ARG(3)),
         METHOD("replaceItemAtURL:withItemAtURL:backupItemName:options:resultingItemURL:error:", "c@:@@@Q^@^@", manager_replace, .out = ARG(6) | ARG(7)),
         METHOD("currentDirectoryPath", "@@:", manager_current_folder),
         METHOD("changeCurrentDirectoryPath:", "c@:@", manager_change_folder),
         METHOD("temporaryDirectory", "@@:", manager_temporary_folder),
         METHOD("homeDirectoryForCurrentUser", "@@:", manager_home_folder),
         METHOD("URLsForDirectory:inDomains:", "@@:QQ", manager_standard_folders),
         METHOD("URLForDirectory:inDomain:appropriateForURL:create:error:", "@@:QQ@c^@", manager_standard_folder, .out = ARG(6)),
         METHOD("displayNameAtPath:", "@@:@", manager_display_name),
         METHOD("fileSystemRepresentationWithPath:", "r*@:@", manager_representation),
         METHOD("stringWithFileSystemRepresentation:length:", "@@:r*Q", manager_string, .buffer = {2, LENGTH_IN(3)})),
     .properties = OBJCRT_PROPERTIES(
         {"currentDirectoryPath", "T@\"NSString\",R,C"},
         {"temporaryDirectory", "T@\"NSURL\",R,C"},
         {"homeDirectoryForCurrentUser", "T@\"NSURL\",R,C"})),
    (.methods = OBJCRT_METHODS(
         METHOD("defaultManager", "@@:", manager_default)),
     .properties = OBJCRT_PROPERTIES(
         {"defaultManager", "T@\"NSFileManager\",R,&"})));
