/* _scratch.h: files in the folder that the test was started in, which is its own. */
#import "_checks.h"

static inline NSData *utf8(const char *text)
{
    return [NSData dataWithBytes:text length:strlen(text)];
}

/* Makes the folders above the file too. */
static inline void put_file(const char *path, const char *text)
{
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
    CHECK([utf8(text) writeToFile:@(path) atomically:NO]);
}

#define CHECK_FILE(path, text) CHECK_SAME([NSData dataWithContentsOfFile:path], utf8(text))

/* The call is to name `&error`. */
#define CHECK_FAILS(expected_code, ...)                                                            \
    do {                                                                                           \
        NSError *error = nil;                                                                      \
        CHECK(!(__VA_ARGS__));                                                                     \
        CHECK_SAME(error.domain, NSCocoaErrorDomain);                                              \
        CHECK_EQ(error.code, expected_code);                                                       \
    } while (0)
