#include "cli/load.h"

#include <errno.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/parse.h"
#include "cli/live.h"
#include "cli/machine.h"
#include "listings/listing.h"
#include "log/files.h"
#include "profile/assemble.h"
#include "profile/delta.h"
#include "sources/histogram.h"
#include "sources/kmod.h"
#include "system/kernel_files.h"

#define SPAN_OPTIONS (OPTION(SINCE) | OPTION(UNTIL) | OPTION(TIMELINE))
#define LIVE_OPTIONS (OPTION(DURATION) | OPTION(RATE) | OPTION(NET_PROFILE))

/* One INPUT other than a log folder. */
struct opened {
	bool is_snapshot, has_own_names;
	char *start_path; /* of a folder that holds a window: where its first counters are */
	struct reading reading;
	struct profile snapshot;
};

enum detail detail_to_show(const struct run *run)
{
	if (run->format->needs_offsets)
		return DETAIL_OFFSETS;
	return run->format->medium != FOR_SCREEN || view_uses(&run->options.view, BY_SUBSYSTEM)
		       ? DETAIL_SUBSYSTEMS
		       : DETAIL_FUNCTIONS;
}

void loaded_deinit(struct loaded *loaded)
{
	profile_deinit(&loaded->profile);
	symbols_deinit(&loaded->symbols);
}

static bool is_log(const char *path)
{
	return is_folder(path) && !has_histogram(path) && is_log_folder(path);
}

static bool open_capture(struct run *run, const char *path, struct opened *opened)
{
	struct source_options options = { .root = path,
					  .callers = has_option(run, OPTION(CALLERS)) };

	opened->start_path = path_under(path, "start");
	return kmod_read_copy(&opened->reading.samples, &options, &run->error) &&
	       reading_describe_folder(&opened->reading, path, run->scope, &run->error);
}

static bool open_folder(struct run *run, const char *path, struct opened *opened)
{
	bool has_buffer = has_histogram(path);

	if (exists_under(path, KMOD_PATH) && !is_live_root(path))
		return IS_FULL_BUILD ? open_capture(run, path, opened)
				     : lacks(run, "a reader for captures");
	if (!has_buffer && !exists_under(path, "proc"))
		return fail(&run->error,
			    "%s: holds neither proc/profile nor a kticks log; name the folder that "
			    "has proc in it, or a file",
			    path);
	if (!has_buffer && !has_trait(run, COUNTERS_SUFFICE))
		return fail(&run->error,
			    "%s: has no proc/profile, so it is of use only to triage, save and "
			    "compare; boot that machine with profile=2",
			    path);
	return (!has_buffer || histogram_read_root(&opened->reading.samples, path, &run->error)) &&
	       reading_describe_folder(&opened->reading, path, run->scope, &run->error);
}

static bool open_input(struct run *run, const char *path, struct opened *opened)
{
	struct input input;

	if (is_log(path))
		return fail(&run->error,
			    "%s: is a log, whose windows cannot be subtracted; choose a span "
			    "with --since and --until, or use 'kticks compare'",
			    path);
	if (is_folder(path))
		return open_folder(run, path, opened);
	/* The live buffer is not a bare copy: its kernel can be asked. */
	if (equal(path, "/" HISTOGRAM_PATH) && is_kernel_file(path))
		return open_folder(run, "/", opened);
	if (!input_open(&input, path, &run->error))
		return false;

	opened->reading = (struct reading){ .kind = READING_FILE, .path = path };
	opened->is_snapshot = !histogram_is_next(&input);
	if (opened->is_snapshot)
		snapshot_or_listing_parse(&opened->snapshot, &input);
	else
		histogram_parse(&opened->reading.samples, &input);
	opened->has_own_names = opened->is_snapshot && opened->snapshot.nameless_count == 0;
	return input_close(&input) && name_stored(run, &opened->snapshot);
}

static bool has_ticks(const struct opened *opened)
{
	return opened->is_snapshot ? opened->snapshot.facts.source : opened->reading.samples.source;
}

