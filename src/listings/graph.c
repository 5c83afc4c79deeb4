/* The call graphs that perf report prints under its rows. */
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "listings/parsers.h"

#define INHERITED UINT64_MAX
/* Of printed shares, in thousandths of a percent. */
#define ROUNDING 25

/* A function in a row's graph. */
struct branch {
	const char *name;
	size_t row, parent; /* the parent is a number plus one, or 0 */
	size_t column;      /* of its mark in the line */
	uint64_t stated;    /* its share as printed, or INHERITED where it has its parent's */
	uint64_t share, own_share; /* of the whole listing: with and without its branches */
	bool may_have_sibling;
	bool is_cut_off; /* its last branch says that more follow */
};

/* It follows the last branch of its row, unless it stands in the column of an earlier one. */
static size_t find_parent(const struct branch *branches, size_t count, const struct branch *next)
{
	size_t last = count > 0 && branches[count - 1].row == next->row ? count : 0;

	for (size_t at = last; at > 0; at = branches[at - 1].parent)
		if (branches[at - 1].may_have_sibling && branches[at - 1].column == next->column)
			return branches[at - 1].parent;
	return last;
}

/* "|--12.5%--NAME", or without the bar if it is the last; "- 12.5% NAME" on the screen; "---NAME";
 * or "NAME". */
bool graphs_take_line(struct listing *listing, const char *line)
{
	const char *mark = line + strspn(line, "> \t|"), *rest = mark + strspn(mark, "-+ "), *after;
	struct branch branch = { .row = listing->count - 1, .stated = INHERITED };
	struct tally *names = &listing->branch_names;
	bool is_drawn = starts_with(mark, "--");
	size_t length;

	branch.column = (size_t)((is_drawn ? mark : rest) - line);
	if (starts_with_share(rest)) {
		branch.may_have_sibling = !is_drawn || (mark > line && mark[-1] == '|');
		branch.stated = share_at(rest);
		rest = after_share(rest);
	}
	length = strcspn(rest, " \t");
	after = rest + length + strspn(rest + length, " \t");
	if (length == 0 || (*after && *after != '(' && branch.stated == INHERITED) ||
	    *rest == '#' || rest[length - 1] == ':')
		return *mark == '\0';
	branch.parent = find_parent(listing->branches, listing->branch_count, &branch);
	/* A bare word, such as a prompt, starts no graph. */
	if (!branch.parent && rest == mark && branch.stated == INHERITED)
		return false;
	branch.name = tally_string(names, tally_add(names, rest, length, 0));
	if (branch.parent)
		listing->branches[branch.parent - 1].is_cut_off =
			branch.may_have_sibling && is_drawn;
	listing->branches = grow(listing->branches, listing->branch_count, sizeof branch);
	listing->branches[listing->branch_count++] = branch;
	return true;
}

/* Works out the shares as if they were printed of the whole, or of each parent. False if some
 * branches outweigh their parent, so that this cannot be how they were printed. */
static bool weigh(struct listing *listing, bool is_of_parent)
{
	struct branch *branches = listing->branches;
	bool fits = true;

	for (size_t i = 0; i < listing->branch_count; i++) {
		struct branch *branch = &branches[i];
		struct branch *parent = branch->parent ? &branches[branch->parent - 1] : NULL;
		uint64_t whole = parent ? parent->share : listing->rows[branch->row].order;
		uint64_t room = parent ? parent->own_share : whole, share = whole;

		if (branch->stated != INHERITED)
			share = is_of_parent ? scale(whole, branch->stated, ALL_SHARES)
					     : branch->stated;
		fits &= share <= room + ROUNDING;
		branch->own_share = branch->share = min_u64(share, room);
		if (parent)
			parent->own_share -= branch->share;
	}
	return fits;
}

/* Whether callers seem to come before what they call. */
static bool do_callers_lead(const struct listing *listing)
{
	int votes = 0;

	for (size_t i = 0; i < listing->branch_count; i++) {
		const struct branch *branch = &listing->branches[i];
		bool is_leaf = i + 1 == listing->branch_count || branch[1].parent != i + 1;

		if (is_outermost(branch->name))
			votes += !branch->parent - is_leaf;
	}
	return votes ? votes > 0 : listing->has_children;
}

