#include "symbols/insmod_markers.h"

#include <string.h>

#include "base/memory.h"
#include "base/parse.h"

/* The "_O" or "_S" after the module's name, which may itself hold underscores. */
static const char *marker_kind(const struct symtab *module, const char *name)
{
	size_t length = module->module ? strlen(module->module) : 0;

	if (length > 0 && strlen(name) > length && name[length] == '_')
		return name + length;
	for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_'))
		if (matches_any("_S.*_L* _O*_M*_V*", at))
			return at;
	return NULL;
}

void insmod_marker(struct symtab *module, uint64_t address, const char *name)
{
	const char *kind;
	uint64_t length;

	name += strlen(INSMOD_MARKER_PREFIX);
	kind = marker_kind(module, name);
	if (!kind)
		return;
	if (!module->module && kind > name)
		module->module = copy_bytes(name, (size_t)(kind - name));
	if (starts_with(kind, "_O"))
		module->header = address;
	else if (starts_with(kind, "_S.text_L") && parse_decimal(kind + 9, &length))
		symtab_offer_bounds(module, address, address + length, BOUNDS_INSMOD);
}