static void close_input(struct opened *opened)
{
	reading_deinit(&opened->reading);
	profile_deinit(&opened->snapshot);
	free(opened->start_path);
}

static bool prepare_to_subtract(struct run *run, struct opened *opened)
{
	const struct facts *facts = &opened->snapshot.facts;
	const char *path = opened->reading.path;

	if (!opened->is_snapshot)
		return true;
	if (!IS_FULL_BUILD)
		return lacks(run, "subtraction of snapshots");
	if (facts->span != SPAN_CUMULATIVE ||
	    (facts->source && (!source_can(facts->source, IS_CUMULATIVE) || !facts->step ||
			       facts->etext <= facts->stext)))
		return fail(&run->error,
			    "%s: is %s, and only counts since boot or reset can be subtracted; use "
			    "'kticks compare'",
			    path, facts->span == SPAN_MERGED ? "a merge" : "a window");
	reading_from_snapshot(&opened->reading, path, &opened->snapshot);
	return true;
}

static bool use_counters_alone(struct run *run, struct profile *profile, struct reading *newer,
			       struct reading *older)
{
	const struct symbols none = { 0 };
	struct assembly assembly = { .newer = newer, .older = older, .symbols = &none };

	if (newer->samples.source && (!older || older->samples.source))
		add_warning(&profile->warnings, WARNING_NO_NAMES, NULL);
	else
		add_warning(&profile->warnings, WARNING_NO_SOURCE,
			    "there was no /proc/profile to copy; boot with profile=2, or load "
			    "kticks.ko");
	samples_deinit(&newer->samples);
	return (!older || delta_check(newer, older, run->options.maps.force, &run->error)) &&
	       profile_assemble(profile, &assembly, &run->error);
}

/* `older` may be NULL. */
static bool resolve(struct run *run, struct opened *newer, struct opened *older,
		    struct loaded *loaded)
{
	struct search search = search_for(run, loaded->detail);
	struct reading *reading = &newer->reading, *earlier = older ? &older->reading : NULL;

	search.names_can_wait = newer->start_path != NULL;
	if (older && (!prepare_to_subtract(run, older) || !prepare_to_subtract(run, newer)))
		return false;
	if (newer->is_snapshot && !older) {
		loaded->profile = newer->snapshot;
		newer->snapshot = (struct profile){ 0 };
	} else if (!has_ticks(newer) || (older && !has_ticks(older))) {
		return use_counters_alone(run, &loaded->profile, reading, earlier);
	} else if (!profile_resolve(&loaded->profile, &loaded->symbols, &search, reading, earlier,
				    &run->error)) {
		return can_do_without_names(run) && reading->kind == READING_FOLDER &&
		       run->error.number == ENOENT &&
		       use_counters_alone(run, &loaded->profile, reading, earlier);
	}
	if (newer->is_snapshot)
		symbols_deinit(&loaded->symbols);
	classify(&run->classifier, &loaded->profile, &loaded->symbols,
		 reading->kind == READING_FOLDER ? reading->path : NULL);
	return true;
}

/* A capture from kticks.ko is a window by itself, and brings the reading that it starts from. */
static bool open_start(struct run *run, struct opened *newer, struct opened *older)
{
	if (older->reading.path)
		return (!newer->start_path && !older->start_path) ||
		       fail(&run->error,
			    "%s: is a window by itself, so name it alone, or use 'kticks compare'",
			    (newer->start_path ? newer : older)->reading.path);
	older->reading.samples.source = newer->reading.samples.source;
	return !newer->start_path ||
	       reading_describe_folder(&older->reading, newer->start_path, run->scope, &run->error);
}

static bool load_inputs(struct run *run, const char *older_path, const char *path,
			struct loaded *loaded)
{
	struct opened older = { 0 }, newer = { 0 };
	bool ok;

