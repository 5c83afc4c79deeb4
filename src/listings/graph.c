#include "listings/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "listings/lines.h"

#define INHERITED UINT64_MAX
/* Of printed shares, in thousandths of a percent. */
#define ROUNDING 25

void graphs_deinit(struct graphs *graphs)
{
	free(graphs->branches);
	tally_deinit(&graphs->names);
}

/* It follows the last branch of its row, unless it stands in the column of an earlier one. */
static size_t find_parent(const struct graphs *graphs, const struct branch *next)
{
	size_t last = graphs->count > 0 && graphs->branches[graphs->count - 1].row == next->row
			      ? graphs->count
			      : 0;

	for (size_t at = last; at > 0; at = graphs->branches[at - 1].parent)
		if (graphs->branches[at - 1].may_have_sibling &&
		    graphs->branches[at - 1].column == next->column)
			return graphs->branches[at - 1].parent;
	return last;
}

/* "|--12.5%--NAME", or without the bar if it is the last; "- 12.5% NAME" on the screen; "---NAME";
 * or "NAME". */
bool graphs_take_line(struct graphs *graphs, const char *line, size_t row)
{
	const char *mark = line + strspn(line, "> \t|"), *rest = mark + strspn(mark, "-+ "), *after;
	struct branch branch = { .row = row,
				 .column = (size_t)((*mark == '-' && mark[1] == '-' ? mark : rest) -
						    line),
				 .stated = INHERITED };
	size_t length;

	if (is_digit(*rest) && !starts_with(rest, "0x") &&
	    rest[strspn(rest, "0123456789.,")] == '%') {
		branch.may_have_sibling =
			!starts_with(mark, "--") || (mark > line && mark[-1] == '|');
		branch.stated = share_at(rest);
		rest = strchr(rest, '%') + 1;
		rest += strspn(rest, "- ");
	}
	length = strcspn(rest, " \t");
	after = rest + length + strspn(rest + length, " \t");
	if (length == 0 || (*after && *after != '(' && branch.stated == INHERITED) ||
	    *rest == '#' || rest[length - 1] == ':')
		return *mark == '\0';
	branch.parent = find_parent(graphs, &branch);
	/* A bare word, such as a prompt, starts no graph. */
	if (!branch.parent && rest == mark && branch.stated == INHERITED)
		return false;
	branch.name = tally_string(&graphs->names, tally_add(&graphs->names, rest, length, 0));
	if (branch.parent)
		graphs->branches[branch.parent - 1].is_cut_off =
			branch.may_have_sibling && starts_with(mark, "--");
	graphs->branches = grow(graphs->branches, graphs->count, sizeof branch);
	graphs->branches[graphs->count++] = branch;
	return true;
}

/* False if some branches outweigh their parent, so that this cannot be how they were printed. */
static bool weigh_as(struct graphs *graphs, const uint64_t *row_shares, bool is_of_parent)
{
	bool fits = true;

	for (size_t i = 0; i < graphs->count; i++) {
		struct branch *branch = &graphs->branches[i],
			      *parent =
				      branch->parent ? &graphs->branches[branch->parent - 1] : NULL;
		uint64_t whole = parent ? parent->share : row_shares[branch->row];

		branch->share = branch->stated == INHERITED ? whole
				: is_of_parent ? scale(whole, branch->stated, ALL_SHARES)
					       : branch->stated;
		fits &= branch->share <= (parent ? parent->own_share : whole) + ROUNDING;
		branch->own_share = branch->share =
			min_u64(branch->share, parent ? parent->own_share : whole);
		if (parent)
			parent->own_share -= branch->share;
	}
	return fits;
}

void graphs_weigh(struct graphs *graphs, const uint64_t *row_shares)
{
	if (!weigh_as(graphs, row_shares, false))
		weigh_as(graphs, row_shares, true);
}

int graphs_order(const struct graphs *graphs)
{
	int order = 0;

	for (size_t i = 0; i < graphs->count; i++) {
		const struct branch *branch = &graphs->branches[i];
		bool is_leaf = i + 1 == graphs->count || branch[1].parent != i + 1;

		if (is_outermost(branch->name))
			order += !branch->parent - is_leaf;
	}
	return order;
}

size_t graphs_path(const struct graphs *graphs, size_t number, const char *names[MAX_CHAIN_DEPTH])
{
	size_t count = 0;

	/* perf writes what it leaves out as [...], and what it cannot name as a number. */
	for (size_t at = number + 1; at > 0 && count < MAX_CHAIN_DEPTH - 1;
	     at = graphs->branches[at - 1].parent)
		if (!strchr("[0", graphs->branches[at - 1].name[0]))
			names[count++] = graphs->branches[at - 1].name;
	return count;
}
