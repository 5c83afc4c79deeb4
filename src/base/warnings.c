#include "base/warnings.h"

#include <string.h>

#include "base/parse.h"
#include "base/text.h"

/* Snapshots store these, so they never change. */
static const char *const names[WARNING_CODE_COUNT] = {
	[WARNING_TEXT] = "text",
	[WARNING_LATER] = "later",
	[WARNING_UNREAD_LINE] = "unread-line",
	[WARNING_UNREAD_LINES] = "unread-lines",
	[WARNING_STRAY_ADDRESS] = "stray-address",
	[WARNING_LONG_FUNCTION] = "long-function",
	[WARNING_NO_LOCALS] = "no-locals",
	[WARNING_EMPTY_MAP_FOLDER] = "empty-map-folder",
	[WARNING_OWN_SYMBOLS] = "own-symbols",
	[WARNING_SNAPSHOT_SYMBOLS] = "snapshot-symbols",
	[WARNING_UNCHECKED_MAP] = "unchecked-map",
	[WARNING_EXPORTED_ONLY] = "exported-only",
	[WARNING_UNSECTIONED] = "unsectioned",
	[WARNING_UNPLACED_MODULE] = "unplaced-module",
	[WARNING_MODULE_RESTARTED] = "module-restarted",
	[WARNING_MODULE_CHANGED] = "module-changed",
	[WARNING_NO_MODULE_BUFFERS] = "no-module-buffers",
	[WARNING_RESET] = "reset",
	[WARNING_NO_SOURCE] = "no-source",
	[WARNING_NO_SOURCE_AT_TIMES] = "no-source-at-times",
	[WARNING_NO_NAMES] = "no-names",
	[WARNING_SOME_CPUS] = "some-cpus",
	[WARNING_REGISTER_CALLERS] = "register-callers",
	[WARNING_STALE_CALLERS] = "stale-callers",
	[WARNING_NO_CALLERS] = "no-callers",
	[WARNING_CPU_CHANGED] = "cpu-changed",
	[WARNING_SUSPENDED] = "suspended",
	[WARNING_UNREAD_COUNTER] = "unread-counter",
	[WARNING_UNSIZED_BPF] = "unsized-bpf",
	[WARNING_OFFSETS_LOST] = "offsets-lost",
	[WARNING_LABELS_JOINED] = "labels-joined",
	[WARNING_GAP] = "gap",
	[WARNING_REBOOT] = "reboot",
	[WARNING_CLOCK_WENT_BACK] = "clock-went-back",
	[WARNING_REPEATED_HOUR] = "repeated-hour",
	[WARNING_ONLY_SHARES] = "only-shares",
	[WARNING_READPROFILE] = "readprofile",
	[WARNING_SECOND_LISTING] = "second-listing",
	[WARNING_PACKED] = "packed",
	[WARNING_MIXED_RATES] = "mixed-rates",
	[WARNING_UNKNOWN_RATES] = "unknown-rates",
	[WARNING_MIXED_KERNELS] = "mixed-kernels",
	[WARNING_WARNED_INPUTS] = "warned-inputs",
};

