/* file_attributes.c: what a file system records of a file, as a dictionary. */
#include "file_manager.h"
#include "foundation/collections/table_classes.h"
#include "foundation/plist/plist.h"
#include <fcntl.h>
#include <grp.h>
#include <math.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#define DEFINE_KEY(name) OBJCRT_DEFINE_STRING(name, #name)
DEFINE_KEY(NSFileType);
DEFINE_KEY(NSFileSize);
DEFINE_KEY(NSFileModificationDate);
DEFINE_KEY(NSFileCreationDate);
DEFINE_KEY(NSFileReferenceCount);
DEFINE_KEY(NSFileDeviceIdentifier);
DEFINE_KEY(NSFileOwnerAccountName);
DEFINE_KEY(NSFileGroupOwnerAccountName);
DEFINE_KEY(NSFileOwnerAccountID);
DEFINE_KEY(NSFileGroupOwnerAccountID);
DEFINE_KEY(NSFilePosixPermissions);
DEFINE_KEY(NSFileSystemNumber);
DEFINE_KEY(NSFileSystemFileNumber);
DEFINE_KEY(NSFileSystemSize);
DEFINE_KEY(NSFileSystemFreeSize);
DEFINE_KEY(NSFileSystemNodes);
DEFINE_KEY(NSFileSystemFreeNodes);
DEFINE_KEY(NSFileTypeRegular);
DEFINE_KEY(NSFileTypeDirectory);
DEFINE_KEY(NSFileTypeSymbolicLink);
DEFINE_KEY(NSFileTypeSocket);
DEFINE_KEY(NSFileTypeCharacterSpecial);
DEFINE_KEY(NSFileTypeBlockSpecial);
DEFINE_KEY(NSFileTypeUnknown);

/* Room for an account, or for a group with a few hundred members. */
enum { ENTRY_SIZE = 8192 };

/* The entries of a dictionary that is being made. The values are owned. */
struct entries {
    id keys[16], values[16];
    size_t count;
};

static void put(struct entries *entries, id key, id new_value)
{
    entries->keys[entries->count] = key;
    entries->values[entries->count] = new_value;
    entries->count += new_value != nil;
}

static void put_number(struct entries *entries, id key, uint64_t value)
{
    put(entries, key, objcrt_number_new('Q', &value));
}

static void put_date(struct entries *entries, id key, struct statx_timestamp time)
{
    put(entries, key, plist_date_new((double)(time.tv_sec - PLIST_EPOCH) + time.tv_nsec / 1e9));
}

static id finish(struct entries *entries)
{
    id dictionary = dictionary_new_unfilled(entries->count, false);
    for (size_t i = 0; i < entries->count; i++)
        table_adopt(TABLE(dictionary), &entries->keys[i], &entries->values[i]);
    return objc_autorelease(dictionary);
}

static id look_up_name(unsigned number, bool is_group)
{
    char text[ENTRY_SIZE];
    struct passwd account, *user = NULL;
    struct group entry, *group = NULL;
    if (is_group)
        getgrgid_r(number, &entry, text, sizeof text, &group);
    else
        getpwuid_r(number, &account, text, sizeof text, &user);
    return user || group ? string_from_system(user ? user->pw_name : group->gr_name) : nil;
}

/* Looking a name up costs ten times all the rest, and most files have the last one's owner. */
static id copy_owner_name(unsigned number, bool is_group)
{
    static struct {
        uint64_t number_plus_one;
        id name;
    } last[2];
    SYNCHRONIZED(OBJCRT_CLASS(NSFileManager));
    if (last[is_group].number_plus_one != number + 1ULL)
        objc_storeStrong(&last[is_group].name, look_up_name(number, is_group));
    last[is_group].number_plus_one = number + 1ULL;
    return retain_member(last[is_group].name);
}

static id type_of_mode(mode_t mode)
{
    return S_ISREG(mode)    ? NSFileTypeRegular
           : S_ISDIR(mode)  ? NSFileTypeDirectory
           : S_ISLNK(mode)  ? NSFileTypeSymbolicLink
           : S_ISSOCK(mode) ? NSFileTypeSocket
           : S_ISCHR(mode)  ? NSFileTypeCharacterSpecial
           : S_ISBLK(mode)  ? NSFileTypeBlockSpecial
                            : NSFileTypeUnknown;
}

