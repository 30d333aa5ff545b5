/* locale.c: NSLocale. */
#include "locale.h"

#include "foundation/collections/list.h"
#include "foundation/concurrency/unregistered.h"
#include "foundation/strings/character_set.h"
#include "foundation/support/shared.h"
#include "foundation/time/dates.h"
#include "foundation/values/coder.h"
#include <unicode/ucol.h>
#include <unicode/ucurr.h>
#include <unicode/uldnames.h>
#include <unicode/uloc.h>
#include <unicode/ulocdata.h>
#include <unicode/unum.h>

static void *open_collator(void *locale)
{
    struct locale_name name = locale_name(locale);
    UErrorCode status = U_ZERO_ERROR;
    UCollator *collator = ICU(ucol_open)(name.text, &status);
    icu_require(status, "opening a collator");
    ICU(ucol_setAttribute)(collator, UCOL_NORMALIZATION_MODE, UCOL_ON, &status);
    return collator;
}

static void close_collator(void *collator)
{
    ICU(ucol_close)(collator);
}

#define FIELDS(X) X(identifier, OBJECT(NSString), Identifier, 0)
DEFINE_RECORD(NSLocale, FIELDS, .handle = {open_collator, close_collator});

struct pooled_handle *locale_lease_collator(id locale)
{
    return record_lease(locale, &record_type);
}

/* Names. */

static struct locale_name name_from(id identifier)
{
    struct locale_name name = {""};
    if (identifier) {
        TEXT_FOR(text, identifier, nil, NULL);
        for (size_t i = 0; i < MIN(text.length, sizeof name.text - 1) && span_at(text, i) < 0x7f;
             i++)
            name.text[i] = (char)span_at(text, i);
    }
    return name;
}

struct locale_name locale_name(id locale)
{
    if (locale)
        require_kind(nil, NULL, locale, OBJCRT_CLASS(NSLocale));
    return name_from(SEND(id, locale, "localeIdentifier"));
}

static void set_keyword(struct locale_name *name, const char *keyword, id value)
{
    struct locale_name changed = *name;
    UErrorCode status = U_ZERO_ERROR;
    ICU(uloc_setKeywordValue)
    (keyword, name_from(value).text, changed.text, sizeof changed.text - 1, &status);
    if (U_SUCCESS(status))
        *name = changed;
}

struct locale_name locale_name_with_calendar(id locale, id calendar_identifier)
{
    struct locale_name name = locale_name(locale);
    if (calendar_identifier)
        set_keyword(&name, "calendar", calendar_identifier);
    return name;
}

/* Making locales. */

static id locale_init(id self, SEL cmd, id identifier)
{
    CONSUME_SELF;
    if (!identifier)
        return nil;
    record_initialize(self, cmd, (id[]){string_plain(self, cmd, identifier)}, 1);
    return take(&consumed);
}

static id shared_locale_new(span identifier)
{
    OBJCRT_OWNED id string = string_new(identifier);
    return locale_init(create_unregistered(OBJCRT_CLASS(NSLocale)), NULL,
                       string_kept_for_good(string));
}

/* The C locale is what servers and containers have, and tests written on a Mac expect English. */
static span identifier_from_environment(void)
{
    const char *value = getenv("LC_ALL");
    value = value && *value ? value : getenv("LANG");
    size_t length = value ? strcspn(value, ".@") : 0;
    bool is_named =
        length > 1 && strncmp(value, "POSIX", 5) != 0 && ascii_prefix(value, length) == length;
    return is_named ? (span){value, length, false} : span_of_ascii("en_US");
}

id locale_current(void)
{
    return SINGLETON(shared_locale_new(identifier_from_environment()));
}

id locale_posix(void)
{
    return SINGLETON(shared_locale_new(span_of_ascii("en_US_POSIX")));
}

static id locale_system(id cls, SEL cmd)
{
    return SINGLETON(shared_locale_new(span_of_ascii("")));
}

DEFINE_FACTORY(locale_with_identifier, "initWithLocaleIdentifier:")

/* What a locale knows. Each of these gives an autoreleased object, or nil. */

static id code_of(const char *name, int32_t (*get)(const char *, char *, int32_t, UErrorCode *))
{
    return ICU_NAME(get(name, out, capacity, &status));
}

static id keyword_of(const char *name, const char *keyword)
{
    return ICU_NAME(ICU(uloc_getKeywordValue)(name, keyword, out, capacity, &status));
}

