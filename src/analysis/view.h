/*
 * Which samples to show, and how. It is a plain value, so a command may change it between frames.
 * A zeroed struct shows every function, by its ticks.
 */
#ifndef KTICKS_ANALYSIS_VIEW_H
#define KTICKS_ANALYSIS_VIEW_H

#include "analysis/dimensions.h"

enum order { MOST_TICKS_FIRST, BY_LABEL };

#define USUAL_HEIGHT 0
#define ALL_ROWS SIZE_MAX

struct view {
	enum dimension_id by;
	const char *filters[DIMENSION_COUNT]; /* what each must match, or NULL; borrowed */
	bool leaves_out_idle;
	enum order order;
	size_t height; /* in rows, or USUAL_HEIGHT, or ALL_ROWS */
};

/* The same filters, with another grouping. */
struct view view_by(const struct view *view, enum dimension_id by);

bool view_shows(const struct view *view, const struct profile *profile, const struct spot *spot);
/*
 * Its two halves. Filters on functions choose rows, and leave the totals of callers alone. Filters
 * on labels choose samples, whatever function they are in.
 */
bool view_shows_function(const struct view *view, const struct function *function);
bool view_takes_sample(const struct view *view, const struct profile *profile,
		       const struct spot *spot);

/* Whether it groups or filters by that dimension. */
static inline bool view_uses(const struct view *view, enum dimension_id id)
{
	return view->by == id || view->filters[id];
}

bool view_is_filtered(const struct view *view);
/* What a source must give for it, as abilities. */
unsigned view_needs(const struct view *view);
bool view_needs_context(const struct view *view);
/* The ticks that it shows. */
uint64_t view_ticks(const struct view *view, const struct profile *profile);
/* The ticks that percentages are of. */
uint64_t view_base(const struct view *view, const struct profile *profile);

#endif
