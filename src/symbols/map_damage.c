#include "symbols/map_damage.h"

/* With more strays or fewer lines than this, the map is simply not sorted. */
enum { MOST_STRAYS = 3, FEWEST_LINES = 100 };
enum { MOST_LEAPS = 10000 };

void map_damage_see(struct map_damage *damage, struct symtab *kernel, uint64_t address, size_t line)
{
	bool descends = address < damage->last;

	/* The last address is a stray, too high or too low, if the order holds without it. */
	if ((descends || damage->last_may_stray) && address >= damage->before_last &&
	    damage->strays++ == 0)
		damage->stray_line = damage->last_line;
	damage->last_may_stray = descends && address < damage->before_last;
	damage->descents += descends;
	if (!descends && address - damage->last >= SUSPECT_FUNCTION_BYTES &&
	    kernel->leaps.count < MOST_LEAPS &&
	    tally_find(&kernel->leaps, &damage->last, sizeof address) == NOT_FOUND)
		tally_add(&kernel->leaps, &damage->last, sizeof address, damage->last_line);
	damage->before_last = damage->last;
	damage->last = address;
	damage->last_line = line;
	damage->count++;
}

size_t map_damage_stray_line(const struct map_damage *damage)
{
	return damage->count >= FEWEST_LINES && damage->descents == damage->strays &&
			       damage->strays <= MOST_STRAYS
		       ? damage->stray_line
		       : 0;
}
