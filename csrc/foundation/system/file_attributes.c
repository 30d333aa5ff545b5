/* file_attributes.c: what a file system records of a file, as a dictionary. */
#include "file_manager.h"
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

static void put(id attributes, id key, id value)
{
    SEND(void, attributes, "setObject:forKeyedSubscript:", value, key);
}

static void put_number(id attributes, id key, uint64_t value)
{
    OBJCRT_OWNED id number = objcrt_number_new('Q', &value);
    put(attributes, key, number);
}

static void put_date(id attributes, id key, struct statx_timestamp time)
{
    put(attributes, key,
        SEND(id, OBJCRT_CLASS(NSDate),
             "dateWithTimeIntervalSince1970:", (double)time.tv_sec + time.tv_nsec / 1e9));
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
    char path[PATH_MAX], text[ENTRY_SIZE];
    struct statx status;
    if (!path_of(location, path) ||
        statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &status) != 0)
        return nil;
    OBJCRT_OWNED id attributes = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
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
    struct passwd account, *owner = NULL;
    getpwuid_r(status.stx_uid, &account, text, sizeof text, &owner);
    put(attributes, NSFileOwnerAccountName, owner ? string_from_system(owner->pw_name) : nil);
    struct group entry, *group = NULL;
    getgrgid_r(status.stx_gid, &entry, text, sizeof text, &group);
    put(attributes, NSFileGroupOwnerAccountName, group ? string_from_system(group->gr_name) : nil);
    return objc_autorelease(SEND(id, attributes, "copy"));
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
    OBJCRT_OWNED id attributes = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    put_number(attributes, NSFileSystemSize, system.f_blocks * system.f_frsize);
    put_number(attributes, NSFileSystemFreeSize, system.f_bavail * system.f_frsize);
    put_number(attributes, NSFileSystemNodes, system.f_files);
    put_number(attributes, NSFileSystemFreeNodes, system.f_ffree);
    put_number(attributes, NSFileSystemNumber, status.st_dev);
    return objc_autorelease(SEND(id, attributes, "copy"));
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
