#include "analysis/rank.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct aggregator {
	struct ranking *ranking;
	struct tally labels;       /* numbered as the rows */
	uint32_t *row_of_function; /* a row's number plus one, or 0 */
};

static struct row *append_row(struct ranking *ranking, const char *label,
			      const struct function *function)
{
	ranking->rows = grow(ranking->rows, ranking->count, sizeof *ranking->rows);
	ranking->rows[ranking->count] = (struct row){ .label = label, .function = function };
	return &ranking->rows[ranking->count++];
}

static struct row *label_row(struct aggregator *aggregator, const char *label)
{
	struct ranking *ranking = aggregator->ranking;
	size_t number = tally_add_string(&aggregator->labels, label, 0);

	return number < ranking->count ? &ranking->rows[number] : append_row(ranking, label, NULL);
}

static struct row *row_of(struct aggregator *aggregator, const struct profile *profile,
			  enum dimension_id by, uint32_t function)
{
	uint32_t *number = &aggregator->row_of_function[function];
	struct ranking *ranking = aggregator->ranking;
	const struct function *own = &profile->functions[function];
	struct row *row;

	if (*number > 0)
		return &ranking->rows[*number - 1];
	/* Functions go by number and not by name, so that static ones of one name stay apart. */
	row = by == BY_FUNCTION ? append_row(ranking, own->name, own)
				: label_row(aggregator, dimensions[by].of_function(own));
	*number = (uint32_t)(row - ranking->rows) + 1;
	return row;
}

static void add_spot(struct aggregator *aggregator, const struct profile *profile,
		     enum dimension_id by, const struct spot *spot)
{
	struct row *row = dimensions[by].of_function
				  ? row_of(aggregator, profile, by, spot->function)
				  : label_row(aggregator, label_of(by, profile, spot));

	row->ticks += spot->count;
	row->shared += spot->shared ? spot->count : 0;
	aggregator->ranking->ticks += spot->count;
}

/* Once for each row, however often it is in the chain. */
static void add_to_totals(struct aggregator *aggregator, const struct profile *profile,
			  const struct view *view, size_t number)
{
	const struct spot *spot = &profile->spots[number];
	const uint32_t *callers;
	size_t depth = profile_callers(profile, spot, &callers);

	for (size_t i = 0; i <= depth; i++) {
		uint32_t function = i < depth ? callers[i] : spot->function;
		const struct function *frame = &profile->functions[function];
		struct row *row;

		if (!view_shows_function(view, frame) ||
		    (view->by == BY_FUNCTION && frame->ticks == 0 && function_is_nameless(frame)))
			continue;
		row = row_of(aggregator, profile, view->by, function);
		row->total += row->counted_spot == number + 1 ? 0 : spot->count;
		row->counted_spot = number + 1;
	}
}

static int compare_titles(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return a->function ? compare_functions(a->function, b->function)
			   : strcmp(a->label, b->label);
}

static int compare_ticks(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return a->ticks != b->ticks ? compare_u64(b->ticks, a->ticks) : compare_titles(a, b);
}

void rank(struct ranking *ranking, const struct profile *profile, const struct view *view)
{
	struct aggregator aggregator = { .ranking = ranking };

	*ranking = (struct ranking){ .base = view_base(view, profile) };
	aggregator.row_of_function = allocate(profile->function_count, sizeof(uint32_t));
	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];

		if (view_shows(view, profile, spot))
			add_spot(&aggregator, profile, view->by, spot);
		if (IS_FULL_BUILD && dimensions[view->by].of_function && shows_calls(profile) &&
		    view_takes_sample(view, profile, spot))
			add_to_totals(&aggregator, profile, view, i);
	}
	for (size_t i = 0;
	     view->by == BY_FUNCTION && !view_needs(view) && i < profile->function_count; i++) {
		const struct function *function = &profile->functions[i];

		if (function->listed_total && view_shows_function(view, function))
			row_of(&aggregator, profile, BY_FUNCTION, (uint32_t)i)->total =
				function->listed_total;
	}
	sort(ranking->rows, ranking->count, sizeof *ranking->rows,
	     view->order == BY_LABEL ? compare_titles : compare_ticks);
	tally_deinit(&aggregator.labels);
	free(aggregator.row_of_function);
}

void ranking_deinit(struct ranking *ranking)
{
	free(ranking->rows);
	*ranking = (struct ranking){ 0 };
}

char *row_title(const struct row *row)
{
	struct text title = { 0 };

	if (row->function)
		add_function_label(&title, row->function);
	else
		text_add(&title, row->label);
	return text_release(&title);
}
