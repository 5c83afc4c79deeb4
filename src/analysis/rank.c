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

/* By number and not by name, so that static functions of one name stay apart. */
static struct row *function_row(struct aggregator *aggregator, const struct profile *profile,
				uint32_t function)
{
	struct ranking *ranking = aggregator->ranking;
	uint32_t *number = &aggregator->row_of_function[function];

	if (*number > 0)
		return &ranking->rows[*number - 1];
	*number = (uint32_t)ranking->count + 1;
	return append_row(ranking, profile->functions[function].name,
			  &profile->functions[function]);
}

static struct row *label_row(struct aggregator *aggregator, const char *label)
{
	struct ranking *ranking = aggregator->ranking;
	size_t number = tally_add_string(&aggregator->labels, label, 0);

	return number < ranking->count ? &ranking->rows[number] : append_row(ranking, label, NULL);
}

static void add_spot(struct aggregator *aggregator, const struct profile *profile,
		     enum dimension_id by, const struct spot *spot)
{
	struct row *row = by == BY_FUNCTION ? function_row(aggregator, profile, spot->function)
					    : label_row(aggregator, label_of(by, profile, spot));

	row->ticks += spot->count;
	row->shared += spot->shared ? spot->count : 0;
	aggregator->ranking->ticks += spot->count;
}

static void add_callers(struct aggregator *aggregator, const struct profile *profile,
			const struct view *view, const struct spot *spot)
{
	const uint32_t *callers;

	for (size_t depth = profile_callers(profile, spot, &callers); depth-- > 0;)
		if (!aggregator->row_of_function[callers[depth]] &&
		    !function_is_nameless(&profile->functions[callers[depth]]) &&
		    view_shows_function(view, &profile->functions[callers[depth]]))
			function_row(aggregator, profile, callers[depth]);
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
		if (view->by == BY_FUNCTION && view_takes_sample(view, profile, spot))
			add_callers(&aggregator, profile, view, spot);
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
