#include "profile/rewrite.h"

#include "base/limits.h"

struct rewriting {
	struct profile *profile;
	struct profile old; /* only the functions, spots and chains; it borrows their strings */
	new_place *move;
	const void *context;
};

static struct spot place_of(const struct rewriting *rewriting, uint32_t number, uint64_t offset,
			    bool may_move)
{
	const struct function *function = &rewriting->old.functions[number];

	if (may_move && rewriting->move)
		return rewriting->move(rewriting->profile, function, offset, rewriting->context);
	return (struct spot){ .function = profile_add_function(rewriting->profile, function),
			      .offset = offset };
}

static void put_back(const struct rewriting *rewriting, struct spot spot)
{
	struct spot place = place_of(rewriting, spot.function, spot.offset, !spot.lost_offset);
	uint32_t moved[MAX_CHAIN_DEPTH];
	const uint32_t *callers;
	size_t depth = profile_callers(&rewriting->old, &spot, &callers);

	for (size_t i = 0; i < depth; i++)
		moved[i] = place_of(rewriting, callers[i], 0, true).function;
	spot.function = place.function;
	spot.offset = place.offset;
	spot.shared |= place.shared;
	spot.chain = profile_add_chain(rewriting->profile, moved, depth);
	profile_add_spot(rewriting->profile, spot);
}

void profile_rewrite(struct profile *profile, new_place *move, const void *context)
{
	struct rewriting rewriting = { profile,
				       { .functions = profile->functions,
					 .spots = profile->spots,
					 .spot_count = profile->spot_count,
					 .chains = profile->chains,
					 .function_keys = profile->function_keys },
				       move,
				       context };

	profile->functions = NULL;
	profile->spots = NULL;
	profile->function_count = profile->spot_count = 0;
	profile->total = 0;
	profile->chains = profile->function_keys = (struct tally){ 0 };
	for (size_t i = 0; i < rewriting.old.spot_count; i++)
		if (rewriting.old.spots[i].count > 0)
			put_back(&rewriting, rewriting.old.spots[i]);
	profile_deinit(&rewriting.old);
	profile_tidy(profile);
}
