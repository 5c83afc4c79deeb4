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

/* By what they are, and not by the numbers that they happen to have. */
static int compare_listed(const void *left, const void *right)
{
	const struct listed_spot *a = left, *b = right;
	const struct profile *profile = a->profile;
	const struct function *functions = profile->functions;
	const uint32_t *a_callers, *b_callers;
	size_t depth = profile_callers(profile, a->spot, &a_callers);
	int order = compare_functions(&functions[a->spot->function], &functions[b->spot->function]);

	if (order == 0)
		order = compare_labels(profile_labels(profile, a->spot),
				       profile_labels(profile, b->spot));
	if (order == 0)
		order = compare_u64(depth, profile_callers(profile, b->spot, &b_callers));
	for (size_t i = 0; i < depth && order == 0; i++)
		order = compare_functions(&functions[a_callers[i]], &functions[b_callers[i]]);
	return order ? order : compare_spots(a->spot, b->spot);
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
