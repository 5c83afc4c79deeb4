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
/* The filters that a function decides alone. */
bool view_shows_function(const struct view *view, const struct function *function);
/* The ticks that percentages are of. */
uint64_t view_base(const struct view *view, const struct profile *profile);

#endif
