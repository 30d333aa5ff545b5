/* method_list.c: sorted lists of methods. */
#include "runtime/classes/contracts.h"
#include "runtime/classes/members.h"
#include "runtime/support/host.h"

static int compare_by_selector(const void *one, const void *other)
{
    uintptr_t left = (uintptr_t)((Method)one)->name, right = (uintptr_t)((Method)other)->name;
    return (left > right) - (left < right);
}

static void sort(struct objcrt_list *list)
{
    if (list->count > 1)
        qsort(list + 1, list->count, list_entry_size(list), compare_by_selector);
    list->entry_size |= LIST_PREPARED;
}

static void *relative_target(const int32_t *field)
{
    return *field ? (char *)field + *field : NULL;
}

void method_list_expand(struct objcrt_list **list)
{
    if (likely(*list == NULL || !((*list)->entry_size & OBJCRT_LIST_IS_RELATIVE)))
        return;
    struct objcrt_list *expanded = list_allocate((*list)->count, sizeof(struct objc_method), 0);
    Method method = (Method)(expanded + 1);
    FOR_EACH_ENTRY (struct objcrt_relative_method, relative, *list)
        *method++ = (struct objc_method){*(SEL *)((char *)&relative->name + relative->name),
                                         relative_target(&relative->types),
                                         (IMP)relative_target(&relative->imp)};
    *list = expanded;
}

void method_list_prepare(struct objcrt_list *list, Class owner)
{
    if (list == NULL || (list->entry_size & LIST_PREPARED))
        return;
    FOR_EACH_ENTRY (struct objc_method, method, list)
        method->name = sel_registerName((const char *)method->name);
    contracts_add_rows(list, owner);
    sort(list);
}

struct objcrt_list *method_list_create(const struct objc_method *methods, size_t count)
{
    size_t text_size = 0;
    for (size_t i = 0; i < count; i++)
        text_size += (methods[i].types ? strlen(methods[i].types) : 0) + 1;
    struct objcrt_list *list = list_allocate(count, sizeof *methods, text_size);
    char *text = (char *)list + list_size(list);
    FOR_EACH_ENTRY (struct objc_method, method, list) {
        *method = *methods++;
        method->types = list_copy_text(&text, method->types ? method->types : "");
        TELL_HOST(retain_imp, method->imp);
    }
    sort(list);
    return list;
}
