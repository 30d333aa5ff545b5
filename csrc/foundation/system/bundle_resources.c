/* bundle_resources.c: finding NSBundle's files, in the user's language. */
#include "bundle.h"
#include "foundation/collections/list.h"
#include "foundation/plist/plist.h"

OBJCRT_DECLARE_CLASS(NSLocale);

static bool is_blank(id string)
{
    if (string)
        require_family(nil, NULL, string, OBJCRT_FAMILY_STRING);
    return SEND(NSUInteger, string, "length") == 0;
}

static bool ends_with(id string, id suffix)
{
    return is_blank(suffix) || SEND(BOOL, string, "hasSuffix:", suffix);
}

/* Languages. */

static id bundle_localizations(struct bundle *self, SEL cmd)
{
    id suffix = OBJCRT_STRING(".lproj"), names = folder_names(self->resources);
    OBJCRT_ITEMS(each, names ? names : objcrt_array_new(NULL, 0));
    LIST(found);
    for (size_t i = 0; i < each.count; i++) {
        if (ends_with(each.at[i], suffix))
            list_add(&found, SEND(id, each.at[i], "substringToIndex:",
                                  SEND(NSUInteger, each.at[i], "length") -
                                      SEND(NSUInteger, suffix, "length")));
    }
    return array_from_list(found);
}

static id bundle_development_localization(struct bundle *self, SEL cmd)
{
    return bundle_info_string(self, OBJCRT_STRING("CFBundleDevelopmentRegion"));
}

/* How well one language tag serves for another: 0 if the languages differ, and otherwise more for
 * each part that agrees, and for having no part that does not. */
static int likeness(id offered, id wanted)
{
    OBJCRT_UTF8(first, offered);
    OBJCRT_UTF8(second, wanted);
    int score = 0;
    for (const char *a = first.bytes, *b = second.bytes;;) {
        size_t length = strcspn(a, "-_");
        if (length != strcspn(b, "-_") || strncasecmp(a, b, length) != 0)
            return score;
        score += 2;
        if (!a[length] || !b[length])
            return score + !a[length];
        a += length + 1;
        b += length + 1;
    }
}

static id best_localization(const objcrt_items *offered, id wanted)
{
    id best = nil;
    int best_score = 0;
    for (size_t i = 0; wanted && i < offered->count; i++) {
        int score = likeness(offered->at[i], wanted);
        best = score > best_score ? offered->at[i] : best;
        best_score = MAX(score, best_score);
    }
    return best;
}

static id choose_localization(id self, SEL cmd, id localizations, id preferences, id fallback)
{
    ITEMS_OF(offered, localizations, ARRAY);
    if (!preferences && offered.count > 1)
        preferences = SEND(id, OBJCRT_CLASS(NSLocale), "preferredLanguages");
    ITEMS_OF(wanted, preferences, ARRAY);
    id best = nil;
    for (size_t i = 0; i < wanted.count && !best; i++)
        best = best_localization(&offered, wanted.at[i]);
    best = best ? best : best_localization(&offered, fallback ? fallback : OBJCRT_STRING("en"));
    best = best ? best : offered.count ? offered.at[0] : OBJCRT_STRING("en");
    return objc_autorelease(objcrt_array_new(&best, 1));
}

static id preferred_for(id cls, SEL cmd, id localizations, id preferences)
{
    return choose_localization(cls, cmd, localizations, preferences, nil);
}

static id preferred_from(id cls, SEL cmd, id localizations)
{
    return preferred_for(cls, cmd, localizations, nil);
}

static id bundle_preferred(struct bundle *self, SEL cmd)
{
    return choose_localization((id)self, cmd, bundle_localizations(self, cmd), nil,
                               bundle_development_localization(self, cmd));
}

/* Files. */

struct search {
    id name, suffix; /* with no name, every file that has the suffix is wanted */
    struct vector *paths;
};

static void search_close(struct search *search)
{
    list_drop(&search->paths);
}