id file_attributes(id location)
{
    char path[PATH_MAX];
    struct statx status;
    if (!path_of(location, path) ||
        statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &status) != 0)
        return nil;
    struct entries *attributes = &(struct entries){0};
    put(attributes, NSFileType, type_of_mode(status.stx_mode));
    put_number(attributes, NSFileSize, status.stx_size);
    put_date(attributes, NSFileModificationDate, status.stx_mtime);
    put_date(attributes, NSFileCreationDate,
             status.stx_mask & STATX_BTIME ? status.stx_btime : status.stx_mtime);
    put_number(attributes, NSFileReferenceCount, status.stx_nlink);
    put_number(attributes, NSFilePosixPermissions, status.stx_mode & ALLPERMS);
    put_number(attributes, NSFileSystemNumber, makedev(status.stx_dev_major, status.stx_dev_minor));
    put_number(attributes, NSFileSystemFileNumber, status.stx_ino);
    put_number(attributes, NSFileOwnerAccountID, status.stx_uid);
    put_number(attributes, NSFileGroupOwnerAccountID, status.stx_gid);
    if (S_ISCHR(status.stx_mode) || S_ISBLK(status.stx_mode))
        put_number(attributes, NSFileDeviceIdentifier,
                   makedev(status.stx_rdev_major, status.stx_rdev_minor));
    put(attributes, NSFileOwnerAccountName, copy_owner_name(status.stx_uid, false));
    put(attributes, NSFileGroupOwnerAccountName, copy_owner_name(status.stx_gid, true));
    return finish(attributes);
}

static id attribute(id attributes, id key, Class cls)
{
    if (attributes)
        require_family(nil, NULL, attributes, OBJCRT_FAMILY_DICTIONARY);
    id value = SEND(id, attributes, "objectForKey:", key);
    OBJCRT_UTF8(name, key);
    return value ? expect_instance(value, cls, name.bytes) : nil;
}

mode_t file_mode_in(id attributes, mode_t usual)
{
    id mode = attribute(attributes, NSFilePosixPermissions, OBJCRT_CLASS(NSNumber));
    return mode ? SEND(mode_t, mode, "unsignedIntValue") & ALLPERMS : usual;
}

/* Gives the number of the owner or the group, or leaves it if the attributes name none. */
static bool find_owner(id attributes, bool is_group, unsigned *found)
{
    id number = attribute(attributes, is_group ? NSFileGroupOwnerAccountID : NSFileOwnerAccountID,
                          OBJCRT_CLASS(NSNumber));
    id name = attribute(attributes, is_group ? NSFileGroupOwnerAccountName : NSFileOwnerAccountName,
                        OBJCRT_CLASS(NSString));
    if (number)
        *found = SEND(unsigned, number, "unsignedIntValue");
    if (number || !name)
        return true;
    OBJCRT_UTF8(wanted, name);
    char text[ENTRY_SIZE];
    struct passwd account, *user = NULL;
    struct group entry, *group = NULL;
    if (is_group)
        getgrnam_r(wanted.bytes, &entry, text, sizeof text, &group);
    else
        getpwnam_r(wanted.bytes, &account, text, sizeof text, &user);
    *found = user ? user->pw_uid : group ? group->gr_gid : *found;
    return user || group || fail_with(EINVAL);
}

bool file_set_attributes(const char *path, id attributes)
{
    const unsigned unchanged = -1;
    unsigned owner = unchanged, group = unchanged;
    mode_t mode = file_mode_in(attributes, unchanged);
    id date = attribute(attributes, NSFileModificationDate, OBJCRT_CLASS(NSDate));
    double time = SEND(double, date, "timeIntervalSince1970");
    if (!(fabs(time) < 1e15) || !find_owner(attributes, false, &owner) ||
        !find_owner(attributes, true, &group))
        return fail_with(EINVAL);
    struct timespec times[] = {{0, UTIME_OMIT},
                               {(time_t)floor(time), (long)((time - floor(time)) * 1e9)}};
    return ((owner & group) == unchanged || chown(path, owner, group) == 0) &&
           (mode == unchanged || chmod(path, mode) == 0) &&
           (!date || utimensat(AT_FDCWD, path, times, 0) == 0);
}

