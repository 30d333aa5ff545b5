/* snapshot_header.c: the declarations of a class's @interface and of its categories'. */
#include "runtime/classes/category.h"
#include "runtime/classes/members.h"
#include "runtime/classes/protocol.h"
#include "runtime/debug/snapshot.h"
#include "runtime/loading/remap.h"
#include <objcrt/spelling.h>

/* Frees the text. */
static void put_declaration(objcrt_snapshot *out, const char *kind, const char *category,
                            const char *name, char *text)
{
    BEGIN_RECORD(NULL, "Declaration");
    PUT_TEXT("kind", kind);
    PUT_TEXT("category", category);
    PUT_TEXT("name", name);
    PUT_TEXT("text", text);
    END();
    free(text);
}

static void put_list(objcrt_snapshot *out, const char *category, bool is_meta, enum list_kind kind,
                     const void *list)
{
    if (kind == LIST_METHODS) {
        FOR_EACH_ENTRY (struct objc_method, method, list) {
            const char *name = (const char *)method->name;
            put_declaration(out, is_meta ? "class method" : "method", category, name,
                            objcrt_spell_method(name, method->types, is_meta));
        }
    } else if (kind == LIST_PROPERTIES) {
        FOR_EACH_ENTRY (struct objc_property, property, list)
            put_declaration(out, "property", category, property->name,
                            objcrt_spell_property(property, is_meta));
    } else if (!is_meta) {
        const struct objcrt_protocol_list *protocols = list;
        for (size_t i = 0; i < protocol_list_count(protocols); i++) {
            const char *name = protocols->protocols[i]->name;
            put_declaration(out, "protocol", category, name, checked_strdup(name));
        }
    }
}

static void put_lists(objcrt_snapshot *out, const char *category, bool is_meta,
                      const void *const lists[LIST_KIND_COUNT])
{
    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++)
        put_list(out, category, is_meta, kind, lists[kind]);
}

static void put_side(objcrt_snapshot *out, Class cls)
{
    const struct objcrt_class_ro *ro = class_ro(cls);
    put_lists(out, NULL, class_is_meta(cls),
              (const void *[]){ro->methods, ro->properties, ro->protocols});
    for (enum list_kind kind = 0; class_is_realized(cls) && kind < LIST_KIND_COUNT; kind++) {
        for (size_t position = class_attached_count(cls, kind); position-- > 0;) {
            struct attached_list attached = class_list_at(cls, kind, position);
            put_list(out, (const char *)attached.category, class_is_meta(cls), kind, attached.list);
        }
    }
}

static void put_parked(objcrt_snapshot *out, struct category_load load)
{
    const struct objc_category *category = load.category;
    put_lists(out, category->name, false,
              (const void *[]){category->methods, category->properties, category->protocols});
    put_lists(out, category->name, true,
              (const void *[]){category->class_methods,
                               load.has_class_properties ? category->class_properties : NULL,
                               NULL});
}

void objcrt_snapshot_header(objcrt_snapshot *out, Class either_side)
{
    HOLD(&runtime_lock);
    Class cls = class_instance_side_if_known(either_side);
    BEGIN_RECORD(NULL, "Header");
    PUT_TEXT("name", class_name(cls));
    PUT_TEXT("superclass", cls->superclass ? class_name(cls->superclass) : NULL);
    BEGIN_LIST("declarations");
    FOR_EACH_ENTRY (struct objc_ivar, ivar, class_ro(cls)->ivars) {
        const char *name = ivar->name ? ivar->name : "";
        bool is_weak =
            ivar->offset && _class_getIvarMemoryManagement(cls, ivar) == objc_ivar_memoryWeak;
        put_declaration(out, is_weak ? "weak ivar" : "ivar", NULL, name,
                        objcrt_spell_variable(ivar->type, name));
    }
    put_side(out, cls);
    put_side(out, cls->isa);
    size_t count;
    const struct category_load *parked = category_parked_locked(cls, &count);
    for (size_t i = 0; i < count; i++)
        put_parked(out, parked[i]);
    END();
    END();
}
