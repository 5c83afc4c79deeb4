#include "system/net_files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/crc32.h"
#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"

#define MOST_WORDS 32

/* Where the words are in each file's lines. */
enum { SOCKET_ADDRESS = 1, SOCKET_INODE = 9, SOCKET_DROPS = 12 };
enum { WIRELESS_GIVEN_UP = 8, ROUTE_MASK = 7 };
/* A slow router takes a tenth of a millisecond to print each. */
enum { MOST_FLOWS = 4096, SMALLEST_FLOW_BYTES = 50000 };
enum { PACKET_PROTOCOL = 3, PACKET_INODE = 8 };
enum { QUEUE_NUMBER = 0, QUEUE_FULL = 5, QUEUE_UNDELIVERED = 6 };

/* Cuts the next line into words. Those that it lacks are NULL. */
static bool next_words(char **text, char **words)
{
	char *line = next_line(text);

	for (size_t i = 0; line && i < MOST_WORDS; i++)
		words[i] = next_word(&line);
	return line != NULL;
}

/* A line of names, and then a line of numbers with the same first word. */
void parse_snmp(struct grid *grid, char *text)
{
	const char *named = "", *name;
	char *line, *names = NULL;

	while ((line = next_line(&text))) {
		const char *protocol = next_word(&line);

		if (!protocol || !names || !equal(protocol, named)) {
			named = protocol ? protocol : "";
			names = line;
			continue;
		}
		while ((name = next_word(&names))) {
			uint64_t value = decimal_or_zero(next_word(&line));
			char *label;

			/* Most are 0, and such rows are not kept. */
			if (value == 0)
				continue;
			label = format_string("%.*s%s", (int)strcspn(protocol, ":"), protocol,
					      name);
			grid_add_number(grid, label, value, NULL);
			free(label);
		}
		names = NULL;
	}
}

void parse_named_numbers(struct grid *grid, char *text)
{
	char *words[MOST_WORDS];
	uint64_t value;

	while (next_words(&text, words))
		if (parse_decimal(words[1], &value))
			grid_add_number(grid, words[0], value, NULL);
}

void parse_cache_statistics(struct grid *grid, char *text)
{
	char *names[MOST_WORDS], *words[MOST_WORDS], *header = strstr(text, "entries");
	uint32_t sums[MOST_WORDS] = { 0 };
	uint64_t value;

	if (!header || !next_words(&header, names))
		return;
	/* The sums wrap as their parts do. Every line repeats the number of entries. */
	while (next_words(&header, words))
		for (size_t i = 0; i < MOST_WORDS && parse_hex(words[i], &value); i++)
			sums[i] = (uint32_t)value + (i > 0 ? sums[i] : 0);
	for (size_t i = 0; i < MOST_WORDS && names[i]; i++)
		grid_add_number(grid, names[i], sums[i], NULL);
}

void parse_sockets(struct grid *grid, char *text)
{
	char *words[MOST_WORDS];
	uint64_t drops;

	while (next_words(&text, words))
		if (parse_decimal(words[SOCKET_DROPS], &drops) && drops > 0)
			grid_add_number(grid, words[SOCKET_INODE], drops, words[SOCKET_ADDRESS]);
}

void parse_packet_sockets(struct grid *grid, char *text)
{
	char *words[MOST_WORDS];

	while (next_words(&text, words))
		if (words[PACKET_INODE] && equal(words[PACKET_PROTOCOL], "0003"))
			grid_add_number(grid, words[PACKET_INODE], 0, NULL);
}

void parse_wireless(struct grid *grid, char *text)
{
	char *words[MOST_WORDS];
	uint64_t given_up;

	while (next_words(&text, words)) {
		if (parse_decimal(words[WIRELESS_GIVEN_UP], &given_up)) {
			words[0][strcspn(words[0], ":")] = '\0';
			grid_add_number(grid, words[0], given_up, NULL);
		}
	}
}

/* It is the first route, if there is one. A border router has a million after it. */
void gather_routes(struct grid *grid, const char *root, const struct counters *before)
{
	char *path = path_under(root, "proc/net/route"), start[1024] = "", *text = start;
	int descriptor = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	char *words[MOST_WORDS];

	(void)before;
	read_some(descriptor, start, sizeof start - 1);
	while (next_words(&text, words))
		if (words[ROUTE_MASK] && equal(words[ROUTE_MASK], "00000000"))
			grid_add_number(grid, words[0], 0, NULL);
	close(descriptor);
	free(path);
}

/* The host is the one that began it, or for a forwarded port the one that answers. The far end is
 * not kept. */
static void add_flow(struct grid *grid, char *line)
{
	const char *senders[2] = { "", "" }, *destination = "", *word;
	size_t way = 0;
	uint64_t bytes = 0;
	uint32_t key = 0;

	while ((word = next_word(&line))) {
		if (starts_with(word, "src=") && way < COUNT_OF(senders))
			senders[way++] = word + strlen("src=");
		else if (starts_with(word, "dst=") && way == 1)
			destination = word + strlen("dst=");
		else if (starts_with(word, "bytes="))
			bytes += decimal_or_zero(word + strlen("bytes="));
		if (matches_any("src=* dst=* *port=*", word))
			key = crc32_add(key, word, strlen(word));
	}
	if (bytes >= SMALLEST_FLOW_BYTES)
		grid_add_number(grid, fixed_point(key, 0).text, bytes,
				senders[!equal(destination, senders[1])]);
}

void gather_flows(struct grid *grid, const char *root, const struct counters *before)
{
	char *accounting = read_if_there(root, "proc/sys/net/netfilter/nf_conntrack_acct");
	char *count = read_if_there(root, CONNTRACK_COUNT_PATH), *text = NULL, *line;

	if (!before->is_series && decimal_or_zero(accounting) &&
	    decimal_or_zero(count) <= MOST_FLOWS)
		text = read_if_there(root, "proc/net/nf_conntrack");
	if (text)
		grid_add_number(grid, PRESENCE_ROW, 0, NULL);
	for (char *cursor = text; cursor && (line = next_line(&cursor));)
		add_flow(grid, line);
	free(text);
	free(count);
	free(accounting);
}

void parse_nfqueue(struct grid *grid, char *text)
{
	char *words[MOST_WORDS];
	uint64_t full, undelivered;

	while (next_words(&text, words))
		if (parse_decimal(words[QUEUE_FULL], &full) &&
		    parse_decimal(words[QUEUE_UNDELIVERED], &undelivered))
			grid_add_number(grid, words[QUEUE_NUMBER], (uint32_t)(full + undelivered),
					NULL);
}

/* A driver with parentheses in its name is only a template around others. */
void parse_fast_ciphers(struct grid *grid, char *text)
{
	char *words[MOST_WORDS], *line;
	const char *name = "";

	while ((line = next_line(&text))) {
		if (!strchr("nd", *line) || !next_words(&line, words) || !words[2])
			continue;
		if (equal(words[0], "name"))
			name = words[2];
		else if (equal(words[0], "driver") &&
			 !matches_any("*generic* *-lib *fixed-time *(* __*", words[2]) &&
			 matches_any("aes gcm(aes) cbc(aes) ghash sha1 sha256 chacha20 poly1305",
				     name))
			grid_add_number(grid, words[2], 0, name);
	}
}