static id manager_attributes(id self, SEL cmd, id location, id *error)
{
    return file_result(file_attributes(location), error, location);
}

static BOOL manager_set_attributes(id self, SEL cmd, id attributes, id location, id *error)
{
    char path[PATH_MAX];
    return path_of(location, path) && access(path, F_OK) == 0 &&
                   file_set_attributes(path, attributes)
               ? YES
               : file_failed(error, location, FILE_MANAGING);
}

static id manager_file_system(id self, SEL cmd, id location, id *error)
{
    char path[PATH_MAX];
    struct statvfs system;
    struct stat status;
    if (!path_of(location, path) || statvfs(path, &system) != 0 || stat(path, &status) != 0)
        return file_result(nil, error, location);
    struct entries *attributes = &(struct entries){0};
    put_number(attributes, NSFileSystemSize, system.f_blocks * system.f_frsize);
    put_number(attributes, NSFileSystemFreeSize, system.f_bavail * system.f_frsize);
    put_number(attributes, NSFileSystemNodes, system.f_files);
    put_number(attributes, NSFileSystemFreeNodes, system.f_ffree);
    put_number(attributes, NSFileSystemNumber, status.st_dev);
    return finish(attributes);
}

OBJCRT_DEFINE_CATEGORY(NSFileManager, NSFileAttributes,
    .methods = OBJCRT_METHODS(
        METHOD("attributesOfItemAtPath:error:", "@@:@^@", manager_attributes, .out = ARG(3)),
        METHOD("attributesOfFileSystemForPath:error:", "@@:@^@", manager_file_system, .out = ARG(3)),
        METHOD("setAttributes:ofItemAtPath:error:", "c@:@@^@", manager_set_attributes, .out = ARG(4))));

#define DEFINE_OBJECT_GETTER(function, key)                                                        \
    static id function(id self, SEL cmd)                                                           \
    {                                                                                              \
        return SEND(id, self, "objectForKey:", key);                                               \
    }

#define DEFINE_NUMBER_GETTER(function, key)                                                        \
    static uint64_t function(id self, SEL cmd)                                                     \
    {                                                                                              \
        return SEND(uint64_t, attribute(self, key, OBJCRT_CLASS(NSNumber)),                        \
                    "unsignedLongLongValue");                                                      \
    }

DEFINE_NUMBER_GETTER(get_size, NSFileSize)
DEFINE_OBJECT_GETTER(get_type, NSFileType)
DEFINE_OBJECT_GETTER(get_modification_date, NSFileModificationDate)
DEFINE_OBJECT_GETTER(get_creation_date, NSFileCreationDate)
DEFINE_NUMBER_GETTER(get_posix_permissions, NSFilePosixPermissions)
DEFINE_OBJECT_GETTER(get_owner_account_name, NSFileOwnerAccountName)
DEFINE_OBJECT_GETTER(get_group_owner_account_name, NSFileGroupOwnerAccountName)
DEFINE_OBJECT_GETTER(get_owner_account_id, NSFileOwnerAccountID)
DEFINE_OBJECT_GETTER(get_group_owner_account_id, NSFileGroupOwnerAccountID)
DEFINE_NUMBER_GETTER(get_system_number, NSFileSystemNumber)
DEFINE_NUMBER_GETTER(get_system_file_number, NSFileSystemFileNumber)

OBJCRT_DEFINE_CATEGORY(NSDictionary, NSFileAttributes,
    .methods = OBJCRT_METHODS(
        METHOD("fileSize", "Q@:", get_size),
        METHOD("fileType", "@@:", get_type),
        METHOD("fileModificationDate", "@@:", get_modification_date),
        METHOD("fileCreationDate", "@@:", get_creation_date),
        METHOD("filePosixPermissions", "Q@:", get_posix_permissions),
        METHOD("fileOwnerAccountName", "@@:", get_owner_account_name),
        METHOD("fileGroupOwnerAccountName", "@@:", get_group_owner_account_name),
        METHOD("fileOwnerAccountID", "@@:", get_owner_account_id),
        METHOD("fileGroupOwnerAccountID", "@@:", get_group_owner_account_id),
        METHOD("fileSystemNumber", "q@:", get_system_number),
        METHOD("fileSystemFileNumber", "Q@:", get_system_file_number)));
