#include "listings/listing.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "listings/graph.h"
#include "listings/lines.h"
#include "listings/stacks.h"
#include "profile/sum.h"
#include "snapshot/snapshot.h"
#include "sources/sources.h"

/* Shares are read in thousandths of a percent, and kept in hundredths. Their rounding may add up to
 * a little more than all. */
enum { SHARES_PER_COUNT = 10, ROUNDING = 1500 };

struct row {
	uint32_t function, labels;
	uint64_t count, share;
	uint64_t unplaced; /* the part of its count that no path of a graph has taken yet */
};

struct listing {
	struct profile *profile; /* which has the rows' functions */
	enum listing_kind kind;
	struct perf_heading heading;
	struct row *rows;
	uint64_t *graph_shares; /* for each row, what the branches under it are parts of */
	size_t count;
	bool lacks_counts, has_children;
	uint64_t shares, last_order, last_count;
	uint64_t stated_total; /* readprofile's, or 0 */
	bool total_came_first, follows_other_text;
	size_t next_listing_line; /* 0 while the first goes on */
	struct text half;         /* of a broken row */
	struct graphs graphs;
	struct stacks stacks;
};

/* A report often has one from before and one from after. A table is sorted, so the next starts with
 * a rise. */
static bool starts_next_listing(const struct listing *listing, const struct listing_line *line)
{
	bool is_total = line->name && equal(line->name, "total");

	if (listing->count == 0)
		return false;
	if (line->kind == LISTING_READPROFILE)
		return listing->stated_total > 0 && (is_total || (!listing->total_came_first &&
								  !equal(line->name, "*unknown*")));
	return (listing->follows_other_text && line->order > listing->last_order) ||
	       listing->shares + line->share > ALL_SHARES + ROUNDING;
}

static void add_row(struct listing *listing, const struct listing_line *line)
{
	struct labels labels = { { [LABEL_CPU] = line->cpu, [LABEL_PROCESS] = line->command } };

	if (line->kind == LISTING_READPROFILE && equal(line->name, "total")) {
		listing->stated_total = line->count;
		listing->total_came_first = listing->count == 0;
		return;
	}
	/* A number that does not fall with the share is a process id or a CPU. */
	listing->lacks_counts |=
		!line->has_count || line->has_children || line->count > UINT32_MAX ||
		(line->kind == LISTING_PERF && listing->count > 0 && line->share == line->order &&
		 line->order < listing->last_order && line->count > 2 * listing->last_count);
	listing->rows = grow(listing->rows, listing->count, sizeof *listing->rows);
	listing->graph_shares =
		grow(listing->graph_shares, listing->count, sizeof *listing->graph_shares);
	listing->graph_shares[listing->count] = line->order;
	listing->rows[listing->count++] = (struct row){
		add_listed_function(listing->profile, line->name, line->object, line->is_user),
		profile_add_labels(listing->profile, &labels), line->count, .share = line->share
	};
	listing->has_children |= line->has_children;
	listing->shares += line->share;
	listing->last_order = line->order;
	listing->last_count = line->count;
}

/* A share and one name. The first half of a broken row has more, or less. */
static bool looks_like_a_branch(const char *line)
{
	line = strchr(line, '%') + 1;
	line += strspn(line, "- ");
	return *line && !is_digit(*line) && !strchr("[/", *line) &&
	       (!strchr(line, ' ') || ends_with(line, "(inlined)"));
}

/* A terminal's log keeps perf's colours. */
static void add_without_colours(struct text *text, const char *line)
{
	for (; *line; line++) {
		if (starts_with(line, "\033["))
			line += 1 + strspn(line + 2, "0123456789;") +
				(line[2 + strspn(line + 2, "0123456789;")] != '\0');
		else
			text_add_char(text, *line);
	}
}

static bool take_row(struct listing *listing, const char *text, size_t number)
{
	char *copy = copy_string(text);
	struct listing_line line = parse_listing_line(copy, &listing->heading);
	bool is_row = line.kind != LISTING_NONE;

	/* One line of prose may pass for a row. */
	if (is_row && line.kind != listing->kind && listing->count <= 1 &&
	    listing->stated_total == 0) {
		listing->count = listing->graphs.count = 0;
		listing->shares = 0;
		listing->lacks_counts = false;
		listing->kind = line.kind;
	}
	if (is_row && line.kind == listing->kind && starts_next_listing(listing, &line))
		listing->next_listing_line = number;
	else if (is_row && line.kind == listing->kind)
		add_row(listing, &line);
	free(copy);
	return is_row;
}

