#include "key.h"

#include "calling/interned.h"
#include <string.h>

static struct interned *keys;

static void *make_key(const char *text, void *unused)
{
    struct key *key = zeroed_alloc(sizeof *key);
    size_t length = strlen(text), head_length = strcspn(text, ".");
    key->string = (struct objcrt_constant_string){OBJCRT_CLASS(NSConstantString), text, length};
    key->head = key;
    if (head_length < length) {
        objcrt_span rest = {text + head_length + 1, length - head_length - 1};
        key->head = interned_get(&keys, (objcrt_span){text, head_length}, make_key, NULL);
        key->rest = interned_get(&keys, rest, make_key, NULL);
    }
    return key;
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

const struct key *key_intern(id string, SEL cmd)
{
    /* A key that is known has passed the checks already. */
    const struct key *key = key_if_known(string);
    if (key == NULL) {
        OBJCRT_CLEANUP(objcrt_utf8_close) objcrt_utf8 text = {0};
        key_open(&text, string, cmd);
        key = interned_get(&keys, (objcrt_span){text.bytes, text.length}, make_key, NULL);
    }
    return key;
}

const struct key *key_if_known(id object)
{
    if (objcrt_family_of(object) != OBJCRT_FAMILY_STRING)
        return NULL;
    OBJCRT_UTF8(text, object);
    return interned_get(&keys, (objcrt_span){text.bytes, text.length}, NULL, NULL);
}

const struct key *key_find(id string, SEL cmd)
{
    const struct key *key = key_intern(string, cmd);
    if (objcrt_string_is_immortal(string))
        memo_store(MEMO_KEY, Nil, string, memo_epoch(), &key, sizeof(void *));
    return key;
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
