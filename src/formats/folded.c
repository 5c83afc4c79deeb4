/* Stacks for flamegraph.pl and speedscope. */
#include <stdlib.h>

#include "base/escape.h"
#include "formats/stacks.h"
#include "formats/writers.h"

static void add_name(struct text *out, const char *name)
{
	text_escape(out, name, "\\; ");
}

void add_frame(struct text *out, const struct function *function)
{
	add_name(out, function->name);
	if (function_is_in_module(function)) {
		text_add(out, " [");
		add_name(out, function->module);
		text_add_char(out, ']');
	}
}

static void add_stack(struct text *out, const struct profile *profile, const struct spot *spot)
{
	const struct function *function = &profile->functions[spot->function];
	const uint32_t *callers;

	if (profile->chains.count == 0) {
		add_name(out, subsystem_label(function));
		text_add_char(out, ';');
		add_name(out, module_label(function));
		text_add_char(out, ';');
		add_name(out, function->name);
		return;
	}
	for (size_t depth = profile_callers(profile, spot, &callers); depth-- > 0;) {
		add_frame(out, &profile->functions[callers[depth]]);
		text_add_char(out, ';');
	}
	add_frame(out, function);
}

void fold_stacks(struct tally *stacks, const struct profile *profile, const struct view *view)
{
	struct text stack = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];

		if (view_shows(view, profile, spot)) {
			text_truncate(&stack, 0);
			add_stack(&stack, profile, spot);
			tally_add_string(stacks, text_string(&stack), spot->count);
		}
	}
	text_deinit(&stack);
}

void write_folded(struct text *out, const struct document *document)
{
	struct tally stacks = { 0 };
	struct tally_entry *sorted;

	fold_stacks(&stacks, document->profile, &document->view);
	sorted = tally_sorted(&stacks);
	for (size_t i = 0; i < stacks.count; i++)
		text_printf(out, "%s %" PRIu64 "\n", (const char *)sorted[i].key, sorted[i].count);
	free(sorted);
	tally_deinit(&stacks);
}
