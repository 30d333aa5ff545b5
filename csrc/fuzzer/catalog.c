#include "fuzzer/catalog.h"

#include "fuzzer/process.h"
#include <stdlib.h>
#include <string.h>

struct catalog catalog;

static const char *cursor;

static const char *text(void)
{
    const char *field = cursor;
    cursor += strlen(field) + 1;
    return field;
}

static size_t number(void)
{
    return strtoull(text(), NULL, 10);
}

static struct list read_list(void)
{
    struct list list = {.count = number()};
    list.items = (const char **)allocate(list.count * sizeof *list.items);
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = text();
    return list;
}

/* A list of indexes, as pointers into a table. */
static void *read_references(size_t *count, void *table, size_t entry_size)
{
    *count = number();
    void **items = (void **)allocate(*count * sizeof *items);
    for (size_t i = 0; i < *count; i++)
        items[i] = (char *)table + number() * entry_size;
    return (void *)items;
}

static void read_recipe(struct recipe *recipe)
{
    recipe->form = (enum form)number();
    recipe->type = objcrt_type_get(text(), NULL);
    recipe->class_name = text();
    recipe->spelling = text();
    recipe->cast = text();
    recipe->is_nullable = number();
    recipe->is_key = number();
    recipe->is_untyped = number();
    recipe->parts = read_references(&recipe->part_count, catalog.recipes, sizeof *recipe);
    recipe->calls = read_references(&recipe->call_count, catalog.calls, sizeof(struct call));
    recipe->label_count = number();
    recipe->labels = allocate(recipe->label_count * sizeof *recipe->labels);
    for (size_t i = 0; i < recipe->label_count; i++) {
        recipe->labels[i].code = text();
        recipe->labels[i].name = text();
        recipe->labels[i].value = strtoull(recipe->labels[i].name, NULL, 10);
    }
}

static void read_call(struct call *call)
{
    call->action = (enum action)number();
    call->selector_name = text();
    call->parameter_names = text();
    call->signature = objcrt_signature_get(text(), NULL);
    call->is_operation = number() && (call->signature || call->action >= DROP);
    call->result_is_owned = number();
    call->is_awaited = number();
    call->kept_arguments = number();
    call->result = &catalog.recipes[number()];
    call->arguments =
        read_references(&call->argument_count, catalog.recipes, sizeof(struct recipe));
    struct list texts = read_list();
    call->texts = texts.items;
    call->text_count = texts.count;
    if (call->is_operation && call->action < DROP)
        catalog.operations[catalog.operation_count++] = call;
}

void catalog_read(const char *fields)
{
    cursor = fields;
    catalog.key_count = number();
    catalog.recipe_count = number();
    catalog.call_count = number();
    catalog.strings = read_list();
    catalog.numbers = read_list();
    catalog.public_classes = read_list();
    catalog.recipes = allocate(catalog.recipe_count * sizeof *catalog.recipes);
    catalog.calls = allocate(catalog.call_count * sizeof *catalog.calls);
    catalog.operations = (struct call **)allocate(catalog.call_count * sizeof(void *));
    for (size_t i = 0; i < catalog.recipe_count; i++)
        read_recipe(&catalog.recipes[i]);
    for (size_t i = 0; i < catalog.call_count; i++)
        read_call(&catalog.calls[i]);
}
