/* search.h: running programs until one is suspect, or the desk's time is up. */
#ifndef FUZZER_SEARCH_H
#define FUZZER_SEARCH_H

/* The program that it ends on stays on the desk. */
void search(void);

#endif
