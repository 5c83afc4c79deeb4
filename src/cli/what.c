#include "cli/what.h"

#include <errno.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/parse.h"
#include "profile/assemble.h"
#include "profile/delta.h"
#include "profile/sum.h"
#include "snapshot/log_folder.h"
#include "snapshot/log_span.h"
#include "snapshot/snapshot.h"
#include "sources/control.h"
#include "sources/histogram.h"
#include "sources/sources.h"

#define LOG_OPTIONS (OPTION(SINCE) | OPTION(UNTIL) | OPTION(TIMELINE))

/* One INPUT other than a log folder. */
struct opened {
	struct reading reading;
	struct profile snapshot;
	bool is_snapshot, has_ticks;
};

struct needs needs_of_output(const struct run *run)
{
	return (struct needs){
		.offsets = run->format->needs_offsets,
		.subsystems = !run->format->is_screen || run->options.view.by == BY_SUBSYSTEM,
	};
}

void loaded_deinit(struct loaded *loaded)
{
	profile_deinit(&loaded->profile);
	symbols_deinit(&loaded->symbols);
	timeline_deinit(&loaded->timeline);
}

static bool is_log(const char *path)
{
	return is_folder(path) && !has_histogram(path) && is_log_folder(path);
}

struct log_reader {
	struct run *run;
	const struct needs *needs;
	struct loaded *loaded;
	struct sum sum;
	struct warnings problems;
};

static bool add_interval(void *context, struct profile *profile, const char *path,
			 struct error *error)
{
	struct log_reader *reader = context;
	struct view view = reader->run->options.view;

	if (reader->needs->timeline)
		classify(&reader->run->classifier, profile, NULL, NULL);
	if (reader->needs->timeline)
		timeline_add(&reader->loaded->timeline, profile, &view);
	show_progress("intervals read", reader->sum.parts);
	return sum_add(&reader->sum, profile, path, error);
}

static void add_gap(void *context, const char *problem)
{
	struct log_reader *reader = context;

	if (reader->needs->timeline)
		timeline_add_gap(&reader->loaded->timeline, problem);
	add_warning(&reader->problems, WARNING_GAP, problem);
}

static bool load_log(struct run *run, const char *folder, const struct needs *needs,
		     struct loaded *loaded)
{
	struct log_reader reader = {
		run, needs, loaded, { .drops_offsets = !needs->offsets }, { { 0 } }
	};
	struct log_visitor visitor = { &reader, add_interval, add_gap };
	bool ok = log_visit_span(folder, run->options.text[OPTION_SINCE],
				 run->options.text[OPTION_UNTIL], &visitor, &run->error) &&
		  sum_finish(&reader.sum, &loaded->profile, &run->error);

	classify(&run->classifier, &loaded->profile, NULL, NULL);
	warnings_add_all(&loaded->profile.warnings, &reader.problems);
	warnings_deinit(&reader.problems);
	sum_deinit(&reader.sum);
	return ok;
}

static bool open_folder(struct run *run, const char *path, const struct needs *needs,
			struct opened *opened)
{
	opened->has_ticks = has_histogram(path);
	if (!opened->has_ticks && !exists_under(path, "proc"))
		return fail(&run->error,
			    "%s: holds neither proc/profile nor a kticks log; name the folder that "
			    "has proc in it, or a file",
			    path);
	if (!opened->has_ticks && !needs->ticks_optional)
		return fail(&run->error,
			    "%s: has no proc/profile, so only 'kticks triage' can use it; boot "
			    "that machine with profile=2",
			    path);
	return (!opened->has_ticks ||
		histogram_read_root(&opened->reading.samples, path, &run->error)) &&
	       reading_describe_folder(&opened->reading, path, &run->error);
}

static bool open_input(struct run *run, const char *path, const struct needs *needs,
		       struct opened *opened)
{
	struct input input;

	if (is_log(path))
		return fail(&run->error,
			    "%s: is a log, whose windows cannot be subtracted; choose a span "
			    "with --since and --until, or use 'kticks compare'",
			    path);
	if (is_folder(path))
		return open_folder(run, path, needs, opened);
	/* The live buffer is not a bare copy: its kernel can be asked. */
	if (equal(path, "/" HISTOGRAM_PATH) && is_kernel_file(path))
		return open_folder(run, "/", needs, opened);
	if (!input_open(&input, path, &run->error))
		return false;
	opened->has_ticks = true;
	opened->reading = (struct reading){ .kind = READING_FILE, .path = path };
	opened->is_snapshot = !histogram_is_next(&input);
	if (opened->is_snapshot)
		snapshot_parse(&opened->snapshot, &input);
	else
		histogram_parse(&opened->reading.samples, &input);
	return input_close(&input);
}

static void close_input(struct opened *opened)
{
	reading_deinit(&opened->reading);
	profile_deinit(&opened->snapshot);
}

