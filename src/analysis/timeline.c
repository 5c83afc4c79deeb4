#include "analysis/timeline.h"

#include <stdlib.h>

#include "analysis/subsystems.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "profile/sum.h"
#include "snapshot/log_span.h"

#define TOP_ROWS 3

void timeline_deinit(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->count; i++) {
		free(timeline->intervals[i].top);
		free(timeline->intervals[i].slices);
	}
	free(timeline->intervals);
	tally_deinit(&timeline->subsystems);
	profile_deinit(&timeline->previous);
	*timeline = (struct timeline){ 0 };
}

static void append(struct timeline *timeline, struct interval interval)
{
	timeline->intervals = grow(timeline->intervals, timeline->count, sizeof interval);
	timeline->intervals[timeline->count++] = interval;
}

static bool row_is_idle(const struct row *row, const struct view *view)
{
	return row->function ? function_is_idle(row->function)
			     : view->by == BY_SUBSYSTEM && equal(row->label, SUBSYSTEM_IDLE);
}

static char *describe_top(const struct profile *profile, const struct view *view)
{
	struct text top = { 0 };
	struct ranking ranking;

	rank(&ranking, profile, view);
	for (size_t i = 0, shown = 0; i < ranking.count && shown < TOP_ROWS; i++) {
		const struct row *row = &ranking.rows[i];

		if (row->ticks == 0 || row_is_idle(row, view))
			continue;
		text_add(&top, shown++ ? ", " : "");
		if (row->function)
			add_function_label(&top, row->function);
		else
			text_add(&top, row->label);
		text_printf(&top, " %u%%", percent_of(row->ticks, profile->total));
	}
	ranking_deinit(&ranking);
	return text_release(&top);
}

static void slice_up(struct timeline *timeline, struct interval *interval,
		     const struct profile *profile, const struct view *view)
{
	struct view by_subsystem = { BY_SUBSYSTEM, view->module };
	struct ranking ranking;

	rank(&ranking, profile, &by_subsystem);
	interval->slices = allocate(ranking.count, sizeof *interval->slices);
	for (size_t i = 0; i < ranking.count; i++) {
		const struct row *row = &ranking.rows[i];
		size_t number;

		if (row_is_idle(row, &by_subsystem))
			continue;
		number = tally_add_string(&timeline->subsystems, row->label, row->ticks);
		interval->slices[interval->slice_count++] =
			(struct slice){ tally_string(&timeline->subsystems, number), row->ticks };
		interval->busy += row->ticks;
	}
	ranking_deinit(&ranking);
}

static const char *event_before(const struct timeline *timeline, const struct profile *profile)
{
	const struct profile *previous = &timeline->previous;

	if (timeline->has_previous && !same_boot(previous, profile))
		return "reboot";
	if (warnings_have(&profile->warnings, WARNING_RESET))
		return "reset";
	if (timeline->has_previous && !interval_is_gap(&timeline->intervals[timeline->count - 1]) &&
	    previous->end.uptime_ms != profile->start.uptime_ms)
		return "pause";
	return "";
}

void timeline_add(struct timeline *timeline, const struct profile *profile, const struct view *view)
{
	struct interval interval = { .start_ms = interval_start_ms(profile),
				     .end_ms = profile->end.wall_ms,
				     .ticks = profile->total,
				     .event = event_before(timeline, profile),
				     .top = describe_top(profile, view) };

	slice_up(timeline, &interval, profile, view);
	append(timeline, interval);
	timeline->previous.facts = profile->facts;
	timeline->previous.end = profile->end;
	timeline->has_previous = true;
}

void timeline_add_gap(struct timeline *timeline, const char *problem)
{
	append(timeline, (struct interval){ .event = "gap", .top = copy_string(problem) });
}

bool interval_is_gap(const struct interval *interval)
{
	return equal(interval->event, "gap");
}
