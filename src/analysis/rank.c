#include "analysis/rank.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "symbols/naming.h"

const char *const grouping_names[GROUPING_COUNT] = { "function", "module", "subsystem" };

bool view_shows(const struct view *view, const struct function *function)
{
	return !view->module || same_module_name(view->module, function->module);
}

const char *group_label(const struct function *function, enum grouping by)
{
	if (by == BY_FUNCTION || function_is_outside(function))
		return function->name;
	return by == BY_MODULE ? function->module : function->subsystem;
}

void add_function_label(struct text *text, const struct function *function)
{
	text_add(text, function->name);
	if (function_is_in_module(function))
		text_printf(text, " [%s]", function->module);
}

char *function_label(const struct function *function)
{
	struct text label = { 0 };

	add_function_label(&label, function);
	return text_release(&label);
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	if (a->ticks != b->ticks)
		return compare_u64(b->ticks, a->ticks);
	return a->function ? compare_functions(a->function, b->function)
			   : strcmp(a->label, b->label);
}

void rank(struct ranking *ranking, const struct profile *profile, const struct view *view)
{
	bool lists_callers = profile->chains.count > 0 && view->by == BY_FUNCTION;
	struct tally groups = { 0 };

	*ranking =
		(struct ranking){ .rows = allocate(profile->function_count, sizeof(struct row)) };
	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = &profile->functions[i];
		const char *label = group_label(function, view->by);
		struct row *row = &ranking->rows[ranking->count];

		if ((function->ticks == 0 && !lists_callers) || !view_shows(view, function))
			continue;
		if (view->by == BY_FUNCTION)
			row->function = function;
		else
			row = &ranking->rows[tally_add_string(&groups, label, 0)];
		ranking->count += row->label == NULL;
		row->label = label;
		row->ticks += function->ticks;
		row->shared += function->shared;
		ranking->ticks += function->ticks;
	}
	sort(ranking->rows, ranking->count, sizeof *ranking->rows, compare_rows);
	tally_deinit(&groups);
}

void ranking_deinit(struct ranking *ranking)
{
	free(ranking->rows);
	*ranking = (struct ranking){ 0 };
}
