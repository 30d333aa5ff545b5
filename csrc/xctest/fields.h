/* fields.h: a class's object fields, listed once.
 *
 *     #define NOTE_FIELDS(X) X(note, title) X(note, author)
 *     struct note { Class isa; NOTE_FIELDS(FIELD) };
 *     DEFINE_FIELDS(note, NOTE_FIELDS, NSObject)
 *
 * That defines the getters note_title and note_author, and note_dealloc. DESCRIBE_FIELDS, in the
 * class's definition, gives it the ivars and properties by which find_cycles sees what it holds.
 * Each field is strong, and is read and written as an atomic property is. */
#ifndef XCTEST_FIELDS_H
#define XCTEST_FIELDS_H

#include <objc/objc-abi.h>
#include <objcrt/foundation.h>
#include <objcrt/rows.h>

#define SEND OBJCRT_SEND

#define FIELD(tag, field) id field;

#define FIELD_GETTER(tag, field)                                                                   \
    __attribute__((unused)) static id tag##_##field(id self, SEL cmd)                              \
    {                                                                                              \
        return objc_getProperty(self, cmd, offsetof(struct tag, field), YES);                      \
    }
#define GET(tag, self, field) tag##_##field((id)(self), NULL)
#define SET(tag, self, field, value)                                                               \
    objc_setProperty_atomic((id)(self), NULL, (id)(value), offsetof(struct tag, field))
#define SET_COPY(tag, self, field, value)                                                          \
    objc_setProperty_atomic_copy((id)(self), NULL, (id)(value), offsetof(struct tag, field))

#define FIELD_RELEASE(tag, field) SET(tag, self, field, nil);
#define DEFINE_FIELDS(tag, FIELDS, Super)                                                          \
    FIELDS(FIELD_GETTER)                                                                           \
    static void tag##_dealloc(id self, SEL cmd)                                                    \
    {                                                                                              \
        FIELDS(FIELD_RELEASE)                                                                      \
        IMP inherited = class_getMethodImplementation(OBJCRT_CLASS(Super), cmd);                   \
        OBJCRT_CAST(void (*)(id, SEL), inherited)(self, cmd);                                      \
    }

/* A test class may well declare an ivar or a property of any plain name. */
#define FIELD_IVAR(tag, field) OBJCRT_IVAR(struct tag, field, "_xct_" #field, "@"),
#define FIELD_PROPERTY(tag, field) {"xct_" #field, "T@,R,&,V_xct_" #field},
#define DESCRIBE_FIELDS(FIELDS)                                                                    \
    .ivars = OBJCRT_IVARS(FIELDS(FIELD_IVAR)),                                                     \
    .properties = OBJCRT_PROPERTIES(FIELDS(FIELD_PROPERTY))

/* Defines tag_set_field, which copies. */
#define DEFINE_COPYING_SETTER(tag, field)                                                          \
    static void tag##_set_##field(id self, SEL cmd, id value)                                      \
    {                                                                                              \
        SET_COPY(tag, self, field, value);                                                         \
    }

/* These define tag_field, and the second tag_set_field too. */
#define DEFINE_SCALAR_GETTER(tag, type, field)                                                     \
    static type tag##_##field(id self, SEL cmd)                                                    \
    {                                                                                              \
        return ((struct tag *)self)->field;                                                        \
    }
#define DEFINE_SCALAR(tag, type, field)                                                            \
    DEFINE_SCALAR_GETTER(tag, type, field)                                                         \
    static void tag##_set_##field(id self, SEL cmd, type value)                                    \
    {                                                                                              \
        ((struct tag *)self)->field = value;                                                       \
    }

#endif
