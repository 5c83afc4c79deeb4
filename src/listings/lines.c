#include "listings/lines.h"

#include <string.h>

#include "base/parse.h"

#define MOST_WORDS 16
#define ALL_SHARES 100000
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"

struct words {
	char *list[MOST_WORDS + 1]; /* ends with NULL */
	size_t count;
};

/* Some locales write 12,5. */
static bool parse_number(char *word, const char *unit, uint64_t *thousandths)
{
	const char *rest = word;

	if (word && is_digit(word[0]) && word[strspn(word, "0123456789")] == ',')
		word[strspn(word, "0123456789")] = '.';
	return word && is_digit(word[0]) && scan_thousandths(&rest, thousandths) &&
	       equal(rest, unit);
}

static bool parse_percent(char *word, uint64_t *share)
{
	uint64_t value;

	if (!parse_number(word, "%", &value) || value > ALL_SHARES)
		return false;
	*share = value;
	return true;
}

static bool is_address(const char *word)
{
	uint64_t address;

	return word && strlen(word) >= 8 && is_digit(word[strcspn(word, "0123456789")]) &&
	       parse_hex(word, &address);
}

static bool is_name(const char *word)
{
	return word && !is_digit(word[0]) && word[strspn(word, NAME_CHARACTERS)] == '\0';
}

static bool is_object(const char *word)
{
	return word && matches_any("[*] */* *.ko *.ko.* *.so *.so.* vmlinu*", word);
}

static bool is_in_user_space(const char *object)
{
	return matches_any("*.so *.so.* */bin/* */sbin/* [vdso]* anon* oprofiled bash busybox "
			   "perl* python* java sshd",
			   object);
}

/* PERCENT [SELF] [SAMPLES] [COMMAND] [OBJECT] [k] NAME */
static bool parse_perf(struct listing_line *row, char **words, size_t mark)
{
	size_t at = 1;

	if (!parse_percent(words[0], &row->order) || !words[mark + 1])
		return false;
	row->share = row->order;
	/* With two, the first includes the callees. More are a split of the first. */
	if (parse_percent(words[1], &row->share) && parse_percent(words[2], &(uint64_t){ 0 }))
		row->share = row->order;
	while (at < mark && ends_with(words[at], "%"))
		at++;
	row->has_count = at < mark && (words[at][0] != '0' || !words[at][1]) &&
			 parse_decimal(words[at], &row->count);
	row->object = mark > at + row->has_count ? words[mark - 1] : NULL;
	row->is_user = matches_any("[.] [u]", words[mark]);
	row->name = is_address(words[mark + 1]) || starts_with(words[mark + 1], "0x")
			    ? NULL
			    : words[mark + 1];
	/* Sorted by command and symbol, a row has no object. */
	if (!row->is_user && !is_object(row->object))
		row->object = NULL;
	return true;
}

/* [WEIGHT] SAMPLES [-] PERCENT [-] [ADDRESS] [:] NAME [OBJECT], or PERCENT OBJECT NAME */
static bool parse_old_perf(struct listing_line *row, char **words)
{
	uint64_t thousandths;

	for (; *words && !parse_percent(*words, &row->share); words++) {
		if (parse_number(*words, "", &thousandths))
			*row = (struct listing_line){ .has_count = true,
						      .count = thousandths / 1000 };
		else if (!equal(*words, "-"))
			return false;
	}
	while (*words && *++words) {
		if (is_object(*words) && !row->object)
			row->object = *words;
		else if (is_name(*words) && !is_address(*words) && !row->name)
			row->name = *words;
		else if (!is_address(*words) && !matches_any("- :", *words))
			return false;
	}
	row->order = row->share;
	row->is_user = row->object && is_in_user_space(row->object);
	return row->name && (row->has_count || row->object);
}

/* [ADDRESS] SAMPLES [MORE NUMBERS] PERCENT [MORE NUMBERS] [OBJECT [APPLICATION]] NAME */
static bool parse_opreport(struct listing_line *row, char **words, size_t count)
{
	size_t at = count > 3 && is_address(words[0]) && !strchr(words[1], '.');
	bool has_share = false, is_nameless = count > 3 && equal(words[count - 1], "symbols)");
	uint64_t number = 0;

	row->has_count = parse_decimal(words[at++], &row->count);
	/* A tiny share is written as 7.6e-04. */
	for (; at < count &&
	       (parse_number(words[at], "", &number) || matches_any("*.*e-0*", words[at]));
	     at++) {
		if (!has_share && strchr(words[at], '.')) {
			row->share = row->order = strchr(words[at], 'e') ? 0 : number;
			has_share = true;
		}
	}
	count -= is_nameless;
	if (!row->has_count || !has_share || row->share > ALL_SHARES || at == count ||
	    count - at > 3)
		return false;
	row->object = count - at > 1 ? words[at] : NULL;
	row->is_user = row->object && is_in_user_space(row->object);
	is_nameless |= words[count - 1][0] == '/';
	row->name = is_nameless ? NULL : words[count - 1];
	return is_nameless || is_name(row->name);
}

/* TICKS NAME LOAD, or ADDRESS NAME TICKS LOAD, or TICKS *unknown* */
static bool parse_readprofile(struct listing_line *row, char **words, size_t count)
{
	uint64_t load;

	row->name = words[1];
	row->has_count = parse_decimal(words[count == 4 ? 2 : 0], &row->count);
	if (count == 2)
		return row->has_count && equal(words[1], "*unknown*");
	return row->has_count && (count == 3 || (count == 4 && is_address(words[0]))) &&
	       is_name(words[1]) && parse_number(words[count - 1], "", &load) &&
	       strchr(words[count - 1], '.');
}

/* Passes over a mail's quoting, and the marks with which perf folds its call graphs. */
static size_t lead_length(const char *line)
{
	return strspn(line, "> \t+-|");
}

bool starts_like_a_row(const char *line)
{
	line += lead_length(line);
	return is_digit(line[0]) && line[strspn(line, "0123456789.,")] == '%';
}

struct listing_line parse_listing_line(char *line)
{
	struct listing_line row = { .kind = LISTING_PERF };
	struct words words = { 0 };

	line += lead_length(line);
	while (words.count < MOST_WORDS && (words.list[words.count] = next_word(&line)))
		words.count++;
	if (words.count < 2 || !(is_digit(words.list[0][0]) || is_address(words.list[0])))
		return (struct listing_line){ 0 };
	for (size_t i = 1; i < words.count; i++)
		if (matches_any("[k] [.] [g] [u] [H]", words.list[i]))
			return parse_perf(&row, words.list, i) ? row : (struct listing_line){ 0 };
	if (parse_old_perf(&row, words.list)) {
		row.kind = LISTING_PERF;
		return row;
	}
	row = (struct listing_line){ .kind = LISTING_READPROFILE };
	if (parse_readprofile(&row, words.list, words.count))
		return row;
	row = (struct listing_line){ .kind = LISTING_OPREPORT };
	return parse_opreport(&row, words.list, words.count) ? row : (struct listing_line){ 0 };
}
