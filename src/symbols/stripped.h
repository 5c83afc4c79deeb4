/*
 * Firmware strips the static functions from its modules, and kallsyms then lists only the rest.
 * With no sizes to go by, each of those would get the ticks of the static ones that follow it.
 */
#ifndef KTICKS_SYMBOLS_STRIPPED_H
#define KTICKS_SYMBOLS_STRIPPED_H

#include "symbols/symbols.h"

/* For modules read from kallsyms, with ranges from /proc/modules. Leaves stripped ones only
 * anchors. */
void demote_stripped_modules(struct symbols *symbols);

#endif