/* A graph gives only names. A row of that name knows the module. */
static uint32_t function_called(struct profile *profile, const struct tally *known,
				const char *name)
{
	size_t number = tally_find_string(known, name);

	return number == NOT_FOUND ? add_listed_function(profile, name, NULL, false)
				   : (uint32_t)*tally_count(known, number);
}

/*
 * The ticks of a branch, as a spot. Under a row of its own count, every path starts or ends with
 * the row's function. With Children, paths go on to the functions that it calls.
 */
static struct spot spot_of_branch(struct listing *listing, const struct tally *known, size_t number,
				  bool callers_lead)
{
	const struct branch *branches = listing->branches;
	const struct row *row = &listing->rows[branches[number].row];
	const char *names[MAX_CHAIN_DEPTH - 1]; /* from the branch back to its root */
	uint32_t frames[MAX_CHAIN_DEPTH] = { row->function }, chain;
	size_t count = 0, depth = 0;

	/* perf writes what it leaves out as [...], and what it cannot name as a number. */
	for (size_t at = number + 1; at > 0 && count < COUNT_OF(names);
	     at = branches[at - 1].parent)
		if (!strchr("[0", branches[at - 1].name[0]))
			names[count++] = branches[at - 1].name;
	for (size_t i = 0; i < count; i++) {
		const char *name = names[callers_lead ? i : count - 1 - i];
		uint32_t function = function_called(&listing->profile, known, name);

		if (i == 0 && !listing->has_children && function != row->function) {
			/* The way to it was too small to be shown. */
			if (callers_lead)
				break;
			depth++;
		}
		frames[depth++] = function;
	}
	chain = profile_add_chain(&listing->profile, frames + 1, depth - (depth > 0));
	return (struct spot){ .function = frames[0], .chain = chain, .labels = row->labels };
}

/*
 * A function gets no more than its row's count. The graphs of Children overlap, so one that has no
 * row gets its ticks from the first that shows it.
 */
void graphs_add_paths(struct listing *listing, uint64_t whole)
{
	bool callers_lead = do_callers_lead(listing);
	struct tally known = { 0 }, owners = { 0 };
	uint64_t spare = whole; /* for those without a row */

	if (!weigh(listing, false))
		weigh(listing, true);
	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = &listing->rows[i];
		const char *name = listing->profile.functions[row->function].name;
		const uint32_t key[] = { row->function, row->labels };

		spare = less(spare, row->count);
		if (tally_find_string(&known, name) == NOT_FOUND)
			tally_add_string(&known, name, row->function);
		if (tally_find(&owners, key, sizeof key) == NOT_FOUND)
			tally_add(&owners, key, sizeof key, i);
	}
	for (size_t i = 0, with_rows = owners.count; i < listing->branch_count; i++) {
		const struct branch *branch = &listing->branches[i];
		struct spot spot = spot_of_branch(listing, &known, i, callers_lead);
		const uint32_t key[] = { spot.function, spot.labels };
		size_t owner = tally_find(&owners, key, sizeof key);
		uint64_t *room = &spare;

		spot.count = branch->is_cut_off ? 0 : scale(branch->own_share, whole, ALL_SHARES);
		if (spot.count == 0)
			continue;
		if (owner == NOT_FOUND)
			tally_add(&owners, key, sizeof key, branch->row);
		else if (owner < with_rows && listing->has_children)
			room = &listing->rows[*tally_count(&owners, owner)].count;
		else if (owner < with_rows)
			room = &listing->rows[branch->row].count;
		else if (*tally_count(&owners, owner) != branch->row)
			continue;
		spot.count = min_u64(spot.count, *room);
		*room -= spot.count;
		profile_add_spot(&listing->profile, spot);
	}
	tally_deinit(&known);
	tally_deinit(&owners);
}
