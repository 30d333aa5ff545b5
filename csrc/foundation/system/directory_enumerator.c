/* directory_enumerator.c: listing folders. An enumerator is used under @synchronized on itself. */
#include "file_manager.h"
#include "foundation/collections/list.h"
#include "foundation/support/fields.h"
#include <Block.h>
#include <sys/stat.h>

OBJCRT_DECLARE_CLASS(NSDirectoryEnumerator);

enum { SKIPS_DESCENDANTS = 1 << 0, SKIPS_HIDDEN = 1 << 2 };

struct walk {
    Class isa;
    id root;
    id pending; /* paths from the root, with the next one last */
    id current; /* the path that was last given; nil before the first and after the last */
    id handler, error;
    NSUInteger options;
    bool gives_urls, enters_current;
};

DEFINE_FIELDS(walk, NSDirectoryEnumerator, FIELD(walk, root), FIELD(walk, pending),
              FIELD(walk, current), FIELD(walk, handler), FIELD(walk, error))

static id whole_path(const struct walk *walk, id path)
{
    return path ? path_join(walk->root, path) : walk->root;
}

static void note_failure(struct walk *walk, id folder)
{
    id error = nil;
    file_failed(&error, folder, FILE_READING);
    objc_storeStrong(&walk->error, error);
    if (walk->handler &&
        !OBJCRT_CAST(BOOL(*)(id, id, id), block_function(nil, NULL, walk->handler))(
            walk->handler, url_for_path(folder), error))
        SEND(void, walk->pending, "removeAllObjects");
}

/* The root may be a symbolic link, but no other is followed. */
static void enter_current(struct walk *walk)
{
    char path[PATH_MAX];
    struct stat status;
    id folder = whole_path(walk, walk->current);
    if (walk->current && path_of(folder, path) &&
        (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode)))
        return;
    id names = folder_names(folder);
    if (!names) {
        note_failure(walk, folder);
        return;
    }
    OBJCRT_ITEMS(each, names);
    for (size_t i = each.count; i-- > 0;) {
        if (!(walk->options & SKIPS_HIDDEN &&
              SEND(BOOL, each.at[i], "hasPrefix:", OBJCRT_STRING("."))))
            SEND(void, walk->pending,
                 "addObject:", walk->current ? path_join(walk->current, each.at[i]) : each.at[i]);
    }
}

static id walk_next(struct walk *self, SEL cmd)
{
    SYNCHRONIZED(self);
    if (self->enters_current) {
        self->enters_current = false;
        enter_current(self);
    }
    objc_storeStrong(&self->current, SEND(id, self->pending, "lastObject"));
    if (!self->current)
        return nil;
    SEND(void, self->pending, "removeLastObject");
    self->enters_current = !(self->options & SKIPS_DESCENDANTS);
    return self->gives_urls ? url_for_path(whole_path(self, self->current))
                            : objc_retainAutorelease(self->current);
}

static void walk_skip(struct walk *self, SEL cmd)
{
    SYNCHRONIZED(self);
    self->enters_current &= !self->current;
}

static NSUInteger walk_level(struct walk *self, SEL cmd)
{
    SYNCHRONIZED(self);
    return SEND(NSUInteger,
                SEND(id, self->current, "componentsSeparatedByString:", OBJCRT_STRING("/")),
                "count");
}

static id walk_file_attributes(struct walk *self, SEL cmd)
{
    SYNCHRONIZED(self);
    return self->current ? file_attributes(whole_path(self, self->current)) : nil;
}

static id walk_folder_attributes(struct walk *self, SEL cmd)
{
    return file_attributes(self->root);
}

OBJCRT_DEFINE_CLASS(NSDirectoryEnumerator, NSEnumerator, sizeof(struct walk),
    (.methods = OBJCRT_METHODS(
         METHOD("nextObject", "@@:", walk_next),
         METHOD("fileAttributes", "@@:", walk_file_attributes),
         METHOD("directoryAttributes", "@@:", walk_folder_attributes),
         METHOD("level", "Q@:", walk_level),
         METHOD("skipDescendants", "v@:", walk_skip),
         METHOD("skipDescendents", "v@:", walk_skip),
         METHOD("dealloc", "v@:", walk_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"fileAttributes", "T@\"NSDictionary\",R,C"},
         {"directoryAttributes", "T@\"NSDictionary\",R,C"},
         {"level", "TQ,R"})),
    ());

static struct walk *walk_from(id location, NSUInteger options, bool gives_urls)
{
    char path[PATH_MAX];
    if (!path_of(location, path))
        return NULL;
    struct walk *walk =
        (void *)objc_autorelease(instance_new(OBJCRT_CLASS(NSDirectoryEnumerator), 0));
    walk->root = objc_retain(string_from_system(path));
    walk->pending = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    walk->options = options;
    walk->gives_urls = gives_urls;
    walk->enters_current = true;
    return walk;
}

/* All or nothing. */
static id list_all(id location, NSUInteger options, bool gives_urls, id *error)
{
    struct walk *walk = walk_from(location, options, gives_urls);
    if (!walk)
        return file_result(nil, error, location);
    LIST(found);
    for (id next; (next = walk_next(walk, NULL)) && !walk->error;)
        list_add(&found, next);
    if (walk->error && error)
        *error = objc_retainAutorelease(walk->error);
    return walk->error ? nil : array_from_list(found);
}

static id manager_names(id self, SEL cmd, id location, id *error)
{
    return file_result(folder_names(location), error, location);
}

static id manager_urls(id self, SEL cmd, id location, id keys, NSUInteger options, id *error)
{
    return list_all(location, options | SKIPS_DESCENDANTS, true, error);
}

static id manager_subpaths_or_error(id self, SEL cmd, id location, id *error)
{
    return list_all(location, 0, false, error);
}

static id manager_subpaths(id self, SEL cmd, id location)
{
    return list_all(location, 0, false, NULL);
}

static struct walk *manager_walk_paths(id self, SEL cmd, id location)
{
    return walk_from(location, 0, false);
}

static struct walk *manager_walk_urls(id self, SEL cmd, id location, id keys, NSUInteger options,
                                      id handler)
{
    struct walk *walk = walk_from(location, options, true);
    if (walk)
        walk->handler = _Block_copy(handler);
    return walk;
}

OBJCRT_DEFINE_CATEGORY(NSFileManager, NSDirectoryListing,
    .methods = OBJCRT_METHODS(
        METHOD("contentsOfDirectoryAtPath:error:", "@@:@^@", manager_names, .out = ARG(3)),
        METHOD("contentsOfDirectoryAtURL:includingPropertiesForKeys:options:error:", "@@:@@Q^@", manager_urls, .out = ARG(5)),
        METHOD("subpathsOfDirectoryAtPath:error:", "@@:@^@", manager_subpaths_or_error, .out = ARG(3)),
        METHOD("subpathsAtPath:", "@@:@", manager_subpaths),
        METHOD("enumeratorAtPath:", "@@:@", manager_walk_paths),
        METHOD("enumeratorAtURL:includingPropertiesForKeys:options:errorHandler:", "@@:@@Q@?<c@?@@>", manager_walk_urls)));
