/* decoding.c: making an object from its record in a keyed archive. */
#include "unarchiver.h"

#include "foundation/support/comparisons.h"

id unarchiver_follow(struct unarchiver *self, id reference, id key)
{
    if (plist_kind_of(reference) != PLIST_REFERENCE ||
        reference_index(reference) >= self->objects.count)
        return coder_fail((id)self, "value for key '%@' refers to no object of the archive", key);
    return self->objects.at[reference_index(reference)];
}

/* Classes. */

static Class class_named(struct unarchiver *self, id name)
{
    if (plist_kind_of(name) != PLIST_STRING)
        return Nil;
    Class cls = SEND(Class, self, "classForClassName:", name);
    cls = cls ? cls : SEND(Class, OBJCRT_CLASS(NSKeyedUnarchiver), "classForClassName:", name);
    return cls ? cls : NSClassFromString(name);
}

static id member_of_kind(id record, id key, enum plist_kind kind)
{
    id member =
        plist_kind_of(record) == PLIST_DICTIONARY ? SEND(id, record, "objectForKey:", key) : nil;
    return plist_kind_of(member) == kind ? member : nil;
}

static Class find_class(struct unarchiver *self, id description, id key)
{
    id name = member_of_kind(description, OBJCRT_STRING("$classname"), PLIST_STRING);
    if (!name)
        return (Class)coder_fail((id)self, "value for key '%@' has no class name", key);
    Class cls = class_named(self, name);
    id hints = member_of_kind(description, OBJCRT_STRING("$classhints"), PLIST_ARRAY);
    for (NSUInteger i = 0; !cls && i < SEND(NSUInteger, hints, "count"); i++)
        cls = class_named(self, SEND(id, hints, "objectAtIndex:", i));
    if (!cls)
        cls = SEND(
            Class,
            delegate_for(&self->delegate,
                         OBJCRT_SEL("unarchiver:cannotDecodeObjectOfClassName:originalClasses:")),
            "unarchiver:cannotDecodeObjectOfClassName:originalClasses:", (id)self, name,
            member_of_kind(description, OBJCRT_STRING("$classes"), PLIST_ARRAY));
    if (cls &&
        class_respondsToSelector(object_getClass((id)cls), OBJCRT_SEL("classForKeyedUnarchiver")))
        cls = SEND(Class, cls, "classForKeyedUnarchiver");
    if (!cls)
        return (Class)coder_fail((id)self,
                                 "cannot decode object of class (%@) for key (%@) because no class "
                                 "named \"%@\" was found",
                                 name, key, name);
    if (!class_respondsToSelector(cls, OBJCRT_SEL("initWithCoder:")))
        return (Class)coder_fail((id)self, "class '%s', for key '%@', does not adopt NSCoding",
                                 class_getName(cls), key);
    return cls;
}

static Class class_of_record(struct unarchiver *self, id record, id key)
{
    id reference = member_of_kind(record, OBJCRT_STRING("$class"), PLIST_REFERENCE);
    id description = unarchiver_follow(self, reference, key);
    if (!description)
        return Nil;
    /* A description has no class of its own, so its slot is never that of a record. */
    if (member_of_kind(description, OBJCRT_STRING("$class"), PLIST_REFERENCE))
        return (Class)coder_fail((id)self, "value for key '%@' has an object for its class", key);
    struct slot *slot = &self->slots[reference_index(reference)];
    if (!slot->cls)
        slot->cls = find_class(self, description, key);
    return slot->cls;
}

/* The class that supplies an instance or class method, if any does. */
static Class supplier_of(Class cls, SEL selector, Method (*find)(Class, SEL))
{
    Method method = find(cls, selector);
    while (method && class_getSuperclass(cls) && find(class_getSuperclass(cls), selector) == method)
        cls = class_getSuperclass(cls);
    return method ? cls : Nil;
}

/* A promise to decode securely does not cover a subclass's own initWithCoder:. */
static bool decodes_securely(Class cls)
{
    Class promiser = supplier_of(cls, OBJCRT_SEL("supportsSecureCoding"), class_getClassMethod);
    Class decoder = supplier_of(cls, OBJCRT_SEL("initWithCoder:"), class_getInstanceMethod);
    return promiser &&
           (decoder == OBJCRT_CLASS(NSObject) || objcrt_class_descends_from(promiser, decoder)) &&
           SEND(BOOL, cls, "supportsSecureCoding");
}

static bool is_permitted(struct unarchiver *self, Class cls, id key)
{
    if (!self->is_secure)
        return true;
    /* As on Apple, a collection may always hold strings, numbers and data. */
    bool is_leaf = cls == OBJCRT_CLASS(NSString) || cls == OBJCRT_CLASS(NSMutableString) ||
                   cls == OBJCRT_CLASS(NSData) || cls == OBJCRT_CLASS(NSMutableData);
    if (!is_leaf && !class_is_among(cls, self->allowed))
        return coder_fail(
            (id)self, "value for key '%@' was of unexpected class '%s'. Allowed classes are: %@",
            key, class_getName(cls), self->allowed);
    return decodes_securely(cls) ||
           coder_fail(
               (id)self,
               "This decoder will only decode classes that adopt NSSecureCoding. Class '%s' does "
               "not adopt it, or overrides -initWithCoder: and not +supportsSecureCoding.",
               class_getName(cls));
}

