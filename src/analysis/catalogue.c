#include "analysis/catalogue.h"

#include <stdlib.h>

#include "analysis/callers.h"
#include "analysis/roles.h"
#include "base/memory.h"
#include "profile/thin.h"

void catalogue_deinit(struct catalogue *catalogue)
{
	tally_deinit(&catalogue->strings);
	tally_deinit(&catalogue->functions);
	tally_deinit(&catalogue->stacks);
	tally_deinit(&catalogue->kinds);
}

static uint32_t list_string(struct catalogue *catalogue, const char *string)
{
	return (uint32_t)tally_add_string(&catalogue->strings, string, 0);
}

static uint32_t list_key(struct tally *tally, const void *key, size_t size)
{
	return (uint32_t)tally_add(tally, key, size, 0);
}

static uint32_t list_function(struct catalogue *catalogue, const struct function *function,
			      const struct view *view)
{
	enum entry entry = entry_through(function);
	struct listed_function listed = { .is_idle = function_is_idle(function),
					  .is_shown = view_shows_function(view, function) };
	struct text title = { 0 };

	add_function_label(&title, function);
	listed.title = list_string(catalogue, text_string(&title));
	listed.module = list_string(catalogue, module_label(function));
	listed.subsystem = list_string(catalogue, subsystem_label(function));
	listed.entry = list_string(catalogue, entry == ENTRY_OTHER ? "" : entry_names[entry]);
	text_deinit(&title);
	return list_key(&catalogue->functions, &listed, sizeof listed);
}

/* `numbers` has the catalogue's for each of the profile's functions. */
static struct listed_stack list_stack(struct catalogue *catalogue, const struct profile *profile,
				      const struct spot *spot, const uint32_t *numbers)
{
	struct listed_stack stack = { 0 };
	const uint32_t *callers;

	for (size_t depth = profile_callers(profile, spot, &callers); depth-- > 0;) {
		stack.function = numbers[callers[depth]];
		stack.callers = 1 + list_key(&catalogue->stacks, &stack, sizeof stack);
	}
	stack.function = numbers[spot->function];
	return stack;
}

static int compare_kinds(const void *left, const void *right)
{
	const struct portion *a = left, *b = right;

	return compare_u64(a->kind, b->kind);
}

static void join_equal_kinds(struct portions *portions)
{
	struct portion *all = portions->list;
	size_t count = portions->count;

	sort(all, count, sizeof *all, compare_kinds);
	*portions = (struct portions){ 0 };
	for (size_t i = 0; i < count; i++) {
		if (i == 0 || all[i].kind != all[i - 1].kind) {
			portions->list = grow(portions->list, portions->count, sizeof *all);
			portions->list[portions->count++] = (struct portion){ all[i].kind, 0 };
		}
		portions->list[portions->count - 1].ticks += all[i].ticks;
	}
	free(all);
}

static int compare_pointed_functions(const void *left, const void *right)
{
	return compare_functions(*(const struct function *const *)left,
				 *(const struct function *const *)right);
}

/*
 * Gives the catalogue's number for each of the profile's functions. Listing goes by name, and
 * not in the profile's order, so that a snapshot gives the same page as what it was saved from.
 */
static uint32_t *list_functions(struct catalogue *catalogue, const struct profile *profile,
				const struct view *view)
{
	size_t count = profile->function_count;
	const struct function **by_name = allocate(count, sizeof(const struct function *));
	uint32_t *numbers = allocate(count, sizeof *numbers);

	for (size_t i = 0; i < count; i++)
		by_name[i] = &profile->functions[i];
	sort(by_name, count, sizeof(const struct function *), compare_pointed_functions);
	for (size_t i = 0; i < count; i++)
		numbers[by_name[i] - profile->functions] =
			list_function(catalogue, by_name[i], view);
	free(by_name);
	return numbers;
}

struct numbered_spot {
	uint32_t function; /* in the catalogue */
	const struct spot *spot;
};

static int compare_numbered_spots(const void *left, const void *right)
{
	const struct numbered_spot *a = left, *b = right;

	return a->function != b->function ? compare_u64(a->function, b->function)
					  : compare_spots(a->spot, b->spot);
}

static uint32_t list_kind(struct catalogue *catalogue, const struct profile *profile,
			  const struct spot *spot, const uint32_t *numbers, const struct view *view)
{
	struct listed_kind kind = { list_stack(catalogue, profile, spot, numbers),
				    .is_taken = view_takes_sample(view, profile, spot) };

	for (enum dimension_id id = 0; id < DIMENSION_COUNT; id++)
		if (dimensions[id].of_labels)
			kind.labels[id] = list_string(catalogue, label_of(id, profile, spot));
	return list_key(&catalogue->kinds, &kind, sizeof kind);
}

struct portions catalogue_add(struct catalogue *catalogue, const struct profile *profile,
			      const struct view *view)
{
	size_t count = profile->spot_count;
	struct portions portions = { allocate(count, sizeof *portions.list), count };
	struct numbered_spot *spots = allocate(count, sizeof *spots);
	struct view with_idle = *view;
	uint32_t *numbers;

	with_idle.leaves_out_idle = false;
	numbers = list_functions(catalogue, profile, &with_idle);
	for (size_t i = 0; i < count; i++)
		spots[i] = (struct numbered_spot){ numbers[profile->spots[i].function],
						   &profile->spots[i] };
	sort(spots, count, sizeof *spots, compare_numbered_spots);
	for (size_t i = 0; i < count; i++)
		portions.list[i] = (struct portion){ list_kind(catalogue, profile, spots[i].spot,
							       numbers, &with_idle),
						     spots[i].spot->count };
	free(spots);
	free(numbers);
	join_equal_kinds(&portions);
	return portions;
}

void portions_add(struct portions *sum, const struct portions *more)
{
	for (size_t i = 0; i < more->count; i++) {
		sum->list = grow(sum->list, sum->count, sizeof *sum->list);
		sum->list[sum->count++] = more->list[i];
	}
	join_equal_kinds(sum);
}

void thin_for_catalogue(struct catalogue *catalogue, struct profile *profile,
			const struct view *view, size_t most_spots)
{
	unsigned sacrifices = GIVES_UP_CALLERS | GIVES_UP_NAME;

	if (profile->facts.has_only_charges)
		profile_forget_chains(profile);

	sacrifices |= view_uses(view, BY_PROCESS) ? 0 : GIVES_UP_PROCESS;
	sacrifices |= view_uses(view, BY_CPU) ? 0 : GIVES_UP_CPU;
	if (profile_thin(profile,
			 (struct budget){ most_spots, .always = GIVES_UP_OFFSET,
					  .in_turn = { (uint8_t)sacrifices }, .safe_part = 10 }) &
	    sacrifices)
		catalogue->has_coarsened = true;
}
