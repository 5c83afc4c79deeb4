#include "profile/rewrite.h"

static struct spot stay(struct profile *profile, const struct function *function, uint64_t offset,
			const void *context)
{
	(void)context;
	return (struct spot){ offset, .function = profile_add_function(profile, function) };
}

static void put_back(struct profile *profile, const struct profile *old, struct spot spot,
		     new_place *move, const void *context)
{
	new_place *place_of = spot.lost_offset ? stay : move;
	struct spot place = place_of(profile, &old->functions[spot.function], spot.offset, context);
	uint32_t moved[MAX_CHAIN_DEPTH];
	const uint32_t *callers;
	size_t depth = profile_callers(old, &spot, &callers);

	for (size_t i = 0; i < depth; i++)
		moved[i] = move(profile, &old->functions[callers[i]], 0, context).function;
	spot.function = place.function;
	spot.offset = place.offset;
	spot.shared |= place.shared;
	spot.chain = profile_add_chain(profile, moved, depth);
	profile_add_spot(profile, spot);
}

void profile_rewrite(struct profile *profile, new_place *move, const void *context)
{
	/* It borrows the strings of its functions. */
	struct profile old = { .functions = profile->functions,
			       .spots = profile->spots,
			       .chains = profile->chains };
	size_t count = profile->spot_count;

	tally_deinit(&profile->function_keys);
	profile->functions = NULL;
	profile->spots = NULL;
	profile->total = profile->function_count = profile->spot_count = 0;
	profile->chains = (struct tally){ 0 };
	for (size_t i = 0; i < count; i++)
		if (old.spots[i].count > 0)
			put_back(profile, &old, old.spots[i], move ? move : stay, context);
	profile_deinit(&old);
	profile_tidy(profile);
}
