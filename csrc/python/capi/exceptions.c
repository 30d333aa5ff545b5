/* exceptions.c: throwing and catching. */
#include "python/capi/capi.h"
#include "python/support/compat.h"
#include "python/support/errors.h"

#include <objc/objc-exception.h>
#include <objcrt/fault.h>
#include <unwind.h>

static _Thread_local size_t open_catches;

static id begin_catch(void *exception)
{
    open_catches++;
    return objc_begin_catch(exception);
}

static int check_end_catch(struct call *call)
{
    if (open_catches == 0)
        return call_refuse(call, RuntimeFault, "there is no objc_begin_catch to end");
    open_catches--;
    return 0;
}

static PyObject *rethrow(struct call *call)
{
    PyObject *handled = PyErr_GetHandledException();
    if (handled != NULL)
        PyErr_SetRaisedException(handled);
    else
        call_refuse(call, RuntimeFault, "no exception is being handled");
    return NULL;
}

static void terminate(void)
{
    objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL, "objc_terminate() would end a native program");
}

_Unwind_Reason_Code __objc_personality_v0(int version, _Unwind_Action actions,
                                          _Unwind_Exception_Class exception_class,
                                          struct _Unwind_Exception *exception,
                                          struct _Unwind_Context *context);

const struct entry exception_entries[] = {
    {NATIVE(objc_enumerationMutation), "void(id? collection)",
     "Reports that a collection changed while it was being enumerated.", .runs_code = true},
    {NATIVE(objc_exception_throw), "void(kept exception)",
     "Throws an object, which arrives in Python as an ObjCException.", .runs_code = true},
    {CUSTOM(objc_exception_rethrow), "void()", "Raises again the exception that is being handled.",
     .body = rethrow},
    {ADAPTED(objc_terminate, terminate), "void()", "Raises RuntimeFault, where C would abort."},
    {ADAPTED(objc_begin_catch, begin_catch), "id(address exception)",
     "Starts handling the _Unwind_Exception at an address, and gives the object thrown."},
    {NATIVE(objc_end_catch), "void()", "Ends what objc_begin_catch started.", check_end_catch,
     .runs_code = true},
    {NATIVE(objc_addExceptionHandler), "word(address handler, address? context)",
     "Has a C function called if an exception reaches the nearest @catch. Gives a token."},
    {NATIVE(objc_removeExceptionHandler), "void(word token)", "Undoes objc_addExceptionHandler."},
    {NATIVE(__objc_personality_v0),
     "int(int version, int actions, word exceptionClass, address exception, address context)",
     "The personality routine that the unwinder calls for Objective-C frames.", .runs_code = true},
    {NULL},
};
