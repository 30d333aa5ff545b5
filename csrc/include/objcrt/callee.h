/* callee.h: a method as its caller must see it, and the call that honours its contract.
 *
 * Sends from a host, key-value coding, the perform family, timers and invocations all describe a
 * method and call it through these. Describing runs no user's code. */
#ifndef OBJCRT_CALLEE_H
#define OBJCRT_CALLEE_H

#include <objcrt/signature.h>

typedef struct {
    /* With its blocks' signatures, where those are declared. Null if there is no method, or if its
     * types are unknown or cannot be passed. */
    const objcrt_signature *signature;
    const char *unsupported; /* as in the contract */

    /* The contract's, but that a result which is no object is lent, and an initializer consumes
     * argument 0. */
    objcrt_facts facts;
    uint8_t origin; /* an objcrt_origin */

    /* The rest is worked out only under a host, from the declared properties of compiled code. */
    bool is_setter : 1;
    bool is_unretained : 1; /* it gets or sets an assign property, whose ivar is at ivar_offset */
    bool copies_text : 1; /* it sets a C string property, and so must be given a copy that lasts */
    bool leads_to_host : 1; /* it is the host's, or is undeclared and overrides one that is */
    int32_t ivar_offset;    /* zero if there is none */
} objcrt_callee;

/* An IMP, called for this class and selector with the types of `signature`. With no IMP, it is
 * whatever the selector's declaration promises. */
OBJCRT_EXPORT objcrt_callee objcrt_callee_for(IMP imp, Class cls, SEL selector,
                                              const objcrt_signature *signature);

/* The method that the class has for the selector. It is memoized. */
OBJCRT_EXPORT objcrt_callee objcrt_callee_in_class(Class cls, SEL selector);

/* What those who send the selector to this class expect of whatever implements it. It is memoized.
 */
OBJCRT_EXPORT objcrt_callee objcrt_callee_declared(Class cls, SEL selector,
                                                   const objcrt_signature *signature);

/* Calls `function`, which is the method or leads to it. The method gets the references that it
 * consumes and a lasting copy of a C string that it stores. Reading an assign property whose object
 * has died is a fault, and a method that no encoding describes is refused. The caller owns the
 * result unless it is lent. `arguments` starts with the receiver and the selector. */
OBJCRT_EXPORT void objcrt_callee_call(const objcrt_callee *callee,
                                      const objcrt_signature *signature, IMP function, void *result,
                                      void *const *arguments);

/* The two sides of what a method consumes: for a caller that does not go through the above, and for
 * code that implements the method and counts no references. */
OBJCRT_EXPORT void objcrt_callee_retain_consumed(const objcrt_callee *callee,
                                                 const objcrt_signature *signature,
                                                 void *const *arguments);
OBJCRT_EXPORT void objcrt_callee_release_consumed(const objcrt_callee *callee,
                                                  const objcrt_signature *signature,
                                                  void *const *arguments);

/* False if objcrt_callee_call would do no more than objcrt_signature_call, or than retain the
 * receiver first. */
static inline bool objcrt_callee_needs_care(const objcrt_callee *callee)
{
    return callee->facts.consumes & ~OBJCRT_ARG(0) || callee->is_unretained ||
           callee->copies_text || callee->unsupported;
}

/* A buffer's size is either that of one value, whose encoding the first gives, or else what the
 * second counts, up to SIZE_MAX. The first may send -objCType. `type` is the pointer's. */
static inline bool objcrt_buffer_is_encoded(objcrt_buffer buffer)
{
    return buffer.measure == OBJCRT_MEASURE_ENCODING ||
           buffer.measure == OBJCRT_MEASURE_RECEIVER_TYPE;
}

OBJCRT_EXPORT const char *objcrt_buffer_encoding(objcrt_buffer buffer, void *const *arguments);
OBJCRT_EXPORT size_t objcrt_buffer_counted_size(objcrt_buffer buffer, const objcrt_type *type,
                                                void *const *arguments);

static inline size_t objcrt_element_size(const objcrt_type *pointer)
{
    return pointer->element != NULL && pointer->element->size != 0 ? pointer->element->size : 1;
}

/* Declared properties. An accessor's name is the one that is declared, or else the usual one. */
OBJCRT_EXPORT bool objcrt_property_has_attribute(objc_property_t property, const char *attribute);
OBJCRT_EXPORT SEL objcrt_property_accessor(objc_property_t property, bool is_setter);
OBJCRT_EXPORT SEL objcrt_setter_for_name(const char *name);

/* What a host that promises safety lends to the calling layer and Foundation. None of these needs
 * the host's own lock. */
typedef struct {
    /* Stores an object in an unretained ivar, or notes that a method has done so. */
    void (*store)(id owner, id *slot, id value);
    void (*note)(id owner, const void *slot, id value);
    bool (*is_noted)(id owner, const void *slot, id value);
    /* Gives the ivar's value, as a method's +0 result. Returns false if that was noted and died. */
    bool (*load)(id owner, id *slot, id *value);
    /* Takes over a malloc block, until the next under that key or the owner's death. */
    void (*keep_text)(id owner, const void *key, char *text);
    /* A class that a method gave is being kept as an object, which no retain shows. */
    void (*note_class)(Class cls);
    /* The size of the buffer that a forwarded send has lent at this address, or SIZE_MAX. */
    size_t (*lent_size)(const void *buffer);
} objcrt_calling_host;

/* The structure is not copied. Call it once, before Foundation is used. */
OBJCRT_EXPORT void objcrt_set_calling_host(const objcrt_calling_host *host);

#endif