/* %1 to %3 stand for the details. */
static const char *const sentences[] = {
	[WARNING_TEXT] = "%1",
	[WARNING_UNREAD_LINE] =
		"%1: 1 line among the symbols could not be read, the first at line %2. If a "
		"function was there, its ticks went to the one before it.",
	[WARNING_UNREAD_LINES] =
		"%1: %3 lines among the symbols could not be read, the first at line %2. If a "
		"function was there, its ticks went to the one before it.",
	[WARNING_STRAY_ADDRESS] =
		"%1:%2: the address is out of order. If it is damaged, names near it are wrong; "
		"copy the map again.",
	[WARNING_LONG_FUNCTION] =
		"%1: %2 would be %3 KiB long. If lines were lost after it, it has other functions' "
		"ticks; copy the map again.",
	[WARNING_NO_LOCALS] =
		"%1 has no static functions, so their ticks go to the function before each, and "
		"many names are wrong. Use the whole System.map, or kallsyms.",
	[WARNING_OWN_SYMBOLS] =
		"The symbols are this machine's, and only their size was checked against the "
		"buffer. If it came from another kernel, pass that kernel's map to -m.",
	[WARNING_UNCHECKED_MAP] =
		"Without /proc/kallsyms, nothing shows that %1 is this kernel's map.",
	[WARNING_EXPORTED_ONLY] =
		"Only the exported symbols of some modules are known, so their function names may "
		"be wrong. For a full map, load the module with 'insmod -m NAME >NAME.map' and "
		"pass -m NAME.map.",
	[WARNING_UNPLACED_MODULE] =
		"Nothing says where %1 was loaded, so its ticks have no function names. Pass its "
		"load map to -m.",
	[WARNING_RESET] =
		"The buffer was reset during an interval, whose ticks before the reset are lost.",
	[WARNING_NO_SOURCE] = "There are no ticks, only counters: %1.",
	[WARNING_SOME_CPUS] = "Only CPU %1 was sampled.",
	[WARNING_UNREAD_COUNTER] = "This counter is left out: %1.",
#if IS_FULL_BUILD
	[WARNING_LATER] = "A newer kticks left the warning '%1 %2'; use one to read it in full.",
	[WARNING_EMPTY_MAP_FOLDER] = "%1 holds no map, and no module that is known to be loaded.",
	[WARNING_MODULE_RESTARTED] =
		"Module %1 was loaded or unloaded during the window. Only its ticks since it was "
		"last loaded are shown, and none if it is gone.",
	[WARNING_MODULE_CHANGED] =
		"Module %1 was loaded or unloaded during the window. Ticks at its addresses may "
		"belong to a module that had them before or after it.",
	[WARNING_NO_MODULE_BUFFERS] =
		"%1 has no module buffers, so the modules' ticks are since they were loaded.",
	[WARNING_REGISTER_CALLERS] =
		"Only the nearest caller is known, and only until a function calls another.",
	[WARNING_STALE_CALLERS] =
		"On this processor, callers are known only for memcpy, locks and the like.",
	[WARNING_NO_CALLERS] = "kticks.ko knows no callers on this processor.",
	[WARNING_CPU_CHANGED] =
		"CPU%1 went offline or came online during the window. Its times and ticks cover "
		"only part of it.",
	[WARNING_SUSPENDED] =
		"The machine was suspended for part of the window, which lowers every rate.",
	[WARNING_UNSIZED_BPF] =
		"Where some BPF code ends is not known, so ticks under [bpf] may be those of a "
		"program or filter that kallsyms did not list.",
	[WARNING_OFFSETS_LOST] =
		"To keep the profile small, the smallest counts gave up their offsets within their "
		"functions. Only 'kticks annotate' shows it.",
	[WARNING_LABELS_JOINED] =
		"To keep the profile small, the smallest counts have [other] as their %1.",
	[WARNING_SNAPSHOT_SYMBOLS] =
		"The symbols are from %1, which knows only the functions that had ticks by then. "
		"The rest are [unknown]; pass the kernel's map to -m to name them.",
	[WARNING_UNSECTIONED] =
		"nm does not say which section a symbol is in, so names in %1 may be wrong. Pass "
		"its .ko to -m instead.",
	[WARNING_NO_SOURCE_AT_TIMES] = "Some intervals have only counters, and no ticks.",
	[WARNING_NO_NAMES] =
		"There are no ticks with names, so no subsystems; 'kticks report' says why.",
	[WARNING_GAP] = "A gap in the log: %1.",
	[WARNING_REBOOT] = "The span includes a reboot.",
	[WARNING_CLOCK_WENT_BACK] =
		"The clock went back within this span, so a date may match several intervals. Ages "
		"such as --since 10m are not affected.",
	[WARNING_REPEATED_HOUR] =
		"%1 came twice that night, as the clocks went back. This takes %2; for the other, "
		"give %3.",
	[WARNING_ONLY_SHARES] =
		"The listing has only percentages. Each count stands for a hundredth of a percent, "
		"and how much is noise is not known.",
	[WARNING_READPROFILE] =
		"readprofile gives each function's last bucket to the next function, which this "
		"listing cannot undo.",
	[WARNING_SECOND_LISTING] =
		"Another listing starts at line %1, and is left out. Put each in its own file, and "
		"use 'kticks compare'.",
	[WARNING_PACKED] =
		"Some intervals are packed. They have no offsets or call chains, and their "
		"smallest rows and counters are joined as [other].",
	[WARNING_MIXED_RATES] =
		"The inputs were sampled at different rates, so their counts are scaled to %1 Hz.",
	[WARNING_UNKNOWN_RATES] =
		"The tick rate of some inputs is not known, so their counts are added unscaled.",
	[WARNING_MIXED_KERNELS] =
		"The span includes different kernels, whose functions are added up by name.",
	[WARNING_WARNED_INPUTS] =
		"%1 of the inputs came with warnings; report one alone to read them.",
#endif
};

