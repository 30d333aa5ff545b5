/* progress_details.c: what an NSProgress tells its user: descriptions, a kind and user info. */
#include "progress.h"

#include "key_change.h"

OBJCRT_DEFINE_STRING(NSProgressEstimatedTimeRemainingKey, "NSProgressEstimatedTimeRemainingKey");
OBJCRT_DEFINE_STRING(NSProgressThroughputKey, "NSProgressThroughputKey");
OBJCRT_DEFINE_STRING(NSProgressKindFile, "NSProgressKindFile");
OBJCRT_DEFINE_STRING(NSProgressFileOperationKindKey, "NSProgressFileOperationKindKey");
OBJCRT_DEFINE_STRING(NSProgressFileOperationKindDownloading,
                     "NSProgressFileOperationKindDownloading");
OBJCRT_DEFINE_STRING(NSProgressFileOperationKindDecompressingAfterDownloading,
                     "NSProgressFileOperationKindDecompressingAfterDownloading");
OBJCRT_DEFINE_STRING(NSProgressFileOperationKindReceiving, "NSProgressFileOperationKindReceiving");
OBJCRT_DEFINE_STRING(NSProgressFileOperationKindCopying, "NSProgressFileOperationKindCopying");
OBJCRT_DEFINE_STRING(NSProgressFileOperationKindUploading, "NSProgressFileOperationKindUploading");
OBJCRT_DEFINE_STRING(NSProgressFileURLKey, "NSProgressFileURLKey");
OBJCRT_DEFINE_STRING(NSProgressFileTotalCountKey, "NSProgressFileTotalCountKey");
OBJCRT_DEFINE_STRING(NSProgressFileCompletedCountKey, "NSProgressFileCompletedCountKey");

static id progress_description(struct progress *self, SEL cmd)
{
    id text = get_slot(self, DESCRIPTION);
    if (text != nil)
        return text;
    return objc_autorelease(objcrt_string_new_format(
        "%.0f%% completed", __builtin_floor(100 * progress_fraction(self, cmd))));
}

static id progress_additional_description(struct progress *self, SEL cmd)
{
    id text = get_slot(self, ADDITIONAL_DESCRIPTION);
    if (text != nil || progress_is_indeterminate(self, cmd))
        return text != nil ? text : OBJCRT_STRING("");
    return objc_autorelease(objcrt_string_new_format("%ld of %ld", progress_completed(self, cmd),
                                                     progress_total(self, cmd)));
}

DEFINE_AFFECTING_KEY(affecting_descriptions, "fractionCompleted")

static id progress_user_info(struct progress *self, SEL cmd)
{
    id user_info = get_slot(self, USER_INFO);
    return user_info != nil ? user_info : objc_autorelease(objcrt_dictionary_new(NULL, NULL, 0));
}

static void progress_set_user_object(struct progress *self, SEL cmd, id object, id key)
{
    CHANGING_KEYS(self, OBJCRT_STRING("userInfo"), nil);
    SYNCHRONIZED(&self->slots[USER_INFO]);
    OBJCRT_OWNED id changed = SEND(id, progress_user_info(self, cmd), "mutableCopy");
    SEND(void, changed, "setObject:forKeyedSubscript:", object, key);
    set_slot(self, USER_INFO, changed);
}

/* clang-format off */
#define DEFINE_USER_INFO_PROPERTY(name, key) \
    static id progress_##name(struct progress *self, SEL cmd) \
        { return SEND(id, progress_user_info(self, cmd), "objectForKey:", key); } \
    static void progress_set_##name(struct progress *self, SEL cmd, id value) \
        { progress_set_user_object(self, cmd, value, key); }
/* clang-format on */

DEFINE_SLOT_GETTER(progress_kind, KIND)
DEFINE_SLOT_SETTER(progress_set_kind, KIND)
DEFINE_SLOT_SETTER(progress_set_description, DESCRIPTION)
DEFINE_SLOT_SETTER(progress_set_additional_description, ADDITIONAL_DESCRIPTION)
DEFINE_USER_INFO_PROPERTY(time_remaining, NSProgressEstimatedTimeRemainingKey)
DEFINE_USER_INFO_PROPERTY(throughput, NSProgressThroughputKey)
DEFINE_USER_INFO_PROPERTY(file_operation, NSProgressFileOperationKindKey)
DEFINE_USER_INFO_PROPERTY(file_url, NSProgressFileURLKey)
DEFINE_USER_INFO_PROPERTY(file_total, NSProgressFileTotalCountKey)
DEFINE_USER_INFO_PROPERTY(file_completed, NSProgressFileCompletedCountKey)

OBJCRT_DEFINE_CATEGORY(NSProgress, NSProgressDetails,
    .methods = OBJCRT_METHODS(
        METHOD("localizedDescription", "@@:", progress_description),
        METHOD("setLocalizedDescription:", "v@:@", progress_set_description),
        METHOD("localizedAdditionalDescription", "@@:", progress_additional_description),
        METHOD("setLocalizedAdditionalDescription:", "v@:@", progress_set_additional_description),
        METHOD("kind", "@@:", progress_kind),
        METHOD("setKind:", "v@:@", progress_set_kind),
        METHOD("userInfo", "@@:", progress_user_info),
        METHOD("setUserInfoObject:forKey:", "v@:@@", progress_set_user_object),
        METHOD("estimatedTimeRemaining", "@@:", progress_time_remaining),
        METHOD("setEstimatedTimeRemaining:", "v@:@", progress_set_time_remaining),
        METHOD("throughput", "@@:", progress_throughput),
        METHOD("setThroughput:", "v@:@", progress_set_throughput),
        METHOD("fileOperationKind", "@@:", progress_file_operation),
        METHOD("setFileOperationKind:", "v@:@", progress_set_file_operation),
        METHOD("fileURL", "@@:", progress_file_url),
        METHOD("setFileURL:", "v@:@", progress_set_file_url),
        METHOD("fileTotalCount", "@@:", progress_file_total),
        METHOD("setFileTotalCount:", "v@:@", progress_set_file_total),
        METHOD("fileCompletedCount", "@@:", progress_file_completed),
        METHOD("setFileCompletedCount:", "v@:@", progress_set_file_completed)),
    .properties = OBJCRT_PROPERTIES(
        {"localizedDescription", "T@\"NSString\",C"},
        {"localizedAdditionalDescription", "T@\"NSString\",C"},
        {"kind", "T@\"NSString\",C"},
        {"userInfo", "T@\"NSDictionary\",R,C"},
        {"estimatedTimeRemaining", "T@\"NSNumber\",C"},
        {"throughput", "T@\"NSNumber\",C"},
        {"fileOperationKind", "T@\"NSString\",C"},
        {"fileURL", "T@\"NSURL\",C"},
        {"fileTotalCount", "T@\"NSNumber\",C"},
        {"fileCompletedCount", "T@\"NSNumber\",C"}),
    .class_methods = OBJCRT_METHODS(
        METHOD("keyPathsForValuesAffectingLocalizedDescription", "@@:", affecting_descriptions),
        METHOD("keyPathsForValuesAffectingLocalizedAdditionalDescription", "@@:", affecting_descriptions)));
