/* user_defaults.c: NSUserDefaults. Its fields and the volatile domains are used under @synchronized
 * on the class. One that was merely allocated is like the standard one. */
#include "domains.h"
#include "files.h"
#include "foundation/archiving/archive.h"
#include "foundation/collections/list.h"
#include "foundation/keyvalue/change.h"
#include "foundation/support/shared.h"

OBJCRT_DECLARE_CLASS(NSUserDefaults);
OBJCRT_DECLARE_CLASS(NSBundle);
OBJCRT_DECLARE_CLASS(NSProcessInfo);
OBJCRT_DECLARE_CLASS(NSNotificationCenter);
OBJCRT_DEFINE_STRING(NSGlobalDomain, "NSGlobalDomain");
OBJCRT_DEFINE_STRING(NSArgumentDomain, "NSArgumentDomain");
OBJCRT_DEFINE_STRING(NSRegistrationDomain, "NSRegistrationDomain");
OBJCRT_DEFINE_STRING(NSUserDefaultsDidChangeNotification, "NSUserDefaultsDidChangeNotification");

struct defaults {
    Class isa;
    id domains; /* the names of the persistent ones, in order: its own, its suites, the global one
                 */
};

DEFINE_FIELDS(defaults, NSUserDefaults, FIELD(defaults, domains))

#define LOCKED SYNCHRONIZED(OBJCRT_CLASS(NSUserDefaults))

static id process(void)
{
    return SEND(id, OBJCRT_CLASS(NSProcessInfo), "processInfo");
}

/* From each "-key value" on the command line. */
static id argument_domain(void)
{
    id domain = SEND(id, OBJCRT_CLASS(NSMutableDictionary), "dictionary");
    OBJCRT_ITEMS(words, SEND(id, process(), "arguments"));
    for (size_t i = 1; i + 1 < words.count; i++) {
        OBJCRT_UTF8(word, words.at[i]);
        OBJCRT_UTF8(text, words.at[i + 1]);
        if (word.bytes[0] != '-' || word.length < 2)
            continue;
        OBJCRT_OWNED id data = objcrt_data_new(text.bytes, text.length);
        id list = strspn(text.bytes, "({<\"") ? plist_read(data, 0, NULL, NULL) : nil;
        SEND(void, domain, "setObject:forKey:", list ? list : words.at[i + 1],
             string_from_system(word.bytes + 1));
        i += text.bytes[0] != '-';
    }
    return objc_autorelease(SEND(id, domain, "copy"));
}

/* From names to immutable dictionaries. */
static id volatile_domains_locked(void)
{
    static id domains;
    if (!domains) {
        domains = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
        SEND(void, domains, "setObject:forKey:", argument_domain(), NSArgumentDomain);
    }
    return domains;
}

static id volatile_domain(id self, SEL cmd, id name)
{
    LOCKED;
    id domain = SEND(id, volatile_domains_locked(), "objectForKey:", name);
    return objc_autorelease(domain ? objc_retain(domain) : objcrt_dictionary_new(NULL, NULL, 0));
}

static id application_name(void)
{
    id name = SEND(id, SEND(id, OBJCRT_CLASS(NSBundle), "mainBundle"), "bundleIdentifier");
    return name ? name : SEND(id, process(), "processName");
}

static void set_own_domain_locked(struct defaults *self, id name)
{
    OBJCRT_OWNED id names = objcrt_array_new((id[]){name, NSGlobalDomain}, 2);
    objc_storeStrong(&self->domains, names);
}

static id domains_of(struct defaults *self)
{
    LOCKED;
    if (!self->domains)
        set_own_domain_locked(self, application_name());
    return objc_retainAutorelease(self->domains);
}

static id own_domain(struct defaults *self)
{
    return SEND(id, domains_of(self), "firstObject");
}

/* A built-in copy of a value of that family; of any, for OBJCRT_FAMILY_NONE. */
static id frozen(void *self, SEL cmd, id value, objcrt_family family)
{
    if (family)
        require_family(self, cmd, value, family);
    id copy = plist_frozen_copy(value);
    if (!copy)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "Attempt to insert non-property list object %@", value);
    return copy;
}

static id defaults_standard(id cls, SEL cmd)
{
    static id shared;
    return shared_instance(&shared, OBJCRT_CLASS(NSUserDefaults));
}

