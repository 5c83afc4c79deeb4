/* The symbols that insmod adds to a module on Linux 2.2 and 2.4. */
#ifndef KTICKS_SYMBOLS_INSMOD_MARKERS_H
#define KTICKS_SYMBOLS_INSMOD_MARKERS_H

#include "symbols/symbols.h"

#define INSMOD_MARKER_PREFIX "__insmod_"

/* Learns the module's range or name from a symbol with that prefix. */
void insmod_marker(struct symtab *module, uint64_t address, const char *name);

#endif
