// Every built-in row declares what its types leave open.
// MEMORY: mrc
#import "_checks.h"
#import <objc/runtime.h>
#import <objcrt/signature.h>

static int problems, rows;

static void complain(Class cls, SEL selector, unsigned index, const char *problem)
{
    fprintf(stderr, "%c[%s %s], argument %u: %s\n", class_isMetaClass(cls) ? '+' : '-',
            class_getName(cls), sel_getName(selector), index, problem);
    problems++;
}

static bool is_measured_rightly(objcrt_buffer buffer, const objcrt_signature *signature)
{
    if (buffer.measure == OBJCRT_MEASURE_FIXED || buffer.measure == OBJCRT_MEASURE_RECEIVER_TYPE)
        return true;
    if (buffer.from >= signature->argument_count)
        return false;
    const objcrt_type *type = signature->arguments[buffer.from].type;
    return buffer.measure == OBJCRT_MEASURE_LENGTH ? objcrt_type_is_integer(type) && type->size == 8
           : buffer.measure == OBJCRT_MEASURE_RANGE ? type->size == sizeof(NSRange)
                                                    : type->kind == OBJCRT_KIND_STRING;
}

static const char *problem_with(const objcrt_facts *facts, const objcrt_signature *signature,
                                unsigned index)
{
    const objcrt_type *type = signature->arguments[index].type;
    unsigned declared = facts->out | facts->strong_out | facts->opaque | facts->raw;
    if (type->kind == OBJCRT_KIND_BLOCK)
        return type->block_types == NULL ? "its block has no signature" : NULL;
    bool is_buffer = facts->buffer.argument == index || facts->second_buffer.argument == index;
    if (type->kind != OBJCRT_KIND_POINTER && type->kind != OBJCRT_KIND_STRING)
        return is_buffer || declared & OBJCRT_ARG(index) ? "it is not a pointer" : NULL;
    if (is_buffer)
        return is_measured_rightly(facts->buffer.argument == index ? facts->buffer
                                                                   : facts->second_buffer,
                                   signature)
                   ? NULL
                   : "its length is in an argument of the wrong type";
    if (facts->out & OBJCRT_ARG(index) && type->element != NULL && type->element->size == 0)
        return "it points to one value of no known size";
    bool speaks_for_itself = type->kind == OBJCRT_KIND_STRING
                                 ? type->qualifiers & OBJCRT_QUALIFIER_CONST
                                 : type->element->kind == OBJCRT_KIND_UNKNOWN;
    return speaks_for_itself || declared & OBJCRT_ARG(index) ? NULL : "its pointer is not declared";
}

static void check_method(Class cls, Method method)
{
    SEL selector = method_getName(method);
    objcrt_contract contract = objcrt_contract_for(method_getImplementation(method), cls, selector);
    const objcrt_signature *signature = objcrt_signature_get(contract.types, NULL);
    unsigned count = 2;
    for (const char *name = sel_getName(selector); *name; name++)
        count += *name == ':';
    rows++;
    if (contract.origin != OBJCRT_ORIGIN_BUILT_IN || !signature ||
        signature->argument_count != count)
        return complain(cls, selector, 0, "it has no row whose types fit its name");
    for (unsigned index = 2; index < count; index++) {
        const char *problem = problem_with(&contract.facts, signature, index);
        if (problem != NULL)
            complain(cls, selector, index, problem);
    }
}

static void check_class(Class cls)
{
    Method *methods = class_copyMethodList(cls, NULL);
    for (Method *method = methods; method && *method; method++)
        check_method(cls, *method);
    free(methods);
}

int main(void)
{
    Class *classes = objc_copyClassList(NULL);
    for (Class *cls = classes; *cls; cls++) {
        check_class(*cls);
        check_class(object_getClass(*cls));
    }
    free(classes);
    CHECK(rows > 1000);
    CHECK_EQ(problems, 0);
}
