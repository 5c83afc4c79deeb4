/* The symbols of the kernel image, or of one module. A zeroed struct is empty. */
#ifndef KTICKS_SYMBOLS_SYMTAB_H
#define KTICKS_SYMBOLS_SYMTAB_H

#include "base/tally.h"
#include "base/text.h"

enum symbol_kind {
	SYMBOL_CODE,
	SYMBOL_DATA,
	SYMBOL_END,     /* only ends the function before it */
	SYMBOL_PADDING, /* starts bytes that count as the next function's */
};

struct symbol {
	uint64_t address;
	uint32_t name; /* an offset into `names`, which also gives the file's order */
	enum symbol_kind kind;
};

/* Where a module's range came from. A later kind is trusted over an earlier one. */
enum bounds {
	BOUNDS_NONE,
	BOUNDS_SECTIONS, /* the sections of an object file */
	BOUNDS_LIST,     /* /proc/modules */
	BOUNDS_INSMOD,   /* a load map, or the markers that insmod leaves */
	BOUNDS_BY_HAND,
};

enum completeness {
	NAMES_COMPLETE,
	NAMES_EXPORTED,    /* static functions are missing */
	NAMES_UNSECTIONED, /* from nm, which mixes up the sections of a module */
	NAMES_WITH_GAPS,   /* static functions may be missing, but each that is left has its end */
	NAMES_ANCHORS,     /* they name no address, and serve only to check a file by */
};

struct symtab {
	char *module;   /* NULL for the kernel image */
	char *origin;   /* the file that the symbols came from, or NULL */
	char *build_id; /* in hex; may be NULL */
	char *banner;   /* what /proc/version says, or would; may be NULL */
	struct symbol *symbols;
	size_t count;
	struct text names;
	uint64_t start, end;     /* _stext and _etext, or the module's range */
	unsigned address_digits; /* how wide the file writes addresses */
	enum bounds bounds;
	uint64_t header, listed_size; /* Linux 2.4 gives these instead of a range */
	enum completeness completeness;
	/* The keys are addresses with a long way to the next, and the counts their lines in
	 * `origin`. */
	struct tally leaps;
	bool may_lack_lines;  /* it is from text that someone may have copied */
	bool literal_padding; /* treat __pfx_f as a function of its own */
};

/* A stretch of addresses that belong to one function, or to none. */
struct region {
	uint64_t start, end;
	const char *name;       /* borrowed from the table; NULL if unknown */
	uint64_t address, size; /* of the function, without its padding */
};

void symtab_deinit(struct symtab *table);
void symtab_add(struct symtab *table, uint64_t address, enum symbol_kind kind, const char *name,
		size_t length);
/* By address, then in the order of arrival. Everything below needs this done. */
void symtab_sort(struct symtab *table);

static inline const char *symtab_name(const struct symtab *table, size_t index)
{
	return table->names.bytes + table->symbols[index].name;
}

static inline bool symtab_gives_names(const struct symtab *table)
{
	return table->count > 0 && table->completeness != NAMES_ANCHORS;
}

/* The number of symbols at or below the address. */
size_t symtab_rank(const struct symtab *table, uint64_t address);
/* The first and the one past the last symbol that share symbol `index`'s address. */
size_t symtab_group_start(const struct symtab *table, size_t index);
size_t symtab_group_end(const struct symtab *table, size_t index);
/* The best name at the address whose first symbol is `first`. NULL if no function is there. */
const char *symtab_group_name(const struct symtab *table, size_t first);
/* Where the function at that address ends, if the table says so. Else 0. */
uint64_t symtab_stated_end(const struct symtab *table, uint64_t address);
/* The first symbol of that name, or NOT_FOUND. */
size_t symtab_find_name(const struct symtab *table, const char *name);

/* The region around an address in [start, end), cut to those limits. */
struct region symtab_region(const struct symtab *table, uint64_t address, uint64_t start,
			    uint64_t end);

#endif
