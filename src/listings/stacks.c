#include <string.h>

#include "base/parse.h"
#include "listings/parsers.h"

static void add_stack(struct stacks *stacks, uint64_t count)
{
	struct profile *profile = &stacks->profile;
	struct spot spot = { .count = count, stacks->frames[0], .labels = stacks->labels };

	if (stacks->depth > 0 && count <= MAX_TICKS - profile->total &&
	    profile->spot_count < MAX_PLACES) {
		spot.chain = profile_add_chain(profile, stacks->frames + 1, stacks->depth - 1);
		profile_add_spot(profile, spot);
	}
	if (profile->spot_count > 2 * profile->tidy_spots + 1024)
		profile_tidy(profile);
	stacks->depth = 0;
}

void stacks_end_sample(struct stacks *stacks)
{
	add_stack(stacks, 1);
	stacks->is_in_sample = false;
}

static void add_frame(struct stacks *stacks, const char *name, const char *object, bool is_user)
{
	if (stacks->depth < MAX_CHAIN_DEPTH)
		stacks->frames[stacks->depth++] =
			add_listed_function(&stacks->profile, name, object, is_user);
}

/* ADDRESS NAME[+OFFSET] (OBJECT). A program's frames matter only where the sample fell in one. */
static bool take_frame(struct stacks *stacks, char *line)
{
	const char *address = next_word(&line);
	char *object = strrchr(line, '('), *name = skip_blanks(line);
	bool is_user;

	if (!parse_hex(address, &(uint64_t){ 0 }) || !*name)
		return false;
	if (object && object > name && ends_with(object, ")")) {
		object[-1] = object[strlen(object) - 1] = '\0';
		object++;
	} else {
		object = NULL;
	}
	name[strcspn(name, "+")] = '\0';
	is_user = !(starts_with(address, "ffff") && strlen(address) == 16) && object &&
		  !matches_any("[*] *vmlinu* *.ko *.ko.*", object);
	if (!is_user || stacks->depth == 0)
		add_frame(stacks, name, object, is_user);
	return true;
}

/* COMMAND PID[/TID] [[CPU]] TIME: [PERIOD] EVENT: and, where no callers follow, its frame. */
static bool take_heading(struct stacks *stacks, char *line)
{
	char *command = skip_blanks(line), *word, *pid = NULL;
	struct labels labels = { { [LABEL_PROCESS] = command } };
	struct short_text cpu;
	uint64_t number;

	for (char *at = command; *at && !pid; at++)
		if (is_blank(*at) &&
		    matches_any("*.*:* [*]*",
				skip_blanks(at + 1 + strspn(at + 1, "0123456789/-"))) &&
		    is_digit(at[1]) && is_blank(at[1 + strspn(at + 1, "0123456789/-")]))
			pid = at;
	if (!pid || !strstr(pid, ": ") || !matches_any("*.*:*:*", pid))
		return false;
	stacks_end_sample(stacks);
	for (line = pid + 1; is_blank(*pid); pid--)
		*pid = '\0';
	while ((word = next_word(&line)) && (is_digit(*word) || !ends_with(word, ":"))) {
		const char *digits = word + 1;

		if (*word == '[' && scan_decimal(&digits, &number)) {
			cpu = fixed_point(number, 0);
			labels.values[LABEL_CPU] = cpu.text;
		}
	}
	stacks->labels = profile_add_labels(&stacks->profile, &labels);
	stacks->is_in_sample = true;
	take_frame(stacks, line);
	return true;
}

/* NAME, NAME [MODULE] as kticks writes it, MODULE`NAME, or NAME_[k]. */
static void add_folded_frame(struct stacks *stacks, char *frame)
{
	char *own = strstr(frame, " ["), *name = strchr(frame, '`');

	if (ends_with(frame, "_[k]"))
		frame[strlen(frame) - strlen("_[k]")] = '\0';
	if (own)
		*own++ = '\0';
	if (*frame && !equal(frame, "-"))
		add_frame(stacks, name ? name + 1 : frame, own, false);
}

/* [PROCESS;]OUTERMOST;...;FUNCTION COUNT. The first word is taken for a process, unless chains
 * start so. */
static bool take_folded(struct stacks *stacks, char *line)
{
	char *count = strrchr(line, ' '), *second = strchr(line, ';'), *frame;
	struct labels labels = { 0 };
	uint64_t ticks;
	bool is_flat;

	if (!second || !count || count < second || !parse_decimal(count + 1, &ticks) ||
	    strstr(line, "; "))
		return false;
	stacks_end_sample(stacks);
	*count = *second++ = '\0';
	line = skip_blanks(line);
	while ((frame = strrchr(second, ';'))) {
		*frame++ = '\0';
		add_folded_frame(stacks, frame);
	}
	/* Without callers, kticks writes a subsystem and a module in their place. */
	is_flat = stacks->depth == 1 && equal(second, KERNEL_MODULE);
	if (!is_flat)
		add_folded_frame(stacks, second);
	if (is_outermost(line))
		add_folded_frame(stacks, line);
	else if (!is_flat)
		labels.values[LABEL_PROCESS] = line;
	stacks->labels = profile_add_labels(&stacks->profile, &labels);
	add_stack(stacks, ticks);
	return true;
}

bool stacks_take_line(struct stacks *stacks, char *line)
{
	line += strspn(line, ">");
	return take_heading(stacks, line) || take_folded(stacks, line) ||
	       (stacks->is_in_sample && take_frame(stacks, line));
}
