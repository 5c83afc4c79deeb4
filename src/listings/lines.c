/* One line of another profiler's table: perf top, perf report, opreport -l or readprofile. */
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "listings/parsers.h"
#include "symbols/naming.h"

#define MOST_WORDS 16
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"

/* Some locales write 12,5. */
static bool parse_number(char *word, const char *unit, uint64_t *thousandths)
{
	const char *rest = word;

	if (!word || !is_digit(word[0]))
		return false;
	word += strspn(word, "0123456789");
	if (*word == ',')
		*word = '.';
	return scan_thousandths(&rest, thousandths) && equal(rest, unit);
}

static bool parse_percent(char *word, uint64_t *share)
{
	uint64_t value;

	if (!parse_number(word, "%", &value) || value > ALL_SHARES)
		return false;
	*share = value;
	return true;
}

bool starts_with_share(const char *text)
{
	return is_digit(text[0]) && text[strspn(text, "0123456789.,")] == '%';
}

const char *after_share(const char *text)
{
	text = strchr(text, '%') + 1;
	return text + strspn(text, "- ");
}

uint64_t share_at(const char *text)
{
	char *word = copy_bytes(text, strcspn(text, "%") + 1);
	uint64_t share = 0;

	parse_percent(word, &share);
	free(word);
	return share;
}

bool is_outermost(const char *name)
{
	return matches_any("entry_SYS* *do_syscall* system_call* sys_* *_sys_* el0* ret_from_* "
			   "kthread child_rip *start_kernel *startup* "
			   "start_secondary cpu_idle do_idle smpboot_thread_fn *do_softirq* "
			   "*softirqentry* handle_softirqs net_rx_action *libc_start* asm_*",
			   name);
}

uint32_t add_listed_function(struct profile *profile, const char *name, const char *object,
			     bool is_user)
{
	struct function function = { name && *name ? name : UNKNOWN_FUNCTION,
				     is_user ? USER_SPACE : KERNEL_MODULE,
				     .subsystem = is_user ? USER_SPACE : NULL };
	char *module = NULL;
	uint32_t number;

	if (object && (is_user || !matches_any("[*kernel*] *vmlinu* [unknown]", object)))
		module = object[0] == '[' ? copy_bytes(object + 1, strcspn(object + 1, "]"))
			 : is_user        ? copy_string(base_name(object))
					  : module_name_of_file(object);
	if (module && module[0])
		function.module = module;
	if (equal(function.name, "*unknown*"))
		function = (struct function){ .name = OUTSIDE_TEXT, .module = "" };
	number = profile_add_function(profile, &function);
	free(module);
	return number;
}

static bool is_address(const char *word)
{
	return strlen(word) >= 8 && strpbrk(word, "0123456789") &&
	       parse_hex(word, &(uint64_t){ 0 });
}

static bool is_name(const char *word)
{
	return !is_digit(word[0]) && word[strspn(word, NAME_CHARACTERS)] == '\0';
}

static bool is_object(const char *word)
{
	return word && matches_any("[*] */* *.ko *.ko.* *.so *.so.* vmlinu*", word);
}

static bool is_in_user_space(const char *object)
{
	return object &&
	       matches_any("*.so *.so.* */bin/* */sbin/* [vdso]* anon* oprofiled bash busybox "
			   "perl* python* java sshd",
			   object);
}

bool parse_perf_heading(struct perf_heading *heading, const char *line)
{
	const char *cpu = strstr(line, " CPU"), *samples = strstr(line, " Samples");

	line += strspn(line, "#> \t");
	if (!matches_any("Overhead* Children*Self*", line))
		return false;
	heading->cpu_place = cpu ? 1U + (samples && samples < cpu) : 0;
	heading->has_command = strstr(line, "Command");
	heading->has_object = strstr(line, "Object");
	heading->lacks_symbol = !strstr(line, "Symbol");
	return true;
}

