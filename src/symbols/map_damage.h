/* Signs that the text of a kernel's map was damaged on its way. A zeroed struct has seen none. */
#ifndef KTICKS_SYMBOLS_MAP_DAMAGE_H
#define KTICKS_SYMBOLS_MAP_DAMAGE_H

#include "symbols/symtab.h"

/* Very few functions are this long, so lines may have been lost after one that seems to be. */
#define SUSPECT_FUNCTION_BYTES 32768

struct map_damage {
	uint64_t before_last, last; /* the addresses of the last two functions */
	size_t last_line, count;
	size_t descents;
	size_t strays, stray_line; /* descents that one wrong address would explain */
	bool last_may_stray;
};

/* Shown each function in the order of the file. It notes in the table where long ones are. */
void map_damage_see(struct map_damage *damage, struct symtab *kernel, uint64_t address,
		    size_t line);
/* The line of an address that is out of order among sorted ones, or 0. */
size_t map_damage_stray_line(const struct map_damage *damage);

#endif
