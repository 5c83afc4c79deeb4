#include "formats/stacks.h"

#include <stdlib.h>

#include "analysis/rank.h"
#include "base/escape.h"
#include "base/memory.h"

static struct frame frame_of(const struct function *function)
{
	return (struct frame){ function->name,
			       function_is_in_module(function) ? function->module : NULL,
			       subsystem_label(function) };
}

size_t frames_of(struct frame *frames, const struct profile *profile, const struct view *view,
		 const struct spot *spot)
{
	const struct function *function = &profile->functions[spot->function];
	const char *subsystem = subsystem_label(function);
	const uint32_t *callers;
	size_t count = 0;

	if (dimensions[view->by].of_labels)
		frames[count++] = (struct frame){ label_of(view->by, profile, spot), NULL, "" };
	if (profile->chains.count == 0 || !shows_calls(profile)) {
		frames[count++] = (struct frame){ subsystem, NULL, subsystem };
		frames[count++] = (struct frame){ module_label(function), NULL, subsystem };
		frames[count++] = (struct frame){ function->name, NULL, subsystem };
		return count;
	}
	for (size_t depth = profile_callers(profile, spot, &callers); depth-- > 0;)
		frames[count++] = frame_of(&profile->functions[callers[depth]]);
	frames[count++] = frame_of(function);
	return count;
}

bool *choose_spots(const struct profile *profile, const struct view *view)
{
	struct view by_function = view_by(view, BY_FUNCTION);
	bool *chosen = allocate(profile->function_count, sizeof *chosen);
	bool *spots = allocate(profile->spot_count, sizeof *spots);
	struct ranking ranking;

	rank(&ranking, profile, &by_function);
	for (size_t i = 0; i < ranking.count && (view->height == USUAL_HEIGHT || i < view->height);
	     i++)
		chosen[ranking.rows[i].function - profile->functions] = true;
	for (size_t i = 0; i < profile->spot_count; i++)
		spots[i] = chosen[profile->spots[i].function] &&
			   view_shows(view, profile, &profile->spots[i]);
	ranking_deinit(&ranking);
	free(chosen);
	return spots;
}

void add_frame(struct text *out, const struct frame *frame)
{
	text_escape(out, frame->name, "\\; ");
	if (frame->module) {
		text_add(out, " [");
		text_escape(out, frame->module, "\\; ");
		text_add_char(out, ']');
	}
}
