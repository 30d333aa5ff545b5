// Declarations from type encodings.
#include "check.h"
#include <objcrt/spelling.h>

static void check_and_free(char *spelled, const char *expected)
{
    CHECK_STR(spelled, expected);
    free(spelled);
}

int main(void)
{
    static const char *const variables[][2] = {
        {"Q", "unsigned long x"},
        {"r*", "const char *x"},
        {"^^v", "void **x"},
        {"o^@", "out id *x"},
        {"@\"NSArray<One><Other>\"", "NSArray<One, Other> *x"},
        {"@\"<One>\"", "id<One> x"},
        {"[2[3^i]]", "int *x[2][3]"},
        {"^[4f]", "float (*x)[4]"},
        {"^?", "void (*x)()"},
        {"@?", "id /* block */ x"},
        {"@?<v@?>", "void (^x)(void)"},
        {"@?<@\"NSString\"@?q^c>", "NSString *(^x)(long, BOOL *)"},
        {"^{Node=^{Node}}", "struct Node *x"},
        {"{?=\"a\"^@\"b\"b2\"c\"(?=id)}",
         "struct { id *a; unsigned int b : 2; union { int; double; } c; } x"},
        {"jd", "_Complex double x"},
        {"{Broken", "? x"},
        {"", "? x"},
        {NULL, "? x"},
    };
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        check_and_free(objcrt_spell_variable(variables[i][0], "x"), variables[i][1]);
    check_and_free(objcrt_spell_method("release", "Vv16@0:8", false), "- (oneway void)release;");
    check_and_free(objcrt_spell_method("add::", "i24@0:8i16d20", true),
                   "+ (int)add:(int)arg1 :(double)arg2;");
    check_and_free(objcrt_spell_method("a:b:", "v@:#", false), "- (void)a:(Class)arg1 b:(?)arg2;");
    check_and_free(objcrt_spell_method("a:", NULL, false), "- (?)a:(?)arg1;");
}
