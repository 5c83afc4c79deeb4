#include "listings/listing.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "listings/lines.h"
#include "snapshot/snapshot.h"
#include "sources/sources.h"
#include "symbols/naming.h"

/* Shares are read in thousandths of a percent, and kept in hundredths. Their rounding may add up to
 * a little more than all. */
enum { ALL_SHARES = 100000, SHARES_PER_COUNT = 10, ROUNDING = 1500 };

struct row {
	struct function function;
	uint64_t count, share;
};

struct listing {
	enum listing_kind kind;
	struct row *rows;
	size_t count;
	struct tally names;
	bool lacks_counts;
	uint64_t shares, last_order, last_count;
	uint64_t stated_total; /* readprofile's, or 0 */
	bool total_came_first, follows_other_text;
	size_t next_listing_line; /* 0 while the first goes on */
	struct text half;         /* of a broken row */
};

static const char *module_of(struct listing *listing, const struct listing_line *line)
{
	char *name;
	const char *module;

	if (!line->object ||
	    (!line->is_user && matches_any("[*kernel*] *vmlinu* [unknown]", line->object)))
		return line->is_user ? USER_SPACE : KERNEL_MODULE;
	if (line->object[0] == '[')
		name = copy_bytes(line->object + 1, strcspn(line->object + 1, "]"));
	else
		name = line->is_user ? copy_string(base_name(line->object))
				     : module_name_of_file(line->object);
	module = tally_intern(&listing->names, name[0] ? name : KERNEL_MODULE);
	free(name);
	return module;
}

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
	struct function function = {
		.name = tally_intern(&listing->names, line->name ? line->name : UNKNOWN_FUNCTION),
		.module = module_of(listing, line),
		.subsystem = line->is_user ? USER_SPACE : NULL
	};

	if (line->kind == LISTING_READPROFILE && equal(function.name, "total")) {
		listing->stated_total = line->count;
		listing->total_came_first = listing->count == 0;
		return;
	}
	if (equal(function.name, "*unknown*"))
		function = (struct function){ .name = OUTSIDE_TEXT, .module = "" };
	/* A number that does not fall with the share is a process id or a CPU. */
	listing->lacks_counts |=
		!line->has_count || line->count > UINT32_MAX ||
		(line->kind == LISTING_PERF && listing->count > 0 && line->share == line->order &&
		 line->order < listing->last_order && line->count > 2 * listing->last_count);
	listing->rows = grow(listing->rows, listing->count, sizeof *listing->rows);
	listing->rows[listing->count++] = (struct row){ function, line->count, line->share };
	listing->shares += line->share;
	listing->last_order = line->order;
	listing->last_count = line->count;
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
	struct listing_line line = parse_listing_line(copy);
	bool is_row = line.kind != LISTING_NONE;

	/* One line of prose may pass for a row. */
	if (is_row && line.kind != listing->kind && listing->count <= 1 &&
	    listing->stated_total == 0) {
		listing->count = 0;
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

static void see_line(void *context, const char *line, size_t number)
{
	struct listing *listing = context;
	struct text text = { 0 };
	bool is_row;

	if (listing->next_listing_line || listing->names.count > MAX_FUNCTIONS)
		return;
	add_without_colours(&text, line);
	is_row = take_row(listing, text_string(&text), number);
	if (!is_row && listing->half.length > 0) {
		text_printf(&listing->half, " %s",
			    text_string(&text) + strspn(text_string(&text), "> \t"));
		is_row = take_row(listing, listing->half.bytes, number);
	}
	text_truncate(&listing->half, 0);
	if (!is_row && starts_like_a_row(text_string(&text)))
		text_add(&listing->half, text.bytes);
	else
		listing->follows_other_text = !is_row;
	text_deinit(&text);
}

static bool has_rows(const void *context)
{
	const struct listing *listing = context;

	return listing->count >= (listing->kind == LISTING_PERF || listing->stated_total ? 1 : 2);
}

static uint64_t count_of(const struct listing *listing, const struct row *row)
{
	return listing->lacks_counts ? scale(row->share, 1, SHARES_PER_COUNT) : row->count;
}

/* People post the top of a table. The rest is kept as one row, so that every share stays what it
 * was. */
static uint64_t count_unlisted(const struct listing *listing)
{
	uint64_t listed = 0, whole;

	for (size_t i = 0; i < listing->count; i++)
		listed += function_is_outside(&listing->rows[i].function)
				  ? 0
				  : count_of(listing, &listing->rows[i]);
	if (listing->kind == LISTING_READPROFILE)
		whole = listing->stated_total;
	else if (listing->lacks_counts)
		whole = ALL_SHARES / SHARES_PER_COUNT;
	else
		whole = listing->shares + ROUNDING / 10 < ALL_SHARES
				? scale(listed, ALL_SHARES, listing->shares)
				: 0;
	return min_u64(whole - min_u64(whole, listed), MAX_TICKS / 2);
}

static void fill_profile(struct profile *profile, const struct listing *listing)
{
	static const struct function unlisted = { .name = UNLISTED_FUNCTION,
						  .module = UNLISTED_FUNCTION,
						  .subsystem = UNLISTED_FUNCTION };
	bool is_readprofile = listing->kind == LISTING_READPROFILE;

	profile->facts = (struct facts){ .kernel.mode = MODE_TIMER,
					 .source = &listing_source,
					 .span = SPAN_WINDOW,
					 .outside_ticks = is_readprofile ? OUTSIDE_LAST_BUCKET
									 : OUTSIDE_EXACT,
					 .has_only_shares = listing->lacks_counts };
	for (size_t i = 0; i < listing->count; i++)
		profile_add_spot(profile,
				 (struct spot){ .function = profile_add_function(
							profile, &listing->rows[i].function),
						.count = count_of(listing, &listing->rows[i]) });
	if (count_unlisted(listing) > 0)
		profile_add_spot(profile, (struct spot){ .function = profile_add_function(
								 profile, &unlisted),
							 .count = count_unlisted(listing) });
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

	if (!snapshot_parse_among(profile, input,
				  &(struct other_text){ &listing, see_line, has_rows }) &&
	    !input->failed)
		fill_profile(profile, &listing);
	free(listing.rows);
	tally_deinit(&listing.names);
	text_deinit(&listing.half);
}
