#include "history/periods.h"

#include <stdlib.h>

#include "base/memory.h"

/* A bar for each pixel of a wide window. */
#define MOST_PERIODS 1500
/* A router with no battery starts in 1970, and a clock is also nudged by a second or two. */
#define LONGEST_TRUE_GAP_MS (UINT64_C(90) * 86400000)
#define NUDGE_MS 2000

struct joining {
	uint64_t longest_ms;
	bool keeps_unusual_apart;
};

static bool is_clock_jump(uint64_t end_ms, uint64_t next_start_ms)
{
	return next_start_ms + NUDGE_MS < end_ms || next_start_ms > end_ms + LONGEST_TRUE_GAP_MS;
}

/* Returns the number of the first interval after the period, or the gap, that starts at `first`. */
static size_t end_of_period(const struct timeline *timeline, size_t first, struct joining joining)
{
	const struct interval *start = &timeline->intervals[first];
	size_t end = first + 1;

	for (; end < timeline->count && !interval_is_gap(start); end++) {
		const struct interval *next = &timeline->intervals[end];

		if (interval_is_gap(next) || is_clock_jump(next[-1].end_ms, next->start_ms) ||
		    next->end_ms - start->start_ms >= joining.longest_ms)
			break;
		if (joining.keeps_unusual_apart &&
		    (next->event != EVENT_NONE || is_unusual(&timeline->normal, &start->health) ||
		     is_unusual(&timeline->normal, &next->health)))
			break;
	}
	return end;
}

static size_t count_periods(const struct timeline *timeline, struct joining joining)
{
	size_t count = 0;

	for (size_t i = 0; i < timeline->count; i = end_of_period(timeline, i, joining))
		count++;
	return count;
}

/* A spike is lost in a mean, so unusual intervals are joined only if there is no other way. */
static struct joining choose_joining(const struct timeline *timeline)
{
	struct joining joining = {
		0, count_periods(timeline, (struct joining){ UINT64_MAX, true }) <= MOST_PERIODS / 2
	};

	while (count_periods(timeline, joining) > MOST_PERIODS &&
	       joining.longest_ms < LONGEST_TRUE_GAP_MS)
		joining.longest_ms += joining.longest_ms / 2 + 1000;
	return joining;
}

static void add_period(struct periods *periods, const struct interval *intervals, size_t count)
{
	struct period period = { intervals[0].start_ms,
				 max_u64(intervals[count - 1].end_ms, intervals[0].start_ms + 1),
				 .health = mean_health(intervals, count) };
	uint64_t before_ms =
		periods->count ? periods->list[periods->count - 1].end_ms : period.start_ms;
	uint64_t duration_ms = period.end_ms - period.start_ms;
	bool has_jumped = is_clock_jump(before_ms, period.start_ms);

	for (size_t i = 0; i < count; i++) {
		period.measured_ms += interval_ms(&intervals[i]);
		portions_add(&period.portions, &intervals[i].portions);
	}
	period.place_ms =
		periods->length_ms + (has_jumped ? duration_ms : less(period.start_ms, before_ms));
	periods->length_ms = period.place_ms + duration_ms;
	periods->has_clock_jump |= has_jumped;
	periods->has_joined |= count > 1;
	periods->list = grow(periods->list, periods->count, sizeof period);
	periods->list[periods->count++] = period;
}

void find_periods(struct periods *periods, const struct timeline *timeline)
{
	struct joining joining = choose_joining(timeline);

	*periods = (struct periods){ 0 };
	for (size_t first = 0, end; first < timeline->count; first = end) {
		end = end_of_period(timeline, first, joining);
		if (!interval_is_gap(&timeline->intervals[first]))
			add_period(periods, &timeline->intervals[first], end - first);
	}
}

void periods_deinit(struct periods *periods)
{
	for (size_t i = 0; i < periods->count; i++)
		free(periods->list[i].portions.list);
	free(periods->list);
}

bool find_periods_of(const struct periods *periods, uint64_t start_ms, uint64_t end_ms,
		     size_t *span)
{
	bool found = false;

	for (size_t i = 0; i < periods->count; i++) {
		const struct period *period = &periods->list[i];
		uint64_t middle = period->start_ms + (period->end_ms - period->start_ms) / 2;

		if ((start_ms <= middle && middle < end_ms) ||
		    (period->start_ms <= start_ms && end_ms <= period->end_ms)) {
			span[0] = found ? span[0] : i;
			span[1] = i;
			found = true;
		} else if (found) {
			break;
		}
	}
	return found;
}
