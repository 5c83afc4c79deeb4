#include "snapshot/log_span.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/files.h"
#include "profile/sum.h"
#include "snapshot/log_folder.h"
#include "snapshot/snapshot.h"

struct walk {
	const char *folder;
	const struct log_visitor *visitor;
	struct log_listing listing;
	size_t first, end;     /* the files that ages allow */
	uint64_t since, until; /* the times that dates allow */

	uint64_t previous_end;
	size_t visited;
	struct tally gaps; /* since the last good file; its neighbours say when they were */
};

static bool load_interval(struct profile *profile, const char *path, struct error *error)
{
	if (path_exists(path) && !is_regular_file(path))
		return fail(error, "%s: is not a regular file", path);
	return snapshot_load(profile, path, error) &&
	       (profile->facts.span == SPAN_WINDOW || fail(error, "%s: is not a window", path));
}

/* For finding the span. A file that does not load is reported later, if it lies within. */
static bool peek_at(const struct walk *walk, size_t index, struct profile *profile)
{
	char *path = log_file_path(walk->folder, walk->listing.numbers[index]);
	struct error ignored = { 0 };
	bool ok;

	profile_deinit(profile);
	ok = load_interval(profile, path, &ignored);
	error_deinit(&ignored);
	free(path);
	return ok;
}

/* The end of the last readable interval, or the start of the first. */
static uint64_t edge_of_log(const struct walk *walk, bool last)
{
	size_t count = walk->listing.count, tried = 0;
	struct profile profile = { 0 };
	uint64_t edge;

	while (tried < count && !peek_at(walk, last ? count - 1 - tried : tried, &profile))
		tried++;
	edge = tried == count ? 0 : last ? profile.end.wall_ms : interval_start_ms(&profile);
	profile_deinit(&profile);
	return edge;
}

/* By the uptime where it can be. A clock that went back says nothing, so that counts as none. */
static uint64_t time_between(const struct profile *earlier, const struct profile *later)
{
	if (same_boot(earlier, later))
		return later->start.uptime_ms - earlier->end.uptime_ms;
	return interval_start_ms(later) - min_u64(interval_start_ms(later), earlier->end.wall_ms);
}

/*
 * Counts back through the files, so that it does not matter what the clock did. Returns how
 * many ended, or else how many started, at least `wanted` before the end of the log.
 */
static size_t files_older_than(const struct walk *walk, uint64_t wanted, bool by_their_end)
{
	struct profile profiles[2] = { 0 };
	size_t count = walk->listing.count, loaded = 0;
	uint64_t age = 0;

	for (; count > 0; count--) {
		struct profile *profile = &profiles[loaded % 2];

		if (!peek_at(walk, count - 1, profile))
			continue;
		age += loaded++ ? time_between(profile, &profiles[loaded % 2]) : 0;
		if (by_their_end ? age >= wanted : age + profile->facts.duration_ms > wanted)
			break;
		age += profile->facts.duration_ms;
	}
	profile_deinit(&profiles[0]);
	profile_deinit(&profiles[1]);
	return count;
}

/*
 * Times count back from the end of the log, not from now, because logs are carried away and
 * read later. A time of day that the log does not reach is taken on the day nearest to it.
 */
static uint64_t time_in_log(const struct walk *walk, const char *word)
{
	uint64_t end = edge_of_log(walk, true), start = edge_of_log(walk, false), time = 0, next;

	if (!is_time_of_day(word))
		return parse_time(word, end, &time) ? time : 0;
	find_time_of_day(word, end, &time, &next);
	return time < start && next - end < start - time ? next : time;
}

static uint64_t start_of_span(const struct walk *walk)
{
	struct profile profile = { 0 };
	uint64_t start = walk->since;

	for (size_t i = walk->first; start == 0 && i < walk->listing.count; i++)
		start = peek_at(walk, i, &profile) ? interval_start_ms(&profile) : 0;
	profile_deinit(&profile);
	return start;
}

