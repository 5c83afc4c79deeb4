/* Makes a finding's title and advice from its row. */
#include <string.h>

#include "base/escape.h"
#include "base/parse.h"
#include "triage/checks.h"

/* What advice that has the first needs besides on OpenWrt, which lacks many tools and undoes what
 * is set by hand. */
static const char *const on_openwrt[][2] = {
	{ "sysctl -w", "/etc/sysctl.conf keeps it" },
	{ "rps_cpus", "packet_steering 1 in the globals of /etc/config/network keeps it" },
	{ "ethtool -",
	  "that takes the package ethtool, and a script in /etc/hotplug.d/iface keeps it" },
	{ "qdisc replace",
	  "that takes the package tc-tiny, and a script in /etc/hotplug.d/iface keeps it" },
	{ CPUFREQ, "/etc/rc.local keeps it" },
	{ "tcpdump", "that takes the package tcpdump-mini" },
	{ "xfrm state", "that takes the package ip-full" },
};

/* Takes the pattern's first line. Advice is pasted into shells, so there a name with unusual
 * characters becomes NAME. */
static void fill_in(struct text *out, const char *pattern, const struct finding *finding)
{
	const char *names[] = { finding->subject, text_string(&finding->details[0]),
				text_string(&finding->details[1]) };

	for (; *pattern && *pattern != '\n'; pattern++) {
		const char *name =
			*pattern == '%' && is_digit(pattern[1]) ? names[*++pattern - '0'] : NULL;

		if (!name)
			text_add_char(out, *pattern);
		else if (out != &finding->title &&
			 (name[0] == '-' || name[strspn(name, PLAIN_CHARACTERS ":")]))
			text_add(out, "NAME");
		else
			text_add(out, name);
	}
}

static bool fits(const struct advice *advice, const struct finding *finding,
		 const struct traffic *traffic)
{
	return !release_before(traffic->release, advice->since[0], advice->since[1],
			       advice->since[2]) &&
	       (!advice->is_for_openwrt || traffic->is_openwrt) &&
	       (!advice->variant ||
		(finding->variant && matches_any(advice->variant, finding->variant)));
}

void word_finding(struct finding *finding, const struct traffic *traffic)
{
	const struct advice *advice = finding->check->advice;
	const char *command;

	if (finding->title.length == 0)
		fill_in(&finding->title, finding->check->title, finding);
	while (!fits(advice, finding, traffic))
		advice++;
	fill_in(&finding->advice, advice->text, finding);
	if ((command = strchr(advice->text, '\n')))
		fill_in(&finding->command, command + 1, finding);
	for (size_t i = 0; traffic->is_openwrt && i < COUNT_OF(on_openwrt); i++)
		if (strstr(advice->text, on_openwrt[i][0]))
			text_printf(&finding->advice, " (%s)", on_openwrt[i][1]);
}