static id calendar_identifier_of(const char *name)
{
    id chosen = keyword_of(name, "calendar");
    return chosen ? chosen : NSCalendarIdentifierGregorian;
}

static id calendar_of(id locale, const char *name)
{
    id calendar =
        SEND(id, OBJCRT_CLASS(NSCalendar), "calendarWithIdentifier:", calendar_identifier_of(name));
    SEND(void, calendar, "setLocale:", locale);
    return calendar;
}

static void *open_number_format(void *name)
{
    return ICU_CHECKED("opening a number format",
                       ICU(unum_open)(UNUM_DECIMAL, NULL, 0, name, NULL, &status));
}

static void close_number_format(void *format)
{
    ICU(unum_close)(format);
}

/* Its symbols are the locale's, and its numbers of digits are whatever was last set. */
static struct pooled_handle *lease_number_format(const char *name)
{
    static const struct handle_kind kind = {open_number_format, close_number_format};
    static struct handle_pool pool;
    return lease_begin(&pool, hash_bytes(name, strlen(name)), &kind, (void *)name);
}

static id symbol_of(const char *name, UNumberFormatSymbol symbol)
{
    LEASE(format, lease_number_format(name));
    return ICU_STRING(ICU(unum_getSymbol)(format, symbol, out, capacity, &status));
}

static id currency_of(const char *name)
{
    return ICU_STRING(ICU(ucurr_forLocale)(name, out, capacity, &status));
}

static id measurement_system_of(const char *name)
{
    UErrorCode status = U_ZERO_ERROR;
    UMeasurementSystem system = ICU(ulocdata_getMeasurementSystem)(name, &status);
    return system == UMS_US   ? OBJCRT_STRING("U.S.")
           : system == UMS_UK ? OBJCRT_STRING("U.K.")
                              : OBJCRT_STRING("Metric");
}

static void close_locale_data(ULocaleData **data)
{
    ICU(ulocdata_close)(*data);
}

#define LOCALE_DATA(data, name)                                                                    \
    OBJCRT_CLEANUP(close_locale_data)                                                              \
    ULocaleData *data = ICU_CHECKED("opening a locale", ICU(ulocdata_open)(name, &status))

static id delimiter_of(const char *name, ULocaleDataDelimiterType type)
{
    LOCALE_DATA(data, name);
    return ICU_STRING(ICU(ulocdata_getDelimiter)(data, type, out, capacity, &status));
}

static id exemplars_of(const char *name)
{
    LOCALE_DATA(data, name);
    VECTOR(bounds);
    bounds_add_icu_set(&bounds,
                       ICU_CHECKED("reading a locale's letters",
                                   ICU(ulocdata_getExemplarSet)(data, NULL, USET_ADD_CASE_MAPPINGS,
                                                                ULOCDATA_ES_STANDARD, &status)));
    return objc_autorelease(character_set_new(Nil, bounds));
}

static id locale_identifier(id self, SEL cmd)
{
    return record_required(self, cmd, FIELD_identifier);
}

/* A key's constant and text, its property and that one's class, and its value. */
/* clang-format off */
#define KEYS(X) \
    X(NSLocaleLanguageCode, "kCFLocaleLanguageCodeKey", languageCode, NSString, code_of(name, ICU(uloc_getLanguage))) \
    X(NSLocaleCountryCode, "kCFLocaleCountryCodeKey", countryCode, NSString, code_of(name, ICU(uloc_getCountry))) \
    X(NSLocaleScriptCode, "kCFLocaleScriptCodeKey", scriptCode, NSString, code_of(name, ICU(uloc_getScript))) \
    X(NSLocaleVariantCode, "kCFLocaleVariantCodeKey", variantCode, NSString, code_of(name, ICU(uloc_getVariant))) \
    X(NSLocaleExemplarCharacterSet, "kCFLocaleExemplarCharacterSetKey", exemplarCharacterSet, NSCharacterSet, exemplars_of(name)) \
    X(NSLocaleCollationIdentifier, "collation", collationIdentifier, NSString, keyword_of(name, "collation")) \
    X(NSLocaleCollatorIdentifier, "kCFLocaleCollatorIdentifierKey", collatorIdentifier, NSString, string_from_span(span_of_ascii(name))) \
    X(NSLocaleDecimalSeparator, "kCFLocaleDecimalSeparatorKey", decimalSeparator, NSString, symbol_of(name, UNUM_DECIMAL_SEPARATOR_SYMBOL)) \
    X(NSLocaleGroupingSeparator, "kCFLocaleGroupingSeparatorKey", groupingSeparator, NSString, symbol_of(name, UNUM_GROUPING_SEPARATOR_SYMBOL)) \
    X(NSLocaleCurrencySymbol, "kCFLocaleCurrencySymbolKey", currencySymbol, NSString, symbol_of(name, UNUM_CURRENCY_SYMBOL)) \
    X(NSLocaleCurrencyCode, "currency", currencyCode, NSString, currency_of(name)) \
    X(NSLocaleQuotationBeginDelimiterKey, "kCFLocaleQuotationBeginDelimiterKey", quotationBeginDelimiter, NSString, delimiter_of(name, ULOCDATA_QUOTATION_START)) \
    X(NSLocaleQuotationEndDelimiterKey, "kCFLocaleQuotationEndDelimiterKey", quotationEndDelimiter, NSString, delimiter_of(name, ULOCDATA_QUOTATION_END)) \
    X(NSLocaleAlternateQuotationBeginDelimiterKey, "kCFLocaleAlternateQuotationBeginDelimiterKey", alternateQuotationBeginDelimiter, NSString, delimiter_of(name, ULOCDATA_ALT_QUOTATION_START)) \
    X(NSLocaleAlternateQuotationEndDelimiterKey, "kCFLocaleAlternateQuotationEndDelimiterKey", alternateQuotationEndDelimiter, NSString, delimiter_of(name, ULOCDATA_ALT_QUOTATION_END))
