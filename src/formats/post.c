/*
 * The table format, for a forum. Any name from outside may hold an address, so they are taken out
 * of the finished text, and not where each is known.
 */
#include "base/parse.h"
#include "formats/formats.h"

#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS "0123456789abcdefABCDEF"
#define PRIVATE_NETWORKS                                                                    \
	"10.* 127.* 192.168.* 169.254.* 0.* 172.16.* 172.17.* 172.18.* 172.19.* 172.20.* "  \
	"172.21.* 172.22.* 172.23.* 172.24.* 172.25.* 172.26.* 172.27.* 172.28.* 172.29.* " \
	"172.30.* 172.31.*"
#define HOST_NAMES_OF_EVERYONE "OpenWrt LEDE buildroot localhost (none)"

/* A process or a column keeps only the start of a name. A short one may be a part of any word. */
enum { ENOUGH_OF_A_NAME = 12, SHORT_NAME = 4 };

static size_t count_of(char byte, const char *text, size_t length)
{
	size_t count = 0;

	while (length-- > 0)
		count += *text++ == byte;
	return count;
}

static bool is_in_word(char byte)
{
	return is_digit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* Each of these gives the length of what must be hidden at `text`, or 0. */

/* A time of day has two colons, and a date two dashes. */
static size_t mac_or_ipv6_at(const char *text, char before)
{
	size_t length = strspn(text, HEX_DIGITS ":"), dashed = strspn(text, HEX_DIGITS "-");
	const char *gap = strstr(text, "::");

	if (count_of('-', text, dashed) >= 5)
		return dashed;
	/* Names in C++ and Rust have such gaps too. */
	if (gap && gap < text + length && !is_in_word(before) && !is_in_word(text[length]))
		return length + (text[length] == '.' && is_digit(text[length + 1])
					 ? strspn(text + length, DIGITS ".")
					 : 0);
	length -= length > 0 && text[length - 1] == ':';
	return count_of(':', text, length) >= 3 ? length : 0;
}

static size_t ipv4_at(const char *text)
{
	size_t length = strspn(text, DIGITS ".");

	while (length > 0 && text[length - 1] == '.')
		length--;
	return count_of('.', text, length) >= 3 ? length : 0;
}

static bool is_private_ipv4(const char *text)
{
	return count_of('.', text, ipv4_at(text)) == 3 && matches_any(PRIVATE_NETWORKS, text);
}

/* Also the MAC address in a name such as wlx00c0ca123456. A mask of CPUs has no digit, and a count
 * no letter. */
static size_t long_hex_at(const char *text, char before)
{
	size_t length = strspn(text, HEX_DIGITS);

	if (before == 'x')
		return length >= 6 ? length : 0;
	return length >= 8 && !is_in_word(before) && strspn(text, DIGITS) < length &&
			       strcspn(text, DIGITS) < length
		       ? length
		       : 0;
}

static size_t host_at(const char *text, char before, const char *host)
{
	size_t first_part = strcspn(host, "."), length = 0;

	while (host[length] && text[length] && (text[length] | 0x20) == (host[length] | 0x20))
		length++;
	if (length < min_u64(first_part, ENOUGH_OF_A_NAME) ||
	    matches_any(HOST_NAMES_OF_EVERYONE, host))
		return 0;
	return length > SHORT_NAME || !(is_in_word(before) || is_in_word(text[length])) ? length
											: 0;
}

/* In a table it keeps the columns in line. */
static void add_stand_in(struct text *out, const char *word, const char *text, size_t length)
{
	text_add(out, word);
	if (starts_with(text + length, "  "))
		text_repeat(out, ' ', (size_t)less(length, strlen(word)));
}

/* These look much like addresses, and are what a reader needs most. */
static size_t release_at(const char *text, const struct profile *profile)
{
	const struct grid *firmware = &profile->counters.grids[COUNTER_FIRMWARE];
	size_t row = tally_find_string(&firmware->labels, "firmware");
	const char *revision =
		row == NOT_FOUND ? NULL : strrchr(grid_description(firmware, row), ' ');
	size_t numbers = strspn(profile->facts.kernel.release, DIGITS ".");

	if (revision && revision[1] == 'r' && is_digit(revision[2]) && starts_with(text, revision))
		return strlen(revision);
	return strncmp(text, profile->facts.kernel.release, numbers) == 0 &&
			       ipv4_at(text) == numbers
		       ? numbers
		       : 0;
}

static void add_line(struct text *out, const char *line, const struct document *document)
{
	const struct profile *profile = document->profile,
			     *earlier = document->earlier ? document->earlier : profile;

	text_add(out, *line ? "    " : "");
	for (const char *at = line; *at;) {
		char before = (char)(at == line ? ' ' : at[-1]);
		size_t named = (size_t)max_u64(host_at(at, before, profile->facts.kernel.host),
					       host_at(at, before, earlier->facts.kernel.host));
		size_t kept = is_private_ipv4(at) ? ipv4_at(at) : release_at(at, profile);
		size_t hidden =
			kept ? 0
			     : (size_t)max_u64(mac_or_ipv6_at(at, before),
					       max_u64(ipv4_at(at), long_hex_at(at, before)));
		size_t length = named ? named : (size_t)max_u64(hidden + kept, 1);

		if (named || hidden)
			add_stand_in(out, named ? "[host]" : "[hidden]", at, length);
		else
			text_add_bytes(out, at, length);
		at += length;
	}
	text_add_char(out, '\n');
}

/* Forums show lines that are indented by four as they are. */
void write_post(struct text *out, const struct document *document)
{
	const struct grid *firmware = &document->profile->counters.grids[COUNTER_FIRMWARE];
	struct screen head = { .style = document->screen.style };
	char *cursor, *line;

	screen_paragraph(&head, 0, 2, PLAIN, "kticks " PACKAGE_VERSION);
	for (size_t row = 0; row < firmware->labels.count; row++)
		screen_paragraph(&head, 0, 2, PLAIN, "%s: %s", tally_string(&firmware->labels, row),
				 grid_description(firmware, row));
	write_screen(&head.text, document);
	for (cursor = head.text.bytes; (line = next_line(&cursor));)
		add_line(out, line, document);
	text_deinit(&head.text);
}
