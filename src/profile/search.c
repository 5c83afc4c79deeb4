#include "profile/search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "sources/histogram.h"
#include "symbols/verify.h"

/* A wrong map is looked for at this many places besides those with ticks. */
#define PROBES 128

struct hunt {
	const struct search *search;
	const struct reading *newer, *older;
	struct symbols *symbols; /* its kernel is the one chosen */
	struct focus focus;
	struct map_options options;
	struct symbols running; /* the kernel's own account, if it is at hand and fits */
	struct symbols misfit;  /* the first that did not fit, for --force */
	bool reads_own;
	struct tally tried;
	struct error failures;
	bool broke; /* by a fault that must not be passed over, which `failures` then holds */
};

static bool has_root(const struct reading *reading)
{
	return reading && (reading->kind == READING_LIVE || reading->kind == READING_FOLDER);
}

static int compare_buckets(const void *left, const void *right)
{
	return compare_u64(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void add_to_focus(struct focus *focus, const struct buffer *buffer)
{
	for (size_t i = 0; i < buffer->count; i++)
		focus->buckets[focus->count++] = buffer->hits[i].bucket;
}

static void set_focus(struct hunt *hunt)
{
	const struct buffer *buffer = &hunt->newer->ticks.kernel;
	size_t count = buffer->count + (hunt->older ? hunt->older->ticks.kernel.count : 0);
	bool may_verify =
		has_root(hunt->newer) || has_root(hunt->older) || hunt->search->maps.count > 1;
	struct focus *focus = &hunt->focus;

	focus->step = histogram_evident_step(&hunt->newer->ticks);
	focus->margin = hunt->search->margin;
	/* With ticks nearly everywhere there is nothing to leave out. */
	if (focus->step == 0 || focus->margin == 0 || count > 100000)
		return;
	focus->buckets = allocate(count + PROBES, sizeof *focus->buckets);
	add_to_focus(focus, buffer);
	if (hunt->older)
		add_to_focus(focus, &hunt->older->ticks.kernel);
	for (uint64_t i = 0; i < PROBES && may_verify; i++)
		focus->buckets[focus->count++] = (uint32_t)(buffer->buckets * i / PROBES);
	if (focus->count > buffer->count)
		sort(focus->buckets, focus->count, sizeof *focus->buckets, compare_buckets);
	hunt->options.focus = focus;
}

static bool fits(const struct hunt *hunt, const struct symbols *map, struct error *error)
{
	const struct ticks *ticks = &hunt->newer->ticks;

	if (!symbols_have_kernel(map))
		return fail(error, "%s: has no _stext, so it is not the kernel's map",
			    map->kernel.origin);
	if (ticks->kernel.buckets &&
	    !histogram_fits(ticks, symbols_text_size(map), map->kernel.origin, error))
		return false;
	if (symbols_have_kernel(&hunt->running))
		return verify_kernel(&map->kernel, &hunt->running.kernel, hunt->options.focus,
				     error);
	if (ticks->source == SOURCE_SAMPLER && !hunt->reads_own &&
	    hunt->newer->kernel.may_be_relocated &&
	    exists_under(hunt->newer->path, "proc/kallsyms"))
		return fail(error,
			    "%s: cannot be placed: the kernel may have moved at boot, and "
			    "/proc/kallsyms does not say where to; use --force if it has not",
			    map->kernel.origin);
	return true;
}

/* Reads a file that was not asked for by name. A failure is only noted. */
static bool try_file(struct hunt *hunt, const char *path, struct symbols *map)
{
	struct error error = { 0 };
	size_t tried = hunt->tried.count;
	bool loaded, ok;

	if (hunt->broke || tally_add_string(&hunt->tried, path, 0) < tried)
		return false;
	loaded = map_read(map, path, &hunt->options, &error);
	ok = loaded && fits(hunt, map, &error);
	if (!loaded)
		symbols_deinit(map);
	else if (!ok && symbols_have_kernel(map) && !symbols_have_kernel(&hunt->misfit))
		symbols_take_kernel(&hunt->misfit, map);
	if (error.number == EIO) {
		hunt->broke = true;
		error_set(&hunt->failures, "%s", text_string(&error.message));
	} else if (error.number == ENOENT || error.number == ENOTDIR) {
		error_add_line(&hunt->failures, "  %s: missing", path);
	} else if (!ok) {
		error_add_line(&hunt->failures, "  %s", text_string(&error.message));
	}
	error_deinit(&error);
	return ok;
}

static void try_path(struct hunt *hunt, const char *path)
{
	struct symbols map = { 0 };

	if (!symbols_have_kernel(hunt->symbols) && try_file(hunt, path, &map))
		symbols_take_kernel(hunt->symbols, &map);
	symbols_deinit(&map);
}

/* Tries BEFORE alone, or BEFORE, the release and AFTER; plain first and then compressed. */
static void try_place(struct hunt *hunt, const char *root, const char *before, const char *after,
		      const char *release)
{
	static const char *const suffixes[] = { ".gz", ".xz", ".bz2", ".zst" };
	char *relative, *path;

	if (after && release[0] == '\0')
		return;
	relative = format_string("%s%s%s", before, after ? release : "", after ? after : "");
	path = path_under(root, relative);
	try_path(hunt, path);
	for (size_t i = 0; i < COUNT_OF(suffixes) && !symbols_have_kernel(hunt->symbols); i++) {
		char *compressed = format_string("%s%s", path, suffixes[i]);

		if (is_regular_file(compressed))
			try_path(hunt, compressed);
		free(compressed);
	}
	free(path);
	free(relative);
}

static void try_installed_maps(struct hunt *hunt, const char *root, const char *release)
{
	try_place(hunt, root, "boot/System.map-", "", release);
	try_place(hunt, root, "boot/System.map", NULL, release);
	try_place(hunt, root, "lib/modules/", "/build/System.map", release);
	try_place(hunt, root, "usr/lib/debug/boot/System.map-", "", release);
	try_place(hunt, root, "usr/src/linux/System.map", NULL, release);
}

static void try_maps_in(struct hunt *hunt, const char *folder, const char *release)
{
	try_place(hunt, folder, "System.map", NULL, release);
	try_place(hunt, folder, "System.map-", "", release);
}

static void try_maps_near(struct hunt *hunt, const struct reading *reading)
{
	const char *release = reading->kernel.release;
	char *folder;

	if (reading->kind == READING_LIVE) {
		try_installed_maps(hunt, reading->path, release);
	} else if (reading->kind == READING_FOLDER) {
		folder = path_under(reading->path, "..");
		try_maps_in(hunt, reading->path, release);
		if (exists_under(reading->path, "boot") || exists_under(reading->path, "lib") ||
		    exists_under(reading->path, "usr"))
			try_installed_maps(hunt, reading->path, release);
		try_maps_in(hunt, folder, release);
		free(folder);
	} else if (reading->kind == READING_FILE && !equal(reading->path, "-")) {
		folder = folder_of(reading->path);
		try_place(hunt, folder, "kallsyms", NULL, release);
		try_maps_in(hunt, folder, release);
		free(folder);
	}
}

static void try_this_machine(struct hunt *hunt)
{
	const char *root = hunt->search->root, *version = hunt->newer->kernel.version;
	struct identity ours;
	struct error ignored = { 0 };

	if (version[0] == '\0' && hunt->older)
		version = hunt->older->kernel.version;
	identity_read(&ours, root, &ignored);
	error_deinit(&ignored);
	if (version[0] && !equal(version, ours.version)) {
		error_add_line(&hunt->failures, "  this machine's symbols: another kernel's");
		return;
	}
	try_place(hunt, root, "proc/kallsyms", NULL, ours.release);
	try_installed_maps(hunt, root, ours.release);
	if (symbols_have_kernel(hunt->symbols) && version[0] == '\0')
		tally_intern(
			&hunt->symbols->warnings,
			"The symbols are this machine's, and only their size was checked against "
			"the buffer. If it came from another kernel, pass that kernel's map to "
			"-m.");
}

/* The kernel's own symbols: they name its modules, and are the measure of any other map. */
static void read_own_symbols(struct hunt *hunt, const struct reading *reading)
{
	bool old = !exists_under(reading->path, "proc/kallsyms") &&
		   exists_under(reading->path, "proc/ksyms");
	char *path = path_under(reading->path, old ? "proc/ksyms" : "proc/kallsyms");
	struct symbols own = { 0 };

	hunt->reads_own = true;
	if (try_file(hunt, path, &own))
		symbols_take_kernel(&hunt->running, &own);
	hunt->reads_own = false;
	symbols_take_modules(hunt->symbols, &own);
	symbols_deinit(&own);
	free(path);
}

static bool use_given_kernel(struct hunt *hunt, struct symbols *given, struct error *error)
{
	if (!fits(hunt, given, error)) {
		if (!hunt->search->maps.force)
			return false;
		hunt->symbols->forced = true;
	}
	symbols_take_kernel(hunt->symbols, given);
	return true;
}

static void fall_back_on_snapshot(struct hunt *hunt)
{
	struct symbols saved = { 0 };

	symbols_add_snapshot(&saved, hunt->older->snapshot);
	symbols_take_kernel(hunt->symbols, &saved);
	symbols_deinit(&saved);
	tally_printf(
		&hunt->symbols->warnings,
		"The symbols are from %s, which knows only the functions that had ticks by then. "
		"The rest are " UNKNOWN_FUNCTION "; pass the kernel's map to -m to name them.",
		hunt->older->path);
}

static bool find_kernel(struct hunt *hunt, struct error *error)
{
	struct symbols *symbols = hunt->symbols;

	if (symbols_have_kernel(&hunt->running))
		symbols_take_kernel(symbols, &hunt->running);
	if (!symbols_have_kernel(symbols))
		try_maps_near(hunt, hunt->newer);
	if (!symbols_have_kernel(symbols) && hunt->older)
		try_maps_near(hunt, hunt->older);
	if (!symbols_have_kernel(symbols) && hunt->newer->kind != READING_LIVE &&
	    !hunt->search->kernel_optional)
		try_this_machine(hunt);
	if (!symbols_have_kernel(symbols) && hunt->older && hunt->older->snapshot)
		fall_back_on_snapshot(hunt);
	if (!symbols_have_kernel(symbols) && hunt->search->maps.force &&
	    symbols_have_kernel(&hunt->misfit)) {
		symbols_take_kernel(symbols, &hunt->misfit);
		symbols->forced = true;
	}
	if (symbols_have_kernel(symbols) || hunt->search->kernel_optional)
		return true;
	error_set(error, "found no symbols that fit this kernel; pass its System.map, kallsyms or "
			 "vmlinux to -m. Tried:");
	text_add(&error->message, text_string(&hunt->failures.message));
	error->number = ENOENT;
	return false;
}

static void place_sampled_kernel(struct hunt *hunt)
{
	struct symbols *symbols = hunt->symbols;

	if (symbols_have_kernel(&hunt->running))
		symbols->slide = hunt->running.kernel.start - symbols->kernel.start;
	else if (!ends_with(symbols->kernel.origin, "proc/kallsyms"))
		tally_printf(&symbols->warnings,
			     "Without /proc/kallsyms, nothing shows that %s is "
			     "this kernel's map.",
			     symbols->kernel.origin);
}

static bool run_hunt(struct hunt *hunt, struct error *error)
{
	struct symbols given = { 0 };
	bool ok;

	set_focus(hunt);
	module_list_parse(hunt->symbols, hunt->newer->moment.files[FILE_MODULES]);
	if (has_root(hunt->newer)) {
		hunt->options.placement.root = hunt->newer->path;
		read_own_symbols(hunt, hunt->newer);
	}
	if (has_root(hunt->older) && !symbols_have_kernel(&hunt->running) &&
	    !(has_root(hunt->newer) && exists_under(hunt->newer->path, "proc/ksyms")))
		read_own_symbols(hunt, hunt->older);
	ok = given_maps_load(&hunt->search->maps, &hunt->options, hunt->symbols, &given, error) &&
	     (symbols_have_kernel(&given) ? use_given_kernel(hunt, &given, error)
					  : find_kernel(hunt, error));
	symbols_deinit(&given);
	if (hunt->broke)
		return fail(error, "%s", text_string(&hunt->failures.message));
	if (ok && hunt->newer->ticks.source == SOURCE_SAMPLER && symbols_have_kernel(hunt->symbols))
		place_sampled_kernel(hunt);
	return ok;
}

bool symbols_search(struct symbols *symbols, const struct search *search,
		    const struct reading *newer, const struct reading *older, struct error *error)
{
	struct hunt hunt = { .search = search, .newer = newer, .older = older, .symbols = symbols };
	bool ok = true;

	if (newer->snapshot) {
		symbols_add_snapshot(symbols, newer->snapshot);
		if (older && older->snapshot)
			symbols_add_snapshot(symbols, older->snapshot);
	} else {
		ok = run_hunt(&hunt, error);
	}
	symbols_lay_out(symbols);
	free(hunt.focus.buckets);
	symbols_deinit(&hunt.running);
	symbols_deinit(&hunt.misfit);
	tally_deinit(&hunt.tried);
	error_deinit(&hunt.failures);
	return ok;
}