static void search_folder(struct search *search, id folder, id subfolder)
{
    folder = is_blank(subfolder) ? folder : path_join(folder, subfolder);
    if (!search->name) {
        id names = folder_names(folder);
        OBJCRT_ITEMS(each, names ? names : objcrt_array_new(NULL, 0));
        for (size_t i = 0; i < each.count; i++) {
            if (ends_with(each.at[i], search->suffix))
                list_add(&search->paths, path_join(folder, each.at[i]));
        }
        return;
    }
    id bare = path_join(folder, search->name);
    id whole = SEND(id, bare, "stringByAppendingString:", search->suffix);
    if (file_exists(whole))
        list_add(&search->paths, whole);
    else if (ends_with(bare, search->suffix) && file_exists(bare))
        list_add(&search->paths, bare);
}

/* What is not localized comes first. */
static id find_resources(struct bundle *self, id name, id extension, id subfolder, id language)
{
    id dot = OBJCRT_STRING(".");
    id suffix = is_blank(extension) ? OBJCRT_STRING("")
                : SEND(BOOL, extension, "hasPrefix:", dot)
                    ? extension
                    : SEND(id, dot, "stringByAppendingString:", extension);
    OBJCRT_CLEANUP(search_close) struct search search = {is_blank(name) ? nil : name, suffix, NULL};
    if (self && self->resources)
        search_folder(&search, self->resources, subfolder);
    if (!self || !self->resources || (search.name && search.paths))
        return array_from_list(search.paths);
    id development = bundle_development_localization(self, NULL);
    id languages[] = {is_blank(language) ? SEND(id, bundle_preferred(self, NULL), "firstObject")
                                         : language,
                      OBJCRT_STRING("Base"), development};
    for (size_t i = 0, found = vector_count(search.paths);
         i < 3 && vector_count(search.paths) == found; i++) {
        if (languages[i])
            search_folder(&search,
                          objc_autorelease(objcrt_string_new_format("%@/%@.lproj", self->resources,
                                                                    languages[i])),
                          subfolder);
    }
    return array_from_list(search.paths);
}

static id path_in_language(struct bundle *self, SEL cmd, id name, id extension, id subfolder,
                           id language)
{
    if (is_blank(name) && is_blank(extension))
        return nil;
    return SEND(id, find_resources(self, name, extension, subfolder, language), "firstObject");
}

static id path_in_folder(struct bundle *self, SEL cmd, id name, id extension, id subfolder)
{
    return path_in_language(self, cmd, name, extension, subfolder, nil);
}

static id path_for(struct bundle *self, SEL cmd, id name, id extension)
{
    return path_in_folder(self, cmd, name, extension, nil);
}

static id url_in_language(struct bundle *self, SEL cmd, id name, id extension, id subfolder,
                          id language)
{
    return url_for_path(path_in_language(self, cmd, name, extension, subfolder, language));
}

static id url_in_folder(struct bundle *self, SEL cmd, id name, id extension, id subfolder)
{
    return url_in_language(self, cmd, name, extension, subfolder, nil);
}

static id url_for(struct bundle *self, SEL cmd, id name, id extension)
{
    return url_in_folder(self, cmd, name, extension, nil);
}

static id paths_in_language(struct bundle *self, SEL cmd, id extension, id subfolder, id language)
{
    return find_resources(self, nil, extension, subfolder, language);
}

static id paths_in_folder(struct bundle *self, SEL cmd, id extension, id subfolder)
{
    return paths_in_language(self, cmd, extension, subfolder, nil);
}

static id urls_in_folder(struct bundle *self, SEL cmd, id extension, id subfolder)
{
    return urls_for_paths(paths_in_folder(self, cmd, extension, subfolder));
}

static struct bundle *bundle_with_path(id path)
{
    return SEND(struct bundle *, OBJCRT_CLASS(NSBundle), "bundleWithPath:", path);
}