/* clang-format on */

#define DEFINE_KEY(constant, text, property, Class, value)                                         \
    OBJCRT_DEFINE_STRING(constant, text);                                                          \
    static id locale_##property(id self, SEL cmd)                                                  \
    {                                                                                              \
        return SEND(id, self, "objectForKey:", constant);                                          \
    }
KEYS(DEFINE_KEY)
OBJCRT_DEFINE_STRING(NSLocaleIdentifier, "kCFLocaleIdentifierKey");
OBJCRT_DEFINE_STRING(NSLocaleCalendar, "kCFLocaleCalendarKey");
OBJCRT_DEFINE_STRING(NSLocaleUsesMetricSystem, "kCFLocaleUsesMetricSystemKey");
OBJCRT_DEFINE_STRING(NSLocaleMeasurementSystem, "kCFLocaleMeasurementSystemKey");
OBJCRT_DEFINE_STRING(NSCurrentLocaleDidChangeNotification,
                     "kCFLocaleCurrentLocaleDidChangeNotification");

static id look_up(id self, const char *name, id key)
{
#define IF_KEY(constant, text, property, Class, value)                                             \
    if (objcrt_equal(constant, key))                                                               \
        return value;
    IF_KEY(NSLocaleIdentifier, , , , SEND(id, self, "localeIdentifier"))
    KEYS(IF_KEY)
    IF_KEY(NSLocaleCalendar, , , , calendar_of(self, name))
    IF_KEY(NSLocaleMeasurementSystem, , , , measurement_system_of(name))
    IF_KEY(NSLocaleUsesMetricSystem, , , ,
           box_boolean(!objcrt_equal(measurement_system_of(name), OBJCRT_STRING("U.S."))))
    return nil;
}

static id locale_object_for_key(id self, SEL cmd, id key)
{
    return look_up(self, locale_name(self).text, key);
}

static id locale_calendar_identifier(id self, SEL cmd)
{
    return calendar_identifier_of(locale_name(self).text);
}

static BOOL locale_is_metric(id self, SEL cmd)
{
    return UNBOX_BOOLEAN(SEND(id, self, "objectForKey:", NSLocaleUsesMetricSystem));
}

static id language_tag_of(const char *name)
{
    id base = code_of(name, ICU(uloc_getBaseName));
    return base ? SEND(id, base,
                       "stringByReplacingOccurrencesOfString:withString:", OBJCRT_STRING("_"),
                       OBJCRT_STRING("-"))
                : OBJCRT_STRING("");
}

static id locale_language_identifier(id self, SEL cmd)
{
    return language_tag_of(locale_name(self).text);
}

/* Names for people to read. */

static void close_display_names(ULocaleDisplayNames **names)
{
    ICU(uldn_close)(*names);
}

