#include "symbols/stripped.h"

/* Room for the padding that some kernels put before a function. */
#define LONGEST_LEAD 64

enum state { UNTOLD, WHOLE, STRIPPED };

static bool starts_without_a_name(const struct symtab *table)
{
	return table->bounds == BOUNDS_LIST &&
	       table->symbols[0].address > table->start + LONGEST_LEAD;
}

/* The exit function has its author's name too, which is nearly always static and so is stripped. */
static enum state state_of(const struct symtab *table)
{
	size_t found = symtab_find_name(table, MODULE_EXIT);

	if (found == NOT_FOUND)
		return starts_without_a_name(table) ? STRIPPED : UNTOLD;
	if (symtab_group_end(table, found) - symtab_group_start(table, found) == 1)
		return STRIPPED;
	/* Either its exit function is global, or the linker put a table of jumps first. */
	return starts_without_a_name(table) ? UNTOLD : WHOLE;
}

static bool is_from_kallsyms(const struct symtab *table)
{
	return table->count > 0 && table->completeness == NAMES_COMPLETE && table->listed_size > 0;
}

void demote_stripped_modules(struct symbols *symbols)
{
	size_t votes[STRIPPED + 1] = { 0 };

	for (size_t i = 0; i < symbols_module_count(symbols); i++)
		if (is_from_kallsyms(symbols->modules[i]))
			votes[state_of(symbols->modules[i])]++;
	for (size_t i = 0; i < symbols_module_count(symbols); i++) {
		struct symtab *table = symbols->modules[i];
		enum state state = is_from_kallsyms(table) ? state_of(table) : WHOLE;

		/* One that shows no sign was most likely built like the others. */
		if (state == STRIPPED || (state == UNTOLD && votes[STRIPPED] > votes[WHOLE]))
			table->completeness = NAMES_ANCHORS;
	}
}
