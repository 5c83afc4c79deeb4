#include "analysis/view.h"

#include "analysis/roles.h"

struct view view_by(const struct view *view, enum dimension_id by)
{
	struct view other = *view;

	other.by = by;
	return other;
}

bool view_shows_function(const struct view *view, const struct function *function)
{
	for (size_t id = 0; id < DIMENSION_COUNT; id++)
		if (view->filters[id] &&
		    !dimensions[id].matches(view->filters[id],
					    dimensions[id].of_function(function)))
			return false;
	return !view->leaves_out_idle || !function_is_idle(function);
}

bool view_shows(const struct view *view, const struct profile *profile, const struct spot *spot)
{
	return view_shows_function(view, &profile->functions[spot->function]);
}

uint64_t view_base(const struct view *view, const struct profile *profile)
{
	return view->leaves_out_idle ? busy_ticks(profile) : profile->total;
}