static bool take_stack_line(struct listing *listing, const char *line)
{
	char *copy = copy_string(line);
	bool is_taken = listing->count == 0 && stacks_take_line(&listing->stacks, copy);

	free(copy);
	return is_taken;
}

static bool take_graph_line(struct listing *listing, const char *line)
{
	return listing->kind == LISTING_PERF && listing->count > 0 &&
	       !listing->follows_other_text &&
	       graphs_take_line(&listing->graphs, line, listing->count - 1);
}

static void see_line(void *context, const char *line, size_t number)
{
	struct listing *listing = context;
	struct text text = { 0 };
	bool is_row;

	if (listing->next_listing_line ||
	    listing->profile->function_count + listing->stacks.profile.function_count +
			    listing->graphs.count >
		    MAX_FUNCTIONS ||
	    parse_perf_heading(&listing->heading, line) || take_stack_line(listing, line))
		return;
	add_without_colours(&text, line);
	is_row = take_row(listing, text_string(&text), number);
	if (!is_row && listing->half.length > 0) {
		text_printf(&listing->half, " %s",
			    text_string(&text) + strspn(text_string(&text), "> \t"));
		is_row = take_row(listing, listing->half.bytes, number);
	}
	text_truncate(&listing->half, 0);
	if (!is_row && starts_like_a_row(text_string(&text)) &&
	    !looks_like_a_branch(text_string(&text)))
		text_add(&listing->half, text.bytes);
	else
		listing->follows_other_text =
			!is_row && !take_graph_line(listing, text_string(&text));
	text_deinit(&text);
}

static bool has_rows(const void *context)
{
	const struct listing *listing = context;

	return listing->stacks.profile.total + listing->stacks.depth > 0 ||
	       listing->count >= (listing->kind == LISTING_PERF || listing->stated_total ? 1 : 2);
}

static uint64_t count_of(const struct listing *listing, const struct row *row)
{
	return listing->lacks_counts ? scale(row->share, 1, SHARES_PER_COUNT) : row->count;
}

/* What the whole listing comes to. People post the top of a table, and every share is to stay what
 * it was. */
static uint64_t count_all(const struct listing *listing)
{
	uint64_t listed = 0;

	for (size_t i = 0; i < listing->count; i++)
		listed += count_of(listing, &listing->rows[i]);
	if (listing->kind == LISTING_READPROFILE)
		return listing->stated_total;
	if (listing->lacks_counts)
		return ALL_SHARES / SHARES_PER_COUNT;
	return listing->shares + ROUNDING / 10 < ALL_SHARES
		       ? min_u64(scale(listed, ALL_SHARES, listing->shares), MAX_TICKS / 2)
		       : listed;
}

/* A graph gives only names. A row of that name knows the module. */
static uint32_t function_called(const struct listing *listing, const struct tally *known,
				const char *name)
{
	size_t number = tally_find_string(known, name);

	return number == NOT_FOUND ? add_listed_function(listing->profile, name, NULL, false)
				   : (uint32_t)known->entries[number].count;
}

/*
 * The ticks of a branch, as a spot. Under a row of its own count, every path starts or ends with
 * the row's function. With Children, paths go on to the functions that it calls.
 */
static struct spot spot_of_branch(const struct listing *listing, const struct tally *known,
				  size_t number, bool callers_lead)
{
	const struct row *row = &listing->rows[listing->graphs.branches[number].row];
	const char *names[MAX_CHAIN_DEPTH];
	size_t count = graphs_path(&listing->graphs, number, names), depth = 0;
	uint32_t frames[MAX_CHAIN_DEPTH] = { row->function };

	for (size_t i = 0; i < count; i++) {
		uint32_t function =
			function_called(listing, known, names[callers_lead ? i : count - 1 - i]);

		if (i == 0 && !listing->has_children && function != row->function) {
			/* The way to it was too small to be shown. */
			if (callers_lead)
				break;
			depth++;
		}
		frames[depth++] = function;
	}
	return (struct spot){ .function = frames[0],
			      .labels = row->labels,
			      .chain = profile_add_chain(listing->profile, frames + 1,
							 depth - (depth > 0)) };
}

/*
 * A function gets no more than its row's count. The graphs of Children overlap, so one that has no
 * row gets its ticks from the first that shows it.
 */
