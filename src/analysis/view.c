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
		if (view->filters[id] && dimensions[id].of_function &&
		    !dimensions[id].matches(view->filters[id],
					    dimensions[id].of_function(function)))
			return false;
	return !view->leaves_out_idle || !function_is_idle(function);
}

bool view_takes_sample(const struct view *view, const struct profile *profile,
		       const struct spot *spot)
{
	for (enum dimension_id id = 0; id < DIMENSION_COUNT; id++)
		if (view->filters[id] && dimensions[id].of_labels &&
		    !dimensions[id].matches(view->filters[id], label_of(id, profile, spot)))
			return false;
	return !view->leaves_out_idle || !function_is_idle(&profile->functions[spot->function]);
}

bool view_shows(const struct view *view, const struct profile *profile, const struct spot *spot)
{
	return view_shows_function(view, &profile->functions[spot->function]) &&
	       view_takes_sample(view, profile, spot);
}

bool view_is_filtered(const struct view *view)
{
	for (size_t id = 0; id < DIMENSION_COUNT; id++)
		if (view->filters[id])
			return true;
	return false;
}

unsigned view_needs(const struct view *view)
{
	unsigned abilities = 0;

	for (enum dimension_id id = 0; id < DIMENSION_COUNT; id++)
		if (view_uses(view, id) && dimensions[id].of_labels)
			abilities |= GIVES_LABEL(dimensions[id].label);
	return abilities;
}

bool view_needs_context(const struct view *view)
{
	for (enum dimension_id id = 0; id < DIMENSION_COUNT; id++)
		if (view_uses(view, id) && dimensions[id].needs_context)
			return true;
	return false;
}

uint64_t view_ticks(const struct view *view, const struct profile *profile)
{
	uint64_t ticks = 0;

	for (size_t i = 0; i < profile->spot_count; i++)
		ticks +=
			view_shows(view, profile, &profile->spots[i]) ? profile->spots[i].count : 0;
	return ticks;
}

uint64_t view_base(const struct view *view, const struct profile *profile)
{
	return view->leaves_out_idle ? busy_ticks(profile) : profile->total;
}
