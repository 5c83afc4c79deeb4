#include "profile/given_maps.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/tar.h"
#include "symbols/naming.h"
#include "symbols/verify.h"

struct loading {
	const struct given_maps *maps;
	struct map_options options;
	struct symbols *symbols, *kernel;
	struct error *error;
	size_t files_read;
	bool has_vmlinux;   /* the folder in hand */
	bool may_be_no_map; /* the file in hand, as a source tree's keyboard maps are not */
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

static bool load_input(void *context, struct input *input)
{
	struct loading *loading = context;
	const char *path = input->name;
	struct symbols file = { 0 };
	bool ok = map_parse(&file, input, &loading->options) && check_modules(loading, &file) &&
		  (!symbols_have_kernel(&file) || take_kernel(loading, &file, path));
	bool is_no_map = !ok && loading->may_be_no_map && loading->error->number == 0 &&
			 file.kernel.count == 0 && symbols_module_count(&file) == 0;

	if (ok)
		symbols_take_modules(loading->symbols, &file);
	if (is_no_map)
		error_deinit(loading->error);
	symbols_deinit(&file);
	loading->files_read += !is_no_map;
	return ok || is_no_map || loading->maps->lenient;
}

static bool may_have_symbols(const char *path)
{
	return matches_any("*.ko *.ko.* *.o *.o.gz *.map *.map.* *.nm vmlinux", base_name(path)) &&
	       !matches_any(".* *.mod.o", base_name(path));
}

static bool add_name(void *names, const char *name)
{
	return tally_intern(names, name);
}

static bool list_folder(const char *folder, struct tally *folders, struct tally *files,
			struct error *error)
{
	struct tally names = { 0 };
	bool ok = visit_folder(folder, add_name, &names, error);
	struct tally_entry *sorted = tally_sorted(&names);

	for (size_t i = 0; i < names.count; i++) {
		char *path = path_under(folder, sorted[i].key);
		struct stat status;

		/* Not through links: /lib/modules/RELEASE/build leads to a whole source tree. */
		if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
			tally_intern(folders, path);
		else if (may_have_symbols(path) && is_regular_file(path))
			tally_intern(files, path);
		free(path);
	}
	free(sorted);
	tally_deinit(&names);
	return ok;
}

bool list_map_files(struct tally *paths, const char *folder, struct error *error)
{
	struct tally folders = { 0 };
	bool ok = true;

	tally_intern(&folders, folder);
	for (size_t i = 0; ok && i < folders.count; i++)
		ok = list_folder(tally_string(&folders, i), &folders, paths, error);
	tally_deinit(&folders);
	return ok;
}

/* A folder of modules holds far more than are loaded, and from 2.6 a .o is only a part of one. */
static bool is_wanted_module(const struct loading *loading, const char *path)
{
	char *name = module_name_of_file(path);
	const struct symtab *loaded = symbols_find_module(loading->symbols, name);
	char *sections = format_string("sys/module/%s/sections", name);
	const char *root = loading->options.placement.root;
	bool wanted;

	if (matches_any("*.o *.o.gz", path))
		wanted = loaded && loaded->bounds == BOUNDS_INSMOD;
	else
		wanted = (loaded && loaded->bounds != BOUNDS_NONE) ||
			 (root && exists_under(root, sections));
	free(sections);
	free(name);
	return wanted;
}

static bool needs_vmlinux(const struct loading *loading, const char *path)
{
	return IS_FULL_BUILD && equal(base_name(path), "vmlinux") && !loading->maps->has_kernel &&
	       !symbols_have_kernel(loading->kernel);
}

/* A vmlinux says more than the System.map beside it, and a build tree's other maps are not ours. */
static bool is_wanted(void *context, const char *path)
{
	const struct loading *loading = context;

	if (matches_any("*.map *.map.*", base_name(path)))
		return !loading->has_vmlinux && may_have_symbols(path);
	if (equal(base_name(path), "vmlinux"))
		return needs_vmlinux(loading, path);
	return may_have_symbols(path) && is_wanted_module(loading, path);
}

static bool load_file(struct loading *loading, const char *path)
{
	struct input input;

	if (!input_open(&input, path, loading->error))
		return loading->maps->lenient;
	if (!tar_is_next(&input))
		return load_input(loading, &input);
	tar_visit(&input, &(struct tar_visitor){ loading, is_wanted, load_input });
	return input_close(&input) || loading->maps->lenient;
}

static bool load_folder(struct loading *loading, const char *folder)
{
	struct tally paths = { 0 };
	bool ok = list_map_files(&paths, folder, loading->error);

	for (size_t i = 0; i < paths.count; i++)
		loading->has_vmlinux |= needs_vmlinux(loading, tally_string(&paths, i));
	for (size_t i = 0; ok && i < paths.count; i++) {
		const char *path = tally_string(&paths, i);

		loading->may_be_no_map = ends_with(path, ".map") && !ends_with(path, "System.map");
		if (is_wanted(loading, path))
			ok = load_file(loading, path);
	}
	loading->has_vmlinux = loading->may_be_no_map = false;
	tally_deinit(&paths);
	return ok;
}

bool given_maps_load(const struct given_maps *maps, const struct map_options *options,
		     struct symbols *symbols, struct symbols *kernel, struct error *error)
{
	struct loading loading = { maps, *options, symbols, kernel, .error = error };
	bool ok = true;

	loading.options.placement.known = symbols;
	for (size_t i = 0; ok && i < maps->count; i++) {
		char *path = split_map_argument(maps->arguments[i], &loading.options.placement);
		size_t files_read = loading.files_read;

		ok = is_folder(path) ? load_folder(&loading, path) : load_file(&loading, path);
		if (loading.files_read == files_read)
			add_warning(&symbols->warnings, WARNING_EMPTY_MAP_FOLDER, path);
		free(path);
	}
	return ok;
}