static void add_branches(struct listing *listing, uint64_t whole)
{
	const struct graphs *graphs = &listing->graphs;
	int order = graphs_order(graphs);
	struct tally known = { 0 }, owners = { 0 };
	uint64_t room = whole; /* for those without a row */

	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = &listing->rows[i];
		const char *name = listing->profile->functions[row->function].name;

		room = less(room, row->unplaced);
		if (tally_find_string(&known, name) == NOT_FOUND)
			tally_add_string(&known, name, row->function);
		if (tally_find(&owners, &row->function, 2 * sizeof row->function) == NOT_FOUND)
			tally_add(&owners, &row->function, 2 * sizeof row->function, i);
	}
	for (size_t i = 0, with_rows = owners.count; i < graphs->count; i++) {
		const struct branch *branch = &graphs->branches[i];
		struct spot spot = spot_of_branch(listing, &known, i,
						  order ? order > 0 : listing->has_children);
		const uint32_t key[] = { spot.function, spot.labels };
		size_t owner = tally_find(&owners, key, sizeof key);

		spot.count = branch->is_cut_off ? 0 : scale(branch->own_share, whole, ALL_SHARES);
		if (owner == NOT_FOUND && spot.count > 0)
			owner = tally_add(&owners, key, sizeof key, branch->row);
		if (owner < with_rows) {
			struct row *row =
				&listing->rows[listing->has_children ? *tally_count(&owners, owner)
								     : branch->row];

			spot.count = min_u64(spot.count, row->unplaced);
			row->unplaced -= spot.count;
		} else {
			spot.count =
				owner != NOT_FOUND && *tally_count(&owners, owner) == branch->row
					? min_u64(spot.count, room)
					: 0;
			room -= spot.count;
		}
		profile_add_spot(listing->profile, spot);
	}
	tally_deinit(&known);
	tally_deinit(&owners);
}

static void add_rows(struct listing *listing)
{
	static const struct function unlisted = { .name = UNLISTED_FUNCTION,
						  .module = UNLISTED_FUNCTION,
						  .subsystem = UNLISTED_FUNCTION };
	struct profile *profile = listing->profile;
	uint64_t whole = count_all(listing), outside = 0;

	for (size_t i = 0; i < listing->count; i++)
		listing->rows[i].unplaced = count_of(listing, &listing->rows[i]);
	graphs_weigh(&listing->graphs, listing->graph_shares);
	add_branches(listing, whole);
	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = &listing->rows[i];

		profile_add_spot(profile, (struct spot){ .function = row->function,
							 .labels = row->labels,
							 .count = row->unplaced });
		outside +=
			function_is_outside(&profile->functions[row->function]) ? row->unplaced : 0;
		if (listing->has_children)
			profile->functions[row->function].listed_total +=
				scale(listing->graph_shares[i], whole, ALL_SHARES);
	}
	if (whole > profile->total - outside)
		profile_add_spot(
			profile,
			(struct spot){ .function = profile_add_function(profile, &unlisted),
				       .count = whole - (profile->total - outside) });
}

static void fill_profile(struct profile *profile, struct listing *listing)
{
	bool is_readprofile = listing->kind == LISTING_READPROFILE;

	stacks_end_sample(&listing->stacks);
	if (listing->stacks.profile.total > 0) {
		profile_clear(profile);
		profile_add_ticks(profile, &listing->stacks.profile);
		listing->lacks_counts = is_readprofile = false;
	} else {
		add_rows(listing);
	}
	profile->facts = (struct facts){ .kernel.mode = MODE_TIMER,
					 .source = &listing_source,
					 .span = SPAN_WINDOW,
					 .outside_ticks = is_readprofile ? OUTSIDE_LAST_BUCKET
									 : OUTSIDE_EXACT,
					 .has_only_shares = listing->lacks_counts,
					 .wants_chains = listing->has_children };
	profile_tidy(profile);
	if (listing->lacks_counts)
		add_warning(&profile->warnings, WARNING_ONLY_SHARES, NULL);
	if (is_readprofile)
		add_warning(&profile->warnings, WARNING_READPROFILE, NULL);
	if (listing->next_listing_line)
		add_warning(&profile->warnings, WARNING_SECOND_LISTING,
			    fixed_point(listing->next_listing_line, 0).text);
}

void snapshot_or_listing_parse(struct profile *profile, struct input *input)
{
	struct profile listed = { 0 };
	struct listing listing = { .profile = &listed };

	if (!snapshot_parse_among(profile, input,
				  &(struct other_text){ &listing, see_line, has_rows }) &&
	    !input->failed) {
		fill_profile(&listed, &listing);
		*profile = listed;
	} else {
		profile_deinit(&listed);
	}
	free(listing.rows);
	free(listing.graph_shares);
	graphs_deinit(&listing.graphs);
	profile_deinit(&listing.stacks.profile);
	text_deinit(&listing.half);
}
