#include "literal.h"

#include "decimal.h"
#include "number.h"
#include <objcrt/snapshot.h>
#include <stdio.h>

static void spell_string(id string, char text[OBJCRT_VALUE_TEXT_SIZE])
{
    const size_t room = OBJCRT_VALUE_TEXT_SIZE - sizeof "@\"...\"";
    TEXT_FOR(whole, string, nil, NULL);
    VECTOR(encoded);
    span_encode_utf8(span_part(whole, 0, MIN(whole.length, room + 1)), &encoded);
    size_t all = vector_count(encoded), length = MIN(all, room);
    const char *bytes = all ? vector_elements(encoded) : "";
    while (length < all && (bytes[length] & 0xc0) == 0x80) /* in the middle of a character */
        length--;
    length = strnlen(bytes, length);
    (void)snprintf(text, OBJCRT_VALUE_TEXT_SIZE, "@\"%.*s%s\"", (int)length, bytes,
                   length < all ? "..." : "");
}

bool spell_literal(id object, char text[OBJCRT_VALUE_TEXT_SIZE])
{
    Class cls = objcrt_peek_class_of(object);
    char digits[NUMBER_TEXT_SIZE];
    if (cls == OBJCRT_CLASS(__NSCFMutableString) || cls == OBJCRT_CLASS(__NSCFString) ||
        cls == OBJCRT_CLASS(NSTaggedPointerString) || cls == OBJCRT_CLASS(NSConstantString)) {
        spell_string(object, text);
        return true;
    }
    if (cls == OBJCRT_CLASS(__NSCFNumber) || cls == OBJCRT_CLASS(__NSCFBoolean))
        number_spell(object, digits);
    else if (cls == OBJCRT_CLASS(NSDecimalNumber))
        format_double(decimal_to_double(&((struct decimal_number *)object)->value), digits);
    else
        return false;
    (void)snprintf(text, OBJCRT_VALUE_TEXT_SIZE, "@%s", digits);
    return true;
}
