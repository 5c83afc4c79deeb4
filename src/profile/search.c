#include "profile/search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "sources/histogram.h"
#include "symbols/build_id.h"
#include "symbols/stripped.h"
#include "symbols/verify.h"

/* A wrong map is looked for at this many places besides those with ticks. */
#define PROBES 128

/* One search: the symbols found so far, and what was tried in vain. */
struct finder {
	const struct search *search;
	const struct reading *newer, *older;
	struct symbols *symbols; /* its kernel is the one chosen */
	char *kallsyms_beside;   /* a raw copy's, if a given map is to be checked by it */
	bool met_a_map;          /* that the user may be able to put right */
	bool reads_own;
	bool broke; /* by a fault that must not be passed over, which `failures` then holds */

	struct error failures;
	struct hot_buckets hot;
	struct map_options options;
	struct tally tried;
	struct symbols running; /* the kernel's own account, if it is at hand and fits */
	struct symbols misfit;  /* the first that did not fit, for --force */
	struct symtab known;    /* what tells this build from others, where `running` is empty */
};

static bool has_root(const struct reading *reading)
{
	return reading && (reading->kind == READING_LIVE || reading->kind == READING_FOLDER);
}

static int compare_buckets(const void *left, const void *right)
{
	return compare_u64(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void find_hot_buckets(struct finder *finder)
{
	const struct area *buffer = samples_image(&finder->newer->samples);
	const struct area *older = finder->older ? samples_image(&finder->older->samples) : NULL;
	size_t count = buffer->count + (older ? older->count : 0);
	bool may_verify = has_root(finder->newer) || has_root(finder->older) ||
			  finder->kallsyms_beside || finder->search->maps.count > 1;
	struct hot_buckets *hot = &finder->hot;

	hot->step = histogram_evident_step(&finder->newer->samples);
	hot->margin = finder->search->margin;
	/* With ticks nearly everywhere there is nothing to leave out. */
	if (buffer->places == 0 || hot->step == 0 || hot->margin == 0 || count > 100000)
		return;
	hot->buckets = allocate(count + PROBES, sizeof *hot->buckets);
	for (size_t i = 0; i < buffer->count; i++)
		hot->buckets[hot->count++] = buffer->hits[i].place;
	for (size_t i = 0; older && i < older->count; i++)
		hot->buckets[hot->count++] = older->hits[i].place;
	for (uint64_t i = 0; i < PROBES && may_verify; i++)
		hot->buckets[hot->count++] = (uint32_t)(buffer->places * i / PROBES);
	if (hot->count > buffer->count)
		sort(hot->buckets, hot->count, sizeof *hot->buckets, compare_buckets);
	finder->options.hot = hot;
}

static bool fits(const struct finder *finder, const struct symbols *map, struct error *error)
{
	const struct samples *samples = &finder->newer->samples;
	const struct symtab *kernel = &map->kernel;

	if (!symbols_have_kernel(map))
		return fail(error, "%s: has no _stext, so it is not the kernel's map",
			    kernel->origin);
	if (samples_image(samples)->places &&
	    !histogram_fits(samples, symbols_text_size(map), kernel->origin, error))
		return false;
	if (finder->reads_own)
		return true;
	if (symbols_have_kernel(&finder->running))
		return verify_kernel(kernel, &finder->running.kernel, finder->options.hot, error);
	if (!verify_build(kernel, &finder->known, slide_by_anchors(kernel, &finder->known), error))
		return false;
	if (source_can(samples->source, IS_EXACT) && finder->known.count == 0 &&
	    finder->newer->kernel.may_be_relocated &&
	    exists_under(finder->newer->path, "proc/kallsyms"))
		return fail(error,
			    "%s: cannot be placed: the kernel may have moved at boot, and "
			    "/proc/kallsyms does not say where to; use --force if it has not",
			    kernel->origin);
	return true;
}

static void note_failure(struct finder *finder, const char *path, const struct error *error)
{
	if (error->number == EIO) {
		finder->broke = true;
		error_set(&finder->failures, "%s", text_string(&error->message));
	} else if (error->number == ENOENT || error->number == ENOTDIR) {
		error_add_line(&finder->failures, "  %s: missing", path);
	} else {
		/* /proc/ksyms never will do, and with anchors hidden addresses do not matter. */
		finder->met_a_map |= !finder->reads_own ||
				     (!ends_with(path, "/ksyms") && finder->known.count == 0);
		error_add_line(&finder->failures, "  %s", text_string(&error->message));
	}
}

/* Reads a file that was not asked for by name, and moves its kernel to `to` if it fits. */
static void try_file(struct finder *finder, const char *path, struct symbols *to)
{
	struct symbols map = { 0 };
	struct error error = { 0 };
	size_t tried = finder->tried.count;

	if (finder->broke || tally_add_string(&finder->tried, path, 0) < tried)
		return;
	if (!map_read(&map, path, &finder->options, &error))
		symbols_deinit(&map);
	else if (fits(finder, &map, &error))
		symbols_take_kernel(to, &map);
	else if (symbols_have_kernel(&map) && !symbols_have_kernel(&finder->misfit))
		symbols_take_kernel(&finder->misfit, &map);
	if (!symbols_have_kernel(to))
		note_failure(finder, path, &error);
	if (finder->reads_own)
		symbols_take_modules(finder->symbols, &map);
	symbols_deinit(&map);
	error_deinit(&error);
}

/* Tries the path plain, and then compressed. An @ in it stands for the release. */
static void try_place(struct finder *finder, const char *root, const char *place,
		      const char *release)
{
	static const char suffixes[][5] = { "", ".gz", ".xz", ".bz2", ".zst" };
	const char *at = strchr(place, '@');

	if (at && release[0] == '\0')
		return;
	for (size_t i = 0; i < COUNT_OF(suffixes) && !symbols_have_kernel(finder->symbols); i++) {
		char *name = format_string("%.*s%s%s%s", (int)strcspn(place, "@"), place,
					   at ? release : "", at ? at + 1 : "", suffixes[i]);
		char *path = path_under(root, name);

		if (i == 0 || is_regular_file(path))
			try_file(finder, path, finder->symbols);
		free(path);
		free(name);
	}
}

static void try_installed_maps(struct finder *finder, const char *root, const char *release)
{
	try_place(finder, root, "boot/System.map-@", release);
	try_place(finder, root, "boot/System.map", release);
	try_place(finder, root, "lib/modules/@/build/System.map", release);
	try_place(finder, root, "usr/lib/debug/boot/System.map-@", release);
	try_place(finder, root, "usr/src/linux/System.map", release);
}

static void try_maps_near(struct finder *finder, const struct reading *reading)
{
	const char *path = reading->path, *release = reading->kernel.release;

	if (reading->kind == READING_LIVE) {
		try_installed_maps(finder, path, release);
	} else if (reading->kind == READING_FOLDER) {
		try_place(finder, path, "System.map", release);
		try_place(finder, path, "System.map-@", release);
		if (exists_under(path, "boot") || exists_under(path, "lib") ||
		    exists_under(path, "usr"))
			try_installed_maps(finder, path, release);
		try_place(finder, path, "../System.map", release);
		try_place(finder, path, "../System.map-@", release);
	} else if (reading->kind == READING_FILE && !equal(path, "-")) {
		char *folder = folder_of(path);

		try_place(finder, folder, "kallsyms", release);
		try_place(finder, folder, "System.map", release);
		try_place(finder, folder, "System.map-@", release);
		free(folder);
	}
}

static void try_this_machine(struct finder *finder)
{
	const char *root = finder->search->root, *version = finder->newer->kernel.version;
	struct identity ours;

	if (version[0] == '\0' && finder->older)
		version = finder->older->kernel.version;
	identity_read(&ours, root, IGNORED);
	if (version[0] && !equal(version, ours.version)) {
		error_add_line(&finder->failures, "  this machine's symbols: another kernel's");
		return;
	}
	try_place(finder, root, "proc/kallsyms", ours.release);
	try_installed_maps(finder, root, ours.release);
	if (symbols_have_kernel(finder->symbols) && version[0] == '\0')
		add_warning(&finder->symbols->warnings, WARNING_OWN_SYMBOLS, NULL);
}

/* The kernel's own symbols: they name its modules, and are the measure of any other map. */
static void read_own_symbols(struct finder *finder, const struct reading *reading)
{
	bool old = !exists_under(reading->path, "proc/kallsyms") &&
		   exists_under(reading->path, "proc/ksyms");
	char *path = path_under(reading->path, old ? "proc/ksyms" : "proc/kallsyms");

	finder->reads_own = true;
	try_file(finder, path, &finder->running);
	finder->reads_own = false;
	if (!finder->search->maps.force)
		demote_stripped_modules(finder->symbols);
	free(path);
}

static char *find_kallsyms_beside(const struct reading *reading)
{
	char *folder = folder_of(reading->path), *path = path_under(folder, "kallsyms");

	free(folder);
	if (reading->kind == READING_FILE && !equal(reading->path, "-") && is_regular_file(path))
		return path;
	free(path);
	return NULL;
}

static bool use_given_kernel(struct finder *finder, struct symbols *given, struct error *error)
{
	/* One that does not fit the buffer is another kernel's, and proves nothing. It only checks
	 * the given map, so neither its modules nor neighbours are needed. */
	if (finder->kallsyms_beside && !symbols_have_kernel(&finder->running) &&
	    !is_same_file(finder->kallsyms_beside, given->kernel.origin)) {
		finder->options.image_only = true;
		finder->hot.margin = MARGIN_NARROW;
		try_file(finder, finder->kallsyms_beside, &finder->running);
		finder->hot.margin = finder->search->margin;
	}
	if (!fits(finder, given, error)) {
		if (!finder->search->maps.force)
			return false;
		finder->symbols->forced = true;
	}
	symbols_take_kernel(finder->symbols, given);
	return true;
}

static void fall_back_on_snapshot(struct finder *finder)
{
	struct symbols saved = { 0 };

	symbols_add_snapshot(&saved, finder->older->snapshot);
	symbols_take_kernel(finder->symbols, &saved);
	symbols_deinit(&saved);
	add_warning(&finder->symbols->warnings, WARNING_SNAPSHOT_SYMBOLS, finder->older->path);
}

/* A buffer's places count from _stext, which is put at 0 until a map tells better. */
static bool do_without_names(struct finder *finder)
{
	const struct samples *samples = &finder->newer->samples;
	struct symbols *symbols = finder->symbols;
	bool is_buffer = source_can(samples->source, IS_CUMULATIVE);
	uint64_t size =
		is_buffer ? histogram_evident_step(samples) * samples_image(samples)->places : 0;

	if (!finder->search->names_can_wait || finder->met_a_map || (is_buffer && size == 0))
		return false;
	symbols->kernel = finder->known;
	finder->known = (struct symtab){ 0 };
	symbols->kernel.end = size;
	symbols->has_stext = symbols->has_etext = is_buffer;
	return true;
}

static bool find_kernel(struct finder *finder, struct error *error)
{
	struct symbols *symbols = finder->symbols;

	if (symbols_have_kernel(&finder->running))
		symbols_take_kernel(symbols, &finder->running);
	try_maps_near(finder, finder->newer);
	if (finder->older)
		try_maps_near(finder, finder->older);
	if (!symbols_have_kernel(symbols) && finder->newer->kind != READING_LIVE &&
	    !finder->search->kernel_optional)
		try_this_machine(finder);
	if (IS_FULL_BUILD && !symbols_have_kernel(symbols) && finder->older &&
	    finder->older->snapshot)
		fall_back_on_snapshot(finder);
	if (!symbols_have_kernel(symbols) && finder->search->maps.force &&
	    symbols_have_kernel(&finder->misfit)) {
		symbols_take_kernel(symbols, &finder->misfit);
		symbols->forced = true;
	}
	if (symbols_have_kernel(symbols) || finder->search->kernel_optional ||
	    do_without_names(finder))
		return true;
	error_set(error, "found no symbols that fit this kernel; pass its System.map, kallsyms or "
			 "vmlinux to -m. Tried:");
	text_add(&error->message, text_string(&finder->failures.message));
	error->number = ENOENT;
	return false;
}

static void place_sampled_kernel(struct finder *finder)
{
	struct symbols *symbols = finder->symbols;

	if (symbols_have_kernel(&finder->running))
		symbols->slide = finder->running.kernel.start - symbols->kernel.start;
	else if (finder->known.count > 0)
		symbols->slide = slide_by_anchors(&symbols->kernel, &finder->known);
	else if (!ends_with(symbols->kernel.origin, "proc/kallsyms"))
		add_warning(&symbols->warnings, WARNING_UNCHECKED_MAP, symbols->kernel.origin);
}

static void describe_build(const struct reading *reading, struct symtab *table)
{
	if (has_root(reading))
		table->build_id = read_build_id(reading->path, table->module);
	if (reading->kernel.version[0])
		table->banner = copy_string(reading->kernel.version);
}

static void describe_kernel(struct finder *finder)
{
	const struct tally *anchors = &finder->newer->samples.anchors;

	finder->known.completeness = NAMES_ANCHORS;
	for (size_t i = 0; i < anchors->count; i++)
		symtab_add(&finder->known, anchors->entries[i].count, SYMBOL_CODE,
			   tally_string(anchors, i), anchors->entries[i].length);
	symtab_sort(&finder->known);
	describe_build(finder->newer, &finder->known);
}

static bool find_all(struct finder *finder, struct error *error)
{
	struct given_maps maps = finder->search->maps;
	struct symbols given = { 0 };
	bool ok;

	finder->kallsyms_beside = maps.count > 0 ? find_kallsyms_beside(finder->newer) : NULL;
	if (IS_FULL_BUILD)
		find_hot_buckets(finder);
	describe_kernel(finder);
	module_list_parse(finder->symbols, finder->newer->counters.texts[COUNTER_MODULES]);
	if (has_root(finder->newer)) {
		finder->options.placement.root = finder->newer->path;
		read_own_symbols(finder, finder->newer);
	}
	if (has_root(finder->older) && !symbols_have_kernel(&finder->running) &&
	    !(has_root(finder->newer) && exists_under(finder->newer->path, "proc/ksyms")))
		read_own_symbols(finder, finder->older);
	for (size_t i = 0; i < symbols_module_count(finder->symbols); i++)
		if (finder->symbols->modules[i]->completeness == NAMES_ANCHORS)
			describe_build(finder->newer, finder->symbols->modules[i]);
	maps.has_kernel = symbols_have_kernel(&finder->running);
	ok = given_maps_load(&maps, &finder->options, finder->symbols, &given, error) &&
	     (symbols_have_kernel(&given) ? use_given_kernel(finder, &given, error)
					  : find_kernel(finder, error));
	symbols_deinit(&given);
	if (finder->broke)
		return fail(error, "%s", text_string(&finder->failures.message));
	if (ok && source_can(finder->newer->samples.source, IS_EXACT) &&
	    symbols_have_kernel(finder->symbols))
		place_sampled_kernel(finder);
	return ok;
}

bool symbols_search(struct symbols *symbols, const struct search *search,
		    const struct reading *newer, const struct reading *older, struct error *error)
{
	struct finder finder = { search, newer, older, .symbols = symbols };
	bool ok = true;

	if (IS_FULL_BUILD && newer->snapshot) {
		symbols_add_snapshot(symbols, newer->snapshot);
		if (older && older->snapshot)
			symbols_add_snapshot(symbols, older->snapshot);
	} else {
		ok = find_all(&finder, error);
	}
	symbols_lay_out(symbols);
	free(finder.hot.buckets);
	free(finder.kallsyms_beside);
	symbols_deinit(&finder.running);
	symbols_deinit(&finder.misfit);
	symtab_deinit(&finder.known);
	tally_deinit(&finder.tried);
	error_deinit(&finder.failures);
	return ok;
}