static id defaults_init(id self, SEL cmd, id name)
{
    CONSUME_SELF;
    if (objcrt_equal(name, NSGlobalDomain))
        return nil;
    name = name ? frozen(self, cmd, name, OBJCRT_FAMILY_STRING) : application_name();
    LOCKED;
    set_own_domain_locked((struct defaults *)self, name);
    return take(&consumed);
}

/* Reading. */

static id defaults_object(struct defaults *self, SEL cmd, id key)
{
    LOCKED;
    id volatiles = volatile_domains_locked();
    id value =
        SEND(id, SEND(id, volatiles, "objectForKey:", NSArgumentDomain), "objectForKey:", key);
    OBJCRT_ITEMS(names, domains_of(self));
    for (size_t i = 0; !value && i < names.count; i++)
        value = domain_value(names.at[i], key);
    return objc_retainAutorelease(
        value ? value
              : SEND(id, SEND(id, volatiles, "objectForKey:", NSRegistrationDomain),
                     "objectForKey:", key));
}

static id defaults_representation(struct defaults *self, SEL cmd)
{
    OBJCRT_OWNED id all = SEND(id, volatile_domain(nil, cmd, NSRegistrationDomain), "mutableCopy");
    OBJCRT_ITEMS(names, domains_of(self));
    for (size_t i = names.count; i-- > 0;)
        SEND(void, all, "addEntriesFromDictionary:", domain_contents(names.at[i]));
    SEND(void, all, "addEntriesFromDictionary:", volatile_domain(nil, cmd, NSArgumentDomain));
    return objc_autorelease(SEND(id, all, "copy"));
}

/* Through -objectForKey:, which a subclass or a mock may replace. */
static id value_of_family(id self, id key, objcrt_family family, objcrt_family other)
{
    id value = SEND(id, self, "objectForKey:", key);
    return objcrt_family_of(value) == family || objcrt_family_of(value) == other ? value : nil;
}