/* Objects. */

static void keep(struct unarchiver *self, struct slot *slot, id object)
{
    if (object && object != slot->object)
        SEND(void, self->kept, "addObject:", object);
    slot->object = object;
}

/* An immutable collection does not exist until its members do. So one that a member refers back to
 * is decoded as a mutable one, which is filled when they are ready. */
static void make_stand_in(struct unarchiver *self, struct slot *slot)
{
    bool is_immutable = slot->cls == OBJCRT_CLASS(NSArray) || slot->cls == OBJCRT_CLASS(NSSet) ||
                        slot->cls == OBJCRT_CLASS(NSOrderedSet) ||
                        slot->cls == OBJCRT_CLASS(NSDictionary);
    if (!is_immutable || slot->has_stand_in)
        return;
    OBJCRT_OWNED id empty = objc_alloc_init(slot->cls);
    OBJCRT_OWNED id stand_in = SEND(id, empty, "mutableCopy");
    keep(self, slot, stand_in);
    slot->has_stand_in = true;
}

static id fill_stand_in(const struct slot *slot, id contents)
{
    if (slot->cls == OBJCRT_CLASS(NSDictionary)) {
        SEND(void, slot->object, "setDictionary:", contents);
        return slot->object;
    }
    OBJCRT_ITEMS(members, contents);
    for (size_t i = 0; i < members.count; i++)
        SEND(void, slot->object, "addObject:", members.at[i]);
    return slot->object;
}

/* What is left half made by an exception must not be handed out later. */
static void abandon_reading(struct slot *const *slot)
{
    if ((*slot)->state == SLOT_READING)
        **slot = (struct slot){0};
}

static void replace(struct unarchiver *self, struct slot *slot, id replacement)
{
    if (replacement != slot->object)
        SEND(void,
             delegate_for(&self->delegate, OBJCRT_SEL("unarchiver:willReplaceObject:withObject:")),
             "unarchiver:willReplaceObject:withObject:", (id)self, slot->object, replacement);
    keep(self, slot, replacement);
}

static void read_record(struct unarchiver *self, struct slot *slot, id record)
{
    ENTER_RECORD(&self->frame, record);
    COMPARING_FOR_ARCHIVE;
    OBJCRT_OWNED id object = SEND(id, slot->cls, "allocWithZone:", (void *)NULL);
    keep(self, slot, object);
    object = SEND(id, take(&object), "initWithCoder:", (id)self);
    keep(self, slot, object && slot->has_stand_in ? fill_stand_in(slot, object) : object);
    OBJCRT_OWNED id awake = SEND(id, objc_retain(slot->object), "awakeAfterUsingCoder:", (id)self);
    replace(self, slot, awake);
}

id unarchiver_decode(struct unarchiver *self, id reference, id key)
{
    id stored = self->error ? nil : unarchiver_follow(self, reference, key);
    if (!stored || objcrt_equal(NULL_MARK, stored))
        return nil;
    struct slot *known = &self->slots[reference_index(reference)];
    enum plist_kind kind = plist_kind_of(stored);
    if (kind > PLIST_DATA && kind != PLIST_DICTIONARY)
        return coder_fail((id)self, "value for key '%@' is no object", key);
    Class cls = kind == PLIST_DICTIONARY ? class_of_record(self, stored, key)
                : kind == PLIST_DATE     ? OBJCRT_CLASS(NSDate)
                                         : Nil;
    if (cls ? !is_permitted(self, cls, key) : kind == PLIST_DICTIONARY)
        return nil;
    if (known->state == SLOT_READING)
        make_stand_in(self, known);
    if (known->state != SLOT_UNREAD)
        return known->object;
    if (stack_is_low())
        return coder_fail((id)self, "the objects are nested too deeply for this thread's stack");

    OBJCRT_CLEANUP(abandon_reading) struct slot *slot = known;
    *slot = (struct slot){stored, cls, SLOT_READING, false};
    if (kind == PLIST_DICTIONARY)
        read_record(self, slot, stored);
    id delegate = delegate_for(&self->delegate, OBJCRT_SEL("unarchiver:didDecodeObject:"));
    if (delegate) {
        OBJCRT_OWNED id chosen =
            SEND(id, delegate, "unarchiver:didDecodeObject:", (id)self, objc_retain(slot->object));
        replace(self, slot, chosen);
    }
    if (self->error)
        return nil;
    slot->state = SLOT_READ;
    return slot->object;
}