/* A command may have spaces, and follows its process id where that is shown. */
static const char *join_command(char **words, size_t count)
{
	for (size_t i = 0; i + 1 < count; i++)
		words[i][strlen(words[i])] = ' ';
	return words[0] +
	       (words[0][strspn(words[0], "0123456789")] == ':' ? strcspn(words[0], ":") + 1 : 0);
}

/* Returns where the words after them start. Without a heading, only a CPU has leading zeros. */
static size_t parse_perf_numbers(struct listing_line *row, char **words, size_t at, size_t end,
				 const struct perf_heading *heading)
{
	for (size_t place = 1; at < end && parse_decimal(words[at], &(uint64_t){ 0 });
	     at++, place++) {
		if (place == heading->cpu_place || (words[at][0] == '0' && words[at][1]))
			row->cpu =
				words[at] + min_u64(strspn(words[at], "0"), strlen(words[at]) - 1);
		else if (!row->has_count)
			row->has_count = parse_decimal(words[at], &row->count);
	}
	return at;
}

/* PERCENT [SELF] [SAMPLES] [CPU] [COMMAND] [OBJECT] [[k] NAME [OBJECT]] */
static bool parse_perf(struct listing_line *row, char **words, size_t mark,
		       const struct perf_heading *heading)
{
	const char *name = words[mark] ? words[mark + 1] : NULL;
	size_t at = 1, end = mark;

	if (!parse_percent(words[0], &row->order) || (words[mark] && !name))
		return false;
	/* With two, the first includes the callees. More are a split of the first. */
	row->has_children =
		parse_percent(words[1], &row->share) && !parse_percent(words[2], &(uint64_t){ 0 });
	row->share = row->has_children ? row->share : row->order;
	while (at < mark && ends_with(words[at], "%"))
		at++;
	at = parse_perf_numbers(row, words, at, mark, heading);
	/* A program is its own object, and so is a BPF program. */
	if (at < end && (end - at > 1 ? !heading->has_command || heading->has_object
				      : heading->has_object || (!heading->has_command &&
								(is_object(words[at]) || !name ||
								 !equal(words[mark], "[k]") ||
								 equal(words[at], name)))))
		row->object = words[--end];
	else if (name && is_object(words[mark + 2]))
		row->object = words[mark + 2];
	row->command = at < end ? join_command(words + at, end - at) : NULL;
	row->is_user = name ? matches_any("[.] [u]", words[mark])
			    : row->object && !matches_any("[*] *.ko* vmlinu*", row->object);
	row->name = !name || is_address(name) || starts_with(name, "0x") ? NULL : name;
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
	row->kind = LISTING_PERF;
	row->order = row->share;
	row->is_user = is_in_user_space(row->object);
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
	row->is_user = is_in_user_space(row->object);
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

struct listing_line parse_listing_line(char *line, const struct perf_heading *heading)
{
	struct listing_line row = { .kind = LISTING_PERF }, none = { 0 };
	char *words[MOST_WORDS + 3] = { 0 }; /* ends with NULLs */
	size_t count = 0;

	line += strspn(line, LEADING_MARKS);
	while (count < MOST_WORDS && (words[count] = next_word(&line)))
		count++;
	if (count < 2 || !(is_digit(words[0][0]) || is_address(words[0])))
		return none;
	for (size_t i = 1; i < count; i++)
		if (matches_any("[k] [.] [g] [u] [H]", words[i]))
			return parse_perf(&row, words, i, heading) ? row : none;
	if ((heading->lacks_symbol && parse_perf(&row, words, count, heading)) ||
	    parse_old_perf(&row, words))
		return row;
	row = (struct listing_line){ .kind = LISTING_READPROFILE };
	if (parse_readprofile(&row, words, count))
		return row;
	row = (struct listing_line){ .kind = LISTING_OPREPORT };
	return parse_opreport(&row, words, count) ? row : none;
}
