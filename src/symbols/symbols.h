/* The kernel's symbols and every module's. A zeroed struct is empty. */
#ifndef KTICKS_SYMBOLS_SYMBOLS_H
#define KTICKS_SYMBOLS_SYMBOLS_H

#include "base/warnings.h"
#include "symbols/symtab.h"

/* The name that every module's exit function has, besides its own. */
#define MODULE_EXIT "cleanup_module"

struct range {
	uint64_t start, end;
	const struct symtab *table;
};

struct symbols {
	bool has_stext, has_etext;
	bool forced;    /* something did not fit, and was used all the same */
	uint64_t slide; /* a running address minus the same in `kernel` */

	struct symtab **modules; /* numbered as in module_names */
	struct tally module_names;

	struct range *ranges; /* the modules': ascending, and none overlaps another */
	size_t range_count;

	struct warnings warnings;

	struct symtab kernel;
};

void symbols_deinit(struct symbols *symbols);

static inline bool symbols_have_kernel(const struct symbols *symbols)
{
	return symbols->has_stext && symbols->has_etext;
}

/* Then an address that is in no module is taken to be in the image. */
static inline bool kernel_is_nameless(const struct symbols *symbols)
{
	return symbols->kernel.completeness == NAMES_ANCHORS;
}

static inline uint64_t symbols_text_size(const struct symbols *symbols)
{
	return symbols->kernel.end - symbols->kernel.start;
}

static inline size_t symbols_module_count(const struct symbols *symbols)
{
	return symbols->module_names.count;
}

/* Creates the module's table if there is none. */
struct symtab *symbols_module(struct symbols *symbols, const char *name);
/* NULL if there is none. */
struct symtab *symbols_find_module(const struct symbols *symbols, const char *name);

/* Takes the range unless the table has one from a better source. */
void symtab_offer_bounds(struct symtab *table, uint64_t start, uint64_t end, enum bounds bounds);

/* Move tables out of `from`, replacing those of the same name. */
void symbols_take_kernel(struct symbols *symbols, struct symbols *from);
void symbols_take_modules(struct symbols *symbols, struct symbols *from);

/* Works out `ranges`. Call it once every table is in. */
void symbols_lay_out(struct symbols *symbols);

/*
 * Finds the range that holds a running address, and rewrites the address as that
 * range's symbols have it. False if it is in none.
 */
bool symbols_locate(const struct symbols *symbols, uint64_t *address, struct range *range);

#endif
