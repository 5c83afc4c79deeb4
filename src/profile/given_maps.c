#include "profile/given_maps.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "symbols/naming.h"
#include "symbols/verify.h"

struct loading {
	const struct given_maps *maps;
	struct map_options options;
	struct symbols *symbols, *kernel;
	struct error *error;
};

char *split_map_argument(const char *argument, struct placement *placement)
{
	const char *at = strrchr(argument, '@');

	placement->by_hand = at && !path_exists(argument) && parse_hex(at + 1, &placement->address);
	return copy_bytes(argument,
			  placement->by_hand ? (size_t)(at - argument) : strlen(argument));
}

static bool check_modules(struct loading *loading, const struct symbols *file)
{
	for (size_t i = 0; i < symbols_module_count(file); i++) {
		const struct symtab *loaded =
			symbols_find_module(loading->symbols, file->modules[i]->module);

		if (loaded && !verify_module(file->modules[i], loaded, loading->error)) {
			if (!loading->maps->force)
				return false;
			loading->symbols->forced = true;
		}
	}
	return true;
}

static bool take_kernel(struct loading *loading, struct symbols *file, const char *path)
{
	struct symbols *kernel = loading->kernel;

	if (!symbols_have_kernel(kernel)) {
		symbols_take_kernel(kernel, file);
		return true;
	}
	/* System.map and kallsyms may both be given: the first names the kernel's functions. */
	if (symbols_text_size(file) == symbols_text_size(kernel) &&
	    verify_kernel(&kernel->kernel, &file->kernel, loading->options.hot, loading->error))
		return true;
	return fail(loading->error,
		    "%s: is a second kernel's map, after %s; give only one. To compare or merge "
		    "two builds, first save each with its own map",
		    path, kernel->kernel.origin);
}

static bool load_file(struct loading *loading, const char *path)
{
	struct symbols file = { 0 };
	bool ok = map_read(&file, path, &loading->options, loading->error) &&
		  check_modules(loading, &file) &&
		  (!symbols_have_kernel(&file) || take_kernel(loading, &file, path));

	if (ok)
		symbols_take_modules(loading->symbols, &file);
	symbols_deinit(&file);
	return ok || loading->maps->lenient;
}

struct listing {
	const char *folder;
	char **paths;
	size_t count;
};

static bool add_entry(void *context, const char *name)
{
	struct listing *listing = context;

	listing->paths = grow(listing->paths, listing->count, sizeof *listing->paths);
	listing->paths[listing->count++] = path_under(listing->folder, name);
	return true;
}

static void sort_entry(const char *path, struct tally *folders, struct tally *files)
{
	struct stat status;

	/* Not through links: /lib/modules/RELEASE/build leads to a whole source tree. */
	if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
		tally_intern(folders, path);
	else if (matches_any("*.ko *.ko.* *.o *.o.gz *.map *.map.* *.nm", base_name(path)) &&
		 !matches_any(".* *.mod.o", base_name(path)) && is_regular_file(path))
		tally_intern(files, path);
}

bool list_map_files(struct tally *paths, const char *folder, struct error *error)
{
	struct tally folders = { 0 };
	bool ok = true;

	tally_intern(&folders, folder);
	for (size_t i = 0; ok && i < folders.count; i++) {
		struct listing listing = { .folder = tally_string(&folders, i) };

		ok = visit_folder(listing.folder, add_entry, &listing, error);
		sort(listing.paths, listing.count, sizeof *listing.paths, compare_strings);
		for (size_t j = 0; j < listing.count; j++) {
			sort_entry(listing.paths[j], &folders, paths);
			free(listing.paths[j]);
		}
		free(listing.paths);
	}
	tally_deinit(&folders);
	return ok;
}

/* A folder of modules holds far more than are loaded, and from 2.6 a .o is only a part of one. */
static bool is_wanted(const struct loading *loading, const char *path)
{
	char *name = module_name_of_file(path);
	const struct symtab *loaded = symbols_find_module(loading->symbols, name);
	char *sections = format_string("sys/module/%s/sections", name);
	const char *root = loading->options.placement.root;
	bool wanted = matches_any("*.map *.map.*", base_name(path));

	if (matches_any("*.o *.o.gz", path))
		wanted = loaded && loaded->bounds == BOUNDS_INSMOD;
	else if (!wanted)
		wanted = (loaded && loaded->bounds != BOUNDS_NONE) ||
			 (root && exists_under(root, sections));
	free(sections);
	free(name);
	return wanted;
}

static bool load_folder(struct loading *loading, const char *folder)
{
	struct tally paths = { 0 };
	bool ok = list_map_files(&paths, folder, loading->error), any = false;

	for (size_t i = 0; ok && i < paths.count; i++) {
		if (is_wanted(loading, tally_string(&paths, i))) {
			any = true;
			ok = load_file(loading, tally_string(&paths, i));
		}
	}
	if (!any)
		add_warning(&loading->symbols->warnings, WARNING_EMPTY_MAP_FOLDER, folder);
	tally_deinit(&paths);
	return ok;
}

bool given_maps_load(const struct given_maps *maps, const struct map_options *options,
		     struct symbols *symbols, struct symbols *kernel, struct error *error)
{
	struct loading loading = { maps, *options, symbols, kernel, error };
	bool ok = true;

	loading.options.placement.known = symbols;
	for (size_t i = 0; ok && i < maps->count; i++) {
		char *path = split_map_argument(maps->arguments[i], &loading.options.placement);

		ok = is_folder(path) ? load_folder(&loading, path) : load_file(&loading, path);
		free(path);
	}
	return ok;
}
