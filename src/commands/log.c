/* kticks log. */
#include <errno.h>

#include "base/clock.h"
#include "cli/live.h"
#include "commands/commands.h"
#include "history/health.h"
#include "log/folder.h"
#include "log/room.h"
#include "logger/limits.h"
#include "system/counter_bounds.h"

/* Of interfaces, interrupt lines, qdiscs, processes and sockets, in each snapshot. */
#define MOST_COUNTER_ROWS 48
/* Of one alarm that goes on, so that it does not push out the snapshots of earlier ones. */
#define MOST_KEPT_IN_A_ROW 5

/* A disk that has been full for this long is no longer a spike that will pass. */
#define LONGEST_SPIKE_MS 600000

struct logger {
	struct run *run;
	struct log_writer writer;
	struct log_limits limits;
	struct log_space space;
	/* Each kind of trouble is reported when it starts, not at every interval for months. */
	bool cannot_write, cannot_trim;
	struct health_names names; /* of the interval that was packed last */
	unsigned kept_in_a_row;
};

static bool judge(void *context, struct profile *interval)
{
	struct logger *logger = context;
	struct health_names earlier = logger->names;
	struct health health;
	bool is_new = false;

	logger->names = (struct health_names){ 0 };
	classify(&logger->run->classifier, interval, NULL, NULL);
	health = health_of(interval, &logger->names);
	record_alarms(interval, &health);
	for (const struct alarm *alarm = health.alarms; alarm->id; alarm++)
		is_new |= tally_find_string(&earlier.strings, alarm->id) == NOT_FOUND ||
			  tally_find_string(&earlier.strings, alarm->subject) == NOT_FOUND;
	health_names_deinit(&earlier);
	logger->kept_in_a_row =
		is_new ? 1 : (unsigned)min_u64(logger->kept_in_a_row, MOST_KEPT_IN_A_ROW) + 1;
	return health.alarms[0].id && logger->kept_in_a_row <= MOST_KEPT_IN_A_ROW;
}

static struct log_room measure_room(const struct log_limits *limits)
{
	return log_measure_room(limits->folder, limits->max_bytes,
				limits->keep || limits->max_bytes);
}

/* After a failure. Returns whether there is now room for another try. */
static bool give_up_room(struct logger *logger, const struct error *error)
{
	uint64_t held = log_held_room(&logger->writer);

	if (error->number != ENOSPC && error->number != EDQUOT)
		return false;
	logger->space.is_short = true;
	log_hold_room(&logger->writer, 0);
	return held > 0;
}

static bool trim(struct logger *logger, uint64_t room_bytes, struct error *error)
{
	const struct log_limits *limits = &logger->limits;
	struct log_space *space = &logger->space;
	bool ok = log_enforce(limits, space, error) ||
		  (give_up_room(logger, error) && log_enforce(limits, space, error));

	/* It is taken only from what the limit or the disk leaves, so that it costs no history. */
	if (space->is_short)
		room_bytes = space->held_room;
	else if (limits->max_bytes)
		room_bytes = min_u64(room_bytes, less(limits->max_bytes, space->bytes));
	log_hold_room(&logger->writer, room_bytes);
	return ok;
}

static enum verdict log_interval(struct run *run, void *context, struct profile *profile)
{
	struct logger *logger = context;
	struct log_room room = measure_room(&logger->limits);
	struct log_space *space = &logger->space;
	struct error trouble = { 0 };
	bool written, trimmed;

	space->held_room = min_u64(log_held_room(&logger->writer), room.for_packing);
	space->is_short = room.is_short;
	/* A log that has only begun may grow into half of the room that it holds. */
	space->least_bytes = max_u64(room.is_short ? space->least_bytes : 0, room.for_packing / 2);
	counters_bound(&profile->counters, MOST_COUNTER_ROWS);
	written = log_append(&logger->writer, profile, &run->error) ||
		  (give_up_room(logger, &run->error) &&
		   log_append(&logger->writer, profile, &run->error));
	space->is_stuck = !written && profile->facts.duration_ms >= LONGEST_SPIKE_MS;
	if (!written && !logger->cannot_write)
		say("%s. The ticks are kept for the next snapshot.",
		    text_string(&run->error.message));
	if (written && logger->cannot_write)
		say("%s: writing again", logger->writer.folder);
	logger->cannot_write = !written;
	/* After a failure too, since a smaller limit than last time may be what makes room. But
	 * without the lock, the files are another logger's. */
	trimmed = logger->writer.lock < 0 || trim(logger, room.for_packing, &trouble);
	if (!trimmed && !logger->cannot_trim)
		say("%s", text_string(&trouble.message));
	logger->cannot_trim = !trimmed;
	error_deinit(&trouble);
	return written ? GO_ON : TRY_AGAIN_LATER;
}

static void tell_reach(const struct log_limits *limits, uint64_t interval_ms)
{
	struct log_reach reach = limits->keep ? (struct log_reach){ limits->keep, limits->keep }
					      : log_estimate_reach(limits->max_bytes);
	uint64_t most_ms = IS_FULL_BUILD && limits->max_age_ms ? limits->max_age_ms : UINT64_MAX;
	bool has_size = limits->keep || limits->max_bytes;
	uint64_t apart_ms =
		has_size ? min_u64(scale(reach.apart, interval_ms, 1), most_ms) : most_ms;
	uint64_t all_ms =
		has_size ? min_u64(scale(reach.in_all, interval_ms, 1), most_ms) : most_ms;

	if (IS_FULL_BUILD && all_ms > apart_ms)
		say("%s will hold about %s interval by interval, and %s in all", limits->folder,
		    rough_duration(apart_ms).text, rough_duration(all_ms).text);
	else if (has_size || most_ms != UINT64_MAX)
		say("%s will hold about %s", limits->folder, rough_duration(all_ms).text);
	if (!has_size)
		say("%s will stop growing while its disk has %" PRIu64 " KiB free", limits->folder,
		    measure_room(limits).reserve >> 10);
}

int command_log(struct run *run)
{
	const uint64_t *numbers = run->options.number;
	struct logger logger = { run, .writer.folder = run->words[0] };
	struct log_judge triage = { &logger, FULL_BUILD_ONLY(judge),
				    FULL_BUILD_ONLY(intervals_are_alike) };
	struct series series = { .context = &logger,
				 .is_unattended = true,
				 .take = log_interval,
				 .keyboard = NO_KEYBOARD };
	bool ok;

	logger.limits =
		(struct log_limits){ run->words[0], numbers[OPTION_KEEP], numbers[OPTION_MAX_SIZE],
				     numbers[OPTION_MAX_AGE], &triage };
	if (logger.limits.keep && logger.limits.max_bytes)
		return finish(run, misuse(run, "give --keep or --max-size, not both"));
	if (!IS_FULL_BUILD && logger.limits.max_age_ms)
		return finish(run, lacks(run, "the option", "--max-age"));
	ok = log_open(&logger.writer, &run->error);
	if (ok)
		tell_reach(&logger.limits, interval_of(run));
	ok = ok && measure_series(run, DETAIL_OFFSETS, &series);
	log_close(&logger.writer);
	if (IS_FULL_BUILD)
		health_names_deinit(&logger.names);
	return finish(run, ok);
}