static id locale_display_name(id self, SEL cmd, id key, id value)
{
    if (!value)
        return nil;
    struct locale_name name = locale_name(self), code = name_from(value);
    OBJCRT_CLEANUP(close_display_names)
    ULocaleDisplayNames *names =
        ICU_CHECKED("opening a locale", ICU(uldn_open)(name.text, ULDN_STANDARD_NAMES, &status));
    __typeof__(&uldn_regionDisplayName) get =
        objcrt_equal(key, NSLocaleIdentifier) || objcrt_equal(key, NSLocaleCollatorIdentifier)
            ? ICU(uldn_localeDisplayName)
        : objcrt_equal(key, NSLocaleLanguageCode) ? ICU(uldn_languageDisplayName)
        : objcrt_equal(key, NSLocaleCountryCode)  ? ICU(uldn_regionDisplayName)
        : objcrt_equal(key, NSLocaleScriptCode)   ? ICU(uldn_scriptDisplayName)
        : objcrt_equal(key, NSLocaleVariantCode)  ? ICU(uldn_variantDisplayName)
                                                  : NULL;
    const char *keyword = objcrt_equal(key, NSLocaleCalendar)              ? "calendar"
                          : objcrt_equal(key, NSLocaleCollationIdentifier) ? "collation"
                          : objcrt_equal(key, NSLocaleCurrencyCode)        ? "currency"
                                                                           : NULL;
    if (objcrt_equal(key, NSLocaleCurrencySymbol)) {
        set_keyword(&name, "currency", value);
        return symbol_of(name.text, UNUM_CURRENCY_SYMBOL);
    }
    if (objcrt_equal(key, NSLocaleLanguageCode))
        code = name_from(code_of(code.text, ICU(uloc_getLanguage)));
    id shown = get       ? ICU_STRING(get(names, code.text, out, capacity, &status))
               : keyword ? ICU_STRING(ICU(uldn_keyValueDisplayName)(names, keyword, code.text, out,
                                                                    capacity, &status))
                         : nil;
    /* ICU gives back a code that it does not know. */
    return objcrt_equal(shown, value) || !SEND(NSUInteger, shown, "length") ? nil : shown;
}

/* clang-format off */
#define DISPLAYED(X) \
    X(LocaleIdentifier, NSLocaleIdentifier) \
    X(LanguageCode, NSLocaleLanguageCode) \
    X(CountryCode, NSLocaleCountryCode) \
    X(ScriptCode, NSLocaleScriptCode) \
    X(VariantCode, NSLocaleVariantCode) \
    X(CalendarIdentifier, NSLocaleCalendar) \
    X(CollationIdentifier, NSLocaleCollationIdentifier) \
    X(CollatorIdentifier, NSLocaleCollatorIdentifier) \
    X(CurrencyCode, NSLocaleCurrencyCode)
/* clang-format on */

#define DEFINE_DISPLAY(Name, key)                                                                  \
    static id display_##Name(id self, SEL cmd, id value)                                           \
    {                                                                                              \
        return SEND(id, self, "displayNameForKey:value:", key, value);                             \
    }
DISPLAYED(DEFINE_DISPLAY)

/* Identifiers and lists. */

static id canonical_identifier(id cls, SEL cmd, id identifier)
{
    id canonical = code_of(name_from(identifier).text, ICU(uloc_canonicalize));
    return canonical ? canonical : OBJCRT_STRING("");
}

static id canonical_language(id cls, SEL cmd, id identifier)
{
    return language_tag_of(name_from(identifier).text);
}

#define CODE_KEYS                                                                                  \
    {                                                                                              \
        NSLocaleLanguageCode, NSLocaleScriptCode, NSLocaleCountryCode, NSLocaleVariantCode         \
    }

static id components_from_identifier(id self, SEL cmd, id identifier)
{
    struct locale_name name = name_from(identifier);
    id components = SEND(id, OBJCRT_CLASS(NSMutableDictionary), "dictionary"), keys[] = CODE_KEYS;
    for (size_t i = 0; i < 4; i++)
        SEND(void, components, "setValue:forKey:", look_up(nil, name.text, keys[i]), keys[i]);
    UErrorCode status = U_ZERO_ERROR;
    OBJCRT_ITEMS(keywords, array_from_enumeration(ICU(uloc_openKeywords)(name.text, &status)));
    for (size_t i = 0; i < keywords.count; i++)
        SEND(void, components,
             "setValue:forKey:", keyword_of(name.text, name_from(keywords.at[i]).text),
             keywords.at[i]);
    return components;
}

