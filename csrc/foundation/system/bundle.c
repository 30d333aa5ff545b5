/* bundle.c: NSBundle's folders, code and Info.plist. */
#include "bundle.h"

#include "foundation/collections/list.h"
#include "foundation/plist/plist.h"
#include "foundation/support/fields.h"
#include "foundation/support/shared.h"
#include "foundation/values/error.h"
#include <CoreFoundation/CFBase.h>
#include <dlfcn.h>

#define DEFINE_INFO_KEY(name, text)                                                                \
    OBJCRT_EXPORT const CFStringRef name;                                                          \
    const CFStringRef name = (CFStringRef) & (struct objcrt_constant_string)OBJCRT_STRING_INIT(text)

DEFINE_INFO_KEY(kCFBundleIdentifierKey, "CFBundleIdentifier");
DEFINE_INFO_KEY(kCFBundleExecutableKey, "CFBundleExecutable");
DEFINE_INFO_KEY(kCFBundleNameKey, "CFBundleName");
DEFINE_INFO_KEY(kCFBundleVersionKey, "CFBundleVersion");
DEFINE_INFO_KEY(kCFBundleDevelopmentRegionKey, "CFBundleDevelopmentRegion");

DEFINE_FIELDS(bundle, NSBundle, FIELD(bundle, path), FIELD(bundle, resources), FIELD(bundle, info),
              FIELD(bundle, executable), FIELD(bundle, tables))

/* Mutable dictionaries of bundles, which are added to under @synchronized on the class. */
static id by_folder, by_image;

static id registry(id *variable)
{
    return shared_instance(variable, OBJCRT_CLASS(NSMutableDictionary));
}

static id real_path(id location)
{
    char path[PATH_MAX], real[PATH_MAX];
    return path_of(location, path) && realpath(path, real) ? string_from_system(real) : nil;
}

/* The first of these that exists in a folder. */
static id first_existing(id folder, const char *const *names)
{
    for (; *names; names++) {
        id path = path_join(folder, string_from_system(*names));
        if (file_exists(path))
            return path;
    }
    return nil;
}

id bundle_info_string(const struct bundle *bundle, id key)
{
    id value = SEND(id, bundle->info, "objectForKey:", key);
    return objcrt_family_of(value) == OBJCRT_FAMILY_STRING ? value : nil;
}

static id bundle_new(Class cls, id folder)
{
    OBJCRT_OWNED id made = instance_new(cls, 0);
    struct bundle *bundle = (void *)made;
    id resources =
        first_existing(folder, (const char *[]){"Contents/Resources", "Resources", NULL});
    id info_path = first_existing(folder, (const char *[]){"Contents/Info.plist", "Info.plist",
                                                           "Resources/Info.plist", NULL});
    id info = plist_read_file(info_path, OBJCRT_FAMILY_DICTIONARY, NULL);
    bundle->path = objc_retain(folder);
    bundle->resources = objc_retain(resources ? resources : folder);
    bundle->info = info ? objc_retain(info) : objcrt_dictionary_new(NULL, NULL, 0);
    bundle->tables = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    id name = bundle_info_string(bundle, (id)kCFBundleExecutableKey);
    id code = first_existing(folder, (const char *[]){"Contents/MacOS", NULL});
    id executable = name ? path_join(code ? code : folder, name) : nil;
    bundle->executable = file_exists(executable) ? objc_retain(executable) : nil;
    return take(&made);
}

static struct bundle *bundle_at(Class cls, id location)
{
    id folder = real_path(location);
    if (!is_folder(folder))
        return NULL;
    SYNCHRONIZED(OBJCRT_CLASS(NSBundle));
    id known = SEND(id, registry(&by_folder), "objectForKey:", folder);
    OBJCRT_OWNED id made = known ? nil : bundle_new(cls, folder);
    if (made)
        SEND(void, by_folder, "setObject:forKey:", made, folder);
    return (struct bundle *)(known ? known : made);
}

/* Null if there is no such file, as for an image that was only ever in memory. */
static struct bundle *bundle_holding(id image)
{
    static const char code_folder[] = "/Contents/MacOS";
    id executable = real_path(image);
    char path[PATH_MAX];
    if (!path_of(executable, path))
        return NULL;
    char *end = strrchr(path, '/');
    size_t length = sizeof code_folder - 1;
    if ((size_t)(end - path) > length && strncmp(end - length, code_folder, length) == 0)
        end -= length;
    end[end == path] = '\0';
    SYNCHRONIZED(OBJCRT_CLASS(NSBundle));
    struct bundle *bundle = bundle_at(OBJCRT_CLASS(NSBundle), string_from_system(path));
    if (bundle && !bundle->executable)
        __atomic_store_n(&bundle->executable, objc_retain(executable), __ATOMIC_RELEASE);
    return bundle;
}