static void note_repeated_hour(const struct walk *walk, const char *word, uint64_t time)
{
	if (word && is_local_time(word) && other_occurrence(time))
		add_warning(walk->visitor->warnings, WARNING_REPEATED_HOUR, word,
			    utc_time(time).text, utc_time(other_occurrence(time)).text);
}

static void choose_span(struct walk *walk, const char *since, const char *until)
{
	uint64_t age, earlier;

	walk->end = walk->listing.count;
	walk->until = UINT64_MAX;
	if (since && parse_age(since, &age))
		walk->first = files_older_than(walk, age, true);
	else if (since)
		walk->since = time_in_log(walk, since);
	if (until && parse_age(until, &age))
		walk->end = files_older_than(walk, age, false);
	/* "--since 03:00 --until 03:20" means the 03:20 that follows. */
	else if (since && until && is_time_of_day(until))
		find_time_of_day(until, start_of_span(walk), &earlier, &walk->until);
	else if (until)
		walk->until = time_in_log(walk, until);
	note_repeated_hour(walk, since, walk->since);
	note_repeated_hour(walk, until, walk->until);
}

static void report_gaps(struct walk *walk, uint64_t next_start)
{
	if (next_start > walk->since && walk->previous_end < walk->until)
		for (size_t i = 0; i < walk->gaps.count; i++)
			walk->visitor->gap(walk->visitor->context, tally_string(&walk->gaps, i));
	tally_deinit(&walk->gaps);
}

static bool visit_interval(struct walk *walk, struct profile *profile, const char *path,
			   struct error *error)
{
	uint64_t start = interval_start_ms(profile), end = profile->end.wall_ms;

	report_gaps(walk, start + (walk->since == 0));
	walk->previous_end = end;
	if ((walk->since > 0 && end <= walk->since) || start >= walk->until)
		return true;
	walk->visited++;
	return walk->visitor->interval(walk->visitor->context, profile, path, error);
}

static bool visit_file(struct walk *walk, size_t index, struct error *error)
{
	const uint64_t *numbers = walk->listing.numbers;
	char *path = log_file_path(walk->folder, numbers[index]);
	struct profile profile = { 0 };
	bool ok = true;

	if (index > 0 && numbers[index] != numbers[index - 1] + 1)
		tally_printf(&walk->gaps, "%s: the %" PRIu64 " file(s) before it are missing", path,
			     numbers[index] - numbers[index - 1] - 1);
	if (load_interval(&profile, path, error))
		ok = visit_interval(walk, &profile, path, error);
	else if (error->number == EACCES)
		ok = false;
	else if (error->number != ENOENT) /* a running logger has just deleted it */
		tally_intern(&walk->gaps, text_string(&error->message));
	profile_deinit(&profile);
	free(path);
	return ok;
}

static bool explain_empty_span(const struct walk *walk, struct error *error)
{
	uint64_t start = edge_of_log(walk, false), end = edge_of_log(walk, true);

	if (end > 0)
		return fail(error, "%s: no interval is in that span; the log runs from %s to %s",
			    walk->folder, local_time(start).text, local_time(end).text);
	error_set(error, "%s: holds no readable interval; give 'kticks log' time to write one",
		  walk->folder);
	if (walk->gaps.count > 0)
		error_add_line(error, "  %s", tally_string(&walk->gaps, 0));
	return false;
}

bool log_visit_span(const char *folder, const char *since, const char *until,
		    const struct log_visitor *visitor, struct error *error)
{
	struct walk walk = { .folder = folder, .visitor = visitor };
	bool ok = log_list(&walk.listing, folder, error);

	choose_span(&walk, since, until);
	for (size_t i = walk.first; ok && i < walk.end; i++)
		ok = visit_file(&walk, i, error);
	ok = ok && (walk.visited > 0 || explain_empty_span(&walk, error));
	report_gaps(&walk, UINT64_MAX);
	free(walk.listing.numbers);
	return ok;
}