static id path_in_bundle(id cls, SEL cmd, id name, id extension, id bundle_path)
{
    return path_for(bundle_with_path(bundle_path), cmd, name, extension);
}

static id paths_in_bundle(id cls, SEL cmd, id extension, id bundle_path)
{
    return paths_in_folder(bundle_with_path(bundle_path), cmd, extension, nil);
}

/* Strings. */

/* Nil if the bundle has no such table. One that is filed is never replaced. */
static id string_table(struct bundle *self, id name)
{
    SYNCHRONIZED(OBJCRT_CLASS(NSBundle));
    id table = SEND(id, self->tables, "objectForKey:", name);
    if (!table) {
        id path = path_for(self, NULL, name, OBJCRT_STRING("strings")), error = nil;
        table = path ? plist_read_file(path, OBJCRT_FAMILY_DICTIONARY, &error) : nil;
        if (error)
            NSLog(OBJCRT_STRING("Unable to load .strings file %@: %@"), path, error);
        SEND(void, self->tables, "setObject:forKey:", table ? table : objcrt_null(), name);
    }
    return table == objcrt_null() ? nil : table;
}

static id bundle_localized_string(struct bundle *self, SEL cmd, id key, id value, id name)
{
    id table = key ? string_table(self, is_blank(name) ? OBJCRT_STRING("Localizable") : name) : nil;
    id found = SEND(id, table, "objectForKey:", key);
    if (objcrt_family_of(found) == OBJCRT_FAMILY_STRING)
        return found;
    return !is_blank(value) ? value : key ? key : OBJCRT_STRING("");
}

static id bundle_localized_info(struct bundle *self, SEL cmd)
{
    return string_table(self, OBJCRT_STRING("InfoPlist"));
}

OBJCRT_DEFINE_CATEGORY(NSBundle, NSBundleResources,
    .methods = OBJCRT_METHODS(
        METHOD("pathForResource:ofType:", "@@:@@", path_for),
        METHOD("pathForResource:ofType:inDirectory:", "@@:@@@", path_in_folder),
        METHOD("pathForResource:ofType:inDirectory:forLocalization:", "@@:@@@@", path_in_language),
        METHOD("pathsForResourcesOfType:inDirectory:", "@@:@@", paths_in_folder),
        METHOD("pathsForResourcesOfType:inDirectory:forLocalization:", "@@:@@@", paths_in_language),
        METHOD("URLForResource:withExtension:", "@@:@@", url_for),
        METHOD("URLForResource:withExtension:subdirectory:", "@@:@@@", url_in_folder),
        METHOD("URLForResource:withExtension:subdirectory:localization:", "@@:@@@@", url_in_language),
        METHOD("URLsForResourcesWithExtension:subdirectory:", "@@:@@", urls_in_folder),
        METHOD("localizations", "@@:", bundle_localizations),
        METHOD("preferredLocalizations", "@@:", bundle_preferred),
        METHOD("developmentLocalization", "@@:", bundle_development_localization),
        METHOD("localizedStringForKey:value:table:", "@@:@@@", bundle_localized_string),
        METHOD("localizedInfoDictionary", "@@:", bundle_localized_info)),
    .class_methods = OBJCRT_METHODS(
        METHOD("pathForResource:ofType:inDirectory:", "@@:@@@", path_in_bundle),
        METHOD("pathsForResourcesOfType:inDirectory:", "@@:@@", paths_in_bundle),
        METHOD("preferredLocalizationsFromArray:", "@@:@", preferred_from),
        METHOD("preferredLocalizationsFromArray:forPreferences:", "@@:@@", preferred_for)),
    .properties = OBJCRT_PROPERTIES(
        {"localizations", "T@\"NSArray\",R,C"},
        {"preferredLocalizations", "T@\"NSArray\",R,C"},
        {"developmentLocalization", "T@\"NSString\",R,C"},
        {"localizedInfoDictionary", "T@\"NSDictionary\",R,C"}));
