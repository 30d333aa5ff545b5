/* options.h: the environment variables that the runtime reads, once, at start. */
#ifndef RUNTIME_OPTIONS_H
#define RUNTIME_OPTIONS_H

/* Each is named OBJC_<name> in the environment. */
#define RUNTIME_OPTIONS(X)                                                                         \
    X(HELP, "list these variables")                                                                \
    X(PRINT_OPTIONS, "list the variables that are set")                                            \
    X(PRINT_IMAGES, "log each image as it is read")                                                \
    X(PRINT_LOAD_METHODS, "log each call to +load")                                                \
    X(PRINT_INITIALIZE_METHODS, "log each call to +initialize")                                    \
    X(PRINT_RESOLVED_METHODS, "log the methods that resolvers add")                                \
    X(PRINT_CLASS_SETUP, "log classes as they are realized and categories as they are attached")   \
    X(PRINT_PROTOCOL_SETUP, "log protocols as they are read")                                      \
    X(PRINT_IVAR_SETUP, "log ivars that slide")                                                    \
    X(PRINT_CACHE_SETUP, "log the growth of method caches")                                        \
    X(PRINT_FUTURE_CLASSES, "log future classes as they are reserved and filled")                  \
    X(PRINT_CXX_CTORS, "log calls to .cxx_construct and .cxx_destruct")                            \
    X(PRINT_EXCEPTIONS, "log exceptions as they are thrown and caught")                            \
    X(PRINT_REPLACED_METHODS, "log methods that a category hides")                                 \
    X(PRINT_POOL_HIGHWATER, "log each new record for a thread's autorelease pages")                \
    X(PRINT_CUSTOM_RR, "log classes that override retain, release or their kin")                   \
    X(PRINT_CUSTOM_AWZ, "log classes that override alloc or allocWithZone:")                       \
    X(PRINT_CUSTOM_CORE, "log classes that override new, self, class or their kin")                \
    X(TRACE, "print the runtime's events as they happen")                                          \
    X(DEBUG_LEAKS, "report leaks at exit; with FATAL, exit with 23 if there are any")              \
    X(DEBUG_HISTORY, "record retains and releases, to show when a zombie gets a message")          \
    X(DEBUG_INSTANCES, "keep a registry of live objects, for the graphs that a debugger shows")    \
    X(DEBUG_NIL_SYNC, "report @synchronized(nil)")                                                 \
    X(DEBUG_SYNC_ERRORS, "report objc_sync_exit by a thread that does not hold the lock")          \
    X(DEBUG_MISSING_POOLS, "report an autorelease with no pool in place")                          \
    X(DEBUG_POOL_ALLOCATION, "give each pool its own page, freed at once, for heap debuggers")     \
    X(DEBUG_DUPLICATE_CLASSES, "with FATAL, halt if two images define one class name")             \
    X(DEBUG_WEAK_ERRORS, "with FATAL, halt if a weak variable was written directly")               \
    X(DEBUG_SCAN_WEAK_TABLES, "check weak variables on a background thread, once in each "         \
                              "OBJC_DEBUG_SCAN_WEAK_TABLES_INTERVAL_NANOSECONDS")                  \
    X(DEBUG_DONT_CRASH, "exit, rather than abort, on a fatal error")                               \
    X(DISABLE_TAGGED_POINTERS, "use no tagged pointers")                                           \
    X(DISABLE_TAG_OBFUSCATION, "leave the bits of tagged pointers readable")                       \
    X(DISABLE_NONPOINTER_ISA, "keep all retain counts in the side tables")                         \
    X(DISABLE_AUTORELEASE_COALESCING, "give each autorelease a slot of its own")                   \
    X(DISABLE_AUTORELEASE_COALESCING_LRU, "let an autorelease share only the newest slot")         \
    X(DISABLE_ALLOC_CACHE, "give the memory of each dead object straight back to malloc")

/* YES, TRUE, ON or 1 turns an option on. FATAL makes what it reports halt the process. */
enum option_value { OPTION_OFF, OPTION_ON, OPTION_FATAL };

extern struct options {
#define OPTION_FIELD(name, help) unsigned char name;
    RUNTIME_OPTIONS(OPTION_FIELD)
#undef OPTION_FIELD
} options;

void options_read(void);
enum option_value option_from_environment(const char *variable);

#define LOG_IF(option, ...) (unlikely(options.option) ? log_line(__VA_ARGS__) : (void)0)

/* Logs a problem, and halts if the option says FATAL. */
#define REPORT(option, ...)                                                                        \
    (options.option == OPTION_FATAL ? halt(__VA_ARGS__) : log_line(__VA_ARGS__))

#endif
