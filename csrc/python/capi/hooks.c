/* hooks.c: Python functions as the runtime's hooks.
 *
 * Each hook has one C function, installed on first use and then left in place. It asks the Python
 * function of the moment, if there is one, and otherwise the hook that it displaced. An exception
 * from Python is reported as unraisable, except from the mutation handler, whose job is to throw.
 */
#include "python/capi/capi.h"
#include "python/classes/class.h"
#include "python/control/callback.h"
#include "python/control/deferred_work.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objc/objc-exception.h>
#include <objc/objc-internal.h>
#include <objcrt/foundation.h>

struct hook {
    PyObject *function;
    bool is_installed;
    void (*previous)(void);
};

static struct hook preprocessor, matcher, uncaught, mutation, class_finder, image_namer,
    class_namer;

static bool enter(struct hook *hook, struct callback *callback)
{
    return __atomic_load_n(&hook->function, __ATOMIC_RELAXED) != NULL && callback_enter(callback);
}

/* The format is Py_BuildValue's. Gives null for None, as for a failure. */
static PyObject *ask(struct hook *hook, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *function = Py_XNewRef(hook->function);
    PyObject *answer =
        function != NULL && arguments != NULL ? PyObject_Call(function, arguments, NULL) : NULL;
    Py_XDECREF(function);
    Py_XDECREF(arguments);
    if (answer == Py_None)
        Py_CLEAR(answer);
    return answer;
}

/* Uses up the answer. The text lasts for ever. */
static const char *lasting_text(PyObject *answer)
{
    SEL interned = NULL;
    if (answer != NULL)
        selector_from_python(answer, &interned);
    Py_XDECREF(answer);
    return interned != NULL ? sel_getName(interned) : NULL;
}

static id preprocess(id exception)
{
    CALLBACK(callback);
    id replacement = nil;
    if (enter(&preprocessor, &callback)) {
        PyObject *answer = ask(&preprocessor, "(N)", object_wrap(exception));
        if (answer != NULL)
            object_from_python_retained(answer, &replacement);
        Py_XDECREF(answer);
        callback_leave(&callback);
    }
    if (replacement != nil)
        return objc_autorelease(replacement);
    return ((objc_exception_preprocessor)preprocessor.previous)(exception);
}

static int match(Class catch_type, id exception)
{
    CALLBACK(callback);
    int verdict = -1;
    if (enter(&matcher, &callback)) {
        PyObject *answer = ask(&matcher, "(NN)", class_wrap(catch_type), object_wrap(exception));
        verdict = answer != NULL ? PyObject_IsTrue(answer) : -1;
        Py_XDECREF(answer);
        callback_leave(&callback);
    }
    return verdict >= 0 ? verdict
                        : ((objc_exception_matcher)matcher.previous)(catch_type, exception);
}

static void handle_uncaught(id exception)
{
    CALLBACK(callback);
    if (enter(&uncaught, &callback)) {
        Py_XDECREF(ask(&uncaught, "(N)", object_wrap(exception)));
        callback_leave(&callback);
    } else if (uncaught.previous != NULL) {
        ((objc_uncaught_exception_handler)uncaught.previous)(exception);
    }
}

static void handle_mutation(id collection)
{
    CALLBACK(callback);
    if (!enter(&mutation, &callback))
        objcrt_raise(NSGenericException,
                     "*** Collection <%s: %p> was mutated while being enumerated.",
                     object_getClassName(collection), (void *)collection);
    Py_XDECREF(ask(&mutation, "(N)", object_wrap(collection)));
    callback_leave_or_throw(&callback);
}

static BOOL find_class(const char *name, Class *cls)
{
    CALLBACK(callback);
    bool is_found = false;
    if (enter(&class_finder, &callback)) {
        PyObject *answer = ask(&class_finder, "(s)", name);
        is_found = answer != NULL && class_from_python(answer, cls) == 0;
        Py_XDECREF(answer);
        callback_leave(&callback);
    }
    return is_found || ((objc_hook_getClass)class_finder.previous)(name, cls);
}

