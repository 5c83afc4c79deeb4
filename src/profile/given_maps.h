/* The files and folders named with -m. */
#ifndef KTICKS_PROFILE_GIVEN_MAPS_H
#define KTICKS_PROFILE_GIVEN_MAPS_H

#include "symbols/map.h"

struct given_maps {
	const char **arguments; /* FILE, FILE@ADDRESS, FOLDER or ARCHIVE */
	size_t count;
	bool force;
	bool has_kernel; /* so a folder's vmlinux need not be read */
	bool lenient;    /* pass over module files that no longer match a loaded module */
};

/*
 * Module symbols replace those in `symbols`, which also say where modules are. A
 * kernel's go to `kernel`, unchecked.
 */
bool given_maps_load(const struct given_maps *maps, const struct map_options *options,
		     struct symbols *symbols, struct symbols *kernel, struct error *error);

/* Splits FILE@ADDRESS. The caller frees the path. */
char *split_map_argument(const char *argument, struct placement *placement);
/* Adds every map, vmlinux and module object below a folder, in a fixed order. */
bool list_map_files(struct tally *paths, const char *folder, struct error *error);

#endif
