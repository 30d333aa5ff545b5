#include "domains.h"

#include "files.h"
#include "foundation/plist/plist.h"
#include "foundation/support/shared.h"
#include "foundation/values/error.h"
#include <Foundation/NSData.h>
#include <dispatch/dispatch.h>
#include <fcntl.h>
#include <sys/file.h>

static struct objcrt_constant_string lock = OBJCRT_STRING_INIT("defaults");

/* From names to mutable dictionaries. In the second, NSNull stands for a removal. */
static id loaded, unsaved;
static bool is_save_scheduled, is_save_at_exit;

static id mutable_dictionary(id *variable)
{
    return shared_instance(variable, OBJCRT_CLASS(NSMutableDictionary));
}

static id defaults_folder(void)
{
    return path_join(user_folder("XDG_CONFIG_HOME", ".config"), OBJCRT_STRING("pyobjrt/defaults"));
}

static id file_of(id name)
{
    id safe = SEND(id, name, "stringByReplacingOccurrencesOfString:withString:", OBJCRT_STRING("%"),
                   OBJCRT_STRING("%25"));
    safe = SEND(id, safe, "stringByReplacingOccurrencesOfString:withString:", OBJCRT_STRING("/"),
                OBJCRT_STRING("%2F"));
    return objc_autorelease(objcrt_string_new_format("%@/%@.plist", defaults_folder(), safe));
}

/* A mutable dictionary, which is empty if the file is absent or cannot be read. */
static id read_domain(id name, id *error)
{
    id path = file_of(name);
    id contents = file_exists(path) ? plist_read_file(path, OBJCRT_FAMILY_DICTIONARY, error) : nil;
    return SEND(id, OBJCRT_CLASS(NSMutableDictionary), "dictionaryWithDictionary:", contents);
}

static id domain_locked(id name)
{
    id domain = SEND(id, mutable_dictionary(&loaded), "objectForKey:", name), error = nil;
    if (domain)
        return domain;
    domain = read_domain(name, &error);
    if (error)
        NSLog(OBJCRT_STRING("Couldn't read the defaults in %@: %@"), file_of(name),
              error_detail(error));
    SEND(void, loaded, "setObject:forKey:", domain, name);
    return domain;
}

id domain_value(id name, id key)
{
    SYNCHRONIZED(&lock);
    return objc_retainAutorelease(SEND(id, domain_locked(name), "objectForKey:", key));
}

id domain_contents(id name)
{
    SYNCHRONIZED(&lock);
    return objc_autorelease(SEND(id, domain_locked(name), "copy"));
}

/* A file that cannot be read is left alone, since someone may mean to mend it. */
static bool save_locked(id name, id changes, id *error)
{
    char folder[PATH_MAX];
    CLOSED int guard = path_of(defaults_folder(), folder) && make_folders(folder, 0700)
                           ? open(folder, O_RDONLY | O_CLOEXEC)
                           : -1;
    if (guard < 0 || TEMP_FAILURE_RETRY(flock(guard, LOCK_EX)) != 0)
        return file_failed(error, defaults_folder(), FILE_WRITING);
    id domain = read_domain(name, error);
    OBJCRT_ITEMS(keys, changes);
    for (size_t i = 0; i < keys.count; i++) {
        id value = SEND(id, changes, "objectForKey:", keys.at[i]);
        SEND(void, domain, "setObject:forKeyedSubscript:", value == objcrt_null() ? nil : value,
             keys.at[i]);
    }
    /* XML would round dates to seconds and refuse some strings, which binary keeps. */
    id data = *error ? nil : plist_write(domain, NSPropertyListBinaryFormat_v1_0, error);
    return SEND(BOOL, data, "writeToFile:options:error:", file_of(name),
                (NSUInteger)NSDataWritingAtomic, error);
}

bool domains_synchronize(void)
{
    SYNCHRONIZED(&lock);
    OBJCRT_ITEMS(names, mutable_dictionary(&loaded));
    for (size_t i = 0; i < names.count; i++) {
        id name = names.at[i], changes = SEND(id, unsaved, "objectForKey:", name), error = nil;
        if (changes && !save_locked(name, changes, &error)) {
            NSLog(OBJCRT_STRING("Couldn't save the defaults in %@: %@"), file_of(name),
                  error_detail(error));
            continue;
        }
        SEND(void, unsaved, "removeObjectForKey:", name);
        SEND(void, loaded, "removeObjectForKey:", name);
    }
    return SEND(NSUInteger, unsaved, "count") == 0;
}

static void save_now(void)
{
    void *pool = objc_autoreleasePoolPush();
    domains_synchronize();
    objc_autoreleasePoolPop(pool);
}

static void save_as_scheduled(void *unused)
{
    SYNCHRONIZED(&lock);
    is_save_scheduled = false;
    save_now();
}

void domain_set(id name, id key, id value)
{
    SYNCHRONIZED(&lock);
    id domain = domain_locked(name), old = SEND(id, domain, "objectForKey:", key);
    if (old == value)
        return;
    SEND(void, domain, "setObject:forKeyedSubscript:", value, key);
    if (!SEND(id, mutable_dictionary(&unsaved), "objectForKey:", name))
        SEND(void, unsaved,
             "setObject:forKey:", SEND(id, OBJCRT_CLASS(NSMutableDictionary), "dictionary"), name);
    SEND(void, SEND(id, unsaved, "objectForKey:", name),
         "setObject:forKey:", value ? value : objcrt_null(), key);
    if (!is_save_scheduled)
        dispatch_after_f(dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_SEC),
                         dispatch_get_global_queue(0, 0), NULL, save_as_scheduled);
    is_save_scheduled = true;
    is_save_at_exit = is_save_at_exit || atexit(save_now) == 0;
}