static BOOL name_image(Class cls, const char **name)
{
    CALLBACK(callback);
    *name = NULL;
    if (enter(&image_namer, &callback)) {
        *name = lasting_text(ask(&image_namer, "(N)", class_wrap(cls)));
        callback_leave(&callback);
    }
    return *name != NULL || ((objc_hook_getImageName)image_namer.previous)(cls, name);
}

static const char *name_class(Class cls)
{
    CALLBACK(callback);
    const char *name = NULL;
    if (enter(&class_namer, &callback)) {
        name = lasting_text(ask(&class_namer, "(N)", PyLong_FromVoidPtr(cls)));
        callback_leave(&callback);
    }
    return name != NULL ? name : ((objc_hook_lazyClassNamer)class_namer.previous)(cls);
}

static PyObject *replace_function(struct hook *hook, PyObject *function)
{
    function = function != Py_None ? Py_NewRef(function) : NULL;
    PyObject *previous = __atomic_exchange_n(&hook->function, function, __ATOMIC_ACQ_REL);
    return previous != NULL ? previous : Py_NewRef(Py_None);
}

#define HOOK_SETTER(hook, install)                                                                 \
    static PyObject *set_##hook(struct call *call)                                                 \
    {                                                                                              \
        if (!__atomic_exchange_n(&(hook).is_installed, true, __ATOMIC_RELAXED))                    \
            (install);                                                                             \
        return replace_function(&(hook), call->args[0]);                                           \
    }

HOOK_SETTER(preprocessor, preprocessor.previous = (IMP)objc_setExceptionPreprocessor(preprocess))
HOOK_SETTER(matcher, matcher.previous = (IMP)objc_setExceptionMatcher(match))
HOOK_SETTER(uncaught, uncaught.previous = (IMP)objc_setUncaughtExceptionHandler(handle_uncaught))
HOOK_SETTER(mutation, objc_setEnumerationMutationHandler(handle_mutation))
HOOK_SETTER(class_finder, objc_setHook_getClass(find_class, (void *)&class_finder.previous))
HOOK_SETTER(image_namer, objc_setHook_getImageName(name_image, (void *)&image_namer.previous))
HOOK_SETTER(class_namer, objc_setHook_lazyClassNamer(name_class, (void *)&class_namer.previous))

/* An image is announced under the dynamic loader's lock, so Python hears of it afterwards. */
static void tell_of_image(void *header)
{
    Py_XDECREF(helper_call("runtime._images", "announce", "(N)", PyLong_FromVoidPtr(header)));
    if (PyErr_Occurred())
        PyErr_WriteUnraisable(NULL);
}

static void note_image(const struct mach_header *header)
{
    defer_work(tell_of_image, (void *)header);
}

static void watch_images(void)
{
    objc_addLoadImageFunc(note_image);
}

#define HOOK(name, hook, doc)                                                                      \
    {                                                                                              \
        CUSTOM(name), "any(callable? hook)",                                                       \
            doc " None removes it. Returns the previous Python hook, or None.", .body = set_##hook \
    }

const struct entry hook_entries[] = {
    HOOK(objc_setExceptionPreprocessor, preprocessor,
         "hook(exception) sees each object that is thrown, and may return another to throw."),
    HOOK(objc_setExceptionMatcher, matcher,
         "hook(catch_type, exception) says whether a @catch clause takes an exception."),
    HOOK(objc_setUncaughtExceptionHandler, uncaught,
         "hook(exception) runs before compiled code aborts for an exception that nothing caught."),
    HOOK(objc_setEnumerationMutationHandler, mutation,
         "hook(collection) runs when a for-in loop finds that its collection has changed."),
    HOOK(objc_setHook_getClass, class_finder,
         "hook(name) is asked for a class that the runtime does not know, and gives one or None."),
    HOOK(objc_setHook_getImageName, image_namer,
         "hook(cls) gives the answer for class_getImageName, or None."),
    HOOK(objc_setHook_lazyClassNamer, class_namer,
         "hook(address) gives a name for a class whose data has none, or None."),
    {ADAPTED(watch_images_, watch_images), "void()",
     "Has every image announced to Python, now and from now on."},
    {NATIVE(objc_setForwardHandler), "void(address handler, address stretHandler)",
     "Sets the C functions that are jumped to with a message that found no method."},

    {NULL},
};
