#include "log/span.h"

#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "profile/sum.h"

/* Fewer intervals are as quickly read as leapt over. */
#define SHORTEST_LEAP 8
/* A clock that is only kept in step moves less against the uptime. */
#define MOST_DRIFT_MS 60000
#define MOST_RESTARTS 50

struct walk {
	const struct log_visitor *visitor;
	bool is_inverted, may_leap, is_overtaken;
	struct log_reader reader;
	uint64_t first, end;   /* the numbers that ages allow */
	uint64_t since, until; /* the times that dates allow */
	uint64_t previous_end;
	size_t visited;
	struct tally gaps; /* since the last good file; its neighbours say when they were */
};

/* The start of the first readable interval from `number` on, or the end of the last up to it. */
static uint64_t edge_from(struct walk *walk, uint64_t number, enum direction direction)
{
	struct log_entry entry = { 0 };
	uint64_t edge = 0;

	if (log_read_whole(&walk->reader, number, direction, &entry))
		edge = direction == FORWARDS ? interval_start_ms(&entry.profile)
					     : entry.profile.end.wall_ms;
	log_entry_deinit(&entry);
	return edge;
}

/*
 * Counts back through the intervals, so that it does not matter what the clock did. Returns the
 * number after the last that ended, or else that started, at least `wanted` before the end of the
 * log.
 */
static uint64_t first_younger_than(struct walk *walk, uint64_t wanted, bool by_their_end)
{
	struct log_entry entries[2] = { 0 };
	uint64_t age = 0, after = walk->end, found = 0;

	for (size_t loaded = 0; after > 0 && found == 0; loaded++) {
		struct log_entry *entry = &entries[loaded % 2];
		const struct profile *profile = &entry->profile;

		if (!log_read_whole(&walk->reader, after - 1, BACKWARDS, entry))
			break;
		age += loaded ? time_between(profile, &entries[(loaded + 1) % 2].profile) : 0;
		if (by_their_end ? age >= wanted : age + profile->facts.duration_ms > wanted)
			found = entry->last + 1;
		age += profile->facts.duration_ms;
		after = entry->first;
	}
	log_entry_deinit(&entries[0]);
	log_entry_deinit(&entries[1]);
	return found;
}

/*
 * Times count back from the end of the log, not from now, because logs are carried away and
 * read later. A time of day that the log does not reach is taken on the day nearest to it.
 */
static uint64_t time_in_log(struct walk *walk, const char *word)
{
	uint64_t end = edge_from(walk, UINT64_MAX, BACKWARDS), start = edge_from(walk, 0, FORWARDS);
	uint64_t time = 0, next;

	if (!is_time_of_day(word))
		return parse_time(word, end, &time) ? time : 0;
	find_time_of_day(word, end, &time, &next);
	return time < start && next - end < start - time ? next : time;
}

static void note_repeated_hour(const struct walk *walk, const char *word, uint64_t time)
{
	if (word && is_local_time(word) && other_occurrence(time))
		add_warning(walk->visitor->warnings, WARNING_REPEATED_HOUR, word,
			    utc_time(time).text, utc_time(other_occurrence(time)).text);
}

bool parse_interval(const char *word, uint64_t *number)
{
	return starts_with(word, INTERVAL_PREFIX) &&
	       parse_decimal(word + strlen(INTERVAL_PREFIX), number);
}

static bool is_position(const char *word)
{
	return word &&
	       (parse_interval(word, &(uint64_t){ 0 }) || parse_age(word, &(uint64_t){ 0 }));
}

bool span_is_by_position(struct log_span span)
{
	return is_position(span.since) || is_position(span.until);
}

static void choose_span(struct walk *walk, const char *since, const char *until)
{
	uint64_t age, earlier, number;

	walk->end = walk->reader.last + 1;
	walk->until = UINT64_MAX;
	if (since && parse_interval(since, &number))
		walk->first = number;
	else if (since && parse_age(since, &age))
		walk->first = first_younger_than(walk, age, true);
	else if (since)
		walk->since = time_in_log(walk, since);
	if (until && parse_interval(until, &number))
		walk->end = min_u64(number, walk->reader.last) + 1;
	else if (until && parse_age(until, &age))
		walk->end = first_younger_than(walk, age, false);
	/* "--since 03:00 --until 03:20" means the 03:20 that follows. */
	else if (since && until && is_time_of_day(until))
		find_time_of_day(until,
				 walk->since ? walk->since : edge_from(walk, walk->first, FORWARDS),
				 &earlier, &walk->until);
	else if (until)
		walk->until = time_in_log(walk, until);
	note_repeated_hour(walk, since, walk->since);
	note_repeated_hour(walk, until, walk->until);
}

static void report_gaps(struct walk *walk, uint64_t next_start)
{
	if (walk->is_inverted || (next_start > walk->since && walk->previous_end < walk->until))
		for (size_t i = 0; i < walk->gaps.count; i++)
			walk->visitor->gap(walk->visitor->context, tally_string(&walk->gaps, i));
	tally_deinit(&walk->gaps);
}

static bool is_wanted(const struct walk *walk, const struct log_entry *entry)
{
	return walk->is_inverted !=
	       (entry->last >= walk->first && entry->first < walk->end &&
		(walk->since == 0 || entry->profile.end.wall_ms > walk->since) &&
		interval_start_ms(&entry->profile) < walk->until);
}

/* Whether the clock ran steadily from one to the other, and so all between lie outside the span. It
 * is held against the uptime, or else the number of intervals. */
