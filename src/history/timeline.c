#include "history/timeline.h"

#include <stdlib.h>

#include "analysis/missing_time.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "log/files.h"
#include "profile/rescale.h"
#include "profile/sum.h"
#include "profile/thin.h"

#define TOP_ROWS 3
/* What takes about a megabyte of a page, and the fewest that an interval is brought down to. */
enum { MOST_PORTIONS = 160000, FEWEST_PORTIONS = 32 };

const char *const event_names[EVENT_COUNT] = { "", "reboot", "reset", "pause", "gap" };

void timeline_clear(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->count; i++) {
		free(timeline->intervals[i].top);
		free(timeline->intervals[i].portions.list);
	}
	free(timeline->intervals);
	timeline->intervals = NULL;
	timeline->count = 0;
	timeline->has_previous = false;
}

void timeline_deinit(struct timeline *timeline)
{
	timeline_clear(timeline);
	catalogue_deinit(&timeline->catalogue);
	health_names_deinit(&timeline->names);
	free(timeline->normal.usual);
}

void timeline_add_to_normal(struct timeline *timeline, const struct profile *profile)
{
	struct normal *normal = &timeline->normal;

	if (normal->count < NORMAL_SAMPLE)
		normal->sample[normal->count++] = health_of(profile, &timeline->names);
}

static void append(struct timeline *timeline, struct interval interval)
{
	timeline->intervals = grow(timeline->intervals, timeline->count, sizeof interval);
	timeline->intervals[timeline->count++] = interval;
}

static void rank_busy(struct ranking *ranking, const struct profile *profile, struct view view)
{
	view.leaves_out_idle = true;
	view.order = MOST_TICKS_FIRST;
	rank(ranking, profile, &view);
}

static char *describe_top(const struct profile *profile, const struct view *view)
{
	struct text top = { 0 };
	struct ranking ranking;

	rank_busy(&ranking, profile, *view);
	for (size_t i = 0, shown = 0;
	     i < ranking.count && shown < TOP_ROWS && ranking.rows[i].ticks > 0; i++) {
		const struct function *function = ranking.rows[i].function;
		bool is_image = function && equal(function->name, UNKNOWN_FUNCTION) &&
				equal(function->module, KERNEL_MODULE);
		char *title =
			is_image ? copy_string("[" KERNEL_MODULE "]") : row_title(&ranking.rows[i]);

		if (!function || !function_is_joined(function))
			text_printf(&top, "%s%s %u%%", shown++ ? ", " : "", title,
				    percent_of(ranking.rows[i].ticks, view_base(view, profile)));
		free(title);
	}
	ranking_deinit(&ranking);
	return text_release(&top);
}

static void count_busy(struct timeline *timeline, struct interval *interval,
		       const struct profile *profile, const struct view *view)
{
	struct ranking ranking;

	rank_busy(&ranking, profile, view_by(view, BY_SUBSYSTEM));
	interval->busy = ranking.ticks;
	if (ranking.count > 0)
		interval->top_subsystem =
			tally_intern(&timeline->names.strings, ranking.rows[0].label);
	ranking_deinit(&ranking);
}

static bool is_led_by_reading(const struct profile *profile)
{
	uint64_t own = ticks_of_reading(profile);

	for (size_t i = 0; i < profile->function_count; i++)
		if (!(profile->functions[i].roles & (ROLE_IDLE | ROLE_READS_HISTOGRAM)) &&
		    profile->functions[i].ticks > own)
			return false;
	return own > 0;
}

static enum event event_before(const struct timeline *timeline, const struct profile *profile)
{
	const struct profile *previous = &timeline->previous;

	if (timeline->has_previous && !same_boot(previous, profile))
		return EVENT_REBOOT;
	if (warnings_have(&profile->warnings, WARNING_RESET))
		return EVENT_RESET;
	if (timeline->has_previous && !interval_is_gap(&timeline->intervals[timeline->count - 1]) &&
	    previous->end.uptime_ms != profile->start.uptime_ms)
		return EVENT_PAUSE;
	return EVENT_NONE;
}

void timeline_add(struct timeline *timeline, struct log_entry *entry, const struct view *view)
{
	struct profile *profile = &entry->profile;
	struct interval interval = { entry->first,
				     entry->last,
				     .start_ms = interval_start_ms(profile),
				     .end_ms = profile->end.wall_ms,
				     .ticks = profile->total,
				     .period_ns = profile->facts.period_ns,
				     .is_led_by_reading = is_led_by_reading(profile),
				     .event = event_before(timeline, profile),
				     .top = describe_top(profile, view),
				     .health = health_of(profile, &timeline->names) };

	count_busy(timeline, &interval, profile, view);
	if (timeline->charted_count > 0) {
		thin_for_catalogue(
			&timeline->catalogue, profile, view,
			(size_t)max_u64(FEWEST_PORTIONS, MOST_PORTIONS / timeline->charted_count));
		interval.portions = catalogue_add(&timeline->catalogue, profile, view);
	}
	append(timeline, interval);
	timeline->previous.facts = profile->facts;
	timeline->previous.end = profile->end;
	timeline->has_previous = true;
}

void timeline_add_gap(struct timeline *timeline, const char *problem)
{
	append(timeline, (struct interval){ .event = EVENT_GAP,
					    .top = copy_string(problem),
					    .health = no_health() });
}

static void rescale_from(struct timeline *timeline, uint64_t own, uint64_t period_ns)
{
	struct scaler all = { .multiplier = own, .divisor = period_ns }, busy = all, each = all;

	for (size_t i = 0; i < timeline->count; i++) {
		struct interval *interval = &timeline->intervals[i];

		if (interval->period_ns != own)
			continue;
		interval->period_ns = period_ns;
		interval->ticks = scaler_next(&all, interval->ticks);
		interval->busy = min_u64(scaler_next(&busy, interval->busy), interval->ticks);
		for (size_t j = 0; j < interval->portions.count; j++)
			interval->portions.list[j].ticks =
				scaler_next(&each, interval->portions.list[j].ticks);
	}
}

void timeline_rescale(struct timeline *timeline, uint64_t period_ns)
{
	for (size_t i = 0; i < timeline->count; i++)
		if (timeline->intervals[i].period_ns > period_ns)
			rescale_from(timeline, timeline->intervals[i].period_ns, period_ns);
}

struct health mean_health(const struct interval *intervals, size_t count)
{
	struct health mean = intervals[0].health;

	for (size_t measure = 0; measure < FIRST_FLOW; measure++) {
		uint64_t sum = 0, duration_ms = 0;

		for (size_t i = 0; i < count; i++) {
			if (intervals[i].health.values[measure] == NOT_MEASURED)
				continue;
			sum += intervals[i].health.values[measure] * interval_ms(&intervals[i]);
			duration_ms += interval_ms(&intervals[i]);
		}
		if (duration_ms > 0)
			mean.values[measure] = scale(sum, 1, duration_ms);
	}
	for (size_t i = 1; i < count; i++)
		if (mean.stall_ms == NOT_MEASURED ||
		    (intervals[i].health.stall_ms != NOT_MEASURED &&
		     intervals[i].health.stall_ms > mean.stall_ms))
			mean.stall_ms = intervals[i].health.stall_ms;
	return mean;
}

uint64_t interval_ms(const struct interval *interval)
{
	return interval->end_ms - interval->start_ms;
}

bool interval_is_gap(const struct interval *interval)
{
	return interval->event == EVENT_GAP;
}
