/* method_types.c: the objc4 functions that take a method's type encoding apart.
 *
 * An encoding that turns malformed is taken to end there. */
#include <objcrt/encoding.h>
#include <string.h>

/* The result is item 0, and the arguments follow it. */
static objcrt_span method_item(Method method, size_t index)
{
    const char *text = method_getTypeEncoding(method);
    for (objcrt_encoding type; (text = objcrt_encoding_next(text, &type, NULL)) != NULL; index--) {
        if (index == 0)
            return type.text;
    }
    return (objcrt_span){0};
}

/* As strncpy does, it pads with NULs and does not terminate what fills the buffer. */
static void fill_buffer(objcrt_span item, char *buffer, size_t size)
{
    if (buffer == NULL)
        return;
    memset(buffer, 0, size);
    if (item.start != NULL)
        memcpy(buffer, item.start, item.length < size ? item.length : size);
}

static char *copy_item(objcrt_span item)
{
    return item.start != NULL ? strndup(item.start, item.length) : NULL;
}

unsigned int method_getNumberOfArguments(Method method)
{
    const char *text = method_getTypeEncoding(method);
    unsigned int items = 0;
    for (objcrt_encoding type; (text = objcrt_encoding_next(text, &type, NULL)) != NULL;)
        items++;
    return items > 0 ? items - 1 : 0;
}

void method_getReturnType(Method method, char *buffer, size_t size)
{
    fill_buffer(method_item(method, 0), buffer, size);
}

char *method_copyReturnType(Method method)
{
    return copy_item(method_item(method, 0));
}

void method_getArgumentType(Method method, unsigned int index, char *buffer, size_t size)
{
    fill_buffer(method_item(method, (size_t)index + 1), buffer, size);
}

char *method_copyArgumentType(Method method, unsigned int index)
{
    return copy_item(method_item(method, (size_t)index + 1));
}