static bool is_all_outside(const struct walk *walk, const struct log_entry *first,
			   const struct log_entry *last)
{
	const struct profile *from = &first->profile, *to = &last->profile;
	uint64_t elapsed = to->end.uptime_ms - from->end.uptime_ms, drift;

	if (!same_boot(from, to) || elapsed == 0)
		elapsed = scale(from->facts.duration_ms, last->last - first->last,
				first->last - first->first + 1);
	drift = distance_between(from->end.wall_ms + elapsed, to->end.wall_ms);
	return drift <= MOST_DRIFT_MS && (to->end.wall_ms + drift <= walk->since ||
					  less(interval_start_ms(from), drift) >= walk->until);
}

/* Leaps on from an entry outside the span, in strides that double and then halve. */
static void leap(struct walk *walk, struct log_entry *entry)
{
	struct log_entry landing = { 0 };
	bool is_speeding_up = true;

	for (uint64_t stride = SHORTEST_LEAP; stride >= SHORTEST_LEAP;
	     stride = is_speeding_up ? stride * 2 : stride / 2) {
		if (log_read(&walk->reader, entry->last + stride, FORWARDS, &landing) &&
		    landing.is_whole && is_all_outside(walk, entry, &landing)) {
			log_entry_deinit(entry);
			*entry = landing;
			landing = (struct log_entry){ 0 };
		} else {
			is_speeding_up = false;
		}
	}
	log_entry_deinit(&landing);
	walk->previous_end = entry->profile.end.wall_ms;
}

static bool visit_entry(struct walk *walk, struct log_entry *entry, struct error *error)
{
	if (!entry->is_whole && entry->problem.number == EACCES) {
		error_deinit(error);
		*error = entry->problem;
		entry->problem = (struct error){ 0 };
		return false;
	}
	if (!entry->is_whole) {
		tally_intern(&walk->gaps, text_string(&entry->problem.message));
		return true;
	}
	report_gaps(walk, interval_start_ms(&entry->profile) + (walk->since == 0));
	walk->previous_end = entry->profile.end.wall_ms;
	if (is_wanted(walk, entry)) {
		walk->visited++;
		return walk->visitor->interval(walk->visitor->context, entry, error);
	}
	if (walk->may_leap)
		leap(walk, entry);
	return true;
}

static bool visit_entries(struct walk *walk, struct error *error)
{
	uint64_t number = walk->is_inverted ? 0 : walk->first;
	uint64_t end = walk->is_inverted ? walk->reader.last + 1 : walk->end;
	struct log_entry entry = { 0 };
	bool ok = true;

	for (; ok && number < end && log_read(&walk->reader, number, FORWARDS, &entry);
	     number = entry.last + 1) {
		walk->is_overtaken = entry.is_whole && entry.first < number && walk->visited > 0;
		if (walk->is_overtaken || entry.first >= end)
			break;
		/* What a running logger has deleted since was the start of the log, and no gap. */
		if (entry.first > number && entry.first > walk->reader.first)
			tally_printf(&walk->gaps,
				     "%s: the %" PRIu64 " file(s) before it are missing",
				     entry.path, entry.first - max_u64(number, walk->reader.first));
		ok = visit_entry(walk, &entry, error);
	}
	log_entry_deinit(&entry);
	return ok;
}

static bool explain_empty_span(struct walk *walk, struct error *error)
{
	uint64_t start = edge_from(walk, 0, FORWARDS), end = edge_from(walk, UINT64_MAX, BACKWARDS);
	const char *folder = walk->reader.folder;

	if (end > 0)
		return fail(error, "%s: no interval is %s that span; the log runs from %s to %s",
			    folder, walk->is_inverted ? "outside" : "in", local_time(start).text,
			    local_time(end).text);
	error_set(error, "%s: holds no readable interval; give 'kticks log' time to write one",
		  folder);
	if (walk->gaps.count > 0)
		error_add_line(error, "  %s", tally_string(&walk->gaps, 0));
	return false;
}

bool log_visit_span(const char *folder, struct log_span span, const struct log_visitor *visitor,
		    struct error *error)
{
	struct walk walk = { visitor, span.is_inverted, .may_leap = !span.is_inverted };
	bool ok = log_reader_open(&walk.reader, folder, error);

	choose_span(&walk, span.since, span.until);
	for (size_t tries = 0; ok; tries++) {
		ok = visit_entries(&walk, error);
		if (!ok || !(walk.is_overtaken || (walk.visited == 0 && walk.may_leap)))
			break;
		/* A leap misses a clock that was set wrong and right again. */
		walk.may_leap &= walk.visited > 0;
		tally_deinit(&walk.gaps);
		walk.previous_end = walk.visited = 0;
		visitor->restart(visitor->context);
		ok = tries < MOST_RESTARTS ||
		     fail(error, "%s: is packed faster than it can be read; read a copy", folder);
	}
	ok = ok && (walk.visited > 0 || explain_empty_span(&walk, error));
	report_gaps(&walk, UINT64_MAX);
	log_reader_close(&walk.reader);
	return ok;
}

bool log_visit_sample(const char *folder, size_t count, const struct log_visitor *visitor,
		      struct error *error)
{
	struct log_reader reader;
	struct log_entry entry = { 0 };
	bool ok = log_reader_open(&reader, folder, error);
	uint64_t stride = (reader.last - reader.first) / count + 1;

	for (uint64_t number = reader.first; ok && number <= reader.last && count-- > 0 &&
					     log_read_whole(&reader, number, FORWARDS, &entry);
	     number = max_u64(number, entry.first) + stride)
		ok = visitor->interval(visitor->context, &entry, error);
	log_entry_deinit(&entry);
	log_reader_close(&reader);
	return ok;
}
