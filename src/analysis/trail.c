#include "analysis/trail.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/parse.h"

static void add_stop(struct trail *trail, struct view view, struct function function)
{
	trail->stops = grow(trail->stops, trail->count, sizeof *trail->stops);
	trail->stops[trail->count++] = (struct stop){ view, "", .function = function };
}

void trail_init(struct trail *trail, const struct view *view)
{
	*trail = (struct trail){ 0 };
	add_stop(trail, *view, (struct function){ 0 });
}

void trail_deinit(struct trail *trail)
{
	free(trail->stops);
	tally_deinit(&trail->strings);
}

static bool title_contains(const struct row *row, const char *wanted)
{
	char *title = row_title(row);
	bool found = false;

	for (const char *rest = title; !found && *rest; rest++)
		found = strncasecmp(rest, wanted, strlen(wanted)) == 0;
	free(title);
	return found;
}

static bool has_title(const struct row *row, const char *wanted)
{
	char *title = row_title(row);
	bool is_same = equal(title, wanted);

	free(title);
	return is_same;
}

/* Static functions may share a title, so a cursor that is on one stays there. */
static void place_cursor(struct stop *stop, const struct ranking *ranking)
{
	if (stop->cursor >= ranking->count)
		stop->cursor = ranking->count ? ranking->count - 1 : 0;
	for (size_t i = 0; stop->selected && i < ranking->count; i++) {
		size_t row = (stop->cursor + i) % ranking->count;

		if (has_title(&ranking->rows[row], stop->selected)) {
			stop->cursor = row;
			return;
		}
	}
}

size_t trail_rank(struct ranking *ranking, struct trail *trail, const struct profile *profile)
{
	struct stop *stop = trail_end(trail);
	size_t all = 0, kept = 0;

	rank(ranking, profile, &stop->view);
	ranking->ticks = 0;
	for (size_t i = 0; i < ranking->count; i++) {
		const struct row *row = &ranking->rows[i];

		if (row->ticks == 0 && !trail->lists_callers)
			continue;
		all++;
		if (!stop->search[0] || title_contains(row, stop->search)) {
			ranking->ticks += row->ticks;
			ranking->rows[kept++] = *row;
		}
	}
	ranking->count = kept;
	place_cursor(stop, ranking);
	return all;
}

static void select_row(struct trail *trail, const struct row *row)
{
	char *title = row_title(row);

	trail_end(trail)->selected = tally_intern(&trail->strings, title);
	free(title);
}

void trail_move(struct trail *trail, const struct profile *profile, int64_t rows)
{
	struct stop *stop = trail_end(trail);
	struct ranking ranking;

	trail_rank(&ranking, trail, profile);
	if (ranking.count > 0) {
		int64_t row = (int64_t)stop->cursor + rows;

		stop->cursor = row < 0 ? 0 : (size_t)min_u64((uint64_t)row, ranking.count - 1);
		select_row(trail, &ranking.rows[stop->cursor]);
	}
	ranking_deinit(&ranking);
}

static void start_from_top(struct stop *stop)
{
	stop->selected = NULL;
	stop->cursor = stop->first = 0;
}

void trail_regroup(struct trail *trail, const struct profile *profile)
{
	struct stop *stop = trail_end(trail);

	do
		stop->view.by = (enum dimension_id)((stop->view.by + 1) % DIMENSION_COUNT);
	while (dimensions[stop->view.by].of_labels &&
	       !source_can(profile->facts.source, GIVES_LABEL(dimensions[stop->view.by].label)));
	stop->search = "";
	start_from_top(stop);
}

void trail_toggle_idle(struct trail *trail)
{
	for (size_t i = 0; i < trail->count; i++)
		trail->stops[i].view.leaves_out_idle = !trail->stops[i].view.leaves_out_idle;
}

void trail_search(struct trail *trail, const char *typed)
{
	char *copy = copy_string(typed), *start = skip_blanks(copy);

	for (size_t length = strlen(start); length > 0 && is_blank(start[length - 1]);)
		start[--length] = '\0';
	trail_end(trail)->search = tally_intern(&trail->strings, start);
	start_from_top(trail_end(trail));
	free(copy);
}

/* The stop outlasts the profile, so it has its own copies of the names. */
static void open_row(struct trail *trail, const struct row *row)
{
	struct view view = trail_end(trail)->view;
	struct function function = { 0 };

	select_row(trail, row);
	if (row->function) {
		function.name = tally_intern(&trail->strings, row->function->name);
		function.module = tally_intern(&trail->strings, row->function->module);
		function.address = row->function->address;
	} else {
		view.filters[view.by] = tally_intern(&trail->strings, row->label);
	}
	add_stop(trail, view_by(&view, BY_FUNCTION), function);
}

void trail_open(struct trail *trail, const struct profile *profile)
{
	struct ranking ranking;

	trail_rank(&ranking, trail, profile);
	if (ranking.count > 0)
		open_row(trail, &ranking.rows[trail_end(trail)->cursor]);
	ranking_deinit(&ranking);
}

void trail_go_back(struct trail *trail)
{
	if (trail_end(trail)->search[0])
		trail_end(trail)->search = "";
	else if (trail->count > 1)
		trail->count--;
}
