#include "listings/listing.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "listings/parsers.h"
#include "profile/sum.h"
#include "snapshot/snapshot.h"
#include "sources/sources.h"

/* Shares are read in thousandths of a percent, and kept in hundredths. Their rounding may add up to
 * a little more than all. */
enum { SHARES_PER_COUNT = 10, ROUNDING = 1500 };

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
	return (listing->follows_other_text &&
		line->order > listing->rows[listing->count - 1].order) ||
	       listing->shares + line->share > ALL_SHARES + ROUNDING;
}

static void add_row(struct listing *listing, const struct listing_line *line)
{
	struct labels labels = { { [LABEL_CPU] = line->cpu, [LABEL_PROCESS] = line->command } };
	const struct row *last = listing->count > 0 ? &listing->rows[listing->count - 1] : NULL;

	if (line->kind == LISTING_READPROFILE && equal(line->name, "total")) {
		listing->stated_total = line->count;
		listing->total_came_first = !last;
		return;
	}
	/* A number that does not fall with the share is a process id or a CPU. */
	listing->lacks_counts |=
		!line->has_count || line->has_children || line->count > UINT32_MAX ||
		(line->kind == LISTING_PERF && last && line->share == line->order &&
		 line->order < last->order && line->count > 2 * last->count);
	listing->rows = grow(listing->rows, listing->count, sizeof *listing->rows);
	listing->rows[listing->count++] =
		(struct row){ add_listed_function(&listing->profile, line->name, line->object,
						  line->is_user),
			      profile_add_labels(&listing->profile, &labels), line->count,
			      line->share, line->order };
	listing->has_children |= line->has_children;
	listing->shares += line->share;
}

/* Whether it could be the first half of a row that a mail program has broken. A branch of a graph
 * starts with a share too, but then has one name. */
static bool is_half_a_row(const char *line)
{
	if (!starts_with_share(line + strspn(line, LEADING_MARKS)))
		return false;
	line = after_share(line);
	return !*line || is_digit(*line) || strchr("[/", *line) ||
	       (strchr(line, ' ') && !ends_with(line, "(inlined)"));
}

/* A terminal's log keeps perf's colours. The caller frees the result. */
static char *without_colours(const char *line)
{
	struct text text = { 0 };

	while (*line) {
		if (starts_with(line, "\033[")) {
			line += 2 + strspn(line + 2, "0123456789;");
			line += *line != '\0';
		} else {
			text_add_char(&text, *line++);
		}
	}
	return text_release(&text);
}

static bool take_row(struct listing *listing, const char *text, size_t number)
{
	char *copy = copy_string(text);
	struct listing_line line = parse_listing_line(copy, &listing->heading);
	bool is_row = line.kind != LISTING_NONE;

	/* One line of prose may pass for a row. */
	if (is_row && line.kind != listing->kind && listing->count <= 1 &&
	    listing->stated_total == 0) {
		listing->count = listing->branch_count = 0;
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

static void take_table_line(struct listing *listing, const char *line, size_t number)
{
	bool is_row = take_row(listing, line, number);

	if (!is_row && listing->half.length > 0) {
		text_printf(&listing->half, " %s", line + strspn(line, "> \t"));
		is_row = take_row(listing, listing->half.bytes, number);
	}
	text_truncate(&listing->half, 0);
	if (is_row)
		listing->follows_other_text = false;
	else if (is_half_a_row(line))
		text_add(&listing->half, line);
	else if (!listing->follows_other_text)
		listing->follows_other_text = listing->kind != LISTING_PERF ||
					      listing->count == 0 ||
					      !graphs_take_line(listing, line);
}

static bool see_line(void *context, const char *line, size_t number)
{
	struct listing *listing = context;
	const struct stacks *stacks = &listing->stacks;
	size_t names = listing->profile.function_count + stacks->profile.function_count;

	if (!listing->next_listing_line && names + listing->branch_count <= MAX_FUNCTIONS &&
	    !parse_perf_heading(&listing->heading, line) && !take_stack_line(listing, line)) {
		char *plain = without_colours(line);

		take_table_line(listing, plain, number);
		free(plain);
	}
	return stacks->profile.total + stacks->depth > 0 ||
	       listing->count >= (listing->kind == LISTING_PERF || listing->stated_total ? 1 : 2);
}

/* What the whole listing comes to. People post the top of a table, and every share is to stay what
 * it was. */
static uint64_t count_all(const struct listing *listing)
{
	uint64_t listed = 0;

	for (size_t i = 0; i < listing->count; i++)
		listed += listing->rows[i].count;
	if (listing->kind == LISTING_READPROFILE)
		return listing->stated_total;
	if (listing->lacks_counts)
		return ALL_SHARES / SHARES_PER_COUNT;
	return listing->shares + ROUNDING / 10 < ALL_SHARES
		       ? min_u64(scale(listed, ALL_SHARES, listing->shares), MAX_TICKS / 2)
		       : listed;
}

static void add_rows(struct listing *listing)
{
	static const struct function unlisted = { UNLISTED_FUNCTION, UNLISTED_FUNCTION,
						  .subsystem = UNLISTED_FUNCTION };
	struct profile *profile = &listing->profile;
	uint64_t whole = count_all(listing), outside = 0, rest;

	for (size_t i = 0; listing->lacks_counts && i < listing->count; i++)
		listing->rows[i].count = scale(listing->rows[i].share, 1, SHARES_PER_COUNT);
	graphs_add_paths(listing, whole);
	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = &listing->rows[i];
		struct function *function = &profile->functions[row->function];
		struct spot spot = { .count = row->count, row->function, .labels = row->labels };

		profile_add_spot(profile, spot);
		outside += function_is_outside(function) ? row->count : 0;
		if (listing->has_children)
			function->listed_total += scale(row->order, whole, ALL_SHARES);
	}
	rest = less(whole, profile->total - outside);
	if (rest > 0)
		profile_add_spot(
			profile,
			(struct spot){ .count = rest, profile_add_function(profile, &unlisted) });
}

static void fill_profile(struct listing *listing)
{
	bool is_readprofile = listing->kind == LISTING_READPROFILE;
	struct profile *profile = &listing->profile;
	struct facts *facts = &profile->facts;

	stacks_end_sample(&listing->stacks);
	if (listing->stacks.profile.total > 0) {
		profile_clear(profile);
		profile_add_ticks(profile, &listing->stacks.profile);
		listing->lacks_counts = is_readprofile = false;
	} else {
		add_rows(listing);
	}
	facts->kernel.mode = MODE_TIMER;
	facts->source = &listing_source;
	facts->span = SPAN_WINDOW;
	facts->outside_ticks = is_readprofile ? OUTSIDE_LAST_BUCKET : OUTSIDE_EXACT;
	facts->has_only_shares = listing->lacks_counts;
	facts->wants_chains = listing->has_children;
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
	struct listing listing = { 0 };
	struct other_text other = { &listing, see_line };

	if (!snapshot_parse_among(profile, input, &other) && !input->failed) {
		fill_profile(&listing);
		*profile = listing.profile;
	} else {
		profile_deinit(&listing.profile);
	}
	free(listing.rows);
	free(listing.branches);
	tally_deinit(&listing.branch_names);
	profile_deinit(&listing.stacks.profile);
	text_deinit(&listing.half);
}