static bool prepare_to_subtract(struct run *run, struct opened *opened)
{
	const struct facts *facts = &opened->snapshot.facts;
	const char *path = opened->reading.path;

	if (!opened->is_snapshot)
		return true;
	if (facts->span != SPAN_CUMULATIVE || !source_can(facts->source, IS_CUMULATIVE) ||
	    !facts->step || facts->etext <= facts->stext)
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
	static const struct symbols none;
	struct assembly assembly = { .newer = newer, .older = older, .symbols = &none };

	samples_deinit(&newer->samples);
	add_warning(&profile->warnings, WARNING_NO_NAMES, NULL);
	return (!older || delta_check(newer, older, run->options.maps.force, &run->error)) &&
	       profile_assemble(profile, &assembly, &run->error);
}

/* `older` may be NULL. */
static bool resolve(struct run *run, const struct needs *needs, struct opened *newer,
		    struct opened *older, struct loaded *loaded)
{
	struct search search = search_for(run, needs);
	struct reading *reading = &newer->reading, *earlier = older ? &older->reading : NULL;

	if (!newer->has_ticks || (older && !older->has_ticks))
		return use_counters_alone(run, &loaded->profile, reading, earlier);
	if (older && (!prepare_to_subtract(run, older) || !prepare_to_subtract(run, newer)))
		return false;
	if (newer->is_snapshot && !older) {
		loaded->profile = newer->snapshot;
		newer->snapshot = (struct profile){ 0 };
	} else if (!profile_resolve(&loaded->profile, &loaded->symbols, &search, reading, earlier,
				    &run->error)) {
		return needs->ticks_optional && reading->kind == READING_FOLDER &&
		       run->error.number == ENOENT && !has_option(run, OPTION(MAP)) &&
		       use_counters_alone(run, &loaded->profile, reading, earlier);
	}
	if (newer->is_snapshot)
		symbols_deinit(&loaded->symbols);
	classify(&run->classifier, &loaded->profile, &loaded->symbols,
		 reading->kind == READING_FOLDER ? reading->path : NULL);
	return true;
}

static bool load_inputs(struct run *run, const char *const *words, size_t count,
			const struct needs *needs, struct loaded *loaded)
{
	struct opened older = { 0 }, newer = { 0 };
	bool ok = (count == 1 || open_input(run, words[0], needs, &older)) &&
		  open_input(run, words[count - 1], needs, &newer) &&
		  resolve(run, needs, &newer, count == 2 ? &older : NULL, loaded);

	if (ok && newer.is_snapshot && has_option(run, OPTION(MAP)) && !needs->is_one_of_many &&
	    !needs->all_symbols)
		say("note: %s carries its own symbols, so -m is not used", words[count - 1]);
	close_input(&older);
	close_input(&newer);
	return ok;
}

/* A path that is missing gets a better message later. */
static bool has_log(const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (is_log(words[i]) || !path_exists(words[i]))
			return true;
	return false;
}

static bool check_what(struct run *run, const char *const *words, size_t count,
		       const struct needs *needs)
{
	if (run->options.child && (count > 0 || has_option(run, OPTION(DURATION))))
		return misuse(run, "-- COMMAND cannot be mixed with an INPUT or -d");
	if (count > 0 &&
	    has_option(run, OPTION(DURATION) | OPTION(RATE) | OPTION(CPU) | OPTION(NET_PROFILE)))
		return misuse(run, "-d, --rate, --cpu and --net-profile are for the running "
				   "kernel, and cannot be mixed with an INPUT");
	if (count == 2 && equal(words[0], "-") && equal(words[1], "-"))
		return misuse(run, "only one INPUT can be standard input");
	if (has_option(run, LOG_OPTIONS) &&
	    !(needs->is_one_of_many ? words != run->words || has_log(words, run->word_count)
				    : count == 1 && has_log(words, 1)))
		return misuse(run, "--since, --until and --timeline need one log folder");
	return true;
}

bool load_what(struct run *run, const char *const *words, size_t count, const struct needs *needs,
	       struct loaded *loaded)
{
	const struct profile *profile = &loaded->profile;

	loaded->profile.drops_offsets = !needs->offsets;
	run->classifier.roles_only = !needs->subsystems;
	if (!check_what(run, words, count, needs))
		return false;
	if (count == 0)
		return measure_live(run, needs, loaded);
	if (!(count == 1 && is_log(words[0]) ? load_log(run, words[0], needs, loaded)
					     : load_inputs(run, words, count, needs, loaded)))
		return false;
	if (has_option(run, OPTION(SOURCE)) && run->options.source != profile->facts.source)
		return misuse(run, "%s brings its own source, which is not the %s",
			      words[count - 1], run->options.text[OPTION_SOURCE]);
	if (has_option(run, OPTION(CALLERS)) && !profile->facts.wants_chains)
		say("note: %s has no call chains; record it with --callers", words[count - 1]);
	return true;
}
