#include "profile/rescale.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/ratio.h"

uint64_t scaler_next(struct scaler *scaler, uint64_t count)
{
	uint64_t done = scale(scaler->before, scaler->multiplier, scaler->divisor);

	scaler->before += count;
	return scale(scaler->before, scaler->multiplier, scaler->divisor) - done;
}

struct listed_spot {
	const struct profile *profile;
	struct spot *spot;
};

static int compare_chains(const struct profile *profile, const struct spot *a, const struct spot *b)
{
	const uint32_t *first, *second;
	size_t depth = profile_callers(profile, a, &first);
	int order = compare_u64(depth, profile_callers(profile, b, &second));

	for (size_t i = 0; i < depth && order == 0; i++)
		order = compare_functions(&profile->functions[first[i]],
					  &profile->functions[second[i]]);
	return order;
}

/* By what they are, and not by the numbers that they happen to have. */
static int compare_listed(const void *left, const void *right)
{
	const struct profile *profile = ((const struct listed_spot *)left)->profile;
	const struct spot *a = ((const struct listed_spot *)left)->spot,
			  *b = ((const struct listed_spot *)right)->spot;
	int order = compare_functions(&profile->functions[a->function],
				      &profile->functions[b->function]);

	if (order == 0)
		order = compare_labels(profile_labels(profile, a), profile_labels(profile, b));
	if (order == 0)
		order = compare_chains(profile, a, b);
	return order ? order : compare_spots(a, b);
}

void profile_rescale(struct profile *profile, uint64_t multiplier, uint64_t divisor)
{
	struct scaler scaler = { .multiplier = multiplier, .divisor = divisor };
	struct listed_spot *list = allocate(profile->spot_count, sizeof *list);

	for (size_t i = 0; i < profile->spot_count; i++)
		list[i] = (struct listed_spot){ profile, &profile->spots[i] };
	sort(list, profile->spot_count, sizeof *list, compare_listed);
	for (size_t i = 0; i < profile->spot_count; i++) {
		struct spot *spot = list[i].spot;
		uint64_t gain = scaler_next(&scaler, spot->count) - spot->count;

		spot->count += gain;
		profile->functions[spot->function].ticks += gain;
		profile->functions[spot->function].shared += spot->shared ? gain : 0;
		profile->total += gain;
	}
	free(list);
}
