/* tokens.h: the words of a predicate's format, and the arguments that it asks for. */
#ifndef FOUNDATION_TOKENS_H
#define FOUNDATION_TOKENS_H

#include "nodes.h"

typedef enum {
    TOKEN_END,
    TOKEN_MARK,      /* punctuation, or a reserved word */
    TOKEN_NAME,      /* with any # dropped and any @ kept; a function's has its colons */
    TOKEN_VARIABLE,  /* its value has no $ */
    TOKEN_CONSTANT,  /* a string or a number */
    TOKEN_SPECIFIER, /* such as %@ */
} token_kind;

struct token {
    token_kind kind;
    const char *mark; /* in upper case */
    id value;         /* autoreleased */
    char type;        /* of a specifier: as objcrt_format_argument_types gives them, or 'K' */
};

struct lexer {
    id format;
    span text;
    size_t start, index; /* of the token, and just after it */
    struct token token;
};

/* Raises, saying what is wrong with the current token. */
void lexer_refuse(const struct lexer *lexer, const char *problem) __attribute__((noreturn, cold));

void lexer_advance(struct lexer *lexer);

#endif
