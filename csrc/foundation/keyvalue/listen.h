/* listen.h: growing a registration's tree along key paths and dependent keys. */
#ifndef FOUNDATION_LISTEN_H
#define FOUNDATION_LISTEN_H

#include "registry.h"

/* Makes a new node's object notify, and gives the node its children. */
void listen_expand(struct node *node, id object);

/* After a change at this node, moves every path that it may have affected to its new value. */
void listen_refresh(struct node *node);

#endif