void warnings_deinit(struct warnings *warnings)
{
	tally_deinit(&warnings->packed);
}

/* A warning is packed as a byte for its code, and then each detail with its NUL. */
void warnings_add(struct warnings *warnings, const struct warning *warning)
{
	struct text key = { 0 };

	text_add_char(&key, (char)warning->code);
	for (size_t i = 0; i < WARNING_DETAILS; i++) {
		text_add(&key, warning->details[i] ? warning->details[i] : "");
		text_add_char(&key, '\0');
	}
	tally_add(&warnings->packed, key.bytes, key.length, 0);
	text_deinit(&key);
}

struct warning warnings_get(const struct warnings *warnings, size_t index)
{
	const char *key = tally_string(&warnings->packed, index);
	struct warning warning = { .code = (enum warning_code) * key++ };

	for (size_t i = 0; i < WARNING_DETAILS; i++, key += strlen(key) + 1)
		warning.details[i] = key;
	return warning;
}

void warnings_add_all(struct warnings *warnings, const struct warnings *from)
{
	for (size_t i = 0; i < warnings_count(from); i++) {
		struct warning warning = warnings_get(from, i);

		warnings_add(warnings, &warning);
	}
}

bool warnings_have(const struct warnings *warnings, enum warning_code code)
{
	for (size_t i = 0; i < warnings_count(warnings); i++)
		if (warnings_get(warnings, i).code == code)
			return true;
	return false;
}

void warnings_put_in_words(struct tally *words, const struct warnings *warnings, const char *lead)
{
	for (size_t i = 0; i < warnings_count(warnings); i++) {
		struct warning warning = warnings_get(warnings, i);
		struct text sentence = { 0 };

		text_add(&sentence, lead);
		if (!IS_FULL_BUILD && warning.code >= COUNT_OF(sentences))
			text_printf(&sentence, "Warning: %s %s", names[warning.code],
				    warning.details[0]);
		for (const char *at = warning.code < COUNT_OF(sentences) ? sentences[warning.code]
									 : "";
		     *at; at++) {
			if (*at == '%')
				text_add(&sentence, warning.details[*++at - '1']);
			else
				text_add_char(&sentence, *at);
		}
		tally_intern(words, sentence.bytes);
		text_deinit(&sentence);
	}
}

const char *warning_name(enum warning_code code)
{
	return names[code];
}

bool find_warning_code(const char *name, enum warning_code *code)
{
	size_t place = find_word(names, WARNING_CODE_COUNT, name);

	*code = place == NOT_FOUND ? WARNING_LATER : (enum warning_code)place;
	return place != NOT_FOUND;
}