static struct bundle *bundle_main(id cls, SEL cmd)
{
    static struct bundle *main_bundle;
    SYNCHRONIZED(OBJCRT_CLASS(NSBundle));
    if (!main_bundle)
        main_bundle = bundle_holding(OBJCRT_STRING("/proc/self/exe"));
    if (!main_bundle)
        main_bundle = bundle_holding(string_from_system(program_invocation_name));
    if (!main_bundle)
        main_bundle = bundle_at(OBJCRT_CLASS(NSBundle), OBJCRT_STRING("."));
    return main_bundle;
}

static id image_of(Class cls)
{
    const char *name = class_getImageName(cls);
    return name ? string_from_system(name) : nil;
}

static struct bundle *bundle_for_class(id self, SEL cmd, Class cls)
{
    id image = image_of(cls);
    if (!image)
        return bundle_main(self, cmd);
    SYNCHRONIZED(OBJCRT_CLASS(NSBundle));
    struct bundle *bundle = SEND(struct bundle *, registry(&by_image), "objectForKey:", image);
    if (!bundle && (bundle = bundle_holding(image)))
        SEND(void, by_image, "setObject:forKey:", bundle, image);
    return bundle ? bundle : bundle_main(self, cmd);
}

/* For a test runner, whose image need not lie beside its resources. */
static void bundle_register(id self, SEL cmd, id folder, Class cls)
{
    struct bundle *bundle = bundle_at(OBJCRT_CLASS(NSBundle), folder);
    id image = image_of(cls);
    if (!bundle || !image)
        raise_in(self, cmd, NSInvalidArgumentException, "it needs a folder and a compiled class");
    SYNCHRONIZED(OBJCRT_CLASS(NSBundle));
    SEND(void, registry(&by_image), "setObject:forKey:", bundle, image);
}

/* Those that have been made, and those of every loaded image. */
static id known_bundles(void)
{
    unsigned count = 0;
    FREED const char **images = objc_copyImageNames(&count);
    for (unsigned i = 0; i < count; i++)
        bundle_holding(string_from_system(images[i]));
    bundle_main(nil, NULL);
    return SEND(id, registry(&by_folder), "allValues");
}

static id bundles_of_kind(bool are_frameworks)
{
    OBJCRT_ITEMS(all, known_bundles());
    LIST(chosen);
    for (size_t i = 0; i < all.count; i++) {
        id path = ((struct bundle *)all.at[i])->path;
        if (SEND(BOOL, path, "hasSuffix:", OBJCRT_STRING(".framework")) == are_frameworks)
            list_add(&chosen, all.at[i]);
    }
    return array_from_list(chosen);
}

static id bundle_all(id cls, SEL cmd)
{
    return bundles_of_kind(false);
}

static id bundle_all_frameworks(id cls, SEL cmd)
{
    return bundles_of_kind(true);
}

static id bundle_identifier(struct bundle *self, SEL cmd)
{
    return bundle_info_string(self, (id)kCFBundleIdentifierKey);
}

static id bundle_with_identifier(id cls, SEL cmd, id identifier)
{
    OBJCRT_ITEMS(all, known_bundles());
    for (size_t i = 0; identifier && i < all.count; i++) {
        if (objcrt_equal(bundle_identifier((struct bundle *)all.at[i], cmd), identifier))
            return all.at[i];
    }
    return nil;
}

static id bundle_init(id self, SEL cmd, id location)
{
    CONSUME_SELF;
    return objc_retain((id)bundle_at(object_getClass(self), location));
}

static id executable_of(const struct bundle *bundle)
{
    return __atomic_load_n(&bundle->executable, __ATOMIC_ACQUIRE);
}

#define DEFINE_LOCATION(name, path)                                                                \
    static id bundle_##name##_path(struct bundle *self, SEL cmd)                                   \
    {                                                                                              \
        return path;                                                                               \
    }                                                                                              \
    static id bundle_##name##_url(struct bundle *self, SEL cmd)                                    \
    {                                                                                              \
        return url_for_path(path);                                                                 \
    }

DEFINE_LOCATION(own, self->path)
DEFINE_LOCATION(resource, self->resources)
DEFINE_LOCATION(executable, executable_of(self))

static id bundle_info(struct bundle *self, SEL cmd)
{
    return self->info;
}

static id bundle_info_object(struct bundle *self, SEL cmd, id key)
{
    id localized = SEND(id, SEND(id, self, "localizedInfoDictionary"), "objectForKey:", key);
    return localized ? localized : SEND(id, SEND(id, self, "infoDictionary"), "objectForKey:", key);
}

/* Code. */

static BOOL bundle_is_loaded(struct bundle *self, SEL cmd)
{
    unsigned count = 0;
    FREED const char **images = objc_copyImageNames(&count);
    for (unsigned i = 0; i < count && executable_of(self); i++) {
        if (objcrt_equal(real_path(string_from_system(images[i])), real_path(executable_of(self))))
            return YES;
    }
    return (BOOL)(self == bundle_main(nil, cmd));
}

