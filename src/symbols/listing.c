/* nm's output for one module, which says neither its name nor where it was loaded. */
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "symbols/loader.h"
#include "symbols/naming.h"

/* Relative listings start at 0, or just after a function's padding. */
#define HIGHEST_FIRST_OFFSET 4096

static bool has_symbol(const struct symtab *table, const char *name)
{
	return symtab_find_name(table, name) != NOT_FOUND;
}

/*
 * nm counts every section from 0 and does not say which one a symbol is in. These are
 * the names that are known to lie outside .text.
 */
static bool is_in_another_section(const struct symtab *listing, size_t index)
{
	const char *name = symtab_name(listing, index);
	size_t end = symtab_group_end(listing, index);

	if (listing->symbols[index].kind != SYMBOL_CODE || padded_function(name) ||
	    matches_any("*.cold *.cold.*", name))
		return true;
	for (size_t i = symtab_group_start(listing, index); i < end; i++) {
		const char *alias = symtab_name(listing, i);

		if ((equal(alias, "init_module") && matches_any("*init* *start*", name)) ||
		    (equal(alias, "cleanup_module") &&
		     matches_any("*cleanup* *exit* *fini*", name)))
			return true;
	}
	return false;
}

static void copy_listing(struct symtab *module, const struct symtab *listing, uint64_t base,
			 bool relative)
{
	for (size_t i = 0; i < listing->count; i++) {
		const char *name = symtab_name(listing, i);

		if (!relative || !is_in_another_section(listing, i))
			symtab_add(module, base + listing->symbols[i].address,
				   listing->symbols[i].kind, name, strlen(name));
	}
	if (relative)
		module->completeness = NAMES_UNSECTIONED;
}

static void adopt_as(struct loader *loader, const char *name)
{
	const struct placement *placement = &loader->options->placement;
	struct symtab *listing = &loader->symbols->kernel;
	bool relative = listing->symbols[0].address < HIGHEST_FIRST_OFFSET;
	bool loaded = placement->known && symbols_find_module(placement->known, name);
	uint64_t base = 0;

	if (!loaded && !placement->by_hand && !has_symbol(listing, "__this_module") &&
	    !has_symbol(listing, "init_module") && !placement_base(placement, name, &base))
		return;
	if (relative && !loader_place(loader, name, &base))
		return;
	if (!relative)
		base = placement->by_hand ? placement->address - listing->symbols[0].address : 0;
	copy_listing(loader_module(loader, name), listing, base, relative);
	symtab_deinit(listing);
}

void adopt_module_listing(struct loader *loader)
{
	const struct symbols *symbols = loader->symbols;
	char *name;

	if (symbols->has_stext || symbols->has_etext || symbols->kernel.count == 0 ||
	    symbols_module_count(symbols) > 0)
		return;
	name = module_name_of_file(loader->input->name);
	adopt_as(loader, name);
	free(name);
}
