#include "fuzzer/variables.h"

#include "fuzzer/execution.h"
#include "fuzzer/process.h"
#include <objc/objc-internal.h>
#include <objc/runtime.h>

enum { MOST_VARIABLES = 24 };

static struct variable variables[MOST_VARIABLES]; /* the oldest first */
static size_t count;
static unsigned last_number;

unsigned variable_number(void)
{
    return ++last_number;
}

bool variables_have_room(void)
{
    return count < MOST_VARIABLES;
}

Class class_of_recipe(struct recipe *recipe)
{
    if (!recipe->cls && recipe->class_name[0])
        recipe->cls = objc_getClass(recipe->class_name);
    return recipe->cls;
}

/* A protocol that no class adopts is not in the program. */
Protocol *protocol_of_label(struct label *label)
{
    if (!label->value) {
        Protocol *protocol = objc_getProtocol(label->name);
        if (!protocol)
            objc_registerProtocol(protocol = objc_allocateProtocol(label->name));
        label->value = (uintptr_t)protocol;
    }
    return (Protocol *)label->value;
}

bool is_kind_of(Class cls, Class ancestor)
{
    while (cls && cls != ancestor)
        cls = class_getSuperclass(cls);
    return cls;
}

static const char *public_class_of(id object, const char *otherwise)
{
    for (Class cls = object_getClass(object); cls; cls = class_getSuperclass(cls))
        for (size_t i = 0; i < catalog.public_classes.count; i++)
            if (strcmp(class_getName(cls), catalog.public_classes.items[i]) == 0 &&
                class_getSuperclass(cls))
                return catalog.public_classes.items[i];
    return otherwise;
}

void variable_add(unsigned number, id object, const struct recipe *declared, struct site site)
{
    if (!variables_have_room()) { /* a callback took the last place */
        objc_release(object);
        return;
    }
    bool is_block = declared->form == FORM_BLOCK;
    variables[count++] =
        (struct variable){.object = object,
                          .number = number,
                          .tag = ((uint64_t)site.operation->name << 32 | site.key) + 1,
                          .origin = declared->form == FORM_STAND_IN ? NULL : site.operation,
                          .block_type = is_block ? declared : NULL};
    if (desk->narrates) {
        note("variable", number, declared - catalog.recipes,
             is_block ? "" : public_class_of(object, declared->class_name));
        note("address", number, (long)object, "");
    }
}

static bool class_fits(Class cls, struct recipe *recipe)
{
    if (recipe->class_name[0] && !is_kind_of(cls, class_of_recipe(recipe)))
        return false;
    for (size_t i = 0; i < recipe->label_count; i++) {
        Class adopter = cls;
        while (adopter && !class_conformsToProtocol(adopter, protocol_of_label(&recipe->labels[i])))
            adopter = class_getSuperclass(adopter);
        if (!adopter)
            return false;
    }
    return true;
}

bool variable_fits(const struct variable *variable, struct recipe *recipe)
{
    if (variable->block_type || recipe->form == FORM_BLOCK)
        return variable->block_type == recipe;
    Class cls = object_getClass(variable->object);
    if (cls != recipe->last_fit && cls != recipe->last_misfit)
        *(class_fits(cls, recipe) ? &recipe->last_fit : &recipe->last_misfit) = cls;
    return cls == recipe->last_fit;
}

const struct variable *variable_at_random(void)
{
    return count ? &variables[one_in(3) ? count - 1 : random_below(count)] : NULL;
}

const struct variable *variable_pick(struct recipe *recipe, struct site site, id excluded)
{
    const struct variable *fitting[MOST_VARIABLES];
    size_t found = 0;
    for (size_t i = count; i-- > 0;)
        if (variables[i].object != excluded && variable_fits(&variables[i], recipe))
            fitting[found++] = &variables[i];
    if (!found)
        return NULL;
    /* The newest is the likeliest, so that a program stays with one object for a while. */
    uint64_t tag = reference_at(site, fitting[one_in(2) ? 0 : random_below(found)]->tag);
    while (--found && fitting[found]->tag != tag)
        continue;
    return fitting[found];
}

struct variable *variable_of(id object)
{
    for (size_t i = 0; i < count; i++)
        if (variables[i].object == object)
            return &variables[i];
    return NULL;
}

bool variable_must_outlive(id object)
{
    struct variable *variable = variable_of(object);
    if (variable && desk->narrates)
        note("outlives", variable->number, 0, "");
    return variable && (variable->must_outlive = true);
}

static void drop(size_t index)
{
    id object = variables[index].object;
    memmove(&variables[index], &variables[index + 1], (--count - index) * sizeof *variables);
    objc_release(object);
}

void variable_drop_one(struct site site)
{
    if (!count)
        return;
    uint64_t tag = reference_at(site, variables[random_below(count)].tag);
    size_t index = count - 1;
    while (tag && index && variables[index].tag != tag)
        index--;
    if ((!tag || variables[index].tag == tag) && !variables[index].must_outlive) {
        say_statement(0, "=" VARIABLE_CODE, variables[index].number);
        drop(index);
    }
}

void variables_drop_all(bool even_those_that_must_outlive)
{
    for (size_t i = count; i-- > 0;)
        if (even_those_that_must_outlive || !variables[i].must_outlive)
            drop(i);
    if (even_those_that_must_outlive)
        last_number = 0;
}