static BOOL bundle_load_or_fail(struct bundle *self, SEL cmd, id *error)
{
    char path[PATH_MAX];
    if (bundle_is_loaded(self, cmd))
        return YES;
    if (!path_of(executable_of(self), path))
        set_cocoa_error(error, NSFileNoSuchFileError, "the bundle at %@ has no executable",
                        self->path);
    else if (dlopen(path, RTLD_NOW | RTLD_GLOBAL | RTLD_NODELETE))
        return YES;
    else
        set_cocoa_error(error, NSExecutableLoadError, "%s", dlerror());
    return NO;
}

static BOOL bundle_load(struct bundle *self, SEL cmd)
{
    return bundle_load_or_fail(self, cmd, NULL);
}

static Class bundle_class_named(struct bundle *self, SEL cmd, id name)
{
    bundle_load(self, cmd);
    Class cls = NSClassFromString(name);
    return cls && bundle_for_class(nil, cmd, cls) == self ? cls : Nil;
}

static Class bundle_principal_class(struct bundle *self, SEL cmd)
{
    id name = bundle_info_string(self, OBJCRT_STRING("NSPrincipalClass"));
    char path[PATH_MAX];
    if (!bundle_load(self, cmd) || name || !path_of(executable_of(self), path))
        return NSClassFromString(name);
    FREED const char **names = objc_copyClassNamesForImage(path, NULL);
    return names && *names ? objc_lookUpClass(*names) : Nil;
}

static id bundle_description(struct bundle *self, SEL cmd)
{
    return objc_autorelease(
        objcrt_string_new_format("NSBundle <%@> (%s)", self->path,
                                 bundle_is_loaded(self, cmd) ? "loaded" : "not yet loaded"));
}

DEFINE_FACTORY(bundle_with_path, "initWithPath:")
DEFINE_FACTORY(bundle_with_url, "initWithURL:")

OBJCRT_DEFINE_CLASS(NSBundle, NSObject, sizeof(struct bundle),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithPath:", "@@:@", bundle_init),
         METHOD("initWithURL:", "@@:@", bundle_init),
         METHOD("bundlePath", "@@:", bundle_own_path, .leaf = true),
         METHOD("bundleURL", "@@:", bundle_own_url),
         METHOD("resourcePath", "@@:", bundle_resource_path, .leaf = true),
         METHOD("resourceURL", "@@:", bundle_resource_url),
         METHOD("executablePath", "@@:", bundle_executable_path, .leaf = true),
         METHOD("executableURL", "@@:", bundle_executable_url),
         METHOD("bundleIdentifier", "@@:", bundle_identifier),
         METHOD("infoDictionary", "@@:", bundle_info, .leaf = true),
         METHOD("objectForInfoDictionaryKey:", "@@:@", bundle_info_object),
         METHOD("isLoaded", "c@:", bundle_is_loaded),
         METHOD("load", "c@:", bundle_load),
         METHOD("loadAndReturnError:", "c@:^@", bundle_load_or_fail, .out = ARG(2)),
         METHOD("classNamed:", "#@:@", bundle_class_named),
         METHOD("principalClass", "#@:", bundle_principal_class),
         METHOD("description", "@@:", bundle_description),
         METHOD("dealloc", "v@:", bundle_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"bundlePath", "T@\"NSString\",R,C"},
         {"bundleURL", "T@\"NSURL\",R,C"},
         {"resourcePath", "T@\"NSString\",R,C"},
         {"resourceURL", "T@\"NSURL\",R,C"},
         {"executablePath", "T@\"NSString\",R,C"},
         {"executableURL", "T@\"NSURL\",R,C"},
         {"bundleIdentifier", "T@\"NSString\",R,C"},
         {"infoDictionary", "T@\"NSDictionary\",R,C"},
         {"loaded", "Tc,R,GisLoaded"},
         {"principalClass", "T#,R"})),
    (.methods = OBJCRT_METHODS(
         METHOD("mainBundle", "@@:", bundle_main),
         METHOD("allBundles", "@@:", bundle_all),
         METHOD("allFrameworks", "@@:", bundle_all_frameworks),
         METHOD("bundleForClass:", "@@:#", bundle_for_class),
         METHOD("bundleWithIdentifier:", "@@:@", bundle_with_identifier),
         METHOD("bundleWithPath:", "@@:@", bundle_with_path),
         METHOD("bundleWithURL:", "@@:@", bundle_with_url),
         METHOD("_registerBundlePath:forClass:", "v@:@#", bundle_register)),
     .properties = OBJCRT_PROPERTIES(
         {"mainBundle", "T@\"NSBundle\",R,&"},
         {"allBundles", "T@\"NSArray\",R,C"},
         {"allFrameworks", "T@\"NSArray\",R,C"})));