	/* Subtracting needs the offsets. */
	newer.snapshot.forgets_offsets = loaded->profile.forgets_offsets && !older_path;
	ok = (!older_path || open_input(run, older_path, &older)) &&
	     open_input(run, path, &newer) && (!IS_FULL_BUILD || open_start(run, &newer, &older)) &&
	     resolve(run, &newer, older_path || newer.start_path ? &older : NULL, loaded);
	loaded->has_own_names = newer.has_own_names;
	if (has_trait(run, KEEPS_SNAPSHOTS) && newer.is_snapshot &&
	    !source_can(loaded->profile.facts.source, IS_LISTING) && !older_path &&
	    is_same_file(path, run->output))
		input_watch_for(NULL);
	close_input(&older);
	close_input(&newer);
	return ok;
}

/* Options that choose how to measure can only be held against what was stored. */
static bool check_stored(struct run *run, const char *path, struct profile *profile)
{
	const struct facts *facts = &profile->facts;

	/* Only findings can use them. */
	if (facts->has_only_charges && run->scope != SCOPE_TRIAGE)
		profile_forget_chains(profile);
	if (run->options.source && run->options.source != facts->source)
		return misuse(run, "%s brings its own source, which is not the %s", path,
			      run->options.source->name);
	if (IS_FULL_BUILD && has_option(run, OPTION(CALLERS)) && !facts->wants_chains)
		say("note: %s has no call chains; record it with --callers%s", path,
		    is_log(path) ? ", and mind that packing gives them up" : "");
	return true;
}

static void prepare_for_detail(struct run *run, struct loaded *loaded)
{
	loaded->profile.forgets_offsets = loaded->detail < DETAIL_OFFSETS;
	run->classifier.roles_only = loaded->detail < DETAIL_SUBSYSTEMS;
}

bool load_stored(struct run *run, const char *older, const char *path, struct loaded *loaded)
{
	prepare_for_detail(run, loaded);
	return (!older && is_log(path) ? load_log(run, path, loaded)
				       : load_inputs(run, older, path, loaded)) &&
	       check_stored(run, path, &loaded->profile);
}

bool check_span_options(struct run *run, const char *const *words, size_t count)
{
	bool ok = !has_option(run, SPAN_OPTIONS);

	/* A path that is missing gets a better message later. */
	for (size_t i = 0; i < count && !ok; i++)
		ok = is_log(words[i]) || (!path_exists(words[i]) && !equal(words[i], "-"));
	return ok || misuse(run, "--since, --until and --timeline need one log folder");
}

bool load_what(struct run *run, const char *const *words, size_t count, struct loaded *loaded)
{
	if (run->options.child && (count > 0 || has_option(run, OPTION(DURATION))))
		return misuse(run, "-- COMMAND cannot be mixed with an INPUT or -d");
	if (count > 0 && has_option(run, LIVE_OPTIONS))
		return misuse(run, "-d, --rate and --net-profile are for the running kernel, and "
				   "cannot be mixed with an INPUT");
	if (count > 0 && has_option(run, FILTER(BY_CPU)) &&
	    (run->command->options & ALL_FILTERS) != ALL_FILTERS)
		return misuse(run,
			      "%s takes --cpu only for the running kernel; 'kticks report --cpu' "
			      "filters an INPUT",
			      run->command->name);
	if (count == 2 && equal(words[0], "-") && equal(words[1], "-"))
		return misuse(run, "only one INPUT can be standard input");
	if (IS_FULL_BUILD && !check_span_options(run, words, count == 1 ? 1 : 0))
		return false;
	if (count > 0)
		return load_stored(run, count == 2 ? words[0] : NULL, words[count - 1], loaded);
	prepare_for_detail(run, loaded);
	return measure_live(run, loaded);
}

bool load_operands(struct run *run, struct loaded *loaded)
{
	if (!load_what(run, run->words, run->word_count, loaded))
		return false;
	if (loaded->has_own_names && has_option(run, OPTION(MAP)))
		say("note: %s carries its own symbols, so -m is not used",
		    run->words[run->word_count - 1]);
	return true;
}