#define DEFINE_OBJECT_GETTER(function, FAMILY)                                                     \
    static id function(id self, SEL cmd, id key)                                                   \
    {                                                                                              \
        return value_of_family(self, key, OBJCRT_FAMILY_##FAMILY, OBJCRT_FAMILY_##FAMILY);         \
    }

DEFINE_OBJECT_GETTER(defaults_array, ARRAY)
DEFINE_OBJECT_GETTER(defaults_dictionary, DICTIONARY)
DEFINE_OBJECT_GETTER(defaults_data, DATA)

static id defaults_string(id self, SEL cmd, id key)
{
    return SEND(id, value_of_family(self, key, OBJCRT_FAMILY_STRING, OBJCRT_FAMILY_NUMBER),
                "description");
}

static id defaults_strings(id self, SEL cmd, id key)
{
    id array = defaults_array(self, cmd, key);
    ITEMS_OF(members, array, ARRAY);
    for (size_t i = 0; i < members.count; i++) {
        if (objcrt_family_of(members.at[i]) != OBJCRT_FAMILY_STRING)
            return nil;
    }
    return array;
}

#define DEFINE_SCALAR(name, type, stored_type, code, getter)                                       \
    static type defaults_##name(id self, SEL cmd, id key)                                          \
    {                                                                                              \
        return SEND(type, value_of_family(self, key, OBJCRT_FAMILY_STRING, OBJCRT_FAMILY_NUMBER),  \
                    getter);                                                                       \
    }                                                                                              \
    static void defaults_set_##name(id self, SEL cmd, type value, id key)                          \
    {                                                                                              \
        OBJCRT_OWNED id number = objcrt_number_new(code, &(stored_type){value});                   \
        SEND(void, self, "setObject:forKey:", number, key);                                        \
    }

DEFINE_SCALAR(integer, NSInteger, NSInteger, 'q', "integerValue")
DEFINE_SCALAR(float, float, float, 'f', "floatValue")
DEFINE_SCALAR(double, double, double, 'd', "doubleValue")
DEFINE_SCALAR(flag, BOOL, bool, 'B', "boolValue")

/* A file's URL is kept as its path, and any other as an archive. */
static id defaults_url(id self, SEL cmd, id key)
{
    id value = value_of_family(self, key, OBJCRT_FAMILY_STRING, OBJCRT_FAMILY_DATA);
    if (objcrt_family_of(value) != OBJCRT_FAMILY_DATA)
        return url_for_path(SEND(id, value, "stringByExpandingTildeInPath"));
    return SEND(id, OBJCRT_CLASS(NSKeyedUnarchiver),
                "unarchivedObjectOfClass:fromData:error:", OBJCRT_CLASS(NSURL), value, (id *)NULL);
}

static void defaults_set_url(id self, SEL cmd, id url, id key)
{
    if (url)
        expect_instance(url, OBJCRT_CLASS(NSURL), sel_getName(cmd));
    id value = !url || SEND(BOOL, url, "isFileURL")
                   ? SEND(id, SEND(id, url, "path"), "stringByAbbreviatingWithTildeInPath")
                   : SEND(id, OBJCRT_CLASS(NSKeyedArchiver), "archivedDataWithRootObject:", url);
    SEND(void, self, "setObject:forKey:", value, key);
}

/* Changing. */

static void announce(void *self)
{
    id center = SEND(id, OBJCRT_CLASS(NSNotificationCenter), "defaultCenter");
    SEND(void, center, "postNotificationName:object:", NSUserDefaultsDidChangeNotification,
         (id)self);
}

static void set_observably(void *self, id name, id key, id value)
{
    bool is_observed =
        registry_has_listener(self, key) && !objcrt_equal(domain_value(name, key), value);
    CHANGE_SCOPE(change, self, key);
    if (is_observed)
        change_will(&change);
    domain_set(name, key, value);
    if (is_observed)
        change_did(&change);
}

static void defaults_set(struct defaults *self, SEL cmd, id value, id key)
{
    key = frozen(self, cmd, key, OBJCRT_FAMILY_STRING);
    set_observably(self, own_domain(self), key,
                   value ? frozen(self, cmd, value, OBJCRT_FAMILY_NONE) : nil);
    announce(self);
}

static void defaults_remove(struct defaults *self, SEL cmd, id key)
{
    defaults_set(self, cmd, nil, key);
}

static id defaults_value(id self, SEL cmd, id key)
{
    return SEND(id, self, "objectForKey:", key);
}

static void defaults_set_value(id self, SEL cmd, id value, id key)
{
    SEND(void, self, "setObject:forKey:", value, key);
}

static BOOL defaults_synchronize(id self, SEL cmd)
{
    return (BOOL)domains_synchronize();
}

/* Domains. */

static void change_suites(struct defaults *self, SEL cmd, id name, bool adds)
{
    name = frozen(self, cmd, name, OBJCRT_FAMILY_STRING);
    LOCKED;
    OBJCRT_ITEMS(old, domains_of(self));
    LIST(names);
    for (size_t i = 0; i + 1 < old.count; i++) {
        if (i == 0 || !objcrt_equal(old.at[i], name))
            list_add(&names, old.at[i]);
    }
    if (adds)
        list_add(&names, name);
    list_add(&names, NSGlobalDomain);
    objc_storeStrong(&self->domains, array_from_list(names));
}

static void defaults_add_suite(struct defaults *self, SEL cmd, id name)
{
    change_suites(self, cmd, name, true);
}

static void defaults_remove_suite(struct defaults *self, SEL cmd, id name)
{
    change_suites(self, cmd, name, false);
}

static id volatile_names(id self, SEL cmd)
{
    LOCKED;
    return SEND(id, volatile_domains_locked(), "allKeys");
}

static void set_volatile_domain(id self, SEL cmd, id domain, id name)
{
    domain = domain ? frozen(self, cmd, domain, OBJCRT_FAMILY_DICTIONARY) : nil;
    name = frozen(self, cmd, name, OBJCRT_FAMILY_STRING);
    LOCKED;
    SEND(void, volatile_domains_locked(), "setObject:forKeyedSubscript:", domain, name);
}

static void remove_volatile_domain(id self, SEL cmd, id name)
{
    set_volatile_domain(self, cmd, nil, name);
}

static void merge_registration(id self, SEL cmd, id more)
{
    LOCKED;
    OBJCRT_OWNED id merged =
        SEND(id, volatile_domain(self, cmd, NSRegistrationDomain), "mutableCopy");
    SEND(void, merged, "addEntriesFromDictionary:", more);
    SEND(void, volatile_domains_locked(),
         "setObject:forKey:", objc_autorelease(SEND(id, merged, "copy")), NSRegistrationDomain);
}

static void defaults_register(id self, SEL cmd, id more)
{
    merge_registration(self, cmd, more ? frozen(self, cmd, more, OBJCRT_FAMILY_DICTIONARY) : nil);
    announce(self);
}

static id persistent_domain(id self, SEL cmd, id name)
{
    id contents = domain_contents(frozen(self, cmd, name, OBJCRT_FAMILY_STRING));
    return SEND(NSUInteger, contents, "count") ? contents : nil;
}

static void set_persistent_domain(id self, SEL cmd, id contents, id name)
{
    name = frozen(self, cmd, name, OBJCRT_FAMILY_STRING);
    contents = contents ? frozen(self, cmd, contents, OBJCRT_FAMILY_DICTIONARY) : nil;
    OBJCRT_OWNED id both = SEND(id, domain_contents(name), "mutableCopy");
    SEND(void, both, "addEntriesFromDictionary:", contents);
    OBJCRT_ITEMS(keys, both);
    for (size_t i = 0; i < keys.count; i++)
        set_observably(self, name, keys.at[i], SEND(id, contents, "objectForKey:", keys.at[i]));
    announce(self);
}

static void remove_persistent_domain(id self, SEL cmd, id name)
{
    set_persistent_domain(self, cmd, nil, name);
}

static void defaults_reset(id cls, SEL cmd)
{
    struct defaults *standard = (void *)defaults_standard(cls, cmd);
    domains_synchronize();
    LOCKED;
    objc_storeStrong(&standard->domains, nil);
}

OBJCRT_DEFINE_CLASS(NSUserDefaults, NSObject, sizeof(struct defaults),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithSuiteName:", "@@:@", defaults_init),
         METHOD("objectForKey:", "@@:@", defaults_object),
         METHOD("setObject:forKey:", "v@:@@", defaults_set),
         METHOD("removeObjectForKey:", "v@:@", defaults_remove),
         METHOD("valueForKey:", "@@:@", defaults_value),
         METHOD("setValue:forKey:", "v@:@@", defaults_set_value),
         METHOD("stringForKey:", "@@:@", defaults_string),
         METHOD("arrayForKey:", "@@:@", defaults_array),
         METHOD("stringArrayForKey:", "@@:@", defaults_strings),
         METHOD("dictionaryForKey:", "@@:@", defaults_dictionary),
         METHOD("dataForKey:", "@@:@", defaults_data),
         METHOD("URLForKey:", "@@:@", defaults_url),
         METHOD("integerForKey:", "q@:@", defaults_integer),
         METHOD("floatForKey:", "f@:@", defaults_float),
         METHOD("doubleForKey:", "d@:@", defaults_double),
         METHOD("boolForKey:", "c@:@", defaults_flag),
         METHOD("setURL:forKey:", "v@:@@", defaults_set_url),
         METHOD("setInteger:forKey:", "v@:q@", defaults_set_integer),
         METHOD("setFloat:forKey:", "v@:f@", defaults_set_float),
         METHOD("setDouble:forKey:", "v@:d@", defaults_set_double),
         METHOD("setBool:forKey:", "v@:c@", defaults_set_flag),
         METHOD("registerDefaults:", "v@:@", defaults_register),
         METHOD("dictionaryRepresentation", "@@:", defaults_representation),
         METHOD("addSuiteNamed:", "v@:@", defaults_add_suite),
         METHOD("removeSuiteNamed:", "v@:@", defaults_remove_suite),
         METHOD("volatileDomainNames", "@@:", volatile_names),
         METHOD("volatileDomainForName:", "@@:@", volatile_domain),
         METHOD("setVolatileDomain:forName:", "v@:@@", set_volatile_domain),
         METHOD("removeVolatileDomainForName:", "v@:@", remove_volatile_domain),
         METHOD("persistentDomainForName:", "@@:@", persistent_domain),
         METHOD("setPersistentDomain:forName:", "v@:@@", set_persistent_domain),
         METHOD("removePersistentDomainForName:", "v@:@", remove_persistent_domain),
         METHOD("synchronize", "c@:", defaults_synchronize),
         METHOD("objectIsForcedForKey:", "c@:@", method_zero, .leaf = true),
         METHOD("objectIsForcedForKey:inDomain:", "c@:@@", method_zero, .leaf = true),
         METHOD("dealloc", "v@:", defaults_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"volatileDomainNames", "T@\"NSArray\",R,C"})),
    (.methods = OBJCRT_METHODS(
         METHOD("standardUserDefaults", "@@:", defaults_standard),
         METHOD("resetStandardUserDefaults", "v@:", defaults_reset)),
     .properties = OBJCRT_PROPERTIES(
         {"standardUserDefaults", "T@\"NSUserDefaults\",R,&"})));
