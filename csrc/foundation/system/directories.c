/* directories.c: the user, and the standard folders. */
#include "files.h"
#include <Foundation/NSSystemDirectories.h>
#include <pwd.h>

struct account {
    struct passwd entry;
    char text[4096];
};

/* A null name stands for the process's own user. */
static const struct passwd *find_account(struct account *account, const char *name)
{
    struct passwd *found = NULL;
    if (name)
        getpwnam_r(name, &account->entry, account->text, sizeof account->text, &found);
    else
        getpwuid_r(geteuid(), &account->entry, account->text, sizeof account->text, &found);
    return found;
}

NSString *NSUserName(void)
{
    struct account account;
    const struct passwd *user = find_account(&account, NULL);
    return user ? string_from_system(user->pw_name)
                : objc_autorelease(objcrt_string_new_format("%u", geteuid()));
}

NSString *NSFullUserName(void)
{
    struct account account;
    const struct passwd *user = find_account(&account, NULL);
    if (!user || !user->pw_gecos || strcspn(user->pw_gecos, ",") == 0)
        return NSUserName();
    *strchrnul(user->pw_gecos, ',') = '\0';
    return string_from_system(user->pw_gecos);
}

/* Nil unless the variable holds an absolute path. */
static id folder_in_environment(const char *variable)
{
    const char *path = variable ? getenv(variable) : NULL;
    return path && *path == '/' ? string_from_system(path) : nil;
}

NSString *NSHomeDirectory(void)
{
    id home = folder_in_environment("HOME");
    struct account account;
    const struct passwd *user = home ? NULL : find_account(&account, NULL);
    return home ? home : string_from_system(user ? user->pw_dir : "/");
}

NSString *NSHomeDirectoryForUser(NSString *name)
{
    if (!name || objcrt_equal(name, NSUserName()))
        return NSHomeDirectory();
    OBJCRT_UTF8(text, name);
    struct account account;
    const struct passwd *user = find_account(&account, text.bytes);
    return user ? string_from_system(user->pw_dir) : nil;
}

NSString *NSOpenStepRootDirectory(void)
{
    return OBJCRT_STRING("/");
}

NSString *NSTemporaryDirectory(void)
{
    id chosen = folder_in_environment("TMPDIR");
    return chosen ? path_join(chosen, OBJCRT_STRING("")) : OBJCRT_STRING("/tmp/");
}

id user_folder(const char *variable, const char *in_home)
{
    id chosen = folder_in_environment(variable);
    return chosen ? chosen : path_join(NSHomeDirectory(), string_from_system(in_home));
}

static const struct standard_folder {
    NSSearchPathDirectory directory;
    const char *variable, *in_home, *local, *system;
} standard_folders[] = {
    {NSApplicationDirectory, NULL, ".local/bin", "/usr/local/bin", "/usr/bin"},
    {NSLibraryDirectory, "XDG_DATA_HOME", ".local/share", "/usr/local/share", "/usr/share"},
    {NSAllLibrariesDirectory, "XDG_DATA_HOME", ".local/share", "/usr/local/share", "/usr/share"},
    {NSApplicationSupportDirectory, "XDG_DATA_HOME", ".local/share", "/usr/local/share",
     "/usr/share"},
    {NSCachesDirectory, "XDG_CACHE_HOME", ".cache", "/var/cache", NULL},
    {NSAutosavedInformationDirectory, "XDG_STATE_HOME", ".local/state", NULL, NULL},
    {NSUserDirectory, NULL, NULL, "/home", NULL},
    {NSDocumentDirectory, NULL, "Documents", NULL, NULL},
    {NSDesktopDirectory, NULL, "Desktop", NULL, NULL},
    {NSDownloadsDirectory, NULL, "Downloads", NULL, NULL},
    {NSMoviesDirectory, NULL, "Videos", NULL, NULL},
    {NSMusicDirectory, NULL, "Music", NULL, NULL},
    {NSPicturesDirectory, NULL, "Pictures", NULL, NULL},
    {NSSharedPublicDirectory, NULL, "Public", NULL, NULL},
};

id NSSearchPathForDirectoriesInDomains(NSSearchPathDirectory directory,
                                       NSSearchPathDomainMask domains, BOOL expandsTilde)
{
    id paths[3];
    size_t count = 0;
    for (size_t i = 0; i < sizeof standard_folders / sizeof *standard_folders; i++) {
        const struct standard_folder *folder = &standard_folders[i];
        if (folder->directory != directory)
            continue;
        if (domains & NSUserDomainMask && folder->in_home)
            paths[count++] =
                expandsTilde || folder_in_environment(folder->variable)
                    ? user_folder(folder->variable, folder->in_home)
                    : path_join(OBJCRT_STRING("~"), string_from_system(folder->in_home));
        if (domains & NSLocalDomainMask && folder->local)
            paths[count++] = string_from_system(folder->local);
        if (domains & NSSystemDomainMask && folder->system)
            paths[count++] = string_from_system(folder->system);
    }
    return objc_autorelease(objcrt_array_new(paths, count));
}
