#include "symbols/symbols.h"

#include <stdlib.h>

#include "base/memory.h"
#include "symbols/naming.h"

#define HIGH_HALF UINT64_C(0xffffffff00000000)

void symbols_deinit(struct symbols *symbols)
{
	symtab_deinit(&symbols->kernel);
	for (size_t i = 0; i < symbols_module_count(symbols); i++) {
		symtab_deinit(symbols->modules[i]);
		free(symbols->modules[i]);
	}
	free(symbols->modules);
	free(symbols->ranges);
	tally_deinit(&symbols->module_names);
	warnings_deinit(&symbols->warnings);
	*symbols = (struct symbols){ 0 };
}

struct symtab *symbols_find_module(const struct symbols *symbols, const char *name)
{
	char *key = canonical_module_name(name);
	size_t number = tally_find_string(&symbols->module_names, key);

	free(key);
	return number == NOT_FOUND ? NULL : symbols->modules[number];
}

struct symtab *symbols_module(struct symbols *symbols, const char *name)
{
	char *key = canonical_module_name(name);
	size_t count = symbols_module_count(symbols);
	size_t number = tally_add_string(&symbols->module_names, key, 0);

	free(key);
	if (number == count) {
		symbols->modules = grow(symbols->modules, count, sizeof(struct symtab *));
		symbols->modules[number] = allocate(1, sizeof(struct symtab));
		symbols->modules[number]->module = copy_string(name);
	}
	return symbols->modules[number];
}

void symtab_offer_bounds(struct symtab *table, uint64_t start, uint64_t end, enum bounds bounds)
{
	if (bounds > table->bounds && start < end) {
		table->start = start;
		table->end = end;
		table->bounds = bounds;
	}
}

void symbols_take_kernel(struct symbols *symbols, struct symbols *from)
{
	symtab_deinit(&symbols->kernel);
	symbols->kernel = from->kernel;
	symbols->has_stext = from->has_stext;
	symbols->has_etext = from->has_etext;
	from->kernel = (struct symtab){ 0 };
	from->has_stext = from->has_etext = false;
	warnings_add_all(&symbols->warnings, &from->warnings);
}

static void take_module(struct symtab *table, struct symtab *from)
{
	struct symtab old = *table;

	/* A build tree holds a module both before and after it was stripped. */
	bool is_poorer = from->completeness == NAMES_WITH_GAPS && symtab_gives_names(&old) &&
			 old.completeness == NAMES_COMPLETE;

	if ((from->count > 0 && !is_poorer) || !old.origin) {
		*table = *from;
		*from = old;
	}
	symtab_offer_bounds(table, from->start, from->end, from->bounds);
	table->header = max_u64(table->header, from->header);
	table->listed_size = max_u64(table->listed_size, from->listed_size);
}

void symbols_take_modules(struct symbols *symbols, struct symbols *from)
{
	for (size_t i = 0; i < symbols_module_count(from); i++)
		take_module(symbols_module(symbols, from->modules[i]->module), from->modules[i]);
	warnings_add_all(&symbols->warnings, &from->warnings);
}

static bool locate_exactly(const struct symbols *symbols, uint64_t *address, struct range *range)
{
	const struct symtab *kernel = &symbols->kernel;
	size_t low = 0, high = symbols->range_count;

	if (*address - symbols->slide - kernel->start < kernel->end - kernel->start) {
		*address -= symbols->slide;
		*range = (struct range){ kernel->start, kernel->end, kernel };
		return true;
	}
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols->ranges[middle].end <= *address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == symbols->range_count || symbols->ranges[low].start > *address)
		return false;
	*range = symbols->ranges[low];
	return true;
}

bool symbols_locate(const struct symbols *symbols, uint64_t *address, struct range *range)
{
	/* 32-bit MIPS sign-extends addresses in some files and not in others. */
	uint64_t other = *address ^ HIGH_HALF;
	bool may_be_extended = (*address >> 31 == 1) || (other >> 31 == 1);

	if (locate_exactly(symbols, address, range))
		return true;
	if (!may_be_extended || !locate_exactly(symbols, &other, range))
		return false;
	*address = other;
	return true;
}
