#include "key.h"

#include "calling/interned.h"
#include <objcrt/table.h>
#include <string.h>

static struct interned *pinned;
static struct chained_table counted;

/* Guards `counted`, the counts, and additions to `pinned`. Nothing under it can throw. */
static objcrt_lock keys_lock;

static struct key *find_counted_locked(objcrt_span text)
{
    for (struct link *link =
             chained_table_first(&counted, objcrt_hash_text(text.start, text.length));
         link; link = link->next) {
        struct key *key = OWNER_OF(link, struct key, by_text);
        if (key->string.length == text.length &&
            memcmp(key->string.bytes, text.start, text.length) == 0)
            return key;
    }
    return NULL;
}

static struct key *copy_locked(objcrt_span text, bool makes)
{
    struct key *key = interned_get(&pinned, text, NULL, NULL);
    key = key != NULL ? key : find_counted_locked(text);
    if (key != NULL || !makes) {
        if (key != NULL && !key->is_pinned)
            key->references++;
        return key;
    }
    key = zeroed_alloc(sizeof *key + text.length + 1);
    const char *bytes = memcpy(key + 1, text.start, text.length);
    size_t head_length = strcspn(bytes, ".");
    key->string =
        (struct objcrt_constant_string){OBJCRT_CLASS(NSConstantString), bytes, text.length};
    key->references = 1;
    key->head = key;
    if (head_length < text.length) {
        key->head = copy_locked((objcrt_span){bytes, head_length}, true);
        key->rest = copy_locked(
            (objcrt_span){bytes + head_length + 1, text.length - head_length - 1}, true);
    }
    chained_table_insert(&counted, &key->by_text, objcrt_hash_text(text.start, text.length));
    return key;
}

static void count_locked(struct key *key, int change)
{
    if (key->is_pinned || (key->references += change) != 0)
        return;
    chained_table_remove(&counted, &key->by_text);
    if (key->rest != NULL) {
        count_locked((struct key *)key->head, -1);
        count_locked((struct key *)key->rest, -1);
    }
    free(key);
}

void key_count_reference(const struct key *key, int change)
{
    GUARD(&keys_lock);
    count_locked((struct key *)key, change);
}

static void *give_key(const char *text, void *key)
{
    return key;
}

static void pin_locked(struct key *key)
{
    if (key->is_pinned)
        return;
    if (key->rest != NULL) {
        pin_locked((struct key *)key->head);
        pin_locked((struct key *)key->rest);
    }
    chained_table_remove(&counted, &key->by_text);
    __atomic_store_n(&key->is_pinned, true, __ATOMIC_RELEASE);
    interned_get(&pinned, (objcrt_span){key->string.bytes, key->string.length}, give_key, key);
}

void key_pin(const struct key *key)
{
    if (key_is_pinned(key))
        return;
    GUARD(&keys_lock);
    pin_locked((struct key *)key);
}

void key_open(objcrt_utf8 *text, id string, SEL cmd)
{
    if (objcrt_family_of(string) != OBJCRT_FAMILY_STRING)
        objcrt_raise(NSInvalidArgumentException, "%s needs a string for a key, not %s",
                     sel_getName(cmd), object_getClassName(string));
    objcrt_utf8_open(text, string);
    size_t components = 1;
    for (size_t i = 0; i < text->length && i < MAX_KEY_LENGTH; i++) {
        components += text->bytes[i] == '.';
        if (text->bytes[i] == '\0')
            objcrt_raise(NSInvalidArgumentException, "%s was given a key with a NUL in it",
                         sel_getName(cmd));
    }
    if (text->length > MAX_KEY_LENGTH || components > MAX_KEY_COMPONENTS)
        objcrt_raise(NSInvalidArgumentException,
                     "%s was given a key path past the limit of %d bytes and %d components",
                     sel_getName(cmd), MAX_KEY_LENGTH, MAX_KEY_COMPONENTS);
}

static const struct key *copy_for_text(const objcrt_utf8 *text, bool makes)
{
    objcrt_span span = {text->bytes, text->length};
    const struct key *key = interned_get(&pinned, span, NULL, NULL);
    if (key != NULL)
        return key;
    GUARD(&keys_lock);
    return copy_locked(span, makes);
}

const struct key *key_copy_if_known(id object)
{
    if (objcrt_family_of(object) != OBJCRT_FAMILY_STRING)
        return NULL;
    OBJCRT_UTF8(text, object);
    return copy_for_text(&text, false);
}

/* A key that is known has passed the checks already. */
static const struct key *copy_or_make(id string, SEL cmd)
{
    const struct key *key = key_copy_if_known(string);
    if (key != NULL)
        return key;
    OBJCRT_CLEANUP(objcrt_utf8_close) objcrt_utf8 text = {0};
    key_open(&text, string, cmd);
    return copy_for_text(&text, true);
}

const struct key *key_intern(id string, SEL cmd)
{
    const struct key *key = copy_or_make(string, cmd);
    key_pin(key);
    return key;
}

static const struct key *memoize(id string, const struct key *key)
{
    if (key_is_pinned(key) && objcrt_string_is_immortal(string))
        memo_store(MEMO_KEY, Nil, string, memo_epoch(), &key, sizeof(void *));
    return key;
}

const struct key *key_copy_slowly(id string, SEL cmd)
{
    bool is_literal = object_getClass(string) == OBJCRT_CLASS(NSConstantString);
    return memoize(string, is_literal ? key_intern(string, cmd) : copy_or_make(string, cmd));
}

const struct key *key_find(id string, SEL cmd)
{
    return memoize(string, key_intern(string, cmd));
}

void key_spell(const struct key *key, const char *pattern, char name[MAX_KEY_NAME_SIZE])
{
    for (; *pattern != '\0'; pattern++) {
        if (*pattern != '%' && *pattern != '$') {
            *name++ = *pattern;
            continue;
        }
        memcpy(name, key->string.bytes, key->string.length + 1);
        if (*pattern == '%' && *name >= 'a' && *name <= 'z')
            *name += 'A' - 'a';
        name += key->string.length;
    }
    *name = '\0';
}