static id identifier_from_components(id self, SEL cmd, id components)
{
    require_family(self, cmd, components, OBJCRT_FAMILY_DICTIONARY);
    id rest = objc_autorelease(SEND(id, components, "mutableCopy")), keys[] = CODE_KEYS;
    VECTOR(text);
    for (size_t i = 0; i < 4; i++) {
        id code = SEND(id, components, "objectForKey:", keys[i]);
        bool keeps_place = i == 2 && SEND(id, components, "objectForKey:", keys[3]);
        text_add_repeated(&text, '_', i && (code || keeps_place));
        text_add_ascii(&text, name_from(code).text);
        SEND(void, rest, "removeObjectForKey:", keys[i]);
    }
    struct locale_name name = name_from(string_from_vector(text));
    OBJCRT_ITEMS(keywords, rest);
    for (size_t i = 0; i < keywords.count; i++) {
        id value = SEND(id, rest, "objectForKey:", keywords.at[i]);
        if (is_instance_of(value, OBJCRT_CLASS(NSCalendar)))
            set_keyword(&name, "calendar", SEND(id, value, "calendarIdentifier"));
        else
            set_keyword(&name, name_from(keywords.at[i]).text, value);
    }
    return string_from_span(span_of_ascii(name.text));
}

static id array_from_names(const char *const *names)
{
    LIST(list);
    for (; *names; names++)
        list_adopt(&list, string_new(span_of_ascii(*names)));
    return array_from_list(list);
}

static id available_identifiers(id cls, SEL cmd)
{
    LIST(list);
    for (int32_t i = 0, count = ICU(uloc_countAvailable)(); i < count; i++)
        list_adopt(&list, string_new(span_of_ascii(ICU(uloc_getAvailable)(i))));
    return array_from_list(list);
}

static id language_codes(id cls, SEL cmd)
{
    return array_from_names(ICU(uloc_getISOLanguages)());
}

static id country_codes(id cls, SEL cmd)
{
    return array_from_names(ICU(uloc_getISOCountries)());
}

static id currencies(uint32_t kinds)
{
    return array_from_enumeration(
        ICU_CHECKED("listing currencies", ICU(ucurr_openISOCurrencies)(kinds, &status)));
}

static id currency_codes(id cls, SEL cmd)
{
    return currencies(UCURR_ALL);
}

static id common_currency_codes(id cls, SEL cmd)
{
    return currencies(UCURR_COMMON | UCURR_NON_DEPRECATED);
}

static id preferred_languages(id cls, SEL cmd)
{
    return SEND(id, OBJCRT_CLASS(NSArray),
                "arrayWithObject:", locale_language_identifier(locale_current(), cmd));
}

static NSLocaleLanguageDirection direction(id language, __typeof__(&uloc_getLineOrientation) get)
{
    UErrorCode status = U_ZERO_ERROR;
    ULayoutType layout = get(name_from(language).text, &status);
    return layout == ULOC_LAYOUT_UNKNOWN ? NSLocaleLanguageDirectionUnknown : layout + 1ul;
}

static NSLocaleLanguageDirection character_direction(id cls, SEL cmd, id language)
{
    return direction(language, ICU(uloc_getCharacterOrientation));
}

static NSLocaleLanguageDirection line_direction(id cls, SEL cmd, id language)
{
    return direction(language, ICU(uloc_getLineOrientation));
}

static id identifier_from_windows_code(id cls, SEL cmd, uint32_t code)
{
    return ICU_NAME(ICU(uloc_getLocaleForLCID)(code, out, capacity, &status));
}

static uint32_t windows_code_from_identifier(id cls, SEL cmd, id identifier)
{
    return ICU(uloc_getLCID)(name_from(identifier).text);
}

void text_add_localized_number(struct vector **run, span printed, id locale)
{
    size_t start = 0, point, end;
    span_accept_many(printed, &start, " +-");
    end = start;
    span_accept_many(printed, &end, "0123456789");
    point = end;
    if (span_accept(printed, &end, "."))
        span_accept_many(printed, &end, "0123456789");
    text_add(run, span_part(printed, 0, start));
    if (point > start) {
        LEASE(format, lease_number_format(locale_name(locale).text));
        int32_t decimals = (int32_t)(end - point) - (end > point);
        ICU(unum_setAttribute)(format, UNUM_MIN_INTEGER_DIGITS, (int32_t)(point - start));
        ICU(unum_setAttribute)(format, UNUM_MAX_FRACTION_DIGITS, decimals);
        ICU(unum_setAttribute)(format, UNUM_MIN_FRACTION_DIGITS, decimals);
        UTF16_BUFFER(localized);
        ICU_FILL(localized, 0,
                 ICU(unum_formatDecimal)(format, (const char *)printed.units + start, end - start,
                                         out, capacity, NULL, &status));
        text_add(run, span_of_utf16(&localized));
    }
    text_add(run, span_from(printed, point > start ? end : start));
}

