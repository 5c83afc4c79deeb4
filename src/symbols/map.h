/* Reads one file of symbols, in whichever format its content shows. */
#ifndef KTICKS_SYMBOLS_MAP_H
#define KTICKS_SYMBOLS_MAP_H

#include "base/input.h"
#include "symbols/hot_buckets.h"
#include "symbols/symbols.h"

/* What can tell where a module was loaded, for files that do not say. */
struct placement {
	const char *root;            /* holds sys/module; may be NULL */
	const struct symbols *known; /* may be NULL */
	bool by_hand;
	uint64_t address;
};

struct map_options {
	const struct hot_buckets *hot; /* NULL keeps every symbol */
	struct placement placement;
	bool image_only; /* a sorted text map need not be read past _etext */
};

/* `symbols` must be empty. After a failure it may be partly filled. */
bool map_read(struct symbols *symbols, const char *path, const struct map_options *options,
	      struct error *error);

/* The same for an open input, which it closes. */
bool map_parse(struct symbols *symbols, struct input *input, const struct map_options *options);

/* Adds the modules that the text of /proc/modules lists, with their ranges. */
void module_list_parse(struct symbols *symbols, const char *list);

/* Whether the line has the form of a map's. It is changed in the process. */
bool looks_like_symbol(char *line);

#endif
