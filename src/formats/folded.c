/* Stacks for flamegraph.pl and speedscope. */
#include <stdlib.h>

#include "base/memory.h"
#include "formats/formats.h"
#include "formats/stacks.h"

static void fold_stacks(struct tally *stacks, const struct profile *profile,
			const struct view *view)
{
	struct frame frames[MOST_FRAMES];
	struct text stack = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];

		if (!view_shows(view, profile, spot))
			continue;
		text_truncate(&stack, 0);
		for (size_t j = 0, count = frames_of(frames, profile, view, spot); j < count; j++) {
			text_add(&stack, j ? ";" : "");
			add_frame(&stack, &frames[j]);
		}
		tally_add_string(stacks, text_string(&stack), spot->count);
	}
	text_deinit(&stack);
}

void write_folded(struct text *out, const struct document *document)
{
	struct tally stacks = { 0 };
	struct tally_entry *sorted;
	size_t shown;

	fold_stacks(&stacks, document->profile, &document->view);
	sorted = tally_sorted(&stacks);
	shown = document_limit(document, stacks.count, ALL_ROWS);
	if (shown < stacks.count)
		sort(sorted, stacks.count, sizeof *sorted, compare_tally_counts);
	for (size_t i = 0; i < shown; i++)
		text_printf(out, "%s %" PRIu64 "\n", (const char *)sorted[i].key, sorted[i].count);
	free(sorted);
	tally_deinit(&stacks);
}