/* As a value. */

static BOOL locale_is_equal(id self, SEL cmd, id other)
{
    return self == other ||
           (is_instance_of(other, OBJCRT_CLASS(NSLocale)) &&
            objcrt_equal(SEND(id, self, "localeIdentifier"), SEND(id, other, "localeIdentifier")));
}

static NSUInteger locale_hash(id self, SEL cmd)
{
    return objcrt_hash(SEND(id, self, "localeIdentifier"));
}

static void locale_encode(id self, SEL cmd, id coder)
{
    coder_put(coder, OBJCRT_STRING("NS.identifier"), SEND(id, self, "localeIdentifier"));
}

static id locale_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id identifier = coder_get(coder, OBJCRT_STRING("NS.identifier"), OBJCRT_CLASS(NSString));
    return locale_init(take(&consumed), cmd, identifier);
}

#define KEY_METHOD(constant, text, property, Class, value)                                         \
    METHOD(#property, "@@:", locale_##property),
#define KEY_PROPERTY(constant, text, property, Class, value) COPY_PROPERTY(#property, Class),
#define DISPLAY_METHOD(Name, key) METHOD("localizedStringFor" #Name ":", "@@:@", display_##Name),

/* clang-format off */
#define GETTERS(X) \
    X(localeIdentifier, OBJECT(NSString), locale_identifier) \
    X(languageIdentifier, OBJECT(NSString), locale_language_identifier) \
    X(regionCode, OBJECT(NSString), locale_countryCode) \
    X(calendarIdentifier, OBJECT(NSString), locale_calendar_identifier) \
    X(usesMetricSystem, BOOLEAN, locale_is_metric)
#define CLASS_GETTERS(X) \
    X(currentLocale, OBJECT(NSLocale), locale_current) \
    X(autoupdatingCurrentLocale, OBJECT(NSLocale), locale_current) \
    X(systemLocale, OBJECT(NSLocale), locale_system) \
    X(availableLocaleIdentifiers, OBJECT(NSArray), available_identifiers) \
    X(ISOLanguageCodes, OBJECT(NSArray), language_codes) \
    X(ISOCountryCodes, OBJECT(NSArray), country_codes) \
    X(ISOCurrencyCodes, OBJECT(NSArray), currency_codes) \
    X(commonISOCurrencyCodes, OBJECT(NSArray), common_currency_codes) \
    X(preferredLanguages, OBJECT(NSArray), preferred_languages)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSLocale, NSObject, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         GETTERS(GETTER_METHOD)
         KEYS(KEY_METHOD)
         DISPLAYED(DISPLAY_METHOD)
         METHOD("initWithLocaleIdentifier:", "@@:@", locale_init),
         METHOD("objectForKey:", "@@:@", locale_object_for_key),
         METHOD("displayNameForKey:value:", "@@:@@", locale_display_name),
         METHOD("isEqual:", "c@:@", locale_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", locale_hash),
         METHOD("encodeWithCoder:", "v@:@", locale_encode),
         METHOD("initWithCoder:", "@@:@", locale_decode),
         COPY_METHOD(method_retained_self),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(GETTERS(GETTER_PROPERTY) KEYS(KEY_PROPERTY)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         CLASS_GETTERS(GETTER_METHOD)
         SECURE_CODING_METHOD,
         METHOD("localeWithLocaleIdentifier:", "@@:@", locale_with_identifier),
         METHOD("componentsFromLocaleIdentifier:", "@@:@", components_from_identifier),
         METHOD("localeIdentifierFromComponents:", "@@:@", identifier_from_components),
         METHOD("canonicalLocaleIdentifierFromString:", "@@:@", canonical_identifier),
         METHOD("canonicalLanguageIdentifierFromString:", "@@:@", canonical_language),
         METHOD("localeIdentifierFromWindowsLocaleCode:", "@@:I", identifier_from_windows_code),
         METHOD("windowsLocaleCodeFromLocaleIdentifier:", "I@:@", windows_code_from_identifier),
         METHOD("characterDirectionForLanguage:", "Q@:@", character_direction),
         METHOD("lineDirectionForLanguage:", "Q@:@", line_direction)),
     .properties = OBJCRT_PROPERTIES(CLASS_GETTERS(GETTER_PROPERTY))));
